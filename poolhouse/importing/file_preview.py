"""Reading just enough of a file to preview it before an import."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from poolhouse_core.formats import documents, qrels, qrels_formats, run_formats, runs, topics
from poolhouse_core.formats.archives import UnpackedSize, unpack
from poolhouse_core.formats.documents import read_documents
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.detect import first_rows, is_binary_table
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.ranking import rank
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted, some_of

ARCHIVE_BYTES = 2**26
FILE_BYTES = 2**23
SECONDS = 0.5

ROWS_SHOWN = 5
READERS = {"topics": topics, "documents": documents, "runs": run_formats, "qrels": qrels_formats}
FORMAT_LABELS = {
    what: {format.name: format.label for format in reader.FORMATS}
    for what, reader in READERS.items()
}
ROLE_LABELS = {
    what: {role.name: role.label for role in reader.ROLES} for what, reader in READERS.items()
}


@dataclass(frozen=True)
class FileSample:
    # The files in each item that was opened.
    groups: list[list[InputFile]]
    # False if there may be more.
    whole: bool
    # Whether the last file may lack its end.
    cut: bool = False


def sample_files(items: Iterable[InputFile]) -> FileSample:
    groups: list[list[InputFile]] = []
    deadline = time.monotonic() + SECONDS
    for item in items:
        if len(groups) > 10 and time.monotonic() > deadline:
            return FileSample(groups, False)
        unpacked = UnpackedSize(item.name, preview_bytes=ARCHIVE_BYTES)
        groups.append(list(unpack(item, unpacked=unpacked)))
        if unpacked.cut:
            return FileSample(groups, False, cut=True)
    return FileSample(groups, True)


def start_of(file: InputFile, encoding: str) -> InputFile | None:
    """The first lines of a long text. None if the file is short, or makes sense only whole."""
    start = file.head(FILE_BYTES)
    if len(start) < FILE_BYTES or is_binary_table(file):
        return None
    lines = next(file.blocks(encoding, size=FILE_BYTES // 2)).decode()
    first = lines.partition("\n")[0].strip()
    is_one_value = first.startswith(("{", "[")) and (not first.endswith("}") or len(first) > 2**16)
    if is_one_value or lines.count('"') % 2:
        return None
    return InputFile.of(file.name, lines.encode(encoding))


@dataclass
class FilePreview:
    file: InputFile
    format: str = ""
    format_label: str = ""
    amount: str = ""
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    # The role of each of the file's columns, if the reader reports them.
    columns: tuple[str, ...] = ()
    # Each run's or file's ids, in columns `topic` and `document`, as far as it has them.
    frames: list[pl.DataFrame] = field(default_factory=list)
    # Each run's tags.
    tags: list[list[str]] = field(default_factory=list)


def read_for_preview(what: str, file: InputFile, options: ReadOptions) -> FilePreview:
    preview = FilePreview(file)
    try:
        start = start_of(file, options.encoding) if what in ("runs", "qrels") else None
        read = {"topics": _topics, "documents": _documents, "runs": _runs, "qrels": _qrels}[what]
        read(preview, start or file, options)
    except Refusal as refusal:
        return FilePreview(file, errors=[*refusal.lines])
    preview.format_label = FORMAT_LABELS[what][preview.format]
    preview.amount += " at its start; the rest is read on import" * bool(start)
    return preview


def cells_of(file: InputFile, options: ReadOptions) -> list[list[str]]:
    """The first rows as they stand in the file, if it is a table of a size to show."""
    with suppress(Refusal):
        rows = first_rows(file, options)[: ROWS_SHOWN + 1]
        if 1 < (width := max(map(len, rows))) <= 30:
            return [row + [""] * (width - len(row)) for row in rows]
    return []


def _topics(preview: FilePreview, file: InputFile, options: ReadOptions) -> None:
    table = read_topics(file, options)
    preview.format, preview.notes = table.format, table.notes
    preview.amount = counted(len(table.topics), "topic")
    names = ["topic", "title", "description", "narrative"]
    rows = ((topic.id, *topic.wording) for topic in table.topics)
    preview.frames = [pl.DataFrame(rows, names, orient="row")]
    weights = ["" if each.weight is None else f"{each.weight:g}" for each in table.topics]
    _show(preview, preview.frames[0].with_columns(weight=pl.Series(weights)))


def _documents(preview: FilePreview, file: InputFile, options: ReadOptions) -> None:
    stream = read_documents(file, options)
    frames = iter(stream)
    first = next(frames)
    more = next(frames, None) is not None
    preview.format, preview.notes = stream.format, stream.notes
    preview.amount = counted(first.height, "document")
    preview.amount += " at its start; the rest is read on import" * more
    preview.frames = [first.select(document="id")]
    others = pl.col("fields").replace("{}", "").alias("other fields")
    _show(preview, first.select(pl.col("id").alias("document"), "title", "text", "url", others))


def _runs(preview: FilePreview, file: InputFile, options: ReadOptions) -> None:
    tables = runs.read_new_runs(file, options)
    preview.format, preview.columns = tables[0].format, tables[0].columns
    preview.notes = [*dict.fromkeys(note for table in tables for note in table.notes)]
    preview.frames = [table.frame for table in tables]
    preview.tags = [table.tags for table in tables]
    lines = pl.concat(preview.frames)
    preview.amount = (
        f"{counted(lines.height, 'line')} for {counted(lines['topic'].n_unique(), 'topic')}"
    )
    if len(tables) > 1:
        preview.amount += f", in {len(tables):,} runs ({some_of([t.tags[0] for t in tables], 5)})"
    if pages := {document.id for table in tables for document in table.documents}:
        preview.notes.append(f"It also brings the text of {counted(len(pages), 'document')}.")
    first = tables[0].frame
    best = rank(first.filter(topic=first["topic"][0])).rename({"position": "rank"})
    has_scores = tables[0].format in ("trec", "json") or "score" in preview.columns
    order = ["rank", "score"][: tables[0].ranked * (1 + has_scores)]
    _show(preview, best.select("topic", "document", *order))


def _qrels(preview: FilePreview, file: InputFile, options: ReadOptions) -> None:
    table = qrels.read_qrels(file, options)
    frame = table.frame
    preview.format, preview.columns, preview.frames = table.format, table.columns, [frame]
    preview.amount = (
        f"{counted(frame.height, 'judgment')} for {counted(frame['topic'].n_unique(), 'topic')}"
    )
    grades = frame["grade"].value_counts().sort("grade", descending=True).rows()
    spread = some_of([f"{count:,} of grade {grade}" for grade, count in grades])
    preview.notes = table.notes + [f"There are {spread}. The highest is best."] * (len(grades) > 1)
    _show(preview, frame.drop("line"))


def _show(preview: FilePreview, frame: pl.DataFrame) -> None:
    filled = [column for column in frame.head(ROWS_SHOWN) if any(cell != "" for cell in column)]
    preview.header = [column.name for column in filled]
    preview.rows = pl.DataFrame(filled).rows()
