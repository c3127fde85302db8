from dataclasses import asdict

import pytest
from django.urls import reverse

from assessments.planning.contributions import contributions
from assessments.planning.cost import EACH_TOPIC, HOURS, spec_for
from assessments.planning.pool import make_pool, preview
from assessments.queue.plan import set_plan
from assessments.queue.progress import summary
from poolhouse_core.refusal import Refusal
from pooling.models import Pool
from pooling.pools.entries import pool_lines
from pooling.pools.priority import late_runs
from pooling.runs.editing import update_run
from tests.assessments.judging import Desk, store
from tests.samples import add_documents, add_qrels, add_run, add_topics


@pytest.fixture
def runs(campaign):
    """By depth, topic 1 pools 3, 6, 8 and 9 pairs, and topic 2 pools 1, 2, 3 and 4."""
    add_topics(campaign, "1", "2")
    return [
        add_run(campaign, "x", {"1": "a b c d", "2": "p q r s"}, team="north"),
        add_run(campaign, "y", {"1": "e f c a", "2": "p q r s"}, team="north"),
        add_run(campaign, "z", {"1": "g h i b"}, team="south"),
    ]


def build(campaign, **asked):
    make_pool(campaign=campaign, **asdict(spec_for(campaign, **asked)))
    return "".join(line[-1] for line in "".join(pool_lines(campaign)).splitlines())


def cost(campaign, **asked):
    [seen] = preview(campaign, [spec_for(campaign, **asked)])
    return seen.depth, seen.pairs, seen.to_make, round(seen.hours * 3600)


@pytest.mark.parametrize(
    ("budget", "depth", "pairs"), [(4, 1, 4), (7, 1, 4), (8, 2, 8), (12, 3, 11), (999, 4, 13)]
)
def test_a_budget_gets_the_greatest_depth_that_fits(campaign, runs, budget, depth, pairs):
    assert cost(campaign, amount=budget) == (depth, pairs, pairs, pairs * 30)


def test_each_topic_can_get_the_depth_that_fits_its_own_share(campaign, runs):
    assert build(campaign, amount=4, unit=EACH_TOPIC, per_topic=True) == "aegpqrs"


def test_a_rank_weighted_pool_is_built_at_once(campaign, runs):
    # c, third in two runs, weighs 1.02; a 1.21 and b 1.05; a first place alone 0.8.
    assert build(campaign, amount=6, strategy="rbp") == "abcpqr"


def test_hours_allow_for_the_overlap_and_for_grades_already_there(campaign, runs):
    set_plan(campaign=campaign, overlap=2)
    add_qrels(campaign, "1 0 a 1\n")
    assert cost(campaign, depth=1) == (1, 4, 7, 210)
    assert cost(campaign, amount=15)[0] == 1


def test_hours_use_the_measured_pace_once_there_is_one(campaign, runs, assessor):
    assert spec_for(campaign, amount=1, unit=HOURS).budget == 120
    add_documents(campaign, *"aegp")
    build(campaign, depth=1)
    desk = Desk(campaign, assessor)
    for seconds in ("5", "10", "60"):
        desk.press(0, seconds=seconds)
    assert spec_for(campaign, amount=1, unit=HOURS).budget == 360
    # Four of the five pairs left have no text, and would never be shown.
    assert cost(campaign, depth=2) == (2, 8, 1, 10)
    set_plan(campaign=campaign, queue_without_text=True)
    assert cost(campaign, depth=2) == (2, 8, 5, 50)


def test_only_each_teams_top_priority_runs_are_pooled(campaign, runs):
    update_run(run=runs[0], priority=2)
    assert build(campaign, depth=1, runs_per_team=1) == "egp"
    assert late_runs(campaign) == []
    add_run(campaign, "second", {"1": "m"}, team="south")
    newcomer = add_run(campaign, "newcomer", {"1": "n"})
    assert late_runs(campaign) == [newcomer]


def test_what_each_run_and_team_adds(campaign, runs):
    add_qrels(campaign, "1 0 a 1\n1 0 b 1\n1 0 d 2\n1 0 g 0\n")
    by_run, by_team = (
        {"".join(map(str, each.runs)): tuple(vars(each).values())[1:] for each in rows}
        for rows in contributions(campaign, 4, None)
    )
    assert by_run == {"x": (8, 1, 3, 1), "y": (8, 2, 1, 0), "z": (4, 3, 1, 0)}
    assert by_team == {"xy": (10, 9, 3, 2), "z": (4, 3, 1, 0)}


