import numpy as np

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.hits import Floats, Integers
from poolhouse_core.measures.rankings import Rankings


@family(
    "Topics",
    "The number of topics scored.",
    names=("NumQ",),
    trec=(Trec("num_q"),),
    example="NumQ",
    summary="sum",
    summary_only=True,
    is_set_measure=True,
    uses_threshold=False,
    uses_run=False,
)
def topics(rankings: Rankings) -> Floats:
    return np.ones(len(rankings))


@family(
    "Documents returned",
    "The number of documents returned.",
    names=("NumRet",),
    trec=(Trec("num_ret"),),
    example="NumRet",
    summary="sum",
    is_set_measure=True,
)
def retrieved(rankings: Rankings, rel: int | None = None) -> Integers:
    # ir_measures spells the relevant documents returned NumRet(rel=1).
    return rankings.retrieved if rel is None else rankings.relevant.count


@family(
    "Relevant documents",
    "The number of documents judged relevant.",
    names=("NumRel",),
    trec=(Trec("num_rel"),),
    example="NumRel",
    summary="sum",
    is_set_measure=True,
    uses_run=False,
)
def relevant(rankings: Rankings) -> Integers:
    return rankings.relevant_in_qrels


@family(
    "Non-relevant documents returned",
    "The number of documents returned that were judged and found not relevant.",
    names=("NumNonrelRet",),
    trec=(Trec("num_nonrel_judged_ret"),),
    example="NumNonrelRet",
    summary="sum",
    is_set_measure=True,
    higher_is_better=False,
    reads_every_grade=True,
)
def judged_not_relevant(rankings: Rankings) -> Integers:
    return rankings.judged.count - rankings.relevant.count
