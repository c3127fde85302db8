"""Tables as CSV, JSON or aligned text. It imports no numpy, because `--help` loads it."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from poolhouse_core.refusal import Refusal


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow([_escape_formula(cell) for cell in row])
        # With its own "\r\n" ending the writer quotes either character inside a cell.
        yield buffer.getvalue().removesuffix("\r\n") + "\n"
        buffer.seek(0)
        buffer.truncate()


def _escape_formula(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{cell}"
    return cell


def aligned_lines(rows: Sequence[Sequence[object]], labels: int) -> Iterator[str]:
    """The first `labels` columns are aligned left, and the others right."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    line = "  ".join(f"{{:{'<' if at < labels else '>'}{w}}}" for at, w in enumerate(widths))
    return (line.format(*row).rstrip() + "\n" for row in cells)


def printable(cell: object) -> str:
    """Control characters in a user's text are escaped, so that a terminal does not obey them."""
    text = str(cell)
    return text if text.isprintable() else repr(text)


@dataclass(frozen=True)
class Table:
    """Cells are text, numbers (numpy's too) or booleans; None and NaN are empty."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    @classmethod
    def headed(cls, rows: Iterator[Sequence[object]]) -> "Table":
        """From rows of which the first names the columns."""
        return cls(list(map(str, next(rows))), rows)


def table_lines(table: Table, format: str) -> Iterator[str]:
    rows = ([_plain(cell) for cell in row] for row in table.rows)
    if format == "csv":
        return csv_lines(chain([table.columns], rows))
    if format == "json":
        objects = (dict(zip(table.columns, row, strict=True)) for row in rows)
        lines = (
            f"{',' if number else ''}\n{json.dumps(each, ensure_ascii=False)}"
            for number, each in enumerate(objects)
        )
        return chain(["["], lines, ["\n]\n"])
    raise Refusal(f"This table has no format {format}. Choose csv or json.")


def _plain(cell: object) -> object:
    if hasattr(cell, "item"):  # numpy's scalars
        cell = cell.item()
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell
