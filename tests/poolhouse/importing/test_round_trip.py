import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.lifecycle import create_campaign
from campaigns.topics import store_topics, topic_lines
from poolhouse_core.formats.records import TopicRecord
from tests.poolhouse.importing.steps import bring, grades
from tests.samples import qrels_lines

pytestmark = pytest.mark.django_db
visible = st.characters(categories=["L", "N", "P", "S"])
ids = st.text(visible, min_size=1, max_size=6) | st.text("0123Q", min_size=1, max_size=3)
topic_ids = ids.filter(lambda id: not id.startswith("#"))
words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)
wordings = st.tuples(*[words.map(str.strip)] * 3)
quickly = settings(suppress_health_check=[HealthCheck.too_slow], max_examples=40)


@quickly
@given(st.dictionaries(topic_ids, wordings, min_size=1, max_size=5))
def test_exported_topics_import_unchanged(topics):
    with transaction.atomic():
        first, second = create_campaign(name="first"), create_campaign(name="second")
        store_topics(campaign=first, records=[TopicRecord(id, *w) for id, w in topics.items()])
        exported = "".join(topic_lines(first))
        for campaign in (first, second):
            bring(campaign, "topics", exported, "topics.jsonl")
            assert {topic.key: topic.wording for topic in campaign.topics.all()} == topics
            assert "".join(topic_lines(campaign)) == exported
        transaction.set_rollback(True)


@quickly
@given(st.dictionaries(st.tuples(topic_ids, ids), st.integers(-2, 4), min_size=1, max_size=8))
def test_exported_qrels_import_unchanged(judged):
    text = "".join(f"{topic} 0 {id} {grade}\n" for (topic, id), grade in judged.items())
    with transaction.atomic():
        first, second = create_campaign(name="first"), create_campaign(name="second")
        bring(first, "qrels", text)
        exported = "".join(qrels_lines(first))
        for campaign in (first, second):
            bring(campaign, "qrels", exported, "exported.txt")
            assert grades(campaign) == judged
            assert "".join(qrels_lines(campaign)) == exported
        transaction.set_rollback(True)
