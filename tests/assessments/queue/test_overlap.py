from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from assessments import models
from assessments.queue.plan import ask_someone_else, set_plan
from assessments.queue.progress import summary
from campaigns.storage.group_commit import commit_in_group
from poolhouse_core.refusal import Refusal
from tests.assessments.judging import Desk, history, label, pool, qrels
from tests.cast import account


def at_once(action, arguments):
    def alone(argument):
        try:
            return action(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(alone, arguments))


@pytest.mark.parametrize("overlap", [1, 3])
def test_the_cap_holds_when_six_people_judge_at_once(transactional_db, campaign, overlap):
    pool(campaign, "a", 40)
    pool(campaign, "b", 20)
    set_plan(campaign=campaign, overlap=overlap)
    people = [account(f"assessor-{number}", campaign, "assessor") for number in range(6)]
    shown = at_once(lambda person: Desk(campaign, person).finish(1), people)
    assert all(len(set(documents)) == len(documents) for documents in shown)
    times_judged = Counter(document for document, _, _ in history(campaign))
    assert list(times_judged.values()) == [overlap] * 60
    assert summary(campaign).left == 0


def test_one_failure_in_a_shared_commit_costs_the_others_nothing(transactional_db, campaign):
    def add_topic(number):
        campaign.topics.create(key=str(number))
        return 10 // (number % 2)

    def attempt(number):
        try:
            return commit_in_group(campaign, lambda: add_topic(number))
        except ZeroDivisionError:
            return None

    assert at_once(attempt, range(8)) == [None, 10] * 4
    assert sorted(campaign.topics.values_list("key", flat=True)) == ["1", "3", "5", "7"]


def test_a_share_gets_a_second_opinion(campaign, assessor, second_assessor):
    campaign.seed = 1
    pool(campaign, "a", 200)
    set_plan(campaign=campaign, second_opinion_percent=20)
    assert len(Desk(campaign, assessor).finish()) == 200
    assert 30 <= len(Desk(campaign, second_assessor).finish()) <= 50


def test_an_imported_grade_is_one_opinion_and_a_models_is_none(campaign, assessor):
    topic = pool(campaign, "a", ["graded", "negative", "modelled"])
    label(topic, {"graded": 0, "negative": -1})
    label(topic, {"modelled": 1}, kind="model")
    assert sorted(Desk(campaign, assessor).batch) == ["modelled", "negative"]
    set_plan(campaign=campaign, overlap=2)
    assert summary(campaign).judgments_owed == 5


def test_lowering_the_overlap_takes_the_surplus_off_the_desks(campaign, assessor, second_assessor):
    pool(campaign, "a", 2)
    set_plan(campaign=campaign, overlap=2)
    desks = [Desk(campaign, assessor), Desk(campaign, second_assessor)]
    set_plan(campaign=campaign, overlap=1)
    for desk in desks:
        desk.send()
    assert [len(desk.batch) for desk in desks] == [2, 0]


def test_a_closed_desks_hand_goes_to_whoever_runs_out(campaign, assessor, second_assessor):
    pool(campaign, "a", 3)
    first = Desk(campaign, assessor)
    assert Desk(campaign, second_assessor).batch == []
    first.leave()
    assert Desk(campaign, second_assessor).batch == first.batch


def test_a_late_goodbye_from_a_reloaded_page_frees_nothing(campaign, assessor, second_assessor):
    pool(campaign, "a", 3)
    old_page = Desk(campaign, assessor)
    Desk(campaign, assessor)
    old_page.leave()
    assert Desk(campaign, second_assessor).batch == []


def test_a_judgment_made_offline_is_kept_after_its_pair_went_to_another(
    campaign, assessor, second_assessor
):
    pool(campaign, "a", 1)
    offline = Desk(campaign, assessor)
    models.Desk.objects.update(seen=1)
    Desk(campaign, second_assessor).press(1)
    offline.press(0)
    assert history(campaign) == [("a-d0", "graded", 1), ("a-d0", "graded", 0)]


def test_a_pair_nobody_could_judge_can_go_to_someone_else(
    campaign, assessor, second_assessor, as_organizer
):
    pool(campaign, "a", 1)
    Desk(campaign, assessor).press("cannot:It is in Welsh")
    assert Desk(campaign, second_assessor).batch == []
    assert "It is in Welsh" in as_organizer.get("/c/rivers/progress/cannot-judge/").text
    ask_someone_else(campaign=campaign, item_ids=[models.QueueItem.objects.get().pk])
    assert Desk(campaign, assessor).batch == []
    Desk(campaign, second_assessor).press(1)
    assert qrels(campaign) == {"a-d0": 1}


@pytest.mark.parametrize(
    "plan",
    [{"overlap": 0}, {"second_opinion_percent": 101}, {"overlap": 2, "second_opinion_percent": 5}],
)
def test_a_senseless_plan_is_refused(campaign, plan):
    with pytest.raises(Refusal):
        set_plan(campaign=campaign, **plan)
    assert not models.Plan.objects.exists()
