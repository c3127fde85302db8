from poolhouse_core.measures.families.sets import precision, recall
from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.measures.rankings import Rankings

CITATION = "van Rijsbergen, Information Retrieval, 1979"


@family(
    "F measure",
    "The harmonic mean of precision and recall, which is high only when both are.",
    names=("SetF", "F", "F1"),
    trec=(Trec("set_F", "beta_squared"),),
    example="SetF",
    citation=CITATION,
    is_set_measure=True,
)
def f_measure(
    rankings: Rankings,
    beta: float = 1.0,
    alpha: float | None = None,
    beta_squared: float | None = None,
) -> Floats:
    p, r = precision.compute(rankings), recall.compute(rankings)
    if alpha is not None:
        return ratio(p * r, alpha * r + (1 - alpha) * p)
    weight = beta**2 if beta_squared is None else beta_squared
    return ratio((weight + 1) * p * r, weight * p + r)


@family(
    "E measure, van Rijsbergen's",
    "One minus the F measure, so 0 is best and 1 means that nothing relevant was returned.",
    names=("SetE", "E"),
    example="SetE(beta=2)",
    citation=CITATION,
    is_set_measure=True,
    higher_is_better=False,
)
def van_rijsbergen_e(rankings: Rankings, beta: float = 1.0, alpha: float | None = None) -> Floats:
    return 1 - f_measure.compute(rankings, beta, alpha)


@family(
    "E measure, weighted form",
    "The harmonic mean of precision and recall with recall {beta} times as important, which some "
    "textbooks call E and others F.",
    names=("WeightedE",),
    example="WeightedE(beta=2)",
    is_set_measure=True,
)
def weighted_e(rankings: Rankings, beta: float = 1.0) -> Floats:
    return f_measure.compute(rankings, beta)
