import random
from collections import Counter

import pytest

from assessments import models
from assessments.judgments.derive import derive_topics
from assessments.queue.plan import set_plan
from assessments.queue.progress import summary
from campaigns.topics import save_topic
from pooling.pools.entries import change_pool
from tests.assessments.judging import Desk, history, label, pool, qrels, store


def copies(campaign):
    repeats = models.Copy.objects.exclude(original="")
    return set(repeats.values_list("document", "original"))


def test_a_document_without_text_waits_until_its_text_arrives(campaign, assessor):
    pool(campaign, "a", ["blank", "missing"], with_text=False)
    store(campaign, {"blank": " "})
    desk = Desk(campaign, assessor)
    assert "2 pairs are held back" in desk.html
    store(campaign, {"missing": "Here at last."})
    desk.send()
    assert (desk.batch, summary(campaign).held_back) == (["missing"], 1)


def test_the_organizer_may_queue_documents_without_text(campaign, assessor):
    pool(campaign, "a", ["missing"], with_text=False)
    set_plan(campaign=campaign, queue_without_text=True)
    assert "no text for this document" in Desk(campaign, assessor).html


def test_deepening_the_pool_queues_only_the_new_pairs(campaign, assessor):
    pool(campaign, "a", 3)
    Desk(campaign, assessor).finish(1)
    pool(campaign, "a", 5)
    assert sorted(Desk(campaign, assessor).batch) == ["a-d3", "a-d4"]


def test_a_pair_dropped_from_the_pool_keeps_its_judgment(campaign, assessor):
    topic = pool(campaign, "a", 2)
    desk = Desk(campaign, assessor)
    judged = desk.press(1)
    change_pool(campaign, drop=[(topic.pk, "a-d0"), (topic.pk, "a-d1")])
    desk.send()
    assert (desk.batch, qrels(campaign), summary(campaign).pooled) == ([], {judged: 1}, 0)


def test_an_excluded_topic_leaves_the_desk_and_the_counts(campaign, assessor):
    topic = pool(campaign, "a", 20)
    pool(campaign, "b", 1)
    desk = Desk(campaign, assessor)
    topic.excluded_because = "Too broad"
    save_topic(topic=topic)
    desk.send()
    assert (desk.batch, summary(campaign).pooled) == (["b-d0"], 1)


def test_identical_texts_are_judged_once_per_topic_and_follow_every_change(campaign, assessor):
    store(campaign, dict.fromkeys(["x", "y", "z"], "The same."))
    topic = pool(campaign, "a", ["x", "y"], with_text=False)
    desk = Desk(campaign, assessor)
    [original] = desk.finish(1)
    pool(campaign, "a", ["z"], with_text=False)
    assert qrels(campaign) == {"x": 1, "y": 1, "z": 1}
    assert copies(campaign) == {(each, original) for each in "xyz" if each != original}
    desk.press("undo", original)
    assert (qrels(campaign), desk.batch) == ({}, [original])
    desk.press(0)
    label(topic, {original: 1}, kind="person", name="chair", purpose="adjudication")
    assert qrels(campaign) == {"x": 1, "y": 1, "z": 1}
    pool(campaign, "b", ["x"], with_text=False)
    assert Desk(campaign, assessor).batch == ["x"]


@pytest.mark.parametrize("kind", ["import", "person"])
def test_a_grade_made_elsewhere_is_never_copied(campaign, kind):
    store(campaign, dict.fromkeys(["x", "y"], "The same."))
    label(pool(campaign, "a", ["x", "y"], with_text=False), {"x": 1}, kind=kind)
    assert (qrels(campaign), summary(campaign).left) == ({"x": 1}, 1)


def test_copies_may_be_judged_apart(campaign, assessor):
    store(campaign, dict.fromkeys(["x", "y"], "The same."))
    pool(campaign, "a", ["x", "y"], with_text=False)
    set_plan(campaign=campaign, judge_copies_once=False)
    assert sorted(Desk(campaign, assessor).finish()) == ["x", "y"]


@pytest.mark.parametrize("seed", range(6))
def test_the_running_counts_equal_a_recount_after_any_history(
    seed, campaign, assessor, second_assessor, organizer
):
    chance = random.Random(seed)
    campaign.seed = seed
    campaign.save()
    names = [f"d{number}" for number in range(40)]
    store(campaign, {name: f"Text {chance.randrange(25)}" for name in names[:35]})
    topic = pool(campaign, "a", names[:20], with_text=False)
    desks = [Desk(campaign, person) for person in (assessor, second_assessor, organizer)]
    for _ in range(80):
        desk, some = chance.choice(desks), chance.sample(names, 2)
        kind = chance.choice([0, 1, 0, 1, "later", "cannot:Why", "undo", "other", "other"])
        if kind != "other" and desk.pairs:
            desk.press(kind, chance.choice(list(desk.pairs.values())).get("data-document"))
            continue
        match chance.randrange(6):
            case 0:
                pool(campaign, "a", some, with_text=False)
            case 1:
                change_pool(campaign, drop=[(topic.pk, key) for key in some])
            case 2:
                set_plan(campaign=campaign, overlap=chance.randint(1, 3))
            case 3:
                label(topic, {some[0]: 1})
            case 4:
                store(campaign, {some[0]: f"Text {chance.randrange(25)}"})
            case 5:
                desk.leave()

    def items():
        return sorted(topic.queue_items.values_list("document", "state", "owed", "seen_by"))

    kept, judgments = items(), history(campaign)
    derive_topics(campaign)
    assert (items(), history(campaign)) == (kept, judgments)
    tally, states = models.Tally.objects.get(), Counter(state for _, state, _, _ in kept)
    assert all(getattr(tally, state) == states[state] for state in models.QueueItem.State.values)
    assert tally.owed == sum(owed for _, _, owed, _ in kept)
    for topic_state in topic.topic_states.all():
        had = topic.queue_items.filter(state="open", seen_by__contains=f",{topic_state.source_id},")
        assert topic_state.passed == had.count()
    for desk in desks * 2:
        desk.send()
        desk.finish()
    assert summary(campaign).left == 0
