import numpy as np

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.hits import Floats, Hits, Integers, ratio
from poolhouse_core.measures.rankings import Rankings

BPREF_CITATION = "Buckley and Voorhees, SIGIR 2004"
SMOOTHING = 0.00001


@family(
    "Judged share",
    "The share of the documents returned that have been judged.",
    names=("Judged",),
    example="Judged@10",
    is_set_measure=True,
    uses_threshold=False,
    reads_every_grade=True,
)
def judged(rankings: Rankings) -> Floats:
    return ratio(rankings.judged.count, rankings.retrieved)


@family(
    "Unjudged share",
    "The share of the top {cutoff} places that hold an unjudged document.",
    names=("Unjudged",),
    trec=(Trec("unj", "cutoff", each="5,10,20"),),
    example="Unjudged@10",
    higher_is_better=False,
    uses_threshold=False,
    reads_every_grade=True,
)
def unjudged(rankings: Rankings, cutoff: int) -> Floats:
    top = rankings.top(cutoff)
    return (top.retrieved - top.judged.count) / float(cutoff)


@family(
    "Binary preference",
    "How seldom documents judged not relevant rank above relevant ones, ignoring unjudged "
    "documents.",
    names=("Bpref",),
    trec=(Trec("bpref"),),
    example="Bpref",
    citation=BPREF_CITATION,
    reads_every_grade=True,
)
def bpref(rankings: Rankings) -> Floats:
    found, relevant = rankings.relevant, rankings.relevant_in_qrels
    not_relevant = rankings.count_in_qrels(0) - relevant
    above = _others_above_relevant(rankings, rankings.judged)
    lost = ratio(
        np.minimum(above, found.spread(relevant)), found.spread(np.minimum(not_relevant, relevant))
    )
    return ratio(found.total(1 - lost), relevant)


@family(
    "Geometric mean binary preference",
    "The geometric mean of the topics' binary preference, which rewards doing better on the "
    "hardest topics.",
    trec=(Trec("gm_bpref"),),
    example="gm_bpref",
    citation=BPREF_CITATION,
    summary="geometric mean",
    summary_only=True,
    reads_every_grade=True,
)
def geometric_bpref(rankings: Rankings) -> Floats:
    return bpref.compute(rankings)


@family(
    "Inferred average precision",
    "An estimate of average precision for when only a random sample of the pool was judged.",
    names=("infAP",),
    trec=(Trec("infAP"),),
    example="infAP",
    citation="Yilmaz and Aslam, CIKM 2006",
    reads_every_grade=True,
)
def inferred_average_precision(rankings: Rankings) -> Floats:
    found = rankings.relevant
    relevant = found.place - 1
    judged = relevant + _others_above_relevant(rankings, rankings.judged)
    pooled = relevant + _others_above_relevant(rankings, rankings.listed)
    above = found.rank - 1
    precision_above = (relevant + SMOOTHING) / (judged + 2 * SMOOTHING)
    expected = 1 / found.rank + (above / found.rank) * ratio(pooled, above) * precision_above
    return ratio(found.total(expected), rankings.relevant_in_qrels)


def _others_above_relevant(rankings: Rankings, among: Hits) -> Integers:
    """Per relevant document, how many of `among` rank above it and are not relevant."""
    found = rankings.relevant
    rows = np.flatnonzero(among.value >= rankings.threshold)
    others: Integers = rows - found.spread(among.bounds[:-1]) - (found.place - 1)
    return others
