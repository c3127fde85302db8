"""Ids with spaces, in the formats whose columns are divided by spaces.

%20 or _ would be ambiguous, since real ids hold both.
"""

import polars as pl

SPACE_SIGN = "\N{OPEN BOX}"


def escaped(column: str) -> pl.Expr:
    return pl.col(column).str.replace_all(" ", SPACE_SIGN, literal=True)


def unescaped(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace_all(SPACE_SIGN, " ", literal=True)


def is_valid_id(id: str) -> bool:
    return bool(id) and id.isprintable() and id == id.strip()
