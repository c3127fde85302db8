import pytest
from django.urls import reverse

from assessments.judgments.record import judge, judged
from assessments.models import Judgment
from poolhouse_core.refusal import Refusal
from tests.assessments.judging import Desk, history, pool, qrels


def test_every_pooled_pair_is_shown_once_a_topic_at_a_time(campaign, assessor):
    pool(campaign, "a", 30)
    pool(campaign, "b", 5)
    shown = Desk(campaign, assessor).finish(1)
    assert [document[0] for document in shown] == ["a"] * 30 + ["b"] * 5
    assert qrels(campaign) == dict.fromkeys(shown, 1)


def test_a_batch_sent_again_changes_nothing(campaign, assessor):
    pool(campaign, "a", 5)
    desk = Desk(campaign, assessor)
    first, second = desk.batch[:2]
    actions = [desk.action(do, first) for do in ("later", "undo", 0, "undo", 1)] + [
        desk.action(0, second)
    ]
    desk.send(*actions[:3])
    desk.send(*actions)
    desk.send(*actions)
    assert history(campaign) == [
        (first, "graded", 0),
        (first, "undone", None),
        (first, "graded", 1),
        (second, "graded", 0),
    ]


def test_undo_goes_back_many_steps_and_empties_the_qrels(campaign, assessor):
    pool(campaign, "a", 3)
    pool(campaign, "b", 3)
    desk = Desk(campaign, assessor)
    shown = desk.finish(1)
    for document in reversed(shown):
        desk.press("undo", document)
        assert desk.batch[0] == document
    assert qrels(campaign) == {}
    assert desk.finish(0) == shown


def test_later_returns_as_the_topic_ends_and_then_after_everything(campaign, assessor):
    pool(campaign, "a", 3)
    pool(campaign, "b", 2)
    desk = Desk(campaign, assessor)
    put_off = desk.press("later")
    desk.press(0)
    desk.press(0)
    assert desk.press("later") == put_off
    assert [document[0] for document in desk.finish()] == ["b", "b", "a"]


def test_cannot_judge_keeps_its_reason_and_stays_out_of_the_qrels(campaign, assessor):
    pool(campaign, "a", 1)
    desk = Desk(campaign, assessor)
    desk.press("cannot")
    assert "Say why the document cannot be judged" in desk.html
    desk.press("cannot:The topic is unclear", note="Which river?")
    assert Judgment.objects.get().note == "The topic is unclear\nWhich river?"
    assert (qrels(campaign), desk.batch) == ({}, [])


def test_a_refused_form_can_be_put_right_and_sent_again(campaign, assessor):
    pool(campaign, "a", 1)
    desk = Desk(campaign, assessor)
    form = desk.action("cannot")
    desk.send(form)
    assert (history(campaign), desk.batch) == ([], ["a-d0"])
    desk.send(form | {"reason": "It is empty"})
    assert Judgment.objects.get().note == "It is empty"


def test_a_refused_act_is_reported_and_does_not_stop_the_next(campaign, assessor):
    pool(campaign, "a", 2)
    desk = Desk(campaign, assessor)
    first, second = desk.batch
    desk.send(desk.action(7, first), desk.action(1, second, note="nul\0 and \ud800", seconds="nan"))
    assert f"Document {first} was not saved. Grade 7 is not on the scale" in desk.html
    assert (qrels(campaign), desk.batch) == ({second: 1}, [first])


def test_a_new_page_resumes_where_the_last_stopped(campaign, assessor):
    pool(campaign, "a", 30)
    desk = Desk(campaign, assessor)
    desk.press(1)
    desk.press("later")
    desk.leave()
    assert Desk(campaign, assessor).batch == desk.batch


def test_a_desk_keeps_to_its_topic_when_a_judgment_pools_more(transactional_db, campaign, assessor):
    pool(campaign, "a", 1)
    pool(campaign, "b", 1)
    more = ["a-d2", "a-d1"]

    def pool_another(**_):
        if more:
            pool(campaign, "a", [more.pop()])

    judged.connect(pool_another)
    assert Desk(campaign, assessor).finish() == ["a-d0", "a-d1", "a-d2", "b-d0"]
    judged.disconnect(pool_another)


def test_a_card_is_good_only_for_the_person_it_was_shown_to(campaign, assessor, second_assessor):
    pool(campaign, "a", 1)
    desk, other = Desk(campaign, assessor), Desk(campaign, second_assessor)
    other.send(desk.action(1))
    assert "not shown at your desk" in other.html
    assert other.client.post(desk.url, {"assessor": assessor.pk}).status_code == 401
    assert history(campaign) == []


@pytest.mark.parametrize("actions", ["{", "{}", "[1]", "[" * 5000, "[" + "{}," * 200 + "{}]"])
def test_nonsense_is_refused(campaign, assessor, as_assessor, actions):
    url = reverse("desk-sync", args=[campaign.slug])
    assert as_assessor.post(url, {"assessor": assessor.pk, "actions": actions}).status_code == 400


def test_the_desk_says_how_much_is_left_and_how_long_it_will_take(campaign, assessor):
    pool(campaign, "a", 20)
    pool(campaign, "b", 43)
    desk = Desk(campaign, assessor)
    for seconds in (10, 30, 500):
        desk.press(1, seconds=seconds)
    said = " ".join(desk.progress.text_content().split())
    assert said.startswith("3 of 20 60 left in total, about 30 min Last saved: Relevant")


def test_a_pair_outside_the_pool_can_be_judged_once_by_receipt(campaign, assessor):
    topic = pool(campaign, "a", 1)
    said = {"topic_id": topic.pk, "document": "found", "grade": 1, "receipt": "r1"}
    assert judge(campaign=campaign, user=assessor, found_by_search=True, **said).found_by_search
    assert judge(campaign=campaign, user=assessor, **said) is None
    assert qrels(campaign) == {"found": 1}


def test_a_topic_of_another_campaign_is_refused(campaign, assessor, outsider):
    topic = pool(outsider.memberships.get().campaign, "a", 1)
    with pytest.raises(Refusal, match="no such topic"):
        judge(campaign=campaign, user=assessor, topic_id=topic.pk, document="a-d0", grade=1)


@pytest.mark.parametrize(
    "name",
    ["progress", "assessors", "assignments", "training", "checks", "unjudgeable", "copies"],
)
def test_the_team_pages_are_the_organizers_alone(
    name, campaign, assessor, as_organizer, as_assessor, as_outsider, as_visitor
):
    pool(campaign, "a", 3)
    Desk(campaign, assessor).press(1)
    url = reverse(name, args=[campaign.slug])
    clients = (as_organizer, as_assessor, as_outsider, as_visitor)
    assert [client.get(url).status_code for client in clients] == [200, 404, 404, 302]
    assert [client.post(url).status_code for client in clients[1:]] == [404, 404, 302]


@pytest.mark.parametrize("name", ["desk", "review", "my-topics"])
def test_the_desk_is_for_members(
    name, campaign, as_organizer, as_assessor, as_outsider, as_visitor
):
    pool(campaign, "a", 3)
    campaign.scores_public = campaign.qrels_public = campaign.text_public = True
    campaign.save()
    url = reverse(name, args=[campaign.slug])
    clients = (as_organizer, as_assessor, as_outsider, as_visitor)
    assert [client.get(url).status_code for client in clients] == [200, 200, 404, 302]
