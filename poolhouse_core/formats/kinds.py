"""Telling from a file's first lines whether it holds topics, documents, runs or qrels."""

import re
from collections.abc import Sequence
from dataclasses import replace

from poolhouse_core.formats import documents as tagged_documents
from poolhouse_core.formats import limits, run_formats
from poolhouse_core.formats import topics as tagged_topics
from poolhouse_core.formats.documents import KIND as DOCUMENTS
from poolhouse_core.formats.documents import is_page
from poolhouse_core.formats.entries.source import EntryKind, TextSource
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.detect import is_binary_table, likeliest_grid, open_grids
from poolhouse_core.formats.grids.grid import Grid, GridRow
from poolhouse_core.formats.headers import QUERY, find_header, plain, role_columns
from poolhouse_core.formats.json_layouts import layouts_of
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.pairs import NEEDS
from poolhouse_core.formats.qrels_formats import GRADE
from poolhouse_core.formats.topics import KIND as TOPICS
from poolhouse_core.refusal import Refusal

# "score" may be a grade too, and is left to the role of that name.
PAIR_ROLES = (*run_formats.ROLES, replace(GRADE, headers=GRADE.headers[:1]))
# BEIR's and MS MARCO's names, for the files whose content could be either.
BY_NAME = {"corpus": ["documents"], "collection": ["documents"], "queries": ["topics"]}
NUMBER = run_formats.NUMBER.pattern
RUN_LINE = re.compile(rf"\S+ Q?0 \S+ \S+ {NUMBER} \S+")
QRELS_LINE = re.compile(r"\S+ Q?0 \S+ -?[0-9]+")
PAIR_LINE = re.compile(rf"\S+ \S+ (\S+ ){{0,2}}{NUMBER}")
GRADE_CELL = re.compile(r"-?[0-4]")
FILES_OPENED = 5


def wrong_kind(
    what: str, files: Sequence[InputFile], options: ReadOptions
) -> tuple[InputFile, list[str]] | None:
    """A file that is clearly not `what`, and its kinds, unless a format or columns are named."""
    if options.form or options.columns:
        return None
    found = [(file, kinds_of(file, options)) for file in files[:FILES_OPENED]]
    wrong = [(file, kinds) for file, kinds in found if kinds and what not in kinds]
    # A bad file among runs is only left out, and a folder of pages may hold any text.
    enough = len(found) if what in ("runs", "documents") else 1
    return wrong[0] if wrong and len(wrong) >= enough else None


def describe_wrong_kind(what: str, file: InputFile, kinds: list[str]) -> str:
    return f"{file.name} seems to hold {' or '.join(kinds[:2])}, not {what}."


def kinds_of(file: InputFile, options: ReadOptions) -> list[str]:
    """Each kind that it can sensibly be read as, the likeliest first. Empty if it does not tell."""
    try:
        layouts = layouts_of(file, options.encoding)
    except Refusal:
        return []
    kinds = [kind for layout in layouts for kind in layout.kinds]
    if not layouts:
        return _of_content(file, options)
    # Beside its list, a record may have all that a topic or a document needs.
    is_corpus = not layouts[0].is_one_object and "documents" in _of_content(file, options)
    return list(dict.fromkeys([*kinds, "topics", *["documents"] * is_corpus]))


def _of_content(file: InputFile, options: ReadOptions) -> list[str]:
    try:
        if not is_binary_table(file):
            source = TextSource(file, options, DOCUMENTS, limits.CORPUS_BYTES)
            if tagged_documents.is_tagged(source):
                return ["documents"]
            if source.head.lstrip().startswith("<"):
                is_topics = tagged_topics.is_tagged(source) and not is_page(source)
                return ["topics"] * is_topics
        grids = open_grids(file, options)
        if grids[0].sheet and len(grids) > 1:
            return []
        return _of_table(file, grids)
    except Refusal:
        return []  # Whoever reads the file reports this.


def _of_table(file: InputFile, grids: list[Grid]) -> list[str]:
    tables = [grid for grid in grids if not grid.nested]
    for grid in tables:
        if header := find_header(grid, PAIR_ROLES, NEEDS, {}):
            return _of_pairs(grid, header)
    if kinds := _of_rows(likeliest_grid(file, grids)):
        return kinds
    texts = _of_texts(tables[0]) if tables and tables[0].separator != " " else []
    return BY_NAME.get(file.stem, texts) if len(texts) > 1 else texts


def _of_texts(grid: Grid) -> list[str]:
    header = grid.head[0]
    if role_columns(header, PAIR_ROLES, {}).keys() & {"rank", "score", "grade"}:
        return []
    if kinds := [f"{kind.noun}s" for kind in (TOPICS, DOCUMENTS) if _fits(kind, header)]:
        return kinds
    is_id_and_words = all(row.width == 2 and " " in row.cells[1] for row in grid.rows)
    return ["topics", "documents"] * (is_id_and_words and grid.separator == "\t")


def _fits(kind: EntryKind, header: GridRow) -> bool:
    roles = kind.assign(header.cells, {})
    return all(roles.keys() & group for group in kind.needs)


def _of_pairs(grid: Grid, header: GridRow) -> list[str]:
    """Of a table whose header names a topic and a document."""
    found = role_columns(header, PAIR_ROLES, {})
    if "rank" in found:
        kinds = ["runs"] + ["qrels"] * ("grade" in found)
    elif "grade" in found:
        kinds = ["qrels"] + ["runs"] * ("score" in found)
    elif "score" in found:
        is_beir = [*map(plain, header.cells)] == ["queryid", "corpusid", "score"]
        scores = [row.cells[-1] for row in grid.rows if row != header]
        kinds = ["qrels"] if is_beir and _are_grades(scores) else ["runs", "qrels"]
    elif "run" in found or (found.keys() >= {"query", "title"} and "topic" not in found):
        kinds = ["runs", "qrels"]
    else:
        return []
    # Beside the queries, a title or a text is a document's, and must not become the topic's.
    title = TOPICS.assign(header.cells, {}).get("title", "")
    kinds += ["topics"] * bool(QUERY.places([plain(title)]))
    return kinds + ["documents"] * _fits(DOCUMENTS, header)


def _of_rows(grid: Grid) -> list[str]:
    rows = [row.cells[: row.width] for row in grid.rows]
    lines = [" ".join(row) for row in rows]
    if not grid.nested and all(map(RUN_LINE.fullmatch, lines)):
        return ["runs"]
    if not grid.nested and all(map(QRELS_LINE.fullmatch, lines)):
        return ["qrels"]
    # No two topics or documents have one id.
    has_repeats = len({row[0] for row in rows}) < len({*lines})
    is_listing = grid.nested and all(len(line.split()) == 2 for line in lines)
    if has_repeats and (is_listing or all(map(PAIR_LINE.fullmatch, lines))):
        return ["qrels", "runs"] if _are_grades([row[-1] for row in rows]) else ["runs", "qrels"]
    return []


def _are_grades(cells: list[str]) -> bool:
    return all(map(GRADE_CELL.fullmatch, cells))
