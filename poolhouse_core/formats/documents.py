"""Reading documents, in every format and however many they are."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import polars as pl

from poolhouse_core.formats import limits, quepid
from poolhouse_core.formats.entries import json_objects, markup, smart, tabular
from poolhouse_core.formats.entries.source import (
    LAYOUTS_KEPT,
    Entries,
    EntryFormat,
    EntryKind,
    TextSource,
    choose_format,
    listed,
)
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import URL, ColumnRole, plain
from poolhouse_core.formats.json_layouts import FIELDS, layout_for
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.records import DocumentRecord, storable
from poolhouse_core.refusal import message

# PyTerrier's `docno` and MS MARCO v2's `pid` stand beside a `docid` that is something else.
_IDS = (
    *("docno documentno documentnumber", "pid passageid", "docid documentid", "id", "corduid"),
    *("corpusid", "pmid", "uid productid itemid articleid paperid identifier"),
)
_TEXTS = (
    *("text", "contents", "segment", "body", "passage", "content", "fulltext", "abstract"),
    *("documenttext doctext passagetext", "document", "description", "snippet", "summary"),
    "productdescription",
)
ROLES = (
    ColumnRole("id", "Document id", _IDS),
    ColumnRole(
        "title",
        "Title",
        ("title", "headline", "documenttitle doctitle producttitle", "name", "productname"),
    ),
    ColumnRole("text", "Text", _TEXTS),
    ColumnRole("html", "HTML", ("html", "bodyhtml rawhtml")),
    URL,
)

_PAGE_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html|head|body)\b", re.IGNORECASE)
_TITLE = re.compile(r"<title(?:\s[^<>]*)?>([^<]*)", re.IGNORECASE)
_NOT_PLAIN_TEXT = (".csv", ".tsv", ".tab", ".xml", ".sgml", ".trec")

_DOC = re.compile(r"<doc(\s[^<>]*)?>", re.IGNORECASE)
_DOCNO = re.compile(r"<docno>([^<]*)", re.IGNORECASE)
_CRAWL_HEADER = re.compile(r"<dochdr>(.*?)(?:</dochdr>|\Z)", re.IGNORECASE | re.DOTALL)
_URL = re.compile(r"https?://\S+")
_TITLES = ("title", "headline", "hl", "head", "ti", "doctitle", "ttl")
_TEXT_TAGS = ("text", "leadpara", "lp", "")
_WANTED = frozenset({*_TITLES, *_TEXT_TAGS, "docno"})

SCHEMA = pl.Schema(
    {
        "id": pl.String,
        "title": pl.String,
        "text": pl.String,
        "url": pl.String,
        "is_html": pl.Boolean,
        "fields": pl.String,
        "line": pl.Int64,
    }
)
DocumentRow = tuple[str, str, str, str, bool, str, int]
FRAME_ROWS = 5000
FRAME_CHARACTERS = 2**23
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

_SAMPLE_SIZE = 1000  # If so many documents have no text, their field names were misread.


def _name_columns(rows: list[list[str]]) -> list[str]:
    """After the id, a column of addresses is the URL, the longest the text, another the title."""
    columns = dict(enumerate(zip(*rows, strict=True)))
    names = {0: "id"}
    del columns[0]
    for index, cells in columns.items():
        if len(columns) > 1 and 2 * sum(cell.startswith("http") for cell in cells) > len(cells):
            names[index] = "url"
            break
    rest = sorted(columns.keys() - names.keys(), key=lambda index: -len("".join(columns[index])))
    names.update(zip(rest, ("text", "title"), strict=False))
    return [names[index] for index in sorted(names)]


KIND = EntryKind("document", ROLES, [("id",), ("text", "html", "title")], _name_columns)


def is_page(source: TextSource) -> bool:
    return source.file.suffix in (".html", ".htm") or bool(_PAGE_START.match(source.head))


def is_text(source: TextSource) -> bool:
    lines = source.first_lines
    is_list_of_ids = len(lines) > 20 and all(re.fullmatch(r"[!-~]+\s*", line) for line in lines)
    return bool(lines) and not is_list_of_ids and source.file.suffix not in _NOT_PLAIN_TEXT


def page_entries(source: TextSource) -> Entries:
    yield 1, page_entry(_whole(source)) | {"id": _id(source)}


def text_entries(source: TextSource) -> Entries:
    yield 1, {"id": _id(source), "text": _whole(source)}


def page_entry(page: str) -> dict[str, str]:
    title = _TITLE.search(page)
    return {"title": " ".join(html.unescape(title[1]).split()) if title else "", "html": page}


def _id(source: TextSource) -> str:
    source.note("Each file of text or HTML is one document, and its name is the id.")
    words = source.file.stem.split()
    if len(words) > 1:
        source.note("Spaces in file names became _ in ids.")
    return "_".join(words)


def _whole(source: TextSource) -> str:
    blocks, length = [], 0
    for block in source.blocks():
        blocks.append(block)
        length += len(block)
        source.check_length(1, length)
    return "".join(blocks)


def is_tagged(source: TextSource) -> bool:
    """TREC's `<DOC>` files: SGML fields, or a crawled page under a `<DOCHDR>` (trecweb)."""
    found = _DOC.search(source.head)
    return bool(found and (source.head.lstrip()[0] == "<" or _DOCNO.search(source.head)))


