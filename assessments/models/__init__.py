from assessments.models.desk import Claim, Desk, Receipt, TopicState
from assessments.models.judgment import (
    Copy,
    EarlierText,
    Judgment,
    OfficialGrade,
    PendingTopic,
    ScaleChange,
    Source,
)
from assessments.models.labelling import Label, Labeller, PromptTrial
from assessments.models.plan import Assignment, Plan, SetPair
from assessments.models.queue import QueueItem, Tally

__all__ = [
    "Assignment",
    "Claim",
    "Copy",
    "Desk",
    "EarlierText",
    "Judgment",
    "Label",
    "Labeller",
    "OfficialGrade",
    "PendingTopic",
    "Plan",
    "PromptTrial",
    "QueueItem",
    "Receipt",
    "ScaleChange",
    "SetPair",
    "Source",
    "Tally",
    "TopicState",
]
