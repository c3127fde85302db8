"""Tables as entries: spreadsheets, CSV, and MS MARCO's TSV, which has no quoting."""

import re
from collections.abc import Iterator
from itertools import islice

import polars as pl

from poolhouse_core.formats.entries.source import Entries, TextSource
from poolhouse_core.formats.grids.delimited import quoted_cells
from poolhouse_core.formats.grids.detect import is_binary_table, likeliest_grid
from poolhouse_core.formats.grids.grid import HEAD_ROWS, Grid, GridRow, batched
from poolhouse_core.formats.headers import SKIP, Needs
from poolhouse_core.formats.tables import InputTable, find_table, no_header
from poolhouse_core.refusal import message

_NUMBERED_ID = re.compile(r"[\w.#-]{0,60}\d")
_DIGIT = re.compile(r"\d")


def is_workbook(source: TextSource) -> bool:
    return is_binary_table(source.file)


def is_tsv(source: TextSource) -> bool:
    return _is_tabbed(source) and not _has_quoting(source) and not _has_header(source)


def is_csv(source: TextSource) -> bool:
    if not re.search("[\t,;|]", source.head):
        return False
    if source.file.suffix in (".csv", ".tsv", ".tab") or source.options.columns:
        return True
    return any(map(_is_numbered, source.grids)) or _is_tabbed(source) or _has_header(source)


def table_entries(source: TextSource) -> Entries:
    if not source.grids:
        fix = "Put a comma, a semicolon or a tab between the id and the text."
        raise source.error(None, "The lines are not divided into columns.", fix)
    return _entries(_table(source, source.grids), source)


def tsv_entries(source: TextSource) -> Entries:
    def rows(most_tabs: int) -> Iterator[tuple[int, list[str]]]:
        for number, line in enumerate(source.lines(), 1):
            if "\t" in line and not line.isspace():
                yield number, line.split("\t", most_tabs)
            elif line.strip() and not line.startswith("#"):
                fix = message(
                    "Keep each text on the line of its id, or read quoted text with {--form} csv."
                )
                raise source.error(number, "The line does not start with an id and a tab.", fix)

    def frames(width: int) -> Iterator[pl.DataFrame]:
        # The last cell asked for is the one past the table. Further tabs belong to the text.
        return batched(rows(most_tabs=width - 2), width)

    head = [GridRow(line, [*map(str.strip, cells)]) for line, cells in islice(rows(-1), HEAD_ROWS)]
    grid = Grid(head, frames, "\t")
    return _entries(_table(source, [grid]), source) if grid.rows else iter(())


def _has_header(source: TextSource) -> bool:
    """Prose may hold a line such as "id, text", but not at the top of a table."""
    table = _headed(source, source.grids, source.kind.needs)
    if not table or not table.header:
        return False
    return table.header.line == 1 or _mostly([row.width > 1 for row in table.grid.rows[-9:]])


def _headed(source: TextSource, grids: list[Grid], needs: Needs) -> InputTable | None:
    if source.named and "id" not in source.named:
        # Naming the text's column is enough to find the header, and topics may have no ids.
        needs = source.kind.needs[1:]
    table = (
        find_table(source.file, grids, source.options, source.kind.roles, needs) if grids else None
    )
    return table if table and all(set(group) & set(table.columns) for group in needs) else None


def _table(source: TextSource, grids: list[Grid]) -> InputTable:
    kind = source.kind
    if table := _headed(source, grids, kind.needs):
        return table
    # A header that names the text and no id is still a header, unless it holds an id like q1.
    table = _headed(source, grids, kind.needs[1:])
    if table and table.header and not _DIGIT.search(table.header.cells[0]):
        return table
    is_tabbed = grids[0].separator == "\t" and grids[0].width > 1
    grid = grids[0] if is_tabbed else likeliest_grid(source.file, grids)
    rows = [(row.cells + [""] * grid.width)[: max(grid.width, 2)] for row in grid.rows]
    numbered = [bool(_DIGIT.search(row[0])) for row in rows]
    has_unknown_header = len(rows) > 1 and not numbered[0] and all(numbered[1:])
    columns = kind.name_columns(rows) if grid.width > 1 else []
    # In a list of sentences, the first comma does not end an id.
    is_prose = not is_tabbed and columns[:1] == ["id"] and any(" " in row[0] for row in rows)
    if grid.named or has_unknown_header or is_prose or not columns or len(columns) < grid.width:
        raise no_header(source.file, grid, kind.needs)
    notes = [f"With no header, the columns were read as {', '.join(columns)}."]
    return InputTable(source.file, grid, tuple(columns), None, notes if len(columns) > 2 else [])


def _entries(table: InputTable, source: TextSource) -> Entries:
    """Named by the header, or by the roles themselves where those were given in order."""
    names = {role: role for role in table.columns if role != SKIP}
    if table.header and (source.named or not source.options.columns):
        titles = dict(zip(table.columns, table.header.cells, strict=False))
        names = {role: titles[role] for role in names}
        for column, title in table.others.items():
            names[column] = f"{title} {int(column) + 1}" if title in names.values() else title
    for note in table.notes:
        source.note(note)
    keys = list(names.values())
    for frame in table.frames():
        rows = frame.select(list(names)).fill_null("").iter_rows()
        for line, cells in zip(frame["line"].to_list(), rows, strict=True):
            yield line, dict(zip(keys, cells, strict=False))


def _is_numbered(grid: Grid) -> bool:
    """Whether every row below the first starts with an id that ends in a digit."""
    rows = [row.cells for row in grid.rows[1:]] if grid.separator != "\t" else []
    return bool(rows) and all(len(row) > 1 and _NUMBERED_ID.fullmatch(row[0]) for row in rows)


def _is_tabbed(source: TextSource) -> bool:
    grids = source.grids if "\t" in source.head else []
    rows = [row.cells for grid in grids if grid.separator == "\t" for row in grid.rows]
    return _mostly([len(row) > 1 and len(row[0].split()) == 1 for row in rows])


def _has_quoting(source: TextSource) -> bool:
    """A text may be a quotation, so quoted cells count only if one needs it or all lines do it."""
    cells = quoted_cells(source.head) or []
    needed = any(re.search(r'["\t\n]', cell) for cell in cells)
    return needed or len(cells) >= len(source.first_lines) > 1


def _mostly(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)
