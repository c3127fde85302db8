import pytest
from django.urls import reverse

from pooling.pools.build import build_pool
from tests.samples import add_qrels, add_run, add_topics


@pytest.fixture
def delete(client, campaign, organizer):
    client.force_login(organizer)

    def press_delete(key):
        page = f"{reverse('topics', args=[campaign.slug])}{campaign.topics.get(key=key).pk}/"
        return client.post(page, {"delete": "yes"}, follow=True).text

    return press_delete


def keys(campaign):
    return [topic.key for topic in campaign.topics.all()]


def test_a_topic_added_by_mistake_can_be_deleted(campaign, delete):
    add_topics(campaign, "1", "oops")
    assert "Deleted topic oops." in delete("oops")
    assert keys(campaign) == ["1"]


@pytest.mark.parametrize("key", ["pooled", "judged"])
def test_a_topic_in_use_stays(campaign, delete, key):
    add_topics(campaign, "pooled", "judged")
    add_run(campaign, "x", {"pooled": "a"})
    build_pool(campaign=campaign, depth=1)
    add_qrels(campaign, "judged 0 a 1\n")
    assert "Exclude it instead" in delete(key)
    assert keys(campaign) == ["pooled", "judged"]
