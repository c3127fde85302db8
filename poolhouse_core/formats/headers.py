"""What a column can hold, and finding the header that says so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.grid import Grid, GridRow
from poolhouse_core.refusal import message

SKIP = "-"

# Each group names the roles of which a table must have one.
Needs = Sequence[Sequence[str]]
NUMERIC = re.compile(r"[-+.,]?\d")


@dataclass(frozen=True)
class ColumnRole:
    name: str
    label: str
    # Groups of `plain` headers. A header of an earlier group wins over one of a later group.
    headers: tuple[str, ...] = ()

    def places(self, plain_headers: Sequence[str]) -> list[int]:
        """The columns whose headers best match this role. More than one is ambiguous."""
        for group in self.headers or (self.name,):
            spellings = group.split()
            if found := [at for at, header in enumerate(plain_headers) if header in spellings]:
                return found
        return []


@dataclass(frozen=True)
class PairFormat:
    name: str
    label: str
    # The roles in column order, for a format without a header.
    columns: tuple[str, ...] = ()


def plain(header: str) -> str:
    """Makes one header of "Query ID", "query_id" and "Query-Id (text)"."""
    return re.sub(r"\(.{0,40}?\)|[\W_]", "", header[:200].casefold())


TOPIC = ColumnRole(
    "topic",
    "Topic id",
    (
        "qid queryid topicid questionid qno queryno querynum querynumber topicno topicnum "
        "topicnumber",
        "topic",
    ),
)
QUERY = ColumnRole(
    "query", "Query text", ("query querytext searchquery searchterm searchterms question",)
)
# PyTerrier's docid is a position in its index; its docno is the id.
DOCUMENT = ColumnRole(
    "document",
    "Document id",
    (
        "docno documentno documentnumber",
        "docid documentid corpusid did pid passageid productid itemid",
        "doc document",
        "chunkid",
    ),
)
FIELDS = ColumnRole("fields", "The document's fields, as JSON", ("documentfields",))
URL = ColumnRole("url", "URL", ("url link href resulturl",))


def named_columns(
    file: InputFile, columns: Sequence[str], roles: Sequence[ColumnRole]
) -> dict[str, str]:
    """Checks the `columns` option, and gives the header named for each role."""
    parts = [column.partition("=") for column in columns]
    names = [name.strip().lower() for name, _, _ in parts]
    known = [role.name for role in roles]
    for name in names:
        if name not in (*known, SKIP, ""):
            fix = f"The roles here are {', '.join(known)}, and {SKIP} to skip a column."
            raise file.refusal(message("{--columns} names the role {}.", repr(name)), fix)
        if name in known and names.count(name) > 1:
            raise file.refusal(
                message("{--columns} names {} twice.", name), "Give it to one column."
            )
    if len({equals for _, equals, _ in parts}) > 1:
        fix = "Give either every role in column order, or role=header for each."
        raise file.refusal(message("{--columns} mixes two ways of naming columns."), fix)
    return {name: part[2].strip() for name, part in zip(names, parts, strict=True) if part[1]}


def role_columns(
    row: GridRow, roles: Sequence[ColumnRole], named: dict[str, str]
) -> dict[str, list[int]]:
    """The columns that would have each role if this row were the header."""
    headers = [plain(cell) for cell in row.cells]
    found = {}
    for role, header in named.items():
        exact = [at for at, cell in enumerate(row.cells) if header and cell == header]
        found[role] = exact or [
            at for at, cell in enumerate(headers) if cell == plain(header) != ""
        ]
    taken = {at for places in found.values() for at in places}
    free = ["" if at in taken else header for at, header in enumerate(headers)]
    found |= {role.name: role.places(free) for role in roles if role.name not in named}
    return {role: places for role, places in found.items() if places and role not in (SKIP, "")}


def find_header(
    grid: Grid, roles: Sequence[ColumnRole], needs: Needs, named: dict[str, str]
) -> GridRow | None:
    """The row that names what is needed, and most besides. Titles may stand above it."""
    spellings = {word for role in roles for word in " ".join(role.headers or [role.name]).split()}
    spellings.update(map(plain, named.values()))
    head = grid.head[:1] if grid.named else grid.head
    best, most = None, 0
    for at, row in enumerate(head):
        # A header has no number in its first column, and most rows are passed over here.
        if (row.cells[0].isdecimal() and not named) or spellings.isdisjoint(map(plain, row.cells)):
            continue
        if _could_be_header(grid, row, head[at + 1 :], len(needs)):
            found = role_columns(row, roles, named)
            if len(found) > most and all(found.keys() & group for group in needs):
                best, most = row, len(found)
    return best


def _could_be_header(grid: Grid, row: GridRow, below: list[GridRow], least_width: int) -> bool:
    # A list of queries without ratings has empty cells, where prose has none.
    widths = (len(each.cells) if grid.separator == "," else each.width for each in below)
    if below and all(width < least_width for width in widths):
        return False
    if grid.separator != " ":
        return not row.is_comment or row.width == grid.width
    # Blanks divide any sentence into headers: "Results by query and document" is a title. And
    # "query 0 doc 1" is a line of qrels.
    numbers = [bool(NUMERIC.match(cell)) for cell in row.cells]
    return not row.is_comment and row.width == grid.width and not numbers[-1] and sum(numbers) < 2


def unknown_header(grid: Grid) -> GridRow | None:
    """A row of words at the top of columns that otherwise hold numbers."""
    if grid.named:
        return grid.head[0]
    rows = [row for row in grid.rows if row.width == grid.width]
    if len(rows) < 2 or grid.nested:
        return None
    first, second = rows[0].cells, rows[1].cells
    shared = {above for above, below in zip(first, second, strict=False) if above == below}
    is_header = any(map(NUMERIC.match, second)) and not any(map(NUMERIC.match, first))
    return rows[0] if is_header and shared <= {"", "Q0"} else None
