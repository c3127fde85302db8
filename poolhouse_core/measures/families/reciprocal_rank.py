import numpy as np

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.measures.rankings import Rankings


@family(
    "Reciprocal rank",
    "One over the rank of the first relevant document, or 0 if there is none.",
    names=("RR", "MRR"),
    trec=(Trec("recip_rank"),),
    example="RR@10",
)
def reciprocal_rank(rankings: Rankings, cutoff: int | None = None) -> Floats:
    found = rankings.relevant.top(cutoff)
    first = np.append(found.rank, 0)[found.bounds[:-1]]
    return ratio(found.count > 0, first)


@family(
    "Success",
    "1 if the top {cutoff} hold a relevant document and 0 if not, so the mean is the share of "
    "topics answered.",
    names=("Success",),
    trec=(Trec("success", "cutoff", each="1,5,10"),),
    example="Success@10",
)
def success(rankings: Rankings, cutoff: int) -> Floats:
    return (rankings.relevant.top(cutoff).count > 0).astype(np.float64)
