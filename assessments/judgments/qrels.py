"""Reading the official qrels, and keeping them current in memory."""

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

import polars as pl
from django.db.models import Count

from assessments.judgments.derive import derive_pending
from assessments.models import OfficialGrade
from campaigns.models import Campaign
from campaigns.storage.database import in_chunks
from campaigns.storage.sql import places, select
from poolhouse_core.ids.spaces import escaped

SCHEMA = {
    "topic": pl.Int64,
    "document": pl.String,
    "grade": pl.Int32,
    "basis": pl.String,
    "outdated": pl.Boolean,
}
# Of a line of the qrels: it spares its pair from being judged.
IS_FIRM = (pl.col("basis") != OfficialGrade.Basis.MODEL.value) & ~pl.col("outdated")

PAIR = ["topic", "document"]
_GRADES = "SELECT topic_id, document, grade, basis, outdated, id FROM assessments_officialgrade"


def official_qrels(campaign: Campaign, topics: Mapping[int, str] | None = None) -> pl.DataFrame:
    """The fields of SCHEMA, for `topics` (primary key to id), or all not excluded."""
    derive_pending(campaign)
    if topics is None:
        topics = dict(campaign.topics.filter(excluded_because="").values_list("pk", "key"))
    rows = []
    for chunk in in_chunks(list(topics)):
        rows += select(f"{_GRADES} WHERE topic_id IN {places(chunk)}", *chunk)
    return qrels_frame(rows, topics)


def firm_grades(campaign: Campaign) -> pl.DataFrame:
    """The lines of the qrels whose pairs need no more judging."""
    return official_qrels(campaign).filter(IS_FIRM, pl.col("grade") >= 0)


def qrels_frame(rows: Sequence[tuple[Any, ...]], topics: Mapping[int, str]) -> pl.DataFrame:
    """From database rows that start with SCHEMA's fields."""
    if not rows:
        return pl.DataFrame(schema=pl.Schema(SCHEMA | {"topic": pl.String}))
    columns = [list(map(itemgetter(place), rows)) for place in range(len(SCHEMA))]
    frame = pl.DataFrame(columns, schema=pl.Schema(SCHEMA), orient="col")
    return frame.with_columns(pl.col("topic").replace_strict(topics, return_dtype=pl.String))


def trec_lines(qrels: pl.DataFrame) -> Iterator[str]:
    lines = qrels.sort("topic", "document").select(
        pl.format("{} 0 {} {}\n", *map(escaped, PAIR), "grade")
    )
    for chunk in lines.iter_slices():
        yield "".join(chunk.to_series())


# A changed grade is a new row, and one campaign's rows are committed in the order of their ids.
# So all that is new lies past the last id seen, and a withdrawn grade shows in a topic's count.


class LiveQrels:
    def __init__(self) -> None:
        # With the excluded topics.
        self.qrels = qrels_frame([], {})
        self._last_id = 0
        self._revisions: dict[int, int] = {}

    def catch_up(self, campaign: Campaign, revisions: Mapping[int, int]) -> pl.DataFrame | None:
        """Reach at least these revisions of the topics.

        Returns the lines touched, if any: topic, document, grade and `before`, null for no grade.
        """
        if all(revision <= self._revisions.get(pk, 0) for pk, revision in revisions.items()):
            return None
        # Revisions are read before grades, so what is kept is never older than it claims.
        latest = dict(campaign.topics.values_list("pk", "revision"))
        rows = select(
            f"{_GRADES} WHERE topic_id IN (SELECT id FROM campaigns_topic WHERE campaign_id = %s) "
            "AND id > %s",
            *(campaign.pk, self._last_id),
        )
        keys = dict(campaign.topics.values_list("pk", "key"))
        last_id = max((row[-1] for row in rows), default=self._last_id)
        added = qrels_frame(rows, keys)
        near = _sharing_a_document(self.qrels, added)
        kept = self.qrels.filter(near).join(added, PAIR, "anti")
        qrels = pl.concat([self.qrels.filter(~near), kept, added])
        risen = {pk: keys[pk] for pk in latest if latest[pk] > self._revisions.get(pk, 0)}
        touched = added.select(PAIR)
        if self._last_id and (shrunk := _miscounted(qrels, risen, last_id)):
            inside = pl.col("topic").is_in(list(shrunk.values()))
            cached, stored = qrels.filter(inside), official_qrels(campaign, shrunk)
            qrels = pl.concat([qrels.filter(~inside), stored])
            differing = pl.concat([cached, stored]).unique(keep="none")
            touched = pl.concat([touched, differing.select(PAIR)]).unique()
        before, after = (
            side.filter(_sharing_a_document(side, touched)).select(*PAIR, "grade")
            for side in (self.qrels, qrels)
        )
        self.qrels, self._last_id, self._revisions = qrels.rechunk(), last_id, latest
        return touched.join(after, PAIR, "left").join(
            before.rename({"grade": "before"}), PAIR, "left"
        )


def _sharing_a_document(qrels: pl.DataFrame, lines: pl.DataFrame) -> pl.Series:
    """Narrowing by one column first is far quicker than joining everything on two."""
    return qrels["document"].is_in(lines["document"].implode())


def _miscounted(qrels: pl.DataFrame, topics: Mapping[int, str], last_id: int) -> dict[int, str]:
    cached = dict(qrels["topic"].value_counts().iter_rows())
    stored: dict[int, int] = {}
    for chunk in in_chunks(list(topics)):
        grades = OfficialGrade.objects.filter(topic__in=chunk, pk__lte=last_id)
        stored.update(grades.values_list("topic").annotate(Count("pk")))
    return {pk: key for pk, key in topics.items() if cached.get(key, 0) != stored.get(pk, 0)}
