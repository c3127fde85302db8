"""Moving what names a document over to its new id. Call it in a transaction."""

from collections.abc import Mapping

from assessments.derive import derive_topics
from assessments.restate import restate_judgments
from campaigns.models import Campaign
from pooling.entries import NewEntry, change_pool
from pooling.models import PoolEntry
from pooling.sampling.store import rename_in_sample


def carry_documents(campaign: Campaign, pairs: Mapping[str, str]) -> int:
    """Returns how many judgments moved."""
    moved, topics = restate_judgments(campaign, documents=pairs)
    _carry_pool(campaign, pairs)
    rename_in_sample(campaign, pairs)
    for each in campaign.set_pairs.all():
        if each.document in pairs:
            twin = campaign.set_pairs.filter(topic=each.topic_id, purpose=each.purpose)
            if not twin.filter(document=pairs[each.document]).exists():
                twin.filter(pk=each.pk).update(document=pairs[each.document])
    derive_topics(campaign, topics)
    return moved


def _carry_pool(campaign: Campaign, pairs: Mapping[str, str]) -> None:
    entries = PoolEntry.objects.filter(topic__campaign=campaign).values_list(*NewEntry._fields)
    old = [entry for entry in map(NewEntry._make, entries) if entry.document in pairs]
    new = [entry._replace(document=pairs[entry.document]) for entry in old]
    change_pool(campaign, add=new, drop=[entry[:2] for entry in old])
