"""For monitoring and filtering, which should return nothing when nothing is relevant."""

import numpy as np

from poolhouse_core.measures.family import family
from poolhouse_core.measures.hits import Floats
from poolhouse_core.measures.rankings import Rankings


@family(
    "False alarm rate",
    "Among the topics with no relevant document, the share for which anything was returned.",
    names=("FalseAlarmRate",),
    example="FalseAlarmRate",
    is_set_measure=True,
    higher_is_better=False,
)
def false_alarm_rate(rankings: Rankings) -> Floats:
    return np.minimum(false_alarms.compute(rankings), 1.0)


@family(
    "False alarms",
    "The mean number of documents returned for the topics with no relevant document.",
    names=("FalseAlarms",),
    example="FalseAlarms",
    is_set_measure=True,
    higher_is_better=False,
)
def false_alarms(rankings: Rankings) -> Floats:
    return np.where(rankings.relevant_in_qrels == 0, rankings.retrieved, np.nan)
