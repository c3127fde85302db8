import pytest

from assessments.queue.assignments import assign, assignments_in, split_by_workload, understaffed
from assessments.queue.plan import set_plan
from assessments.queue.progress import summary
from campaigns.people.invitations import remove_member
from poolhouse_core.refusal import Refusal
from tests.assessments.judging import Desk, label, pool, qrels
from tests.cast import account

CHANGE = "/c/rivers/progress/assignments/change/"


@pytest.fixture
def topics(campaign):
    for key, size in zip("abcd", (9, 5, 4, 1), strict=True):
        pool(campaign, key, size)


def topics_of(campaign, user):
    return "".join(
        sorted(assignments_in(campaign).filter(user=user).values_list("topic__key", flat=True))
    )


def topics_judged(campaign, user):
    return {document[0] for document in Desk(campaign, user).finish()}


def test_without_assignments_desks_spread_over_the_topics(campaign, assessor, second_assessor):
    pool(campaign, "a", 40)
    pool(campaign, "b", 40)
    assert [Desk(campaign, each).batch[0][0] for each in (assessor, second_assessor)] == ["a", "b"]


def test_people_judge_their_own_topics_and_others_the_rest(
    campaign, topics, assessor, second_assessor, as_organizer
):
    Desk(campaign, assessor)
    as_organizer.post(CHANGE, {"do": "assign", "person": "assessor", "topics": "b, d"})
    assert topics_judged(campaign, assessor) == {"b", "d"}
    assert topics_judged(campaign, second_assessor) == {"a", "c"}


def test_an_unknown_topic_changes_nothing(campaign, topics, assessor):
    assign(campaign=campaign, user=assessor, topic_keys=["a"])
    with pytest.raises(Refusal, match="no topic B"):
        assign(campaign=campaign, user=assessor, topic_keys=["c", "B"])
    assert topics_of(campaign, assessor) == "a"


def test_a_split_evens_out_the_work(campaign, topics, assessor, second_assessor):
    split_by_workload(campaign=campaign)
    assert [topics_of(campaign, each) for each in (assessor, second_assessor)] == ["ad", "bc"]


def test_a_split_gives_each_topic_as_many_people_as_the_overlap(
    campaign, topics, assessor, second_assessor
):
    set_plan(campaign=campaign, overlap=3)
    assert understaffed(campaign) == []
    with pytest.raises(Refusal, match="needs 3 assessors, with only 2"):
        split_by_workload(campaign=campaign)
    split_by_workload(campaign=campaign, people=[assessor, second_assessor, account("third")])
    assert assignments_in(campaign).count() == 12
    set_plan(campaign=campaign, overlap=4)
    assert understaffed(campaign) == ["a", "b", "c", "d"]


def test_a_split_leaves_nobody_idle(campaign, assessor, second_assessor):
    pool(campaign, "a", 3)
    split_by_workload(campaign=campaign)
    assert [topics_of(campaign, each) for each in (assessor, second_assessor)] == ["a", "a"]


def test_a_leavers_work_goes_to_the_others_and_their_judgments_stay(
    campaign, topics, assessor, second_assessor
):
    split_by_workload(campaign=campaign)
    judged = Desk(campaign, assessor).press(1)
    remove_member(membership=assessor.memberships.get())
    assert len(Desk(campaign, second_assessor).finish(0)) == 18
    assert qrels(campaign)[judged] == 1


def test_topics_are_handed_to_a_named_person(campaign, topics, assessor, organizer, as_organizer):
    assign(campaign=campaign, user=assessor, topic_keys=["a", "b"])
    as_organizer.post(CHANGE, {"do": "hand-over", "person": "assessor", "taker": "organizer"})
    assert [topics_of(campaign, each) for each in (assessor, organizer)] == ["", "ab"]


def test_an_assessor_may_switch_to_another_of_their_topics(campaign, topics, assessor, as_assessor):
    assign(campaign=campaign, user=assessor, topic_keys=["a", "c"])
    Desk(campaign, assessor)
    answers = [
        as_assessor.post("/c/rivers/judge/topics/", {"topic": campaign.topics.get(key=key).pk})
        for key in "bc"
    ]
    assert [answer.status_code for answer in answers] == [400, 302]
    assert [document[0] for document in Desk(campaign, assessor).finish()] == [*"cccc", *"a" * 9]


def test_a_topic_that_a_model_has_labelled_waits_for_the_others(campaign, assessor):
    campaign.sources.create(kind="model", name="model", opted_in=True)
    label(pool(campaign, "a", 2), {"a-d0": 1, "a-d1": 0, "unpooled": 1}, "model", "model")
    pool(campaign, "b", 1)
    desk = Desk(campaign, assessor)
    assert (desk.press(1), summary(campaign).model_only) == ("b-d0", 2)
    desk.press(1)
    assert summary(campaign).model_only == 1
