"""One ranking as a set: what stopping at a cut-off gets right and wrong."""

from dataclasses import dataclass

from poolhouse_core.measures import Measure, Rankings, parse_measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import Table

COUNTS = ("TP", "FP", "FN", "TN")
BETAS = {
    0.25: "Precision, strongly",
    0.5: "Precision",
    1.0: "Neither",
    2.0: "Recall",
    4.0: "Recall, strongly",
}


@dataclass(frozen=True)
class Cutoff:
    k: int
    beta: float
    # By the measure's name. TN, accuracy and fallout are absent where `size_problem` says why.
    counts: dict[str, int]
    scores: dict[Measure, float]
    unjudged: int
    size_problem: str

    @property
    def betas(self) -> list[tuple[str, str, bool]]:
        """Each choice's value and words, and whether it is chosen."""
        offered = {self.beta: "Recall" if self.beta > 1 else "Precision"} | BETAS
        return [(f"{beta:g}", offered[beta], beta == self.beta) for beta in sorted(offered)]

    @property
    def formatted(self) -> list[tuple[str, str, Measure]]:
        """Accuracy and fallout get enough decimals for one document to show."""
        fine = max(4, len(str(sum(self.counts.values()))))
        return [
            (
                measure.family.title.removesuffix(" measure"),
                f"{value:.{fine if measure.needs_collection_size else 4}f}",
                measure,
            )
            for measure, value in self.scores.items()
        ]

    @property
    def table(self) -> Table:
        values = self.counts | {measure.name: value for measure, value in self.scores.items()}
        return Table(["cutoff", *values, "unjudged"], [[self.k, *values.values(), self.unjudged]])


def cut(ranking: Rankings, k: int, beta: float) -> Cutoff:
    k = min(k, int(ranking.retrieved[0]))
    top = ranking.top(k)
    counts, scores, size_problem = {}, {}, ""
    for name in (*COUNTS, "SetP", "SetR", f"SetF(beta={beta:g})", "Accuracy", "Fallout"):
        measure = parse_measure(name)
        try:
            [value] = measure.per_topic(top)
        except Refusal as refusal:
            size_problem = str(refusal)
            continue
        if measure.is_count:
            counts[name] = int(value)
        else:
            scores[measure] = float(value)
    if ranking.collection_size is None:
        size_problem = "True negatives, accuracy and fallout need the collection's size."
    return Cutoff(k, beta, counts, scores, k - int(top.judged.count[0]), size_problem)
