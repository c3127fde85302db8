import numpy as np

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.measures.rankings import Rankings


@family(
    "Precision",
    "The share of the documents returned that are relevant.",
    names=("SetP",),
    trec=(Trec("set_P"),),
    example="SetP",
    is_set_measure=True,
)
def precision(rankings: Rankings, relative: bool = False) -> Floats:
    if relative:
        return relative_precision.compute(rankings)
    return ratio(rankings.relevant.count, rankings.retrieved)


@family(
    "Recall",
    "The share of the known relevant documents that were returned.",
    names=("SetR",),
    trec=(Trec("set_recall"),),
    example="SetR",
    is_set_measure=True,
)
def recall(rankings: Rankings) -> Floats:
    return ratio(rankings.relevant.count, rankings.relevant_in_qrels)


@family(
    "Relative precision of a set",
    "The relevant documents returned, as a share of the most that a set of this size could hold.",
    names=("SetRelP",),
    trec=(Trec("set_relative_P"),),
    example="SetRelP",
    is_set_measure=True,
)
def relative_precision(rankings: Rankings) -> Floats:
    possible = np.minimum(rankings.retrieved, rankings.relevant_in_qrels)
    return ratio(rankings.relevant.count, possible)


@family(
    "Average precision of a set",
    "Precision times recall, which stands in for average precision when there is no order.",
    names=("SetAP",),
    trec=(Trec("set_map"),),
    example="SetAP",
    is_set_measure=True,
)
def average_precision(rankings: Rankings) -> Floats:
    return ratio(rankings.relevant.count**2, rankings.retrieved * rankings.relevant_in_qrels)
