import numpy as np

from poolhouse_core.measures.family import USUAL_CUTOFFS, Trec, family
from poolhouse_core.measures.hits import Floats, Integers, ratio
from poolhouse_core.measures.rankings import Rankings


@family(
    "Precision at a rank",
    "The share of the top {cutoff} places that hold a relevant document.",
    names=("P", "Precision"),
    trec=(Trec("P", "cutoff", each=USUAL_CUTOFFS),),
    example="P@10",
)
def precision(rankings: Rankings, cutoff: int) -> Floats:
    return rankings.relevant.top(cutoff).count / float(cutoff)


@family(
    "Recall at a rank",
    "The share of the known relevant documents that are in the top {cutoff}.",
    names=("R", "Recall"),
    trec=(Trec("recall", "cutoff", each=USUAL_CUTOFFS),),
    example="R@1000",
)
def recall(rankings: Rankings, cutoff: int) -> Floats:
    return ratio(rankings.relevant.top(cutoff).count, rankings.relevant_in_qrels)


@family(
    "Relative precision",
    "The relevant documents in the top {cutoff}, as a share of the most that could be there.",
    names=("RelP",),
    trec=(Trec("relative_P", "cutoff", each=USUAL_CUTOFFS),),
    example="RelP@10",
)
def relative_precision(rankings: Rankings, cutoff: int) -> Floats:
    possible = np.minimum(rankings.relevant_in_qrels, cutoff)
    return ratio(rankings.relevant.top(cutoff).count, possible)


@family(
    "R-precision",
    "The precision at rank R, where R is the topic's number of relevant documents.",
    names=("Rprec", "R-Precision"),
    trec=(Trec("Rprec"),),
    example="Rprec",
)
def r_precision(rankings: Rankings) -> Floats:
    return _precision_at(rankings, rankings.relevant_in_qrels)


@family(
    "Precision at a multiple of R",
    "The precision at {multiple} times rank R, where R is the topic's number of relevant "
    "documents.",
    names=("RprecMult",),
    trec=(Trec("Rprec_mult", "multiple", each=".2,.4,.6,.8,1,1.2,1.4,1.6,1.8,2"),),
    example="RprecMult@0.5",
)
def r_precision_multiple(rankings: Rankings, multiple: float) -> Floats:
    return _precision_at(rankings, (multiple * rankings.relevant_in_qrels + 0.9).astype(np.int64))


def _precision_at(rankings: Rankings, depths: Integers) -> Floats:
    found = rankings.relevant
    return ratio(found.total(found.rank <= found.spread(depths)), depths)
