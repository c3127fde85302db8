"""Numbers as programs and spreadsheets write them."""

import polars as pl

from poolhouse_core.formats.problems import Findings, quoted

COMMAS_FOR_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?$"
POINTS_FOR_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]*)?$"
SPACES_FOR_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}([\s'’][0-9]{3})+([.,][0-9]*)?$"


def with_numbers(frame: pl.DataFrame, role: str, findings: Findings, fix: str) -> pl.DataFrame:
    """The frame with this column as Float64. Rows where it is no number become findings."""
    text = frame[role]
    numbers = text.cast(pl.Float64, strict=False)
    if numbers.null_count():
        numbers, ambiguous = _parse_localized(text)
        if ambiguous.any():
            findings.add(
                frame,
                ambiguous,
                lambda row: (
                    f"The comma in the {role} {quoted(row[role])} could mark decimals or thousands."
                ),
                "Write numbers with a decimal point and no separator for thousands.",
            )
    wrong = numbers.is_nan().fill_null(True)
    if wrong.any():
        frame = findings.add(
            frame, wrong, lambda row: f"The {role} {quoted(row[role])} is not a number.", fix
        )
        numbers = numbers.filter(~wrong)
    return frame.with_columns(numbers.alias(role))


def _parse_localized(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """A column has a decimal point or a decimal comma: the one that reads more of its cells."""

    def ungrouped(text: pl.Series, grouped: str, marks: str) -> pl.Series:
        return text.str.replace_all(marks, "").zip_with(text.str.contains(grouped), text)

    text = cells.str.replace("\N{MINUS SIGN}", "-")
    text = ungrouped(text, SPACES_FOR_THOUSANDS, r"[\s'’]")
    by_point = ungrouped(text, COMMAS_FOR_THOUSANDS, ",").cast(pl.Float64, strict=False)
    commas = ungrouped(text, POINTS_FOR_THOUSANDS, r"\.").str.replace(r"\.", "?")
    by_comma = commas.str.replace(",", ".").cast(pl.Float64, strict=False)
    differ = (by_point != by_comma).fill_null(False)
    both_fit = by_point.null_count() == by_comma.null_count()
    has_comma = text.str.contains(",").any()
    if by_point.null_count() < by_comma.null_count() or not has_comma:
        return by_point, differ & False
    # Where every number has a comma, both conventions put them in the same order.
    return by_comma, differ & (both_fit and not differ.all())
