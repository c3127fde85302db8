"""Grades as files spell them: numbers, words, or fractional ratings."""

import polars as pl

from poolhouse_core.formats.options import ReadOptions, parse_cuts
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.refusal import message

YES_OR_NO = {"true": 1, "yes": 1, "relevant": 1, "false": 0, "no": 0}
YES_OR_NO |= dict.fromkeys(["not relevant", "non-relevant", "nonrelevant", "irrelevant"], 0)
# One applies only if it has all of a file's words: beside "partly", "relevant" has no clear grade.
SCALES = {
    "": YES_OR_NO,
    "Exact, Partial and Irrelevant are 2, 1 and 0, as is usual for WANDS.": {
        "exact": 2,
        "partial": 1,
        "irrelevant": 0,
    },
    "ESCI's E, S, C and I are 3, 2, 1 and 0. For its own gains, score "
    "nDCG(gains={3:1,2:0.1,1:0.01}).": {
        spelling: grade
        for grade, word in enumerate(["irrelevant", "complement", "substitute", "exact"])
        for spelling in (word, word[0])
    },
}


def with_grades(
    frame: pl.DataFrame, options: ReadOptions, findings: Findings, notes: list[str]
) -> pl.DataFrame:
    """Turns the file's grades into whole numbers. Those that the map leaves out are unchanged."""
    spellings = frame["grade"].unique()
    keys, given = _key(spellings), options.grade_map
    mapped = dict(zip(_key(pl.Series(list(given), dtype=pl.String)), given.values(), strict=True))
    for note, words in SCALES.items():
        if keys.is_in(list(words)).all():
            notes += [note] * bool(note and not mapped and keys.len())
            mapped = words | mapped
            break
    ratings = spellings.str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
    numbers = keys.cast(pl.Int32, strict=False)
    if options.fractions:
        numbers = _graded(ratings, options.fractions)
    meant = keys.replace_strict(mapped, default=numbers, return_dtype=pl.Int32)
    grades = frame["grade"].replace_strict(spellings, meant, return_dtype=pl.Int32)
    unknown = spellings.filter(meant.is_null()).sort().head(4)
    example = ",".join(f"{spelling[:30]}=N" for spelling in unknown)
    fix = message("Correct it, or say which number each stands for with {--grades=}.", example)
    if (ratings.filter(meant.is_null()) % 1 != 0).any():
        fix = message(
            "{Pass --fractions} round, or give it the lowest rating of each grade above 0, as in "
            "0.25,0.5,0.75. Or map each with {--grades=}.",
            example,
        )
    frame = findings.add(
        frame,
        grades.is_null(),
        lambda row: f"The grade {quoted(row['grade'])} is not a whole number.",
        fix,
    )
    return frame.with_columns(grades.drop_nulls().cast(pl.Int32))


def _graded(ratings: pl.Series, fractions: str) -> pl.Series:
    if fractions.strip().lower() == "round":
        return (ratings + 0.5).floor().cast(pl.Int32, strict=False)
    reached = pl.DataFrame([(ratings >= cut).alias(str(cut)) for cut in parse_cuts(fractions)])
    return reached.sum_horizontal(ignore_nulls=False).cast(pl.Int32)


def _key(spellings: pl.Series) -> pl.Series:
    """One spelling for each grade: 2 for "2.0", "+2", "02" and NTCIR's "L2"."""
    text = spellings.str.to_lowercase().str.replace("\N{MINUS SIGN}", "-")
    # "1,000" could be a thousand, and is left alone.
    whole = r"^(?:\+|l|(-))?0*([0-9]+)(?:\.0*|,00?)?(?:e\+?0+)?$"
    return text.str.replace(whole, "${1}${2}")
