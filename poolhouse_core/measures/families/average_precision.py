from poolhouse_core.measures.family import USUAL_CUTOFFS, Trec, family
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.measures.rankings import Rankings


@family(
    "Average precision",
    "The precision at each relevant document, averaged over all the topic's relevant documents, "
    "so that one never returned adds 0.",
    names=("AP", "MAP"),
    trec=(Trec("map"), Trec("map_cut", "cutoff", each=USUAL_CUTOFFS)),
    example="AP",
)
def average_precision(rankings: Rankings, cutoff: int | None = None) -> Floats:
    found = rankings.relevant.top(cutoff)
    return ratio(found.total(found.place / found.rank), rankings.relevant_in_qrels)


@family(
    "Geometric mean average precision",
    "The geometric mean of the topics' average precision, which rewards doing better on the "
    "hardest topics.",
    names=("GMAP",),
    trec=(Trec("gm_map"),),
    example="GMAP",
    citation="Robertson, CIKM 2006",
    summary="geometric mean",
    summary_only=True,
)
def geometric_average_precision(rankings: Rankings) -> Floats:
    return average_precision.compute(rankings)
