"""The judged pairs in the order of pooling.

A fixed pool is judged in random order and imported qrels have none, so the clock says nothing of
what going deeper would find. Best rank does, and after it the order of an adaptive strategy's
choices.
"""

import numpy as np
import polars as pl

from assessments.qrels import IS_FIRM
from campaigns.models import Campaign
from evaluation.scoreboard import Scores
from evaluation.statistics.rescoring import Rescorer
from pooling.models import PoolEntry
from pooling.runset import NEVER
from pooling.strategies import adaptive_names

CHOSEN = pl.Schema({"topic": pl.String, "document": pl.String, "chosen": pl.Int64})


def in_pooling_order(campaign: Campaign, scores: Scores) -> tuple[Rescorer, pl.DataFrame]:
    """For each line of the rescorer: topic, relevant, its 1-based `step` in the topic and the
    topic's `steps`. A pair that no run returned, found by search perhaps, has step 0."""
    qrels = scores.qrels.filter(pl.col("grade") >= 0, IS_FIRM)
    topics = sorted(qrels["topic"].unique())
    rescorer = Rescorer(scores.runset, qrels, topics, threshold=scores.threshold)
    entries = PoolEntry.objects.filter(topic__campaign=campaign, reason__in=adaptive_names())
    chosen = pl.DataFrame(
        list(entries.values_list("topic__key", "document", "pk")), CHOSEN, orient="row"
    )
    best_ranks = rescorer.best_ranks(np.full(len(scores.runs), NEVER))
    returned = pl.col("best_rank") < NEVER
    return rescorer, (
        rescorer.qrels.with_row_index("line")
        .with_columns(
            pl.col("topic").cast(str),
            best_rank=pl.Series(best_ranks),
            relevant=pl.Series(rescorer.relevant),
        )
        .join(chosen, on=["topic", "document"], how="left")
        # A hash breaks ties, because ids often follow a document's source or date.
        .sort("chosen", "best_rank", pl.col("document").hash())
        .with_columns(
            step=returned.cum_sum().over("topic") * returned, steps=returned.sum().over("topic")
        )
        .sort("line")
        .select("topic", "relevant", pl.col("step", "steps").cast(pl.Int64))
    )
