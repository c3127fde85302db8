"""Tables in CSV, TSV, Excel, Parquet or JSON, under a header or without one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl

from poolhouse_core.formats import limits
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.detect import likeliest_grid, open_grids
from poolhouse_core.formats.grids.grid import Grid, GridRow
from poolhouse_core.formats.headers import (
    SKIP,
    ColumnRole,
    Needs,
    find_header,
    named_columns,
    plain,
    role_columns,
    unknown_header,
)
from poolhouse_core.formats.limits import Limit
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import Findings, InputError
from poolhouse_core.refusal import message

SPARE_COLUMNS = 20


@dataclass(frozen=True)
class InputTable:
    file: InputFile
    grid: Grid
    # The role of each column, or "-".
    columns: tuple[str, ...]
    header: GridRow | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> dict[str, str]:
        return {str(at): role for at, role in enumerate(self.columns) if role != SKIP}

    @property
    def others(self) -> dict[str, str]:
        """The titled columns without a role: their names in `frames`, and their headers."""
        cells = self.header.cells if self.header else []
        pairs = enumerate(zip(self.columns, cells, strict=False))
        return {str(at): title for at, (role, title) in pairs if role == SKIP and title}

    @property
    def rows(self) -> list[GridRow]:
        """The first rows of data."""
        head = self.grid.head
        below = head[head.index(self.header) + 1 :] if self.header else head
        return [row for row in below if not row.is_comment]

    def sample(self, column: str) -> list[str]:
        at = int(column) if column.isdecimal() else self.columns.index(column)
        return [row.cells[at] for row in self.rows if at < len(row.cells) and row.cells[at]]

    def cells(self, rows: Limit | None = None) -> Iterator[pl.DataFrame]:
        """As `frames`, with the first cell past the last column as `extra`."""
        names = self.names | {str(len(self.columns)): "extra"}
        limits.COLUMNS.check(len(self.columns), self.file.name)
        count = 0
        for frame in self.grid.frames(len(self.columns) + 1):
            count += frame.height
            if rows:
                rows.check(count, self.file.name)
            yield self._data(frame).rename(names)

    def frames(self) -> Iterator[pl.DataFrame]:
        """Streams the rows: `line`, and a column of text or null for each role and `others`."""
        for frame in self.cells():
            findings = Findings(self.file)
            frame = self.check_width(frame, findings)
            findings.refuse()
            yield frame.drop("extra")

    def check_width(self, frame: pl.DataFrame, findings: Findings) -> pl.DataFrame:
        if self.grid.separator and frame["extra"].null_count() < frame.height:
            fix = "Remove what is extra, and any space inside an id."
            if self.grid.separator != " ":
                fix = f"Put quotation marks around a cell that holds {self.grid.separator!r}."
            cause = f"The line has more than {len(self.columns)} columns."
            return findings.add(frame, pl.col("extra").is_not_null(), cause, fix)
        return frame

    def _data(self, frame: pl.DataFrame) -> pl.DataFrame:
        first, cells = pl.col("0"), pl.exclude("line")
        if self.grid.separator == " ":
            keep = ~first.str.starts_with("#")
        else:
            keep = pl.any_horizontal(cells.is_not_null())
        if self.grid.separator not in (" ", None):
            alone = pl.col("1").is_null() | first.str.starts_with("# ")
            keep &= ~(first.str.starts_with("#") & alone).fill_null(False)
        if self.header and not self.grid.named:
            # The header comes again where tables were joined.
            titles = enumerate(self.header.cells[: len(self.columns)])
            again = pl.all_horizontal(pl.col(str(at)).eq_missing(t) for at, t in titles if t)
            keep &= (pl.col("line") > self.header.line) & ~again
        kept = frame.select(keep).to_series().fill_null(False)
        return frame if kept.all() else frame.filter(kept)


def read_table(
    file: InputFile,
    options: ReadOptions,
    roles: Sequence[ColumnRole],
    needs: Needs,
    limit: Limit = limits.FILE_BYTES,
) -> InputTable:
    grids = open_grids(file, options, limit)
    table = find_table(file, grids, options, roles, needs)
    if table is None:
        raise no_header(file, likeliest_grid(file, grids), needs)
    return table


def find_table(
    file: InputFile,
    grids: list[Grid],
    options: ReadOptions,
    roles: Sequence[ColumnRole],
    needs: Needs,
) -> InputTable | None:
    """The table, if its header or the user says what the columns are."""
    named = named_columns(file, options.columns, roles)
    found = [(grid, find_header(grid, roles, needs, named)) for grid in grids if not grid.nested]
    headed = [(grid, header) for grid, header in found if header]
    if len(headed) > 1 and headed[0][0].sheet:
        sheets = ", ".join(str(grid.sheet) for grid, _ in headed)
        raise file.refusal(
            f"Several sheets hold such a table: {sheets}.", message("Name one with {--sheet}.")
        )
    grid, header = max(headed, key=lambda pair: _fit(*pair), default=(None, None))
    if options.columns and not named:
        columns = tuple(column.strip().lower() or SKIP for column in options.columns)
        for group in needs:
            if not set(group) & set(columns):
                raise file.refusal(message("{--columns} names no {} column.", group[0]), "Add it.")
        return in_order(file, grid or likeliest_grid(file, grids, len(columns)), columns, header)
    if grid and header:
        return InputTable(file, grid, _columns(file, header, roles, named), header)
    if named:
        raise no_header(file, likeliest_grid(file, grids), needs)
    return None


def in_order(
    file: InputFile, grid: Grid, columns: tuple[str, ...], header: GridRow | None = None
) -> InputTable:
    """The table whose first columns have these roles, whatever a header may call them."""
    notes = []
    if header is None and (header := unknown_header(grid)) and not grid.named:
        notes.append(f"Line {header.line} was taken for a header.")
    width = len(header.cells) if header else grid.width
    return InputTable(file, grid, columns + (SKIP,) * (width - len(columns)), header, notes)


def no_header(file: InputFile, grid: Grid, needs: Needs) -> InputError:
    row = unknown_header(grid) or (grid.rows or grid.head)[0]
    wanted = [group[0] for group in needs]
    cells = ", ".join(cell[:30] for cell in row.cells[:12] if cell)
    return file.refusal(
        f"No header names the {' and '.join(wanted)} columns; this row has: {cells}.",
        message(
            "Say which is which with {--columns} {}, or give the roles in column order, as in "
            "{--columns} {}.",
            ",".join(f"{role}=HEADER" for role in wanted),
            ",".join(wanted),
        ),
        row.line or None,
    )


def _fit(grid: Grid, header: GridRow) -> tuple[bool, int]:
    return header.width >= grid.width, -header.line


def _columns(
    file: InputFile, header: GridRow, roles: Sequence[ColumnRole], named: dict[str, str]
) -> tuple[str, ...]:
    found = role_columns(header, roles, named)
    if "url" in found and "document" in found and "document" not in named:
        # A passage's id stands for its document's only where nothing else does.
        found["document"] = [at for at in found["document"] if plain(header.cells[at]) != "chunkid"]
        found = {role: places for role, places in found.items() if places}
    line = header.line or None
    for role, title in named.items():
        if title and role not in (*found, SKIP):
            fix = f"The headers are {', '.join(filter(None, header.cells[:30]))}."
            raise file.refusal(f"No column is headed {title!r}.", fix, line)
    columns = [SKIP] * len(header.cells)
    for role, places in found.items():
        titles = [header.cells[at] for at in places]
        if len(places) > 1:
            cause = f"The {role} could be in the column {' or '.join(map(repr, titles[:5]))}."
            fix = message(
                "Choose with {--columns} {}={}, or give every role in column order.",
                role,
                titles[0],
            )
            raise file.refusal(cause, fix, line)
        if columns[places[0]] != SKIP and role in named:
            raise file.refusal(
                message("{--columns} gives {} two roles.", repr(titles[0])), "Give it one.", line
            )
        if columns[places[0]] == SKIP:
            columns[places[0]] = role
    # A spreadsheet may save thousands of empty columns after the last one in use.
    return tuple(columns[: header.width + SPARE_COLUMNS])
