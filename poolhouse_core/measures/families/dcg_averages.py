import numpy as np

from poolhouse_core.measures.families.dcg import normalized
from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.gains import Gains, GainTable, discounted
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.measures.rankings import Rankings


@family(
    "nDCG at the relevant documents",
    "The mean of nDCG at the rank of each document with a positive grade, where one never "
    "returned takes the nDCG of the whole ranking.",
    trec=(Trec("ndcg_rel", "gains"),),
    example="ndcg_rel",
    uses_threshold=False,
)
def at_relevant(rankings: Rankings, gains: GainTable = ()) -> Floats:
    found, ideal = Gains(gains).found(rankings), Gains(gains).ideal(rankings)
    so_far = ratio(
        found.running(np.add, discounted(found)),
        ideal.total_down_to(found, discounted(ideal.by_topic)),
    )
    positive = found.value > 0
    missed = ideal.length - found.total(positive)
    total = found.total(so_far * positive) + missed * normalized.compute(rankings, gains=gains)
    return ratio(np.maximum(total, 0), ideal.length)


@family(
    "nDCG at the grade boundaries",
    "The mean of nDCG at each rank where the ideal ranking drops to a lower grade, and at the end "
    "of a longer ranking.",
    trec=(Trec("Rndcg", "gains"),),
    example="Rndcg",
)
def at_boundaries(rankings: Rankings, gains: GainTable = ()) -> Floats:
    found, ideal = Gains(gains).found(rankings), Gains(gains).ideal(rankings)
    best = ideal.by_topic
    gained, possible = discounted(found), discounted(best)
    total, points = np.zeros(len(rankings)), np.zeros(len(rankings))
    for gain in sorted(set(best.value.tolist()), reverse=True):
        block_ends = ideal.total(best.value == gain) > 0
        depth = ideal.total(best.value >= gain)
        total += block_ends * ratio(
            found.total(gained * (found.rank <= found.spread(depth))),
            ideal.total(possible * (best.value >= gain)),
        )
        points += block_ends
    longer = rankings.retrieved > ideal.length + 1
    total += longer * normalized.compute(rankings, gains=gains)
    return np.where(rankings.relevant_in_qrels > 0, ratio(total, points + longer), 0.0)
