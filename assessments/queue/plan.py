"""Changing how the pool is judged."""

from collections import Counter
from collections.abc import Collection

import polars as pl
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from assessments.judgments.derive import derive_pairs, derive_topics
from assessments.judgments.latest import PAIR, current, latest_grades
from assessments.judgments.record import FOUND_BY_SEARCH
from assessments.models import Judgment, OfficialGrade, Plan, QueueItem, Source
from assessments.queue.state import plan_of
from campaigns.models import Campaign
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from pooling.pools.entries import NewEntry, change_pool

MAX_OVERLAP = 1000


def set_plan(*, campaign: Campaign, **changes: int | bool) -> Plan:
    """Takes any of Plan's fields. No judgment is lost, whichever way they change."""
    with writing(campaign):
        plan = plan_of(campaign)
        changes = {name: value for name, value in changes.items() if getattr(plan, name) != value}
        for name, value in changes.items():
            setattr(plan, name, value)
        if not 1 <= plan.overlap <= MAX_OVERLAP:
            raise Refusal(f"The overlap is 1 to {MAX_OVERLAP:,} assessors per pair.")
        if not 0 <= plan.second_opinion_percent <= 100:
            raise Refusal("The share that gets a second opinion is 0 to 100 per cent.")
        if plan.overlap > 1 and plan.second_opinion_percent:
            raise Refusal(
                f"With an overlap of {plan.overlap}, every pair gets a second opinion. "
                "Set the overlap to 1, or the share to 0."
            )
        if changes:
            plan.save()
            derive_topics(campaign)
        if "overlap" in changes and plan.overlap > 1:
            finds = current(
                Judgment.objects.filter(source__campaign=campaign, found_by_search=True)
            )
            pairs = finds.values_list("topic", "document")
            change_pool(campaign, add=[NewEntry(*pair, FOUND_BY_SEARCH) for pair in pairs])
    return plan


def short_of_grades(campaign: Campaign) -> QuerySet[QueueItem]:
    """The pairs that are no longer queued, but have too few grades because of "cannot judge"."""
    items = QueueItem.objects.filter(topic__campaign=campaign, topic__excluded_because="")
    overlap = plan_of(campaign).overlap
    partly = _partly_judged(campaign, overlap) if overlap > 1 else []
    return items.filter(Q(state=QueueItem.State.UNJUDGEABLE) | Q(pk__in=partly))


def _partly_judged(campaign: Campaign, overlap: int) -> list[int]:
    cannot_judge = Judgment.objects.filter(
        source__campaign=campaign, verdict=Judgment.Verdict.CANNOT_JUDGE, purpose="real"
    )
    pairs = set(current(cannot_judge).values_list("topic", "document"))
    if not pairs:
        return []
    by_people = latest_grades(campaign, Source.Kind.PERSON).filter(outdated=False)
    imported = latest_grades(campaign, Source.Kind.IMPORT).filter(
        pl.col("grade") >= 0, outdated=False
    )
    graded = Counter(pl.concat([by_people[PAIR], imported[PAIR].unique()]).iter_rows())
    settled = OfficialGrade.objects.filter(
        topic=OuterRef("topic"),
        document=OuterRef("document"),
        basis=OfficialGrade.Basis.ADJUDICATION,
    )
    items = QueueItem.objects.filter(
        ~Exists(settled),
        topic__campaign=campaign,
        state=QueueItem.State.JUDGED,
        document__in=cannot_judge.values("document"),
    )
    rows = items.values_list("pk", "topic", "document")
    return [pk for pk, *pair in rows if tuple(pair) in pairs and graded[tuple(pair)] < overlap]


def ask_someone_else(*, campaign: Campaign, item_ids: Collection[int]) -> int:
    """Queue pairs that are `short_of_grades` for one more person. Returns how many."""
    with writing(campaign):
        stuck = short_of_grades(campaign).filter(pk__in=item_ids)
        pairs = list(stuck.values_list("topic", "document"))
        stuck.update(extra=F("extra") + 1)
        for topic_id, document in pairs:
            derive_pairs(campaign, topic_id, [document])
    return len(pairs)
