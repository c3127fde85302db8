import json

import numpy as np
import pytest

from campaigns.lifecycle import configure_campaign
from evaluation.charts.ranges import RangeChart
from evaluation.charts.render import render_chart
from evaluation.releases.store import make_release
from poolhouse_core.formats.options import ReadOptions
from pooling.runs.editing import update_run
from tests.evaluation.reports.sample import column, fetch, table
from tests.samples import add_qrels, add_run

AP_ON_TOPIC_1 = (5 + 6 / 8 + 7 / 11 + 8 / 14 + 9 / 17) / 9


def test_each_measure_stands_beside_the_best_median_and_worst(as_organizer, run):
    rows = {row["measure"]: row for row in table(as_organizer, "run", run, "measures")}
    ours, strong = (AP_ON_TOPIC_1 + 1 / 6) / 3, (1 / 9 + 2 / 3) / 3
    scores = [float(rows["AP"][part]) for part in ("score", "best", "median", "worst")]
    assert scores == pytest.approx([ours, ours, strong, 0])
    # Less fallout is better.
    assert float(rows["Fallout"]["best"]) == 0
    assert rows["Fallout"]["worst"] == rows["Fallout"]["score"]


def test_topics_come_in_natural_order_or_by_their_gap_to_the_median(as_organizer, run):
    rows = table(as_organizer, "run", run, "topics")
    assert [row["topic"] for row in rows] == ["1", "2", "10"]
    assert column(rows, "AP") == [0.8319, 0.1667, 0]
    assert column(rows, "best_AP") == [0.8319, 0.6667, 0]
    assert column(rows, "median_AP") == [0.1111, 0.1667, 0]
    by_loss = table(as_organizer, "run", run, "topics", sort="loss")
    assert [row["topic"] for row in by_loss] == ["2", "10", "1"]
    page = fetch(as_organizer, "run", run).text
    assert "better than the median of 3 runs on 1 topic, the same on 2 and worse on 0" in page


def test_the_curve_is_averaged_over_topics_level_by_level(as_organizer, run):
    first = [1] * 6 + [6 / 8, 7 / 11, 8 / 14, 9 / 17, 9 / 17]
    second = [1 / 2] * 4 + [0] * 7
    curve = (np.array(first) + second) / 3
    assert column(table(as_organizer, "run", run, "curve"), "precision") == list(curve.round(4))
    regions = [part.mean().round(4) for part in (curve[:4], curve[4:7], curve[7:], curve)]
    assert column(table(as_organizer, "run", run, "regions"), "precision") == regions


def test_cutoffs_stop_where_the_longest_ranking_does(as_organizer, run):
    rows = json.loads(fetch(as_organizer, "run", run, table="cutoffs", format="json").getvalue())
    assert [row["cutoff"] for row in rows] == [1, 2, 3, 5, 10, 15, 20]
    assert (rows[3]["precision"], rows[3]["recall"]) == pytest.approx((6 / 15, (5 / 9 + 1 / 3) / 3))


def test_false_alarms_are_what_is_returned_where_nothing_is_relevant(as_organizer, run):
    assert table(as_organizer, "run", run, "false-alarms") == [{"topic": "10", "returned": "2"}]
    assert "1 topic has no relevant document" in fetch(as_organizer, "run", run).text


@pytest.mark.parametrize("chart", ["curve", "cutoffs", "topics"])
def test_a_chart_shows_the_median_unless_the_run_is_to_stand_alone(as_organizer, run, chart):
    assert "Median" in fetch(as_organizer, "run-chart", run, chart).text
    assert "Median" not in fetch(as_organizer, "run-chart", run, chart, alone=1).text


def test_a_chart_follows_a_judgment_and_a_release_stays_put(as_organizer, campaign, run):
    make_release(campaign=campaign, name="v1")
    assert "Low recall: 0.500" in fetch(as_organizer, "run-chart", run, "curve").text
    add_qrels(campaign, "10 0 noise 1\n", assessor="late")
    assert "Low recall: 0.833" in fetch(as_organizer, "run-chart", run, "curve").text
    assert "Low recall: 0.500" in fetch(as_organizer, "run-chart", run, "curve", release="v1").text
    page = fetch(as_organizer, "run", run, release="v1").text
    assert "charts/curve/?release=v1&amp;look=wide" in page
    assert "topic/?topic=2&amp;release=v1" in page


