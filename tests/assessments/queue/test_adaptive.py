from collections import Counter

import pytest
from django.db import transaction

from assessments.judgments.record import judge
from assessments.models import Judgment
from assessments.planning import adaptive_state
from assessments.planning.pool import make_pool
from assessments.queue.adaptive import set_stopped
from assessments.queue.assignments import assign
from assessments.queue.plan import set_plan
from assessments.queue.progress import summary
from campaigns.models import Topic
from campaigns.storage.cache import Cache
from pooling.models import PoolEntry
from pooling.pools.entries import reason_lines
from pooling.runs.editing import update_run
from pooling.strategies import adaptive_names
from pooling.strategies.classic import MaxMean
from tests.assessments.judging import Desk, label, qrels, store
from tests.assessments.rivals import by_run, documents, prepare
from tests.samples import add_run, add_topics


def start(campaign, budget, strategy="maxmean", **asked):
    return make_pool(campaign=campaign, strategy=strategy, budget=budget, **{"warm_up": 1} | asked)


def work(*desks, presses=1000, relevant="good"):
    """In turns, until nobody has a pair. Returns what each was shown."""
    shown = [[] for _ in desks]
    for _ in range(presses):
        for desk, seen in zip(desks, shown, strict=True):
            if not desk.batch:
                desk.send()
            if desk.batch:
                seen.append(desk.press(int(desk.batch[0].startswith(relevant))))
        if not any(desk.batch for desk in desks):
            break
    return shown


def pooled():
    return sorted(PoolEntry.objects.values_list("document", flat=True))


@pytest.mark.parametrize("name", adaptive_names())
@pytest.mark.parametrize("relevant", ["good", "weak"])
def test_the_budget_is_spent_mostly_on_the_run_that_yields(campaign, assessor, name, relevant):
    prepare(campaign)
    start(campaign, 30, name)
    [shown] = work(Desk(campaign, assessor), relevant=relevant)
    assert sorted(shown) == pooled()
    assert len(shown) == 30
    assert set(shown[:4]) > {"good-1-01", "poor-1-01", "weak-1-01"}
    assert by_run(shown)[relevant] >= 15


@pytest.mark.parametrize("name", adaptive_names())
@pytest.mark.parametrize("overlap", [1, 2])
def test_two_assessors_get_each_pair_exactly_as_often_as_the_overlap(
    campaign, assessor, second_assessor, name, overlap
):
    prepare(campaign, "123")
    set_plan(campaign=campaign, overlap=overlap)
    start(campaign, 36 * overlap, name, judgments_a_pair=overlap)
    first, second = work(Desk(campaign, assessor), Desk(campaign, second_assessor))
    assert Counter(first + second) == dict.fromkeys(pooled(), overlap)
    assert len(pooled()) == 36
    assert min(len(set(first)), len(set(second))) >= 10


def test_a_second_assessor_finds_work_where_the_first_holds_every_pair(
    campaign, assessor, second_assessor
):
    prepare(campaign)
    start(campaign, 30)
    first, second = Desk(campaign, assessor), Desk(campaign, second_assessor)
    assert len(second.batch) == 4
    assert not set(first.batch) & set(second.batch)


def test_with_an_overlap_one_assessor_need_not_wait_for_the_other(campaign, assessor):
    prepare(campaign)
    set_plan(campaign=campaign, overlap=2)
    start(campaign, 40, judgments_a_pair=2)
    assert len(work(Desk(campaign, assessor))[0]) == 20


def test_an_assessor_cannot_spend_the_share_of_a_colleagues_topic(
    campaign, assessor, second_assessor
):
    prepare(campaign, "12")
    assign(campaign=campaign, user=assessor, topic_keys=["1"])
    assign(campaign=campaign, user=second_assessor, topic_keys=["2"])
    start(campaign, 24)
    assert len(work(Desk(campaign, assessor))[0]) == 12
    assert len(work(Desk(campaign, second_assessor))[0]) == 12


def test_grades_that_are_undone_and_changed_turn_the_strategy_to_another_run(campaign, assessor):
    prepare(campaign)
    start(campaign, 30)
    desk = Desk(campaign, assessor)
    [early] = work(desk, presses=8)
    assert by_run(pooled()).most_common(1)[0][0] == "good"
    before = set(pooled())
    for document in reversed(early):
        desk.press("undo", document)
    assert (qrels(campaign), set(pooled())) == ({}, before)
    work(desk, relevant="weak")
    assert by_run(set(pooled()) - before) == {"weak": 30 - len(before)}


def test_pairs_that_cannot_be_judged_use_the_budget_and_stall_nothing(campaign, assessor):
    prepare(campaign)
    start(campaign, 12)
    assert len(Desk(campaign, assessor).finish("cannot:Garbled")) == 12
    assert qrels(campaign) == {}


def test_documents_without_text_are_passed_over_until_it_arrives(campaign, assessor):
    prepare(campaign, texts=["poor"])
    report = start(campaign, 40)
    assert "skips 60 pairs" in report.notes[-1]
    desk = Desk(campaign, assessor)
    assert by_run(work(desk)[0]) == {"poor": 30}
    store(campaign, {each: f"The text of {each}." for each in documents("good", "1")})
    # The warm-up spent nothing on a pair without text.
    assert by_run(work(desk)[0]) == {"good": 10}
    assert summary(campaign).held_back == 0


