"""What reaches an assessor must be the same whatever the runs, models and colleagues say."""

import re

import pytest
from django.db import transaction

from assessments.judgments.record import judge
from assessments.queue.plan import set_plan
from assessments.queue.set_pairs import draw_set_pairs
from pooling.pools.entries import NewEntry, change_pool
from tests.assessments.judging import Desk, label, pool, store

DOCUMENTS = [f"d{number:02}" for number in range(30)]
# Clocks and random tokens.
NOISE = re.compile(r'data-seen="\d+"|name="(csrfmiddlewaretoken|id|shown)" value="\w+"')


def everything_seen(campaign, user, arrange):
    """Every byte of a whole session, in a world that is then rolled back."""
    with transaction.atomic():
        arrange()
        desk = Desk(campaign, user)
        seen = [desk.html, desk.client.get("/c/rivers/judge/").text]
        while desk.batch:
            desk.press(1)
            seen.append(desk.html)
        token = next(iter(desk.pairs))
        for page in ("review/", "topics/", f"revise/?pair={token}"):
            response = desk.client.get(f"/c/rivers/judge/{page}")
            assert response.status_code == 200
            seen.append(response.text)
        transaction.set_rollback(True)
    assert len(seen) == len(DOCUMENTS) + 5
    return [NOISE.sub("", page) for page in seen]


@pytest.fixture
def topic(campaign):
    store(campaign, {document: f"Text {document}" for document in DOCUMENTS})
    return pool(campaign, "a", [], with_text=False)


def pool_in_order(topic, documents, reason="depth"):
    for rank, document in enumerate(documents, 1):
        change_pool(topic.campaign, add=[NewEntry(topic.pk, document, reason, rank)])


def test_neither_ranks_nor_the_order_of_pooling_show(campaign, assessor, topic):
    forwards = everything_seen(campaign, assessor, lambda: pool_in_order(topic, DOCUMENTS))
    backwards = everything_seen(
        campaign, assessor, lambda: pool_in_order(topic, DOCUMENTS[::-1], "adaptive")
    )
    assert forwards == backwards
    shown = re.findall(r'data-document="(\w+)"', forwards[0])
    assert shown != sorted(shown)


def test_colleagues_grades_and_models_labels_do_not_show(
    campaign, organizer, second_assessor, topic
):
    pool_in_order(topic, DOCUMENTS)
    set_plan(campaign=campaign, overlap=2)

    def others_say(grade):
        label(topic, dict.fromkeys(DOCUMENTS, grade), kind="model", name=f"model-{grade}")
        for document in DOCUMENTS:
            said = {"document": document, "grade": grade, "note": f"Surely {grade}"}
            judge(campaign=campaign, user=second_assessor, topic_id=topic.pk, **said)

    agreeing = everything_seen(campaign, organizer, lambda: others_say(1))
    assert agreeing == everything_seen(campaign, organizer, lambda: others_say(0))


def test_check_items_cannot_be_told_from_real_pairs(campaign, assessor, topic):
    pool_in_order(topic, DOCUMENTS)

    def make_a_third_checks():
        label(topic, dict.fromkeys(DOCUMENTS[::3], 0))
        assert draw_set_pairs(campaign=campaign, purpose="check", each=99) == 10

    with_checks = everything_seen(campaign, assessor, make_a_third_checks)
    assert with_checks == everything_seen(campaign, assessor, lambda: None)


def test_the_order_follows_the_campaigns_seed(campaign, assessor, topic):
    def order(seed):
        campaign.seed = seed
        return everything_seen(campaign, assessor, lambda: pool_in_order(topic, DOCUMENTS))[0]

    assert order(1) == order(1) != order(2)


def test_a_newcomer_cannot_take_over_imported_judgments_by_their_name(campaign, assessor, topic):
    label(topic, {"d00": 1}, kind="person", name="assessor")
    Desk(campaign, assessor)
    assert campaign.sources.get(user=assessor).name == "assessor (2)"
