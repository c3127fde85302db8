"""Work that someone leaves, holds or cannot do reaches somebody else."""

import pytest

from assessments.desk.search import judge_find
from assessments.judgments.record import judge
from assessments.queue.assignments import assign, split_by_workload, topics_for
from assessments.queue.plan import set_plan, short_of_grades
from assessments.queue.progress import summary
from campaigns.models import Role
from campaigns.people.accounts import set_active
from tests.assessments.judging import Desk, pool, store
from tests.cast import account
from tests.forms import PageForm
from tests.samples import add_qrels


def keys(campaign, user):
    return sorted(topics_for(campaign, user).values_list("key", flat=True))


@pytest.fixture
def topics(campaign):
    return [pool(campaign, key, 2) for key in "123"]


def test_a_taker_without_a_list_keeps_the_shared_topics_and_the_leaver_gets_none(
    topics, campaign, assessor, second_assessor, as_organizer
):
    assign(campaign=campaign, user=assessor, topic_keys=["1"])
    form = PageForm(as_organizer, "/c/rivers/progress/assignments/", "Hand over")
    form.send(person="assessor", taker="second-assessor")
    assert (keys(campaign, assessor), keys(campaign, second_assessor)) == ([], ["1", "2", "3"])
    assign(campaign=campaign, user=assessor, topic_keys=["2"])
    assert (keys(campaign, assessor), keys(campaign, second_assessor)) == (["2"], ["1", "3"])


def test_an_organizer_sees_and_frees_what_an_absent_desk_holds(
    campaign, assessor, second_assessor, as_organizer
):
    pool(campaign, "1", 3)
    Desk(campaign, assessor)
    assert Desk(campaign, second_assessor).batch == []
    form = PageForm(as_organizer, "/c/rivers/progress/assessors/", "Free")
    assert form.form.text_content().startswith("3 Free")
    form.send()
    assert len(Desk(campaign, second_assessor).batch) == 3


def test_a_deactivated_person_loses_their_topics_and_is_given_none(
    topics, campaign, assessor, second_assessor
):
    split_by_workload(campaign=campaign)
    set_active(user=assessor, active=False)
    assert keys(campaign, second_assessor) == ["1", "2", "3"]
    split_by_workload(campaign=campaign)
    assert keys(campaign, second_assessor) == ["1", "2", "3"]


@pytest.mark.parametrize("overlap_comes_first", [True, False])
def test_under_an_overlap_a_search_find_gets_a_second_opinion(
    campaign, assessor, second_assessor, overlap_comes_first
):
    topic = campaign.topics.create(key="1")
    store(campaign, {"found": "Not in the pool."})
    set_plan(campaign=campaign, overlap=1 + overlap_comes_first)
    judge_find(user=assessor, topic=topic, document="found", grade=1)
    set_plan(campaign=campaign, overlap=2)
    assert (Desk(campaign, assessor).batch, Desk(campaign, second_assessor).batch) == (
        [],
        ["found"],
    )


def test_a_pair_left_with_one_grade_of_two_is_pointed_out(
    campaign, assessor, second_assessor, as_organizer
):
    pair = {"campaign": campaign, "topic_id": pool(campaign, "1", ["a"]).pk, "document": "a"}
    set_plan(campaign=campaign, overlap=2)
    judge(user=assessor, grade=1, **pair)
    judge(user=second_assessor, note="Not my language", **pair)
    assert "1 pair has fewer grades than planned" in as_organizer.get("/c/rivers/progress/").text
    form = PageForm(as_organizer, "/c/rivers/progress/cannot-judge/", "Ask someone else")
    form.send(item=form.form.inputs["item"].get("value"))
    assert summary(campaign).judgments_owed == 1
    assert "fewer grades" not in as_organizer.get("/c/rivers/progress/").text


def test_a_finished_topic_can_still_be_searched(campaign, assessor, as_assessor):
    topic = pool(campaign, "1", 1)
    desk = Desk(campaign, assessor)
    desk.finish()
    assert "Search a topic for more" in desk.html
    assert f"/c/rivers/judge/search/{topic.pk}/" in as_assessor.get("/c/rivers/judge/topics/").text


def test_an_imported_grade_counts_towards_the_overlap_beside_a_cannot_judge(campaign, assessor):
    pair = {"campaign": campaign, "topic_id": pool(campaign, "1", ["a"]).pk, "document": "a"}
    set_plan(campaign=campaign, overlap=2)
    add_qrels(campaign, "1 0 a 1\n")
    judge(**pair, user=assessor, grade=None, note="Broken text")
    assert short_of_grades(campaign).count() == 1
    judge(**pair, user=account("second", campaign, Role.ASSESSOR), grade=1)
    assert short_of_grades(campaign).count() == 0
