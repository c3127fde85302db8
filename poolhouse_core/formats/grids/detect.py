"""Detecting what kind of table a file is, and which separator it has."""

from poolhouse_core.formats import limits
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.binary import parquet_grid, sheet_grids
from poolhouse_core.formats.grids.delimited import first_lines, text_grids
from poolhouse_core.formats.grids.from_json import is_json, json_grid
from poolhouse_core.formats.grids.grid import Grid
from poolhouse_core.formats.headers import NUMERIC
from poolhouse_core.formats.limits import Limit
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.refusal import message

WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def is_binary_table(file: InputFile) -> bool:
    head = file.head()
    return head.startswith(WORKBOOKS) or (head.startswith(b"PAR1") and b"\0" in head)


def open_grids(
    file: InputFile, options: ReadOptions, limit: Limit = limits.FILE_BYTES
) -> list[Grid]:
    """One for each sheet of a workbook, or for each separator that a text might have."""
    if not is_binary_table(file):
        grids = _of_text(file, options, limit)
    elif file.head().startswith(WORKBOOKS):
        grids = sheet_grids(file, options.sheet)
    else:
        grids = [parquet_grid(file, limit)]
    grids = [grid for grid in grids if grid.head]
    if not any(grid.rows for grid in grids):
        raise file.refusal("The file holds no data.", "Check that it is the right file.")
    return grids


def not_text(file: InputFile, encoding: str, line: int | None = None) -> InputError:
    fix = message("If it is text, name its encoding with {--encoding} (such as utf-16-le).")
    return file.refusal(f"The file is not {encoding.upper()} text.", fix, line)


def _of_text(file: InputFile, options: ReadOptions, limit: Limit) -> list[Grid]:
    lines = first_lines(file, options.encoding)
    if lines and "\0" in lines[0]:
        raise not_text(file, options.encoding, 1)
    if is_json(lines):
        return [json_grid(file, options.encoding, lines, limit)]
    return text_grids(file, options.encoding, lines, limit)


def likeliest_grid(file: InputFile, grids: list[Grid], width: int | None = None) -> Grid:
    """The grid to read if none has a header. `width` is the number of columns expected."""
    if len(grids) > 1 and grids[0].sheet:
        sheets = ", ".join(str(grid.sheet) for grid in grids)
        raise file.refusal(
            f"The workbook has several sheets: {sheets}.", message("Name one with {--sheet}.")
        )
    *delimited, spaced = grids
    if delimited and _is_trec_with_spaces_in_ids(delimited[0]):
        return delimited[0]
    if all(row.width > 3 and row.cells[1] in ("Q0", "0") for row in spaced.rows):
        return spaced
    for grid in delimited:
        if width and grid.width >= width:
            return grid
        # "1 x d 1 0,5 tag" has a comma too, but not straight after its first word.
        divided = sum(row.width > 1 and len(row.cells[0].split()) < 2 for row in grid.rows)
        # Tabs count as blanks, unless that would take an id with a space in it for two columns.
        is_blank = grid.separator == "\t" and not (
            grid.width <= 3 and grid.width < spaced.width < 6
        )
        if divided * 2 > len(grid.rows) and not is_blank:
            return grid
    return spaced


def _is_trec_with_spaces_in_ids(grid: Grid) -> bool:
    return (
        grid.separator == "\t"
        and grid.width in (4, 6)
        and all(
            row.width == grid.width and row.cells[1] in ("Q0", "0") and NUMERIC.match(row.cells[3])
            for row in grid.rows
        )
        and not any(" " in cell for row in grid.rows for cell in row.cells[3:])
        and any(" " in row.cells[0] + row.cells[2] for row in grid.rows)
    )


def first_rows(file: InputFile, options: ReadOptions = DEFAULTS) -> list[list[str]]:
    """A file's first rows as cells, to show to someone who must say what its columns are."""
    grids = open_grids(file, options)
    tabbed = grids[0].separator == "\t" and not any(
        " " in row.cells[0] and row.cells[0][0].isdigit() for row in grids[0].rows
    )
    grid = grids[0] if grids[0].sheet else likeliest_grid(file, grids, 2 if tabbed else None)
    return [row.cells for row in grid.rows]
