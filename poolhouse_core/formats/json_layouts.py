"""Other tools' nested JSON, described as tables. Whatever no column names is left unread."""

import json
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from poolhouse_core.formats import limits
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.detect import is_binary_table
from poolhouse_core.formats.grids.grid import HEAD_ROWS, Grid, GridRow, batched
from poolhouse_core.formats.headers import DOCUMENT, URL, plain
from poolhouse_core.formats.json_stream import OBJECT_START, decode_plain, open_json
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.records import as_text, storable

HEAD_BYTES = 2**18
SAMPLE = 5000
FIELDS, LABELS = "document fields", "scale labels"
Rows = Iterator[tuple[int, dict[str, Any]]]
Scope = ChainMap[str, Any]


@dataclass(frozen=True)
class JsonLayout:
    """Spaces divide alternatives, of which the first that the file has is taken."""

    # What it can be read as, the likeliest first.
    kinds: tuple[str, ...]
    # The nested lists, outermost first. Each item of the last is a row.
    lists: tuple[str, ...]
    # By header: a path from the row's item, or from any item around it. "*" is any key, "@" the
    # item itself, and "#" its position.
    columns: dict[str, str]
    # Whether the file is one object, and not a record on each line.
    is_one_object: bool = False
    # The keys that a row needs, and the one that rules it out.
    needs: str = ""
    unless: str = ""
    constants: dict[str, str] = field(default_factory=dict)
    # The column that one of the first rows must fill.
    sign: str = "query"
    # A record with a key from each of these groups is a row of an ordinary table.
    plain_table: tuple[str, ...] = ()

    def rows(self, file: InputFile, encoding: str) -> Rows:
        for line, scope in self._records(file, encoding):
            has_list = self.lists and not self.is_one_object and _first(scope, self.lists[0], list)
            if has_list and not _first(scope, self.needs, str):
                raise file.refusal("The record has no query.", "Fill it in, or remove it.", line)
            yield from self._rows(line, scope, self.lists[self.is_one_object :])

    def _records(self, file: InputFile, encoding: str) -> Iterator[tuple[int, Scope]]:
        with open_json(file, encoding, limits.FILE_BYTES, decode=decode_plain) as stream:
            if not self.is_one_object:
                for line, record in stream.records():
                    if isinstance(record, dict):
                        yield line, ChainMap(record)
            # Such an object can be far larger than the limit on one record.
            while stream.peek():
                top: dict[str, Any] = {}
                for key in stream.members():
                    if key != self.lists[0] or stream.peek() != "[":
                        top[key] = stream.value()
                        continue
                    for _ in stream.members():
                        line, item = stream.line, stream.value()
                        if isinstance(item, dict):
                            yield line, ChainMap(item, top)

    def _rows(self, line: int, scope: Scope, lists: tuple[str, ...]) -> Rows:
        items = _first(scope, lists[0], list) if lists else None
        if items:
            for place, item in enumerate(items, 1):
                own = item if isinstance(item, dict) else {"@": item}
                yield from self._rows(line, scope.new_child(own | {"#": place}), lists[1:])
        elif self.unless not in scope and (not self.needs or _first(scope, self.needs, str)):
            row = {
                header: _first(scope, path, dict if header in (FIELDS, LABELS) else (str, int))
                for header, path in self.columns.items()
            }
            if self.lists and not self.is_one_object:
                # A record's own id must not be taken for a document's.
                row["docid"] = None if lists else _first(scope.maps[0], self.columns["docid"], str)
            yield line, row | (self.constants if row.get("docid") else {})

    def grid(self, file: InputFile, encoding: str) -> Grid:
        first = [row for _, row in islice(self.rows(file, encoding), SAMPLE)]
        headers = [
            header
            for header in (*self.columns, *self.constants)
            if header in ("docid", "unrateable", "judge", "explanation")
            or (header == "rating" and self.kinds[0] == "qrels")
            or any(row.get(header) is not None for row in first)
        ]

        def rows() -> Iterator[GridRow]:
            for line, row in self.rows(file, encoding):
                yield GridRow(line, [storable(as_text(row.get(header))) for header in headers])

        head = [GridRow(0, headers), *islice(rows(), HEAD_ROWS)]
        return Grid(head, lambda width: batched(rows(), width), named=True)

    def fits(self, file: InputFile, encoding: str, head: str) -> bool:
        starts = {self.needs: '["0-9]'}
        if self.lists:
            starts[self.lists[0]] = r"\[\s*\{" if self.is_one_object else r"\["
        for paths, start in starts.items():
            if paths and not re.search(rf'"({_last_keys(paths)})"\s*:\s*{start}', head):
                return False
        for line, scope in islice(self._records(file, encoding), SAMPLE):
            keys = set(map(plain, scope))
            if self.plain_table and all(keys & set(each.split()) for each in self.plain_table):
                return False
            rows = self._rows(line, scope, self.lists[self.is_one_object :])
            if any(row[self.sign] for _, row in rows):
                return True
        return False


