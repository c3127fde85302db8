"""Documents that were replaced after they were judged.

The judged text is kept. Its grades stay in the qrels, marked as outdated, until the pairs are
judged again or an organizer says that they still hold.
"""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import F, QuerySet

from assessments.judgments.derive import derive_topics, follow_pool
from assessments.judgments.latest import current
from assessments.models import Claim, Copy, EarlierText, Judgment, OfficialGrade, Source
from campaigns.id_mappings import accepted_mappings
from campaigns.models import Campaign, Document
from campaigns.storage.database import in_chunks, writing
from campaigns.storage.sql import execute_for_each
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Report, counted
from pooling.models import PoolEntry
from pooling.pools.entries import NewEntry, change_pool

CHANGED_TEXT = "changed-text"
CONTENT = ["key", "digest", "is_html", "title", "url", "fields", "text"]


def outdated_grades(campaign: Campaign) -> QuerySet[OfficialGrade]:
    return OfficialGrade.objects.filter(
        topic__campaign=campaign, topic__excluded_because="", outdated=True
    )


def judged_digest(campaign: Campaign, document: str, present: str, shown: str) -> str:
    """The digest to record, where a page showed one that may have been replaced since."""
    if shown in ("", present):
        return present
    if not EarlierText.objects.filter(campaign=campaign, key=document, digest=shown).exists():
        raise Refusal("Its text was replaced while you were reading. Read it again.")
    return shown


def keep_earlier_texts(campaign: Campaign, replaced: Mapping[int, str]) -> set[int]:
    """Call it before these documents go. `replaced` has the digest of each one's successor.

    Returns the topics in which any of them is judged, or on a desk.
    """
    if not replaced:
        return set()
    topics_of = defaultdict(set)
    for model in Judgment, Claim, Copy:
        pairs = model.objects.filter(topic__campaign=campaign).values_list("document", "topic")
        for document, topic_id in pairs.distinct():
            topics_of[document].add(topic_id)
    # A release may still grade a document under an earlier spelling of its id.
    for ids in accepted_mappings(campaign).filter(what="document").values_list("pairs", flat=True):
        for old in ids.keys() & topics_of.keys():
            topics_of[ids[old]] |= topics_of[old]
    touched = [
        (pk, key, digest)
        for chunk in in_chunks(list(replaced))
        for pk, key, digest in Document.objects.filter(pk__in=chunk).values_list(
            "pk", "key", "digest"
        )
        if key in topics_of
    ]
    for chunk in in_chunks([pk for pk, _, digest in touched if digest], 200):
        rows = Document.objects.filter(pk__in=chunk).values(*CONTENT)
        EarlierText.objects.bulk_create(EarlierText(campaign=campaign, **row) for row in rows)
    execute_for_each(
        "UPDATE assessments_earliertext SET outdated = (digest <> %s) "
        "WHERE campaign_id = %s AND key = %s",
        ((replaced[pk], campaign.pk, key) for pk, key, _ in touched),
    )
    each_pair = [(old, replaced[pk], t, key) for pk, key, old in touched for t in topics_of[key]]
    execute_for_each(
        "UPDATE assessments_judgment SET digest = %s "
        "WHERE topic_id = %s AND document = %s AND digest = ''",
        ((old, *pair) for old, _, *pair in each_pair),
    )
    execute_for_each(
        "UPDATE assessments_copy SET digest = %s WHERE topic_id = %s AND document = %s",
        (row[1:] for row in each_pair),
    )
    return {topic_id for _, _, topic_id, _ in each_pair}


def queue_again(campaign: Campaign, topic_ids: set[int]) -> list[str]:
    """Call it once the new texts are stored. Returns the note for the import's report."""
    if not topic_ids:
        return []
    follow_pool(campaign, dict.fromkeys(topic_ids))
    _derive_again(campaign, topic_ids)
    pairs = list(outdated_grades(campaign).values_list("topic", "document"))
    change_pool(campaign, add=[NewEntry(*pair, CHANGED_TEXT) for pair in pairs])
    note = (
        f"The grades of {counted(len(pairs), 'pair')} are for an earlier text. They are marked, "
        "and queued to be judged again. If they still hold, say so under Progress, "
        "or with `poolhouse changed --keep-grades`."
    )
    notes = [note] if pairs else []
    labels = Judgment.objects.filter(source__campaign=campaign, source__kind=Source.Kind.MODEL)
    if stale := current(labels.exclude(digest="")).filter(outdated=True).count():  # type: ignore[misc]
        notes.append(
            f"Models' labels of {counted(stale, 'pair')} are for an earlier text. They stay, also "
            "in the qrels if opted in, until you label again."
        )
    return notes


def keep_grades(*, campaign: Campaign) -> Report:
    """Say that every grade for an earlier text holds for the present one."""
    with writing(campaign):
        count = outdated_grades(campaign).count()
        EarlierText.objects.filter(campaign=campaign).update(outdated=False)
        _derive_again(campaign, None)
        queued = PoolEntry.objects.filter(topic__campaign=campaign, reason=CHANGED_TEXT)
        change_pool(campaign, drop=queued.values_list("topic", "document"))
    return Report(f"Kept the grades of {counted(count, 'pair')} for their new text.")


def _derive_again(campaign: Campaign, topic_ids: set[int] | None) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(revision=F("revision") + 1)
    derive_topics(campaign, topic_ids)
