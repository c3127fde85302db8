"""What one file was understood to be, for the page that comes before an import."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field

import polars as pl

from poolhouse_core.formats import documents, qrels, qrels_formats, run_formats, runs, topics
from poolhouse_core.formats.archives import Allowance, unpack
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
    what: {form.name: form.label for form in reader.FORMATS} for what, reader in READERS.items()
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
        allowance = Allowance(item.name, preview_bytes=ARCHIVE_BYTES)
        groups.append(list(unpack(item, allowance=allowance)))
        if allowance.cut:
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
    form: str = ""
    format_label: str = ""
    amount: str = ""
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    # The role of each of the file's columns, where the reader says.
    columns: tuple[str, ...] = ()
    # Each run's or file's ids, in columns `topic` and `document`, as far as it has them.
    frames: list[pl.DataFrame] = field(default_factory=list)
    # Each run's tags.
    tags: list[list[str]] = field(default_factory=list)


def read_for_preview(what: str, file: InputFile, options: ReadOptions) -> FilePreview:
    reading = FilePreview(file)
    try:
        start = start_of(file, options.encoding) if what in ("runs", "qrels") else None
        read = {"topics": _topics, "documents": _documents, "runs": _runs, "qrels": _qrels}[what]
        read(reading, start or file, options)
    except Refusal as refusal:
        return FilePreview(file, errors=[*refusal.lines])
    reading.format_label = FORMAT_LABELS[what][reading.form]
    reading.amount += " at its start; the rest is read on import" * bool(start)
    return reading


def cells_of(file: InputFile, options: ReadOptions) -> list[list[str]]:
    """The first rows as they stand in the file, if it is a table of a size to show."""
    with suppress(Refusal):
        rows = first_rows(file, options)[: ROWS_SHOWN + 1]
        if 1 < (width := max(map(len, rows))) <= 30:
            return [row + [""] * (width - len(row)) for row in rows]
    return []


def _topics(reading: FilePreview, file: InputFile, options: ReadOptions) -> None:
    table = read_topics(file, options)
    reading.form, reading.notes = table.form, table.notes
    reading.amount = counted(len(table.topics), "topic")
    names = ["topic", "title", "description", "narrative"]
    reading.frames = [pl.DataFrame(map(astuple, table.topics), names, orient="row")]
    _show(reading, reading.frames[0])


def _documents(reading: FilePreview, file: InputFile, options: ReadOptions) -> None:
    stream = read_documents(file, options)
    frames = iter(stream)
    first = next(frames)
    more = next(frames, None) is not None
    reading.form, reading.notes = stream.form, stream.notes
    reading.amount = counted(first.height, "document")
    reading.amount += " at its start; the rest is read on import" * more
    reading.frames = [first.select(document="id")]
    others = pl.col("fields").replace("{}", "").alias("other fields")
    _show(reading, first.select(pl.col("id").alias("document"), "title", "text", "url", others))


def _runs(reading: FilePreview, file: InputFile, options: ReadOptions) -> None:
    tables = runs.read_new_runs(file, options)
    reading.form, reading.columns = tables[0].form, tables[0].columns
    reading.notes = [*dict.fromkeys(note for table in tables for note in table.notes)]
    reading.frames = [table.frame for table in tables]
    reading.tags = [table.tags for table in tables]
    lines = pl.concat(reading.frames)
    reading.amount = (
        f"{counted(lines.height, 'line')} for {counted(lines['topic'].n_unique(), 'topic')}"
    )
    if len(tables) > 1:
        reading.amount += f", in {len(tables):,} runs ({some_of([t.tags[0] for t in tables], 5)})"
    if pages := {document.id for table in tables for document in table.documents}:
        reading.notes.append(f"It also brings the text of {counted(len(pages), 'document')}.")
    first = tables[0].frame
    best = rank(first.filter(topic=first["topic"][0])).rename({"position": "rank"})
    has_scores = tables[0].form in ("trec", "json") or "score" in reading.columns
    order = ["rank", "score"][: tables[0].ranked * (1 + has_scores)]
    _show(reading, best.select("topic", "document", *order))


def _qrels(reading: FilePreview, file: InputFile, options: ReadOptions) -> None:
    table = qrels.read_qrels(file, options)
    frame = table.frame
    reading.form, reading.columns, reading.frames = table.form, table.columns, [frame]
    reading.amount = (
        f"{counted(frame.height, 'judgment')} for {counted(frame['topic'].n_unique(), 'topic')}"
    )
    grades = frame["grade"].value_counts().sort("grade", descending=True).rows()
    spread = some_of([f"{count:,} of grade {grade}" for grade, count in grades])
    reading.notes = table.notes + [f"There are {spread}. The highest is best."] * (len(grades) > 1)
    _show(reading, frame.drop("line"))


def _show(reading: FilePreview, frame: pl.DataFrame) -> None:
    filled = [column for column in frame.head(ROWS_SHOWN) if any(cell != "" for cell in column)]
    reading.header = [column.name for column in filled]
    reading.rows = pl.DataFrame(filled).rows()
