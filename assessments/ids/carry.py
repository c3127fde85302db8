"""Moving what names a document over to its new id. Call it in a transaction."""

from collections import defaultdict
from collections.abc import Mapping

from assessments import queue
from assessments.latest import oldest_first
from assessments.models import Judgment
from assessments.official import derive_topics
from campaigns.database import insert_rows
from campaigns.models import Campaign
from pooling.entries import add_to_pool, drop_from_pool
from pooling.models import PoolEntry
from pooling.sampling.store import rename_in_sample

PLACE = ["topic_id", "source_id", "purpose", "document"]
SAID = ["verdict", "grade", "note", "found_by_search", "made_here", "copied_from"]
UNDONE = Judgment.Verdict.UNDONE.value


def carry_documents(campaign: Campaign, pairs: Mapping[str, str]) -> int:
    """Returns how many judgments moved."""
    moved, topics = _carry_judgments(campaign, pairs)
    derive_topics(campaign, topics)
    _carry_pool(campaign, pairs)
    rename_in_sample(campaign, pairs)
    for each in campaign.set_pairs.all():
        if each.document in pairs:
            twin = campaign.set_pairs.filter(topic=each.topic_id, purpose=each.purpose)
            if not twin.filter(document=pairs[each.document]).exists():
                twin.filter(pk=each.pk).update(document=pairs[each.document])
    queue.refresh_topics(campaign, topics)
    return moved


def _carry_judgments(campaign: Campaign, pairs: Mapping[str, str]) -> tuple[int, set[int]]:
    """No row changes: each source's last word is said again of the new id, and undone for the old.

    Where a source has judged both ids, its later word stands.
    """
    involved = {*pairs, *pairs.values()}
    last = {}
    for chunk in oldest_first(Judgment.objects.filter(source__campaign=campaign), *PLACE, *SAID):
        last.update({row[1:5]: (row[0], *row[5:]) for row in chunk if row[4] in involved})
    standing = {place: said for place, said in last.items() if said[1] != UNDONE}
    old = sorted((said[0], place) for place, said in standing.items() if place[3] in pairs)
    rows = []
    for number, place in old:
        *whose, document = place
        new = (*whose, pairs[document])
        *said, made_here, original = standing[place][1:]
        if standing.get(new, (0,))[0] < number:
            rows.append((*new, *said, made_here, pairs.get(original, original)))
        rows.append(
            (*place, UNDONE, None, f"Now document {pairs[document]}.", False, made_here, "")
        )
    insert_rows(Judgment, PLACE + SAID, rows)
    return len(old), {place[0] for _, place in old}


def _carry_pool(campaign: Campaign, pairs: Mapping[str, str]) -> None:
    for topic_id in list(campaign.topics.values_list("pk", flat=True)):
        by_reason = defaultdict(list)
        for entry in PoolEntry.objects.filter(topic_id=topic_id):
            if entry.document in pairs:
                by_reason[entry.reason].append(entry)
        for reason, entries in by_reason.items():
            old = [entry.document for entry in entries]
            drop_from_pool(campaign=campaign, topic_id=topic_id, documents=old)
            add_to_pool(
                campaign=campaign,
                topic_id=topic_id,
                best_ranks={pairs[entry.document]: entry.best_rank for entry in entries},
                reason=reason,
                offered_by={pairs[e.document]: e.offered_by_id for e in entries if e.offered_by_id},
            )
