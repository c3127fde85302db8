"""Coefficients of agreement. Each is NaN where it is undefined, as when only one grade was used.

A `confusion` is [..., grade of the first source, grade of the second], so one call serves any
number of source pairs. `votes` is [pair, grade]: how many people gave the pair that grade, at
least two in all. Grades are in ascending order; binary ones are not relevant and relevant.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Rows = slice | list[int] | NDArray[np.integer]
MATRIX = (-2, -1)
ALL = slice(None)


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
    """Every two sources that share a pair. A class of 1,000 has half a million such rows."""

    # The two sources `a` and `b`, and how many `pairs` they share. Row n has `confusions[n]`.
    sources: pl.DataFrame
    grades: list[int]
    confusions: NDArray[np.int32]
    threshold: int

    def binary_confusions(self, rows: Rows = ALL) -> Numbers:
        sides = _sides(np.array(self.grades), self.threshold)
        return np.asarray(sides.T @ self.confusions[rows] @ sides)

    def figures(self, rows: Rows = ALL) -> pl.DataFrame:
        graded, binary = self.confusions[rows].astype(float), self.binary_confusions(rows)
        coincidence = graded + graded.swapaxes(1, 2)
        figures = {
            "cohen_kappa": cohen_kappa(graded),
            "cohen_kappa_binary": cohen_kappa(binary),
            "weighted_kappa": weighted_kappa(graded, np.array(self.grades, float)),
            "alpha_ordinal": krippendorff_alpha(coincidence, ordinal=True),
            "alpha_nominal": krippendorff_alpha(coincidence, ordinal=False),
            "same_grade": observed_agreement(graded),
            "same_side": observed_agreement(binary),
            "relevant_to_both": binary[:, 1, 1].astype(int),
            "relevant_to_either": (graded.sum(MATRIX) - binary[:, 0, 0]).astype(int),
        }
        overlap = pl.col("relevant_to_both") / pl.col("relevant_to_either")
        return self.sources[rows].with_columns(**figures).with_columns(overlap=overlap)


def compare_source_pairs(grades: pl.DataFrame, threshold: int) -> SourcePairs:
    """`grades` has source, topic, document and grade. The lower source is `a`, the matrix rows."""
    from scipy import sparse

    shared, values = _shared(grades)
    pair, source, step = (shared[name].to_numpy() for name in ("pair", "source", "step"))
    shape = shared.height, source.max(initial=0) + 1

    def graded(chosen: Any) -> Any:
        """[pair, source] is 1 where the source gave one of the chosen grades."""
        where = pair[chosen], source[chosen]
        return sparse.csc_array((np.ones(len(where[0]), np.int32), where), shape=shape)

    in_common = sparse.triu(graded(ALL).T @ graded(ALL), k=1, format="csr").sorted_indices().tocoo()
    a, b = in_common.row, in_common.col
    confusions = np.zeros((len(a), len(values), len(values)), np.int32)
    by_grade = [graded(step == number) for number in range(len(values))] if len(a) else []
    for (row, first), (column, second) in product(enumerate(by_grade), repeat=2):
        confusions[:, row, column] = (first.T @ second).sorted_indices()[a, b]
    sources = pl.DataFrame({"a": a, "b": b, "pairs": in_common.data.astype(int)})
    return SourcePairs(sources, values.astype(int).tolist(), confusions, threshold)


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
