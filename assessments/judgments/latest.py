"""Which judgments are current: as SQL, as a query set, and as a table kept in memory."""

import threading
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

import polars as pl
from django.db.models import BooleanField, Max, Min, QuerySet
from django.db.models.expressions import RawSQL

from assessments.models import Judgment
from campaigns.models import Campaign
from campaigns.storage.sql import select

PAIR = ["topic", "document"]
WINDOW = 50_000
TABLES_KEPT = 9
SCHEMA = pl.Schema(
    {
        "id": pl.Int64(),
        "source": pl.Int64(),
        "topic": pl.Int64(),
        "document": pl.String(),
        "purpose": pl.Enum(Judgment.Purpose.values),
        "grade": pl.Int32(),
        "outdated": pl.Boolean(),
    }
)


# Of a row of assessments_judgment: its source has said nothing later of the pair for this purpose.
# Any organizer's adjudication replaces another's. The arithmetic keeps both databases on the pair's
# index. NOT EXISTS would be planned as a join, which is quadratic where statistics are out of date.
_LAST_ON_PAIR = """
    SELECT MAX(same.id + 0) FROM assessments_judgment same
    WHERE same.topic_id = assessments_judgment.topic_id
    AND same.document = assessments_judgment.document
    AND same.purpose = assessments_judgment.purpose AND same.copied_from = ''"""
IS_LATEST = f"""
    assessments_judgment.id = CASE
        WHEN assessments_judgment.purpose = 'adjudication' THEN ({_LAST_ON_PAIR})
        ELSE ({_LAST_ON_PAIR} AND same.source_id + 0 = assessments_judgment.source_id + 0)
    END"""
IS_CURRENT = f"assessments_judgment.verdict <> 'undone' AND {IS_LATEST}"
# It is of a text that has been replaced, and no organizer has said that it still holds.
IS_OUTDATED = """(
    assessments_judgment.digest <> '' AND EXISTS (
        SELECT 1 FROM assessments_earliertext e JOIN campaigns_topic t USING (campaign_id)
        WHERE t.id = assessments_judgment.topic_id AND e.key = assessments_judgment.document
        AND e.digest = assessments_judgment.digest AND e.outdated
    ))"""


def current(judgments: QuerySet[Judgment]) -> QuerySet[Judgment]:
    """Those that their source has neither changed nor undone, each with `outdated`.

    The result cannot be a subquery, in which Django would rename the table.
    """
    return _marked(judgments).filter(RawSQL(IS_CURRENT, [], BooleanField()))


def _marked(judgments: QuerySet[Judgment]) -> QuerySet[Judgment]:
    return judgments.annotate(outdated=RawSQL(IS_OUTDATED, [], BooleanField()))


class _Table(NamedTuple):
    frame: pl.DataFrame
    last_id: int
    last_created: datetime
    revision: int


_tables: dict[tuple[UUID, str], _Table] = {}
_keeping = threading.Lock()


def latest_grades(campaign: Campaign, kind: str, purpose: str = "real") -> pl.DataFrame:
    """The rows of `latest_judgments` for one purpose, without "cannot judge" and undone ones."""
    return latest_judgments(campaign, kind).filter(purpose=purpose).drop_nulls("grade")


def latest_judgments(campaign: Campaign, kind: str) -> pl.DataFrame:
    """For sources of one kind, oldest first. `source` and `topic` are primary keys.

    Judgments are append-only, so only the pairs judged since the last call are read again.
    """
    judgments = Judgment.objects.filter(source__campaign=campaign, source__kind=kind)
    [(revision,)] = select("SELECT revision FROM campaigns_campaign WHERE id = %s", campaign.pk)
    key, frame = (campaign.uid, kind), SCHEMA.to_frame()
    kept = _tables.get(key)
    # After a rollback or a restore, the last row that was read may be gone.
    if (
        kept
        and kept.revision == revision
        and judgments.filter(pk=kept.last_id, created=kept.last_created).exists()
    ):
        frame, judgments = kept.frame, judgments.filter(pk__gt=kept.last_id)
    latest = _marked(judgments).filter(RawSQL(IS_LATEST, [], BooleanField()))
    news = [
        pl.DataFrame(list(zip(*chunk, strict=True)), schema=SCHEMA, orient="col")
        for chunk in oldest_first(latest, *list(SCHEMA)[1:])
    ]
    if not news:
        return frame
    new = pl.concat(news)
    whose = pl.when(pl.col("purpose") == "adjudication").then(0).otherwise("source")
    frame = frame.join(new, on=[whose, *PAIR, "purpose"], how="anti", maintain_order="left")
    frame = pl.concat([frame, new])
    last = Judgment.objects.get(pk=new["id"][-1])
    with _keeping:
        _tables.pop(key, None)
        _tables[key] = _Table(frame.rechunk(), last.pk, last.created, revision)
        if len(_tables) > TABLES_KEPT:
            del _tables[next(iter(_tables))]
    return frame


def oldest_first(judgments: QuerySet[Judgment], *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    """Chunks of (id, *fields). No cursor stays open between them, so no writer waits."""
    first, last = judgments.aggregate(first=Min("pk"), last=Max("pk")).values()
    rows = judgments.order_by("pk").values_list("pk", *fields)
    for start in range(first, last + 1, WINDOW) if first else ():
        if chunk := list(rows.filter(pk__range=(start, min(start + WINDOW - 1, last)))):
            yield chunk


def scored_topics(campaign: Campaign) -> dict[int, str]:
    """From primary key to id, for the topics that are not excluded."""
    return dict(campaign.topics.filter(excluded_because="").values_list("pk", "key"))
