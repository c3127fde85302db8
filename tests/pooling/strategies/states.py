"""A topic for a strategy, from runs whose documents are letters."""

import polars as pl

from pooling.runs.runset import RunSet
from pooling.strategies import Candidates, TopicPool

# With up to four runs, this topic's ties go to the first run.
TOPIC = "t25"


def topic_of(*rankings, depth=100, sets=()):
    frames = [
        pl.DataFrame({"document": list(ranking)}).with_columns(
            topic=pl.lit(TOPIC), score=-pl.int_range(pl.len()).cast(float)
        )
        for ranking in rankings
    ]
    runset = RunSet.from_frames((frame, place not in sets) for place, frame in enumerate(frames))
    return TopicPool(Candidates(TOPIC, runset[TOPIC], depth))
