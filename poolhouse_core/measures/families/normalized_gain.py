import numpy as np

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.gains import Gains, GainTable
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.measures.rankings import Rankings


@family(
    "Normalized gain",
    "The grades of the documents returned, each discounted by how far the ranking has fallen "
    "behind the ideal one, as a share of all the grades.",
    trec=(Trec("G", "gains"),),
    example="G",
    uses_threshold=False,
)
def graded(rankings: Rankings, gains: GainTable = ()) -> Floats:
    found, ideal = Gains(gains).found(rankings), Gains(gains).ideal(rankings)
    best = ideal.by_topic.value
    # Every rank costs 1, and more where the ideal ranking gains more than that.
    cost = found.rank + ideal.total_down_to(found, np.maximum(best - 1, 0))
    # Only a ranking with grades that the qrels lack can be ahead of the ideal.
    behind = np.maximum(cost - found.running(np.add, found.value), 0)
    return ratio(found.total(found.value / np.log2(2 + behind)), ideal.total(best))


@family(
    "Binary normalized gain",
    "The share of the relevant documents returned, each discounted by the number of other "
    "documents above it.",
    trec=(Trec("binG"),),
    example="binG",
)
def binary(rankings: Rankings) -> Floats:
    found = rankings.relevant
    others_above = found.rank - found.place
    return ratio(found.total(1 / np.log2(2.0 + others_above)), rankings.relevant_in_qrels)