def test_a_set_gets_set_measures_only_and_stays_out_of_the_median_map(as_organizer, campaign, run):
    unranked = add_run(campaign, "set", {"2": "hit dud"}, options=ReadOptions(form="set"))
    measures = [row["measure"] for row in table(as_organizer, "run", unranked, "measures")]
    assert measures[:3] == ["SetF", "SetP", "SetR"]
    assert "AP" not in measures
    assert "Precision against recall" not in fetch(as_organizer, "run", unranked).text
    assert fetch(as_organizer, "run-chart", unranked, "curve").status_code == 404
    assert "The 2 returned: 1 relevant" in fetch(as_organizer, "run-topic", unranked, topic=2).text
    assert column(table(as_organizer, "run", run, "topics"), "median_AP") == [0.1111, 0.1667, 0]


def test_the_campaigns_own_measures_lead(as_organizer, campaign, run):
    configure_campaign(campaign=campaign, measures=["P.5", "map", "FalseAlarms"])
    measures = [row["measure"] for row in table(as_organizer, "run", run, "measures")]
    assert measures[:4] == ["P.5", "map", "FalseAlarms", "gm_map"]
    assert "P_5 by topic" in fetch(as_organizer, "run", run).text
    assert fetch(as_organizer, "run", run, measure="FalseAlarms").status_code == 200
    rows = table(as_organizer, "run", run, "topics", measure="FalseAlarms")
    assert [row["worst_FalseAlarms"] for row in rows] == ["", "", "2.0"]


def test_a_collection_size_that_is_too_small_costs_only_accuracy(as_organizer, campaign, run):
    configure_campaign(campaign=campaign, collection_size=5)
    assert "Accuracy" not in fetch(as_organizer, "run", run).text
    assert "Correct the size" in fetch(as_organizer, "run-topic", run, topic=1).text


def test_before_any_judgment_the_page_says_so(as_organizer, campaign):
    run = add_run(campaign, "early", {"1": "first-document"})
    assert "Nothing has been judged yet" in fetch(as_organizer, "run", run).text
    assert "first-document" in fetch(as_organizer, "run-topic", run, topic=1).text
    assert fetch(as_organizer, "run-chart", run, "curve").status_code == 404
    assert "no scores to report" in fetch(as_organizer, "run-report", run).text


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ({"measure": "P@3"}, "Choose from: AP, nDCG@10"),
        ({"sort": "colour"}, "Choose from: topic, relevant"),
        ({"format": "xls"}, "csv or json"),
        ({"format": "csv", "table": "other"}, "It has: topics, measures"),
    ],
)
def test_a_bad_choice_is_refused_with_the_good_ones(as_organizer, run, query, advice):
    response = fetch(as_organizer, "run", run, **query)
    assert response.status_code == 400
    assert advice in response.text


def test_a_withdrawn_run_has_no_report(as_organizer, run):
    assert fetch(as_organizer, "run-chart", run, "curve").status_code == 200
    update_run(run=run, withdrawn=True)
    for name, *arguments in (["run"], ["run-report"], ["run-topic"], ["run-chart", "curve"]):
        assert fetch(as_organizer, name, run, *arguments, topic=1).status_code == 404


def test_only_an_organizer_reading_live_scores_may_queue(as_organizer, as_visitor, campaign, run):
    make_release(campaign=campaign, name="v1")
    configure_campaign(campaign=campaign, scores_public=True)
    assert "Queue the unjudged" in fetch(as_organizer, "run", run).text
    assert "Queue the unjudged" not in fetch(as_organizer, "run", run, release="v1").text
    assert "Queue the unjudged" not in fetch(as_visitor, "run", run).text


def test_many_topics_are_paged(as_organizer, campaign):
    run = add_run(campaign, "wide", {f"t{number}": "a" for number in range(1, 131)})
    add_qrels(campaign, "".join(f"t{number} 0 a 1\n" for number in range(1, 131)))
    page = fetch(as_organizer, "run", run, page=2).text
    assert page.count("topic/?topic=") == 30
    assert "?topic=t130" in page
    assert len(table(as_organizer, "run", run, "topics", page=2)) == 130


def test_thousands_of_topics_are_drawn_in_groups():
    scores = np.linspace(1, 0, 7000)
    svg = render_chart(RangeChart("AP", "run", ["t"] * 7000, scores, [scores] * 3))
    assert b"means of 100 groups" in svg
    assert len(svg) < 100_000


@pytest.mark.parametrize(("measure", "worst_first"), [("AP", "10 2 1"), ("FP", "1 2 10")])
def test_topics_sort_worst_first_whichever_way_the_measure_points(
    as_organizer, campaign, run, measure, worst_first
):
    configure_campaign(campaign=campaign, measures=[measure])
    rows = table(as_organizer, "run", run, "topics", measure=measure, sort="worst")
    assert [row["topic"] for row in rows] == worst_first.split()
    assert "sort=worst#topics" in fetch(as_organizer, "run", run, sort="score").text
