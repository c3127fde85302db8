import pytest
from django.urls import reverse

from assessments.planning.pool import make_pool
from evaluation.diagnostics.stopping import advise_campaign, review, trends_of
from tests.assessments.judging import Desk
from tests.assessments.rivals import RUNS, documents, prepare
from tests.samples import add_qrels


def grade_all(campaign, relevant, topics="12"):
    """To depth 30. `relevant` holds ids."""
    pairs = ((t, each) for t in topics for run in RUNS for each in documents(run, t))
    add_qrels(campaign, "".join(f"{t} 0 {each} {int(each in relevant)}\n" for t, each in pairs))


def advice(campaign):
    reviewed = review(campaign, trends_of(campaign))
    return reviewed.advice, {each.topic.key: tuple(each.advice) for each in reviewed.topics}


EARLY = [*documents("good", "1", 4), "poor-1-01", *documents("good", "2", 5), "poor-2-02"]


def test_the_curve_follows_the_depth_and_not_the_order_of_import(campaign):
    prepare(campaign, "12")
    grade_all(campaign, [*EARLY, "weak-1-30"])
    points = trends_of(campaign).topics["1"].points
    assert [point.judged for point in points] == [9, 18, 27, 36, 45, 54, 63, 72, 81, 90]
    assert [point.relevant for point in points] == [4, 5, 5, 5, 5, 5, 5, 5, 5, 6]


def test_stopping_is_advised_once_finds_dry_up_and_the_order_holds(campaign):
    prepare(campaign, "12")
    grade_all(campaign, EARLY)
    overall, topics = advice(campaign)
    assert overall.stop
    assert topics == dict.fromkeys("12", (True, "Few new relevant documents"))


def test_late_finds_that_reorder_the_runs_mean_going_on(campaign):
    prepare(campaign, "12")
    grade_all(campaign, ["good-1-01", "poor-1-20", *documents("weak", "1")[24:]])
    overall, topics = advice(campaign)
    assert overall == (False, "Keep judging. The order of the runs is still changing.")
    assert topics == {
        "1": (False, "Still finding relevant documents"),
        "2": (True, "Nothing relevant found"),
    }


def test_a_settled_order_with_finds_still_coming_leaves_the_choice_open():
    advised = advise_campaign(unfinished=0, early=0, tau=1.0, recent_yield=0.2)
    assert not advised.stop
    assert "you can stop if you only need to compare these runs" in advised.why


@pytest.mark.parametrize(
    "asked", [{"depth": 20}, {"strategy": "maxmean", "budget": 80, "warm_up": 20}]
)
def test_stopping_is_not_advised_halfway_through_a_fixed_round(campaign, assessor, asked):
    prepare(campaign)
    make_pool(campaign=campaign, **asked)
    desk = Desk(campaign, assessor)
    for _ in range(25):
        desk.press(0)
    overall, topics = advice(campaign)
    assert (overall.stop, topics) == (False, {"1": (False, "Pooled pairs are still unjudged")})


def test_the_organizer_stops_the_topics_advised_and_may_resume(campaign, assessor, as_organizer):
    prepare(campaign)
    make_pool(campaign=campaign, strategy="maxmean", budget=60, warm_up=1)
    desk, url = Desk(campaign, assessor), reverse("stopping", args=[campaign.slug])
    for _ in range(22):
        desk.press(0)
    assert "Stop 1 topic as advised" in as_organizer.get(url).text
    as_organizer.post(url, {"stop": "1\t"})
    assert len(desk.finish()) <= 4
    as_organizer.post(url, {"resume": ""})
    desk.send()
    desk.finish()
    assert trends_of(campaign).overall.now.judged == 60


@pytest.mark.parametrize("chart", ["found", "order"])
def test_the_curves_are_drawn_for_organizers_only(campaign, as_organizer, as_assessor, chart):
    prepare(campaign, "12")
    grade_all(campaign, EARLY)
    url = reverse("stopping-chart", args=[campaign.slug, chart]) + "?topic=2"
    assert as_organizer.get(url)["Content-Type"] == "image/svg+xml"
    assert as_assessor.get(url).status_code == 404