def tagged_entries(source: TextSource) -> Entries:
    """A broken record is skipped with a note: crawls of millions always hold a few."""
    broken: list[int] = []
    count = 0
    for record in markup.records(source, "DOC"):
        entry = _crawled(record.body) or record.attributes | _fields(record.body)
        if entry.get(source.assign(tuple(entry)).get("id", ""), "").strip():
            yield record.line, entry
        elif (count := count + 1) <= 10:
            broken.append(record.line)
    if broken:
        source.note(
            f"Left out {count:,} <DOC> without a <DOCNO>, at line "
            f"{', '.join(map(str, broken))}{' and further on' if count > 10 else ''}."
        )


def _crawled(body: str) -> dict[str, str] | None:
    header = _CRAWL_HEADER.search(body, 0, 2**16)
    if not header:
        return None
    id, url = _DOCNO.search(body, 0, header.start()), _URL.search(header[1])
    heading = {"docno": id[1].strip() if id else "", "url": url[0] if url else ""}
    return heading | page_entry(body[header.end() :])


def _fields(body: str) -> dict[str, str]:
    parts: dict[str, list[str]] = {}
    for name, text in markup.elements(body, wanted=_WANTED):
        if text or name == "text":
            name = "text" if name in _TEXT_TAGS else "title" if name in _TITLES else name
            parts.setdefault(name, []).append(" ".join(text.split()) if name == "title" else text)
    return {name: (" / " if name == "title" else "\n\n").join(part) for name, part in parts.items()}


def fields_json(fields: dict[str, str]) -> str:
    filled = {k.replace("\0", ""): v.replace("\0", "") for k, v in fields.items() if v}
    return _encode(filled) if filled else "{}"


def record_of(id: str, values: dict[str, Any]) -> DocumentRecord:
    """A document from a search engine's fields, which get the roles that they have in a file."""
    entry = json_objects.flatten(dict(values))
    layout = _content_layout(tuple(entry))
    title, text, page, url = (entry.pop(layout.get(role.name, "\0"), "") for role in ROLES[1:])
    text, page = text.strip(), page.strip()
    return DocumentRecord(
        id, " ".join(title.split()), text or page, url.strip(), bool(page and not text), entry
    )


@lru_cache(LAYOUTS_KEPT)
def _content_layout(names: tuple[str, ...]) -> dict[str, str]:
    return KIND.assign(names, {"id": ""})


def json_document_entries(source: TextSource) -> Entries:
    file, encoding = source.file, source.options.encoding
    if layout := layout_for("documents", file, source.options):
        for line, row in layout.rows(file, encoding):
            if row["docid"]:
                yield line, json_objects.flatten((row[FIELDS] or {}) | {"docno": row["docid"]})
    else:
        yield from json_objects.json_entries(source)


def table_document_entries(source: TextSource) -> Entries:
    """Quepid's results hold ranks and ratings, which assessors must not see as fields."""
    dropped: list[str] | None = None
    for line, entry in tabular.table_entries(source):
        if dropped is None:
            own = [name for name in entry if plain(name) in quepid.OWN_HEADERS]
            dropped = own if {"caseid", "querytext"} <= set(map(plain, own)) else []
        if dropped:
            entry = {k: v.replace('""', '"') for k, v in entry.items() if k not in dropped}
        if not dropped or any(entry.values()):
            yield line, entry


