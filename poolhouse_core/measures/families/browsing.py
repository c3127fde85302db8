import numpy as np

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.gains import Gains
from poolhouse_core.measures.hits import Floats, Hits
from poolhouse_core.measures.rankings import Rankings

RBP_CITATION = "Moffat and Zobel, TOIS 2008"
RBP_TEMPLATE = (
    "The gain per document for a reader who goes on to the next with probability {p}, where the "
    "topic's top grade gains 1."
)


@family(
    "Expected reciprocal rank",
    "The expected value of one over the rank at which a reader is satisfied, where higher grades, "
    "up to {top}, satisfy more often.",
    names=("ERR",),
    example="ERR@20",
    citation="Chapelle, Metzler, Zhang and Grinspan, CIKM 2009",
    uses_threshold=False,
)
def expected_reciprocal_rank(rankings: Rankings, top: int = 4) -> Floats:
    found = Gains().found(rankings)
    satisfies = (np.exp2(np.minimum(found.value, top, dtype=np.float64)) - 1) / 2.0**top
    goes_on = found.running(np.multiply, 1 - satisfies)
    arrives = np.where(found.place > 1, np.roll(goes_on, 1), 1.0)
    return found.total(satisfies * arrives / found.rank)


@family(
    "Rank-biased precision",
    RBP_TEMPLATE,
    names=("RBP",),
    example="RBP(p=0.8)",
    citation=RBP_CITATION,
)
def rank_biased_precision(rankings: Rankings, p: float = 0.8, rel: int | None = None) -> Floats:
    if rel is not None:
        return (1 - p) * rankings.relevant.total(_reached(rankings.relevant, p))
    found, ideal = Gains().found(rankings), Gains().ideal(rankings)
    top_grade = ideal.total(ideal.by_topic.value * (ideal.by_topic.rank == 1))
    return (1 - p) * found.total(found.value / found.spread(top_grade) * _reached(found, p))


@family(
    "Rank-biased precision, with trec_eval's default",
    RBP_TEMPLATE,
    trec=(Trec("rbp", "p"),),
    example="rbp",
    citation=RBP_CITATION,
    uses_threshold=False,
)
def trec_rank_biased_precision(rankings: Rankings, p: float = 0.9) -> Floats:
    return rank_biased_precision.compute(rankings, p)


@family(
    "Residual of rank-biased precision",
    "How much rank-biased precision at persistence {p} could still rise if every unjudged "
    "document were relevant, or 0 if all those returned are judged.",
    trec=(Trec("rbp_resid", "p"),),
    example="rbp_resid",
    citation=RBP_CITATION,
    higher_is_better=False,
    uses_threshold=False,
    reads_every_grade=True,
)
def residual(rankings: Rankings, p: float = 0.9) -> Floats:
    judged = rankings.judged
    # The weights of all ranks add up to 1, so what the judged ones leave is the residual.
    unknown = np.maximum(1 - (1 - p) * judged.total(_reached(judged, p)), 0)
    return np.where(judged.count < rankings.retrieved, unknown, 0.0)


def _reached(hits: Hits, p: float) -> Floats:
    """Per document, p^(rank - 1), from a table because powers are slow."""
    powers: Floats = p ** np.arange(hits.rank.max(initial=0), dtype=np.float64)
    return powers[hits.rank - 1]
