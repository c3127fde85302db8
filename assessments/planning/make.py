"""Building a pool, and setting an adaptive one going."""

from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from assessments.adaptive import top_up_topics
from assessments.adaptive.budget import outlook
from assessments.adaptive.picture import current_picture
from assessments.models import Judgment
from assessments.planning.cost import readable_codes
from campaigns.models import Campaign
from campaigns.report import Progress, Report, unwatched
from pooling.build import build_pool
from pooling.models import PoolEntry
from pooling.strategies import BY_DEPTH, adaptive_names, strategy


def make_pool(*, campaign: Campaign, progress: Progress = unwatched, **asked: Any) -> Report:
    """Build the pool of a Recipe's fields, and start its strategy if that is adaptive."""
    if not strategy(asked.get("strategy", BY_DEPTH)).adaptive:
        return build_pool(campaign=campaign, progress=progress, **asked)
    spent, readable = spent_entries(campaign), partial(readable_codes, campaign)
    report = build_pool(
        campaign=campaign, keep=spent, readable=readable, progress=progress, **asked
    )
    progress("Choosing the first documents")
    top_up_topics(campaign)
    if picture := current_picture(campaign):
        report.notes += outlook(picture).notes
    return report


def spent_entries(campaign: Campaign) -> QuerySet[PoolEntry]:
    """What people have judged, or a strategy has chosen, stays in an adaptive pool as spent."""
    judged = Judgment.objects.filter(
        topic=OuterRef("topic"),
        document=OuterRef("document"),
        made_here=True,
        purpose=Judgment.Purpose.REAL,
    )
    entries = PoolEntry.objects.filter(topic__campaign=campaign)
    return entries.filter(Q(reason__in=adaptive_names()) | Exists(judged))