def _last_keys(paths: str) -> str:
    return "|".join(path.rpartition(".")[2] for path in paths.split())


def _first(scope: Mapping[str, Any], paths: str, kind: type | tuple[type, ...]) -> Any:
    for path in paths.split():
        value: Any = scope
        for key in path.split("."):
            if not isinstance(value, dict | ChainMap):
                value = None
            else:
                value = next(iter(value.values()), None) if key == "*" else value.get(key)
        if isinstance(value, kind) and value != "":
            return value
    return None


_one_object = partial(JsonLayout, is_one_object=True)
_PAIR_ROW = (" ".join(DOCUMENT.headers + URL.headers), "rank score position grade relevance label")
_query_and_list = partial(JsonLayout, sign="docid", plain_table=_PAIR_ROW)
_QUEPID = {
    "query": "query_text",
    "information need": "information_need",
    "docid": "doc_id",
    "rating": "rating",
    "judge": "user_email",
}
_QUERY = "query question user_input"
_RAG = {"topic id": "qid query_id", "query": _QUERY, "docid": "@ doc_id docid id"}
_ANY_TOPIC = f"{_QUERY} qid query_id"
LAYOUTS = {
    "Quepid's book": _one_object(
        ("qrels", "topics", "documents"),
        ("query_doc_pairs", "judgements"),
        _QUEPID
        | {"explanation": "explanation", "unrateable": "unrateable"}
        | {FIELDS: "document_fields", LABELS: "scale_with_labels"},
    ),
    "Quepid's case": _one_object(
        ("qrels", "topics"), ("queries", "ratings"), _QUEPID, needs="case_name"
    ),
    "The Workbench's judgments": _one_object(
        ("qrels", "topics"),
        ("judgmentRatings", "ratings"),
        {"query": "query", "docid": "docId", "rating": "rating"},
    ),
    "The Workbench's query set": _one_object(
        ("topics",), ("querySetQueries",), {"query": "queryText", "narrative": "referenceAnswer"}
    ),
    "_rank_eval": _one_object(
        ("qrels", "topics"),
        ("requests", "ratings"),
        {
            "topic id": "id",
            "query": "params.* request.query.*.query request.query.*.*.query request.query.*.*",
            "docid": "_id",
            "rating": "rating",
        },
        sign="docid",
    ),
    "rank_llm and UMBRELA": JsonLayout(
        ("runs", "topics", "documents", "qrels"),
        ("candidates",),
        {"topic id": "query.qid", "query": "query.text", "docid": "docid", "rank": "#"}
        | {"rating": "judgment", FIELDS: "doc"},
        needs="query.qid",
        sign="docid",
    ),
    "UBI's queries": JsonLayout(
        ("topics",),
        (),
        {"query": "user_query", "application": "application"}
        | {"search": "timestamp client_id application"},
        needs="user_query",
        unless="action_name",
        sign="search",
        plain_table=("id qid topicid title text question description weight frequency count",),
    ),
    "A query and its results": _query_and_list(
        ("runs",),
        (
            "retrieved_ids retrieved_doc_ids retrieved_context_ids doc_ids docids ids retrieved "
            "results hits ranking",
        ),
        _RAG | {"rank": "#"},
        needs=_ANY_TOPIC,
    ),
    "A query and its relevant documents": _query_and_list(
        ("qrels",),
        ("relevant_ids relevant_doc_ids reference_context_ids expected_ids gold_ids relevant",),
        _RAG,
        needs=_ANY_TOPIC,
        constants={"rating": "1"},
    ),
}


def layouts_of(file: InputFile, encoding: str) -> list[JsonLayout]:
    """Those that the start of the file fits."""
    if b"{" not in file.head(64) or is_binary_table(file):
        return []
    with file.open(encoding) as content:
        head = content.read(HEAD_BYTES).decode(errors="ignore")
    if not OBJECT_START.match(head):
        return []
    is_object = head.lstrip().startswith("{")
    return [
        layout
        for layout in LAYOUTS.values()
        if (is_object or not layout.is_one_object) and layout.fits(file, encoding, head)
    ]


def layout_for(what: str, file: InputFile, options: ReadOptions) -> JsonLayout | None:
    """None also if the options name keys of the file's own, for which a layout has no column."""
    named = {plain(part.partition("=")[2]) for part in options.columns} - {""}
    for layout in layouts_of(file, options.encoding):
        if what in layout.kinds and named <= set(map(plain, layout.columns)):
            return layout
    return None


def object_in(cell: str | None) -> dict[str, Any]:
    """The value of a FIELDS or LABELS cell."""
    try:
        value = decode_plain(cell or "{}", 0)[0]
    except (json.JSONDecodeError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
