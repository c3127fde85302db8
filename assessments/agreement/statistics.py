"""Coefficients of agreement. Each is NaN where it is undefined, as when only one grade was used.

A `confusion` is [..., grade of the first source, grade of the second], so one call serves any
number of source pairs. `votes` is [pair, grade]: how many people gave the pair that grade, at
least two in all. Grades are in ascending order; binary ones are not relevant and relevant.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
MATRIX = (-2, -1)


def observed_agreement(confusion: Numbers) -> Numbers:
    return _ratio(np.trace(confusion, axis1=-2, axis2=-1), confusion.sum(MATRIX))


def cohen_kappa(confusion: Numbers) -> Numbers:
    """Cohen (1960)."""
    return _beyond_chance(confusion, 1 - np.eye(confusion.shape[-1]))


def weighted_kappa(confusion: Numbers, grades: Numbers) -> Numbers:
    """Cohen (1968), with a disagreement weighing the difference between its grades."""
    return _beyond_chance(confusion, np.abs(np.subtract.outer(grades, grades)))


def fleiss_kappa(votes: Numbers) -> float:
    """Fleiss (1971). Where pairs have different numbers of votes, each weighs the same (Gwet)."""
    if not len(votes):
        return np.nan
    voters = votes.sum(1)
    observed = np.mean((votes * (votes - 1)).sum(1) / (voters * (voters - 1)))
    chance = np.square((votes / voters[:, None]).mean(0)).sum()
    return float(_ratio(observed - chance, 1 - chance))


def coincidences(votes: Numbers) -> Numbers:
    """How often each two grades were given to one pair, with every vote counting once in all."""
    shares = votes / (votes.sum(1, keepdims=True) - 1)
    return np.asarray(shares.T @ votes - np.diag(shares.sum(0)))


def krippendorff_alpha(coincidence: Numbers, *, ordinal: bool) -> Numbers:
    """Krippendorff (2011). For two sources, `coincidence` is their confusion plus its transpose."""
    totals = coincidence.sum(-1)
    if ordinal:
        midranks = totals.cumsum(-1) - totals / 2
        distance = np.square(midranks[..., :, None] - midranks[..., None, :])
    else:
        distance = 1 - np.eye(totals.shape[-1])
    values = totals.sum(-1)
    # Chance draws two values without replacement, where kappa's draws with it.
    return 1 - (1 - _beyond_chance(coincidence, distance)) * _ratio(values - 1, values)


def _beyond_chance(table: Numbers, distance: Numbers) -> Numbers:
    by_chance = table.sum(-1)[..., :, None] * table.sum(-2)[..., None, :]
    observed = (table * distance).sum(MATRIX) * table.sum(MATRIX)
    return 1 - _ratio(observed, (by_chance * distance).sum(MATRIX))


def _ratio(part: Numbers, whole: Numbers) -> Numbers:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


@dataclass(frozen=True)
class SourcePairs:
    """Every two sources that share a pair. Row n of `figures` goes with `confusions[n]`."""

    figures: pl.DataFrame
    grades: list[int]
    confusions: Numbers
    binary_confusions: Numbers


def compare_source_pairs(grades: pl.DataFrame, threshold: int) -> SourcePairs:
    """`grades` has source, topic, document and grade. The lower source is `a`, the matrix rows."""
    from scipy import sparse

    shared, values = _shared(grades)
    size = max(len(values), 1)
    # A column for each source and grade: its products with the others are all the confusions.
    column = shared["source"].to_numpy() * size + shared["step"].to_numpy()
    indicators = sparse.csr_array(
        (np.ones(shared.height), (shared["pair"].to_numpy(), column)),
        shape=(shared.height, column.max(initial=0) + 1),
    )
    cooccurrences = (indicators.T @ indicators).tocoo()
    (a, a_step), (b, b_step) = (
        np.divmod(cooccurrences.row, size),
        np.divmod(cooccurrences.col, size),
    )
    keep = a < b
    source_pairs, source_pair = np.unique(
        np.stack([a[keep], b[keep]], 1), axis=0, return_inverse=True
    )
    graded = np.zeros((len(source_pairs), len(values), len(values)))
    graded[source_pair.ravel(), a_step[keep], b_step[keep]] = cooccurrences.data[keep]
    sides = _sides(values, threshold)
    binary = sides.T @ graded @ sides
    coincidence = graded + graded.swapaxes(1, 2)
    pairs = graded.sum((1, 2))
    figures = pl.DataFrame(
        {
            "a": source_pairs[:, 0],
            "b": source_pairs[:, 1],
            "pairs": pairs.astype(int),
            "cohen_kappa": cohen_kappa(graded),
            "cohen_kappa_binary": cohen_kappa(binary),
            "weighted_kappa": weighted_kappa(graded, values),
            "alpha_ordinal": krippendorff_alpha(coincidence, ordinal=True),
            "alpha_nominal": krippendorff_alpha(coincidence, ordinal=False),
            "same_grade": observed_agreement(graded),
            "same_side": observed_agreement(binary),
            "relevant_to_both": binary[:, 1, 1].astype(int),
            "relevant_to_either": (pairs - binary[:, 0, 0]).astype(int),
        }
    ).with_columns(overlap=pl.col("relevant_to_both") / pl.col("relevant_to_either"))
    return SourcePairs(figures, values.astype(int).tolist(), graded, binary)


def compare_group(grades: pl.DataFrame, threshold: int) -> dict[str, float]:
    """All of these sources at once, on the pairs that at least two of them graded."""
    shared, values = _shared(grades)
    votes = np.zeros((shared["pair"].n_unique(), len(values)))
    np.add.at(votes, (shared["pair"].to_numpy(), shared["step"].to_numpy()), 1)
    binary = votes @ _sides(values, threshold)
    coincidence = coincidences(votes)
    to_all, to_any = int((binary[:, 0] == 0).sum()), int((binary[:, 1] > 0).sum())
    return {
        "people": shared["source"].n_unique(),
        "pairs": len(votes),
        "judgments": shared.height,
        "fleiss_kappa": fleiss_kappa(votes),
        "fleiss_kappa_binary": fleiss_kappa(binary),
        "alpha_ordinal": float(krippendorff_alpha(coincidence, ordinal=True)),
        "alpha_nominal": float(krippendorff_alpha(coincidence, ordinal=False)),
        "alpha_binary": float(krippendorff_alpha(coincidences(binary), ordinal=False)),
        "relevant_to_all": to_all,
        "relevant_to_any": to_any,
        "overlap": to_all / to_any if to_any else np.nan,
    }


def _shared(grades: pl.DataFrame) -> tuple[pl.DataFrame, Numbers]:
    """The grades of pairs that have several, with pairs and grades numbered from 0."""
    shared = (
        grades.group_by("topic", "document")
        .agg("source", "grade")
        .filter(pl.col("source").list.len() > 1)
        .select("source", "grade")
        .with_row_index("pair")
        .explode("source", "grade")
    )
    values, steps = np.unique(shared["grade"].to_numpy(), return_inverse=True)
    return shared.with_columns(step=steps), values.astype(float)


def _sides(values: Numbers, threshold: int) -> Numbers:
    """[grade, side]: multiplying by it folds grades into not relevant and relevant."""
    return np.stack([values < threshold, values >= threshold], 1).astype(float)
