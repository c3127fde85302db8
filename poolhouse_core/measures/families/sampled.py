import numpy as np

from poolhouse_core.measures.family import family
from poolhouse_core.measures.gains import Gains, GainTable
from poolhouse_core.measures.hits import Floats, Hits, ratio
from poolhouse_core.measures.rankings import Rankings
from poolhouse_core.measures.strata import Strata

CITATION = "Yilmaz, Kanoulas and Aslam, SIGIR 2008"
USUAL_LENGTH = 1000


@family(
    "Extended inferred average precision",
    "An estimate, from a stratified sample, of the average precision that judging the whole pool "
    "would give.",
    names=("xinfAP",),
    example="xinfAP",
    citation=CITATION,
    reads_every_grade=True,
    estimates="AP",
)
def average_precision(rankings: Rankings) -> Floats:
    strata, found = Strata.of(rankings), rankings.relevant
    precision = (1 + strata.relevant_before(found.ranking, strata.relevant_rows)) / found.rank
    return ratio(found.total(precision * strata.relevant_weights), strata.relevant_in_pool)


@family(
    "Inferred nDCG",
    "An estimate, from a stratified sample, of the nDCG that judging the whole pool would give.",
    names=("infNDCG",),
    example="infNDCG",
    citation=CITATION,
    uses_threshold=False,
    reads_every_grade=True,
    estimates="nDCG",
)
def normalized_gain(rankings: Rankings, cutoff: int | None = None, gains: GainTable = ()) -> Floats:
    top, gain_of = rankings.top(cutoff or USUAL_LENGTH), Gains(gains)
    gained = np.zeros(len(top))
    for members in Strata.of(top).each():
        judged = members.where(members.value >= 0)
        gain = gain_of.of(judged.value) / np.log2(top.rank[judged.rank] + 1.0)
        gained += ratio(judged.total(gain) * members.count, judged.count)
    ideal = rankings.shared_by_qrels(
        ("inferred ideal", cutoff, gain_of), lambda: _ideal_gain(rankings, cutoff, gain_of)
    )
    return ratio(gained, ideal[rankings.topic])


def _ideal_gain(rankings: Rankings, cutoff: int | None, gain_of: Gains) -> Floats:
    """Per topic, the DCG of as many documents of each gain as the sample suggests, best first."""
    gain = np.where(rankings.qrels_grade >= 0, gain_of.of(rankings.qrels_grade), 0)
    lines = np.flatnonzero(gain > 0)
    levels, level = np.unique(-gain[lines], return_inverse=True)
    cells, cell = np.unique(
        rankings.qrels_topic[lines].astype(np.intp) * len(levels) + level, return_inverse=True
    )
    sizes = np.floor(np.bincount(cell, Strata.of(rankings).line_weights[lines]) + 0.5 + 1e-9)
    topic, level = np.divmod(cells, max(len(levels), 1))
    blocks = Hits(topic, level, sizes, rankings.topic_count)
    end = blocks.running(np.add, sizes).astype(np.intp)
    start = end - sizes.astype(np.intp)
    # sample_eval.pl lets in one document of each grade that starts past its 1,000 ranks.
    end = np.minimum(
        end, np.maximum(start, cutoff) if cutoff else np.maximum(start + 1, USUAL_LENGTH)
    )
    discounts = np.append(0, np.cumsum(1 / np.log2(np.arange(end.max(initial=0)) + 2.0)))
    return blocks.total(-levels[level] * (discounts[end] - discounts[start]))


@family(
    "Inferred precision",
    "An estimate, from a stratified sample, of the share of the top {cutoff} that is relevant.",
    names=("infP", "iP"),
    example="infP@10",
    reads_every_grade=True,
    estimates="P",
)
def precision(rankings: Rankings, cutoff: int) -> Floats:
    return relevant_retrieved.compute(rankings.top(cutoff)) / float(cutoff)


@family(
    "Inferred recall",
    "An estimate, from a stratified sample, of the share of all the pool's relevant documents, "
    "judged or not, that were returned.",
    names=("infR",),
    example="infR@100",
    is_set_measure=True,
    reads_every_grade=True,
    estimates="SetR",
)
def recall(rankings: Rankings) -> Floats:
    strata = Strata.of(rankings)
    return ratio(rankings.relevant.total(strata.relevant_weights), strata.relevant_in_pool)


@family(
    "Inferred relevant documents",
    "An estimate, from a stratified sample, of the number of relevant documents in the pool.",
    names=("infNumRel", "inum_rel"),
    example="infNumRel",
    summary="sum",
    is_set_measure=True,
    uses_run=False,
    reads_every_grade=True,
    estimates="NumRel",
)
def relevant(rankings: Rankings) -> Floats:
    return Strata.of(rankings).relevant_in_pool


@family(
    "Inferred relevant documents returned",
    "An estimate, from a stratified sample, of the number of relevant documents returned.",
    names=("infNumRelRet", "inum_rel_ret"),
    example="infNumRelRet",
    summary="sum",
    is_set_measure=True,
    reads_every_grade=True,
    estimates="NumRelRet",
)
def relevant_retrieved(rankings: Rankings) -> Floats:
    return Strata.of(rankings).relevant_before(np.arange(len(rankings)), rankings.listed.bounds[1:])