def test_a_fixed_depth_replaces_an_adaptive_pool(campaign, runs):
    add_documents(campaign, *"abcdefghipqrs")
    assert len(build(campaign, amount=12, strategy="maxmean", warm_up=0)) == 8
    assert build(campaign, depth=1) == "aegp"
    assert not Pool.objects.get().adaptive


def test_the_preview_of_a_larger_adaptive_budget_leaves_out_what_is_done(campaign, runs, assessor):
    add_documents(campaign, *"abcdefghipqrs")
    build(campaign, amount=8, strategy="maxmean")
    Desk(campaign, assessor).finish()
    assert cost(campaign, amount=11, strategy="maxmean")[1:3] == (11, 3)


def test_the_ids_that_a_strategy_passes_over_can_be_downloaded(campaign, runs, as_organizer):
    add_documents(campaign, *"abcdefghp")
    build(campaign, amount=12, strategy="maxmean")
    url = reverse("pool-contents", args=[campaign.slug])
    assert as_organizer.get(url, {"format": "passed-over"}).getvalue() == b"i\nq\nr\ns\n"


def test_raising_an_adaptive_budget_keeps_the_warm_up(campaign, runs):
    build(campaign, amount=12, strategy="maxmean")
    assert spec_for(campaign, amount=99, strategy="maxmean").warm_up == 1


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"amount": 3}, "Depth 1 takes 4 judgments, and the budget is 3"),
        ({"amount": 7, "strategy": "maxmean", "warm_up": 2}, "warm-up to depth 2 takes 8"),
        ({"depth": 3, "strategy": "maxmean"}, "MaxMean needs a budget"),
        ({"amount": float("nan")}, "must be a number"),
        ({"amount": 0.001, "unit": HOURS}, "between 1 and"),
        ({"depth": 3, "per_topic": True}, "needs a budget"),
        ({}, "Give a depth, or a budget"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_and_changes_nothing(campaign, runs, asked, message):
    build(campaign, depth=2)
    with pytest.raises(Refusal, match=message):
        build(campaign, **asked)
    assert len("".join(pool_lines(campaign)).splitlines()) == 8


def test_a_preview_has_its_own_address_and_builds_nothing(campaign, runs, as_organizer):
    url = reverse("pool", args=[campaign.slug])
    page = as_organizer.post(url, {"depth": 3, "preview": 1}, follow=True)
    assert page.redirect_chain == [(f"{url}?depth=3", 302)]
    assert [row.pairs for row in page.context["previews"] if row.depth == 3] == [11]
    assert not Pool.objects.exists()


def test_a_budget_that_is_too_small_is_explained_on_the_page(campaign, runs, as_organizer):
    asked = {"amount": 2, "unit": "judgments", "strategy": "depth"}
    page = as_organizer.get(reverse("pool-budget", args=[campaign.slug]), asked)
    assert "Depth 1 takes 4 judgments" in page.text


@pytest.mark.parametrize(
    "name", ["pool", "pool-budget", "pool-contributions", "pool-contents", "stopping", "simulate"]
)
def test_the_pools_pages_open_when_empty_and_for_organizers_only(
    campaign, as_organizer, as_assessor, as_visitor, name
):
    campaign.scores_public = True
    campaign.save()
    url = reverse(name, args=[campaign.slug])
    answers = [client.get(url).status_code for client in (as_organizer, as_assessor, as_visitor)]
    assert answers == [200, 404, 302]


def test_identical_texts_count_once_and_pairs_without_text_apart(campaign):
    add_run(campaign, "x", {"1": "a b c d"})
    store(campaign, {"a": "Same", "b": "Same", "c": "Other"})
    [planned] = preview(campaign, [spec_for(campaign, depth=4)])
    assert (planned.pairs, planned.to_make, planned.without_text) == (4, 2, 1)
    make_pool(campaign=campaign, depth=4)
    assert summary(campaign).judgments_owed == 2