def test_copies_of_a_judged_text_do_not_leave_the_desk_empty(campaign, assessor):
    prepare(campaign)
    store(campaign, dict.fromkeys(documents("good", "1", 20), "The same text."))
    start(campaign, 40)
    work(Desk(campaign, assessor))
    assert len(qrels(campaign)) == 40


def test_imported_grades_steer_for_free_and_a_models_labels_do_not(campaign, assessor):
    prepare(campaign)
    topic = campaign.topics.get()
    label(topic, dict.fromkeys(documents("weak", "1", 10), 1))
    campaign.sources.create(kind="model", name="model", opted_in=True)
    label(
        topic, dict.fromkeys(documents("poor", "1") + documents("weak", "1"), 1), "model", "model"
    )
    start(campaign, 4, warm_up=0)
    assert pooled() == ["weak-1-11", "weak-1-12", "weak-1-13", "weak-1-14"]


@pytest.mark.parametrize("name", adaptive_names())
def test_a_process_that_starts_afresh_chooses_what_the_last_would_have(
    campaign, assessor, monkeypatch, name
):
    def chosen(forgetting):
        with transaction.atomic():
            start(campaign, 40, name)
            desk = Desk(campaign, assessor)
            while desk.batch:
                if forgetting:
                    monkeypatch.setattr(adaptive_state, "_states", Cache())
                desk.press(
                    int(desk.batch[0][-1] in "1267" and not desk.batch[0].startswith("poor"))
                )
            entries = list(PoolEntry.objects.order_by("pk").values_list("document", "offered_by"))
            transaction.set_rollback(True)
        return entries

    prepare(campaign, "12")
    assert chosen(forgetting=True) == chosen(forgetting=False)


def test_a_strategy_that_fails_costs_no_judgment_and_the_topic_recovers(
    campaign, assessor, monkeypatch
):
    prepare(campaign)
    start(campaign, 20)
    desk = Desk(campaign, assessor)
    with monkeypatch.context() as patch:
        patch.setattr(MaxMean, "choose", lambda *_: 1 / 0)
        assert len(desk.finish()) == Judgment.objects.count() == 3
    assert len(work(desk)[0]) == 17


def test_judgments_from_no_desk_keep_a_topic_going(
    campaign, assessor, django_capture_on_commit_callbacks
):
    prepare(campaign)
    start(campaign, 20)
    topic_id = campaign.topics.get().pk
    for document in pooled():
        with django_capture_on_commit_callbacks(execute=True):
            grade = int(document.startswith("good"))
            judge(
                campaign=campaign, user=assessor, topic_id=topic_id, document=document, grade=grade
            )
    assert by_run(pooled()) == {"good": 5, "poor": 1, "weak": 1}


def test_a_stopped_topics_budget_goes_to_the_others(campaign, assessor):
    prepare(campaign, "12")
    start(campaign, 30)
    set_stopped(campaign=campaign, topic_keys=["1"], stopped=True)
    [shown] = work(Desk(campaign, assessor))
    assert Counter(each.split("-")[1] for each in shown) == {"1": 3, "2": 27}


def test_excluding_a_topic_does_not_give_back_what_was_spent_on_it(campaign, assessor):
    prepare(campaign, "12")
    start(campaign, 20)
    desk = Desk(campaign, assessor)
    work(desk, presses=10)
    Topic.objects.filter(key="1").update(excluded_because="Unclear")
    assert len(work(desk)[0]) == 10


def test_raising_the_budget_keeps_what_was_chosen_and_goes_on(campaign, assessor):
    prepare(campaign)
    start(campaign, 10)
    desk = Desk(campaign, assessor)
    [before] = work(desk)
    start(campaign, 15)
    [after] = work(desk)
    assert (len(after), sorted(before + after)) == (5, pooled())


def test_neither_a_withdrawn_run_nor_a_late_one_is_drawn_on(campaign, assessor):
    prepare(campaign)
    start(campaign, 20)
    update_run(run=campaign.runs.get(name="good"), withdrawn=True)
    add_run(campaign, "late", {"1": " ".join(documents("good", "1"))})
    assert by_run(work(Desk(campaign, assessor))[0])["good"] == 1


def test_each_pair_records_why_it_was_pooled_and_the_desk_is_not_told(campaign, assessor):
    add_topics(campaign, "1")
    add_run(campaign, "secret-run", {"1": "a b"})
    store(campaign, {"a": "One.", "b": "Two."})
    start(campaign, 2)
    desk = Desk(campaign, assessor)
    assert sorted(desk.batch) == ["a", "b"]
    assert "secret" not in desk.html
    assert "maxmean" not in desk.html.lower()
    assert "".join(reason_lines(campaign)).splitlines()[1:] == [
        "1,a,depth,1,",
        "1,b,maxmean,2,secret-run",
    ]
