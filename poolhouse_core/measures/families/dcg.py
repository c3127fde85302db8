from poolhouse_core.measures.family import USUAL_CUTOFFS, Trec, family
from poolhouse_core.measures.gains import Gains, GainTable, discounted
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.measures.rankings import Rankings

CITATION = "Järvelin and Kekäläinen, TOIS 2002"


@family(
    "Normalized discounted cumulative gain",
    "The grades of the documents returned, counting less the lower they rank, as a share of what "
    "the best possible ranking would gain.",
    names=("nDCG",),
    trec=(Trec("ndcg", "gains"), Trec("ndcg_cut", "cutoff", each=USUAL_CUTOFFS)),
    example="nDCG@10",
    citation=CITATION,
    uses_threshold=False,
)
def normalized(
    rankings: Rankings, cutoff: int | None = None, gains: GainTable = (), dcg: str = "log2"
) -> Floats:
    return ratio(
        gained.compute(rankings, cutoff, gains, dcg), ideal.compute(rankings, cutoff, gains, dcg)
    )


@family(
    "Discounted cumulative gain",
    "The sum of the grades of the documents returned, each divided by log2(rank + 1).",
    names=("DCG",),
    trec=(Trec("dcg", "gains"),),
    example="DCG@10",
    citation=CITATION,
    uses_threshold=False,
)
def gained(
    rankings: Rankings, cutoff: int | None = None, gains: GainTable = (), dcg: str = "log2"
) -> Floats:
    found = Gains(gains, dcg == "exp-log2").found(rankings.top(cutoff) if cutoff else rankings)
    return found.total(discounted(found))


@family(
    "Ideal discounted cumulative gain",
    "The discounted cumulative gain of the best possible ranking of the judged documents.",
    names=("IDCG",),
    trec=(Trec("ideal_dcg", "gains"),),
    example="IDCG@10",
    citation=CITATION,
    uses_threshold=False,
    uses_run=False,
)
def ideal(
    rankings: Rankings, cutoff: int | None = None, gains: GainTable = (), dcg: str = "log2"
) -> Floats:
    best = Gains(gains, dcg == "exp-log2").ideal(rankings).by_topic.top(cutoff)
    return best.total(discounted(best))[rankings.topic]
