from datetime import UTC, datetime

from django.forms import model_to_dict

from campaigns.models import Campaign
from campaigns.storage.sql import instances


def test_instances_are_those_that_the_orm_gives(campaign):
    deadline = datetime(2027, 3, 1, 11, 59, tzinfo=UTC)
    Campaign.objects.update(measures=["AP", "P@10"], deadline=deadline, scores_public=True)
    [found] = instances(Campaign, "slug = %s", campaign.slug)
    assert model_to_dict(found) == model_to_dict(Campaign.objects.get())
    assert (found.uid, found.deadline, found.measures) == (campaign.uid, deadline, ["AP", "P@10"])
    assert found.scores_public is True
    assert instances(Campaign, "slug = %s", "' OR ''='") == []