def frames(rows: Iterable[DocumentRow]) -> Iterator[pl.DataFrame]:
    held: list[DocumentRow] = []
    characters = 0
    for row in rows:
        held.append(row)
        characters += len(row[1]) + len(row[2]) + len(row[5])
        if len(held) == FRAME_ROWS or characters > FRAME_CHARACTERS:
            yield _frame(held)
            held, characters = [], 0
    if held:
        yield _frame(held)


def frame_of(documents: Iterable[DocumentRecord]) -> pl.DataFrame:
    """Records in the shape that `read_documents` yields; `line` counts them."""
    rows = [
        (d.id, d.title, d.text, d.url, d.is_html, fields_json(d.fields), number)
        for number, d in enumerate(documents, 1)
    ]
    return _frame(rows) if rows else SCHEMA.to_frame()


def _frame(rows: list[DocumentRow]) -> pl.DataFrame:
    columns = []
    for (name, dtype), values in zip(SCHEMA.items(), zip(*rows, strict=True), strict=True):
        is_storable = dtype != pl.String or _is_storable("".join(values))
        columns.append(pl.Series(name, values if is_storable else [*map(storable, values)], dtype))
    return pl.DataFrame(columns)


def _is_storable(text: str) -> bool:
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


FORMATS = (
    EntryFormat(
        "sheet", "Excel, OpenDocument or Parquet", tabular.is_workbook, table_document_entries
    ),
    EntryFormat("jsonl", "JSON Lines or JSON", json_objects.is_json, json_document_entries),
    EntryFormat("trec", "TREC SGML or trecweb", is_tagged, tagged_entries),
    EntryFormat("smart", "SMART (.I, .T, .W)", smart.is_smart, smart.smart_entries),
    EntryFormat("html", "One web page", is_page, page_entries),
    EntryFormat("tsv", "Tab-separated, no quoting", tabular.is_tsv, tabular.tsv_entries, True),
    EntryFormat("csv", "CSV, or TSV with quoting", tabular.is_csv, table_document_entries, True),
    EntryFormat("text", "One plain text", is_text, text_entries, True),
)


class DocumentStream:
    """Iterating reads the file, so it may raise InputError, and `notes` is whole only afterwards.

    An id may come twice: remembering them all would take memory without bound.
    """

    def __init__(self, source: TextSource, format: EntryFormat) -> None:
        self._source, self._read = source, format.read
        self.format = format.name
        self.notes = source.notes

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return frames(self.rows())

    def rows(self) -> Iterator[DocumentRow]:
        source = self._source
        seen: dict[str, None] = {}
        last: tuple[str, ...] | None = None
        has_text = False
        blank = first_blank = 0
        for count, (line, entry) in enumerate(self._read(source)):
            if (names := tuple(entry)) != last:
                layout, last = source.assign(names), names
                id_key, title_key, text_key, html_key, url_key = (
                    layout.get(role.name, "\0") for role in KIND.roles
                )
                has_text = has_text or not layout.keys().isdisjoint(KIND.needs[1])
                seen |= dict.fromkeys(names if len(seen) < _SAMPLE_SIZE else layout.values())
            if not has_text and count == _SAMPLE_SIZE:
                break
            id = source.checked_id(entry.pop(id_key, None), names, line)
            title = " ".join(entry.pop(title_key, "").split())
            url = entry.pop(url_key, "").strip("<> \t\n")
            text, page = entry.pop(text_key, "").strip(), entry.pop(html_key, "").strip()
            if not (text or page or title):
                blank, first_blank = blank + 1, first_blank or line
            fields = fields_json(entry) if entry else "{}"
            yield id, title, text or page, url, bool(page and not text), fields, line
        if last is None:
            cause = " ".join(["There are no documents in it.", *source.notes])
            raise source.error(None, cause, "Check the file and its format.")
        source.check_named(seen)
        fix = message("Say which is the text with {--columns} text=NAME.")
        if not has_text:
            cause = f"The documents have no title or text; they have {listed([*seen])}."
            raise source.error(None, cause, fix)
        if not {"text", "html"} & source.assign(tuple(seen)).keys():
            source.note(message("Only titles were found, among {}. {}", listed([*seen]), fix))
        if blank:
            source.note(f"Documents with no title or text: {blank:,}, from line {first_blank}.")


def read_documents(file: InputFile, options: ReadOptions = DEFAULTS) -> DocumentStream:
    source = TextSource(file, options, KIND, limits.CORPUS_BYTES)
    return DocumentStream(source, choose_format(source, FORMATS))
