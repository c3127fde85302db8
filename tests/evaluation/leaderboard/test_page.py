import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from assessments.judgments.manage_sources import opt_model
from campaigns.lifecycle import configure_campaign
from evaluation.leaderboard.measures import choose_measures
from evaluation.releases.publishing import publish
from pooling.pools.build import build_pool
from pooling.runs.importing import import_runs
from tests.evaluation.leaderboard.reading import BOARD, csv_of, runs_of, table_of, text_of
from tests.samples import add_qrels, add_run, file


def test_a_row_has_its_rank_interval_judged_share_and_range(contest, as_organizer):
    assert table_of(as_organizer.get(BOARD)) == [
        ["1", "first", "North", "1.0000", "1.000–1.000", "100%", "0.5000", "", "100%"],
        ["2", "close", "North", "0.8750 †", "0.477–1.000", "100%", "0.5000", "", "100%"],
        ["3", "last", "South", "0.2500 ?", "0.250–0.250", "50%", "0.0000", "0.5000", "50%"],
    ]


def test_equal_scores_share_a_rank(contest, as_organizer):
    rows = table_of(as_organizer.get(BOARD, {"sort": "P@2"}))
    assert [row[:2] for row in rows] == [["1", "close"], ["1", "first"], ["3", "last"]]


@pytest.mark.parametrize(
    ("query", "runs"),
    [
        ("sort=-AP", "last close first"),
        ("sort=MAP", "first close last"),
        ("sort=run", "close first last"),
        ("sort=-team", "last close first"),
        ("team=South", "last"),
        ("team=South&team=North", "first close last"),
        ("team=&kind=&pooled=&topics=", "first close last"),
        ("kind=manual", "close"),
        ("pooled=false", "last"),
        ("pooled=true", "first close"),
        ("best_per_team=on", "first last"),
        ("best_per_team=on&kind=manual", "close"),
    ],
)
def test_the_address_sorts_and_filters(contest, as_organizer, query, runs):
    contest.runs.filter(name="close").update(kind="manual")
    contest.runs.exclude(name="last").update(pooled_depth=2)
    assert runs_of(as_organizer.get(f"{BOARD}?{query}")) == runs.split()


def test_runs_without_a_team_are_each_their_own_best(contest, as_organizer):
    contest.runs.update(team=None)
    assert len(runs_of(as_organizer.get(BOARD, {"best_per_team": "on"}))) == 3


def test_where_lower_is_better_the_lowest_comes_first(contest, as_organizer):
    choose_measures(campaign=contest, names=["FP"])
    assert runs_of(as_organizer.get(BOARD)) == ["close", "first", "last"]


@pytest.mark.parametrize(
    ("topics", "score"),
    [("10", 0.5), ("1-3", 1), ("3 – 10", 0.75), ("3,10", 0.75), ("10-3; 3 ", 0.75)],
)
def test_a_subset_of_topics_is_scored_alone(contest, as_organizer, topics, score):
    rows = csv_of(as_organizer.get(BOARD, {"topics": topics, "format": "csv"}))
    assert {row["run"]: float(row["AP"]) for row in rows}["close"] == score


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("topics=01", "01 (not 1)"),
        ("topics=20-30", "None of those topics has scores"),
        ("sort=P@3", "Sort by one of: run, team, AP, P@2."),
        ("team=West", "Teams: North, South."),
        ("kind=magic", "magic is not one of"),
    ],
)
def test_a_bad_filter_is_explained_and_exports_nothing(contest, as_organizer, query, message):
    page = as_organizer.get(f"{BOARD}?{query}")
    assert message in text_of(page)
    assert len(runs_of(page)) == 3
    assert as_organizer.get(f"{BOARD}?{query}&format=csv").status_code == 400


@pytest.mark.parametrize(
    ("query", "runs", "messages"),
    [
        ("team=North&sort=-AP&topics=1x", "close first", ["no topic 1x"]),
        ("team=North&topics=10&sort=-RR", "first close", ["no column RR"]),
        ("team=Nort&team=South&topics=10", "last", ["No run here is by Nort"]),
        ("kind=magic&topics=x&only=0&sort=run", "close first last", ["magic", "c x", "withdrawn"]),
    ],
)
def test_a_bad_filter_leaves_the_others_standing(contest, as_organizer, query, runs, messages):
    response = as_organizer.get(f"{BOARD}?{query}")
    page = html.fromstring(response.text)
    [alert] = page.xpath("//*[@role='alert']/text()")
    assert runs_of(response) == runs.split()
    assert all(message in alert for message in messages)
    assert f"topics={page.get_element_by_id('topics').value}" in query
    [link], [chart] = page.xpath("//a[.='CSV']/@href"), page.xpath("//figure//img/@src")
    assert [row["run"] for row in csv_of(as_organizer.get(BOARD + link))] == runs.split()
    assert as_organizer.get(chart).status_code == 200


def test_the_page_starts_with_the_main_measures_and_files_have_all(contest, as_organizer):
    def measures(query=""):
        page = html.fromstring(as_organizer.get(f"{BOARD}?{query}").text)
        return " ".join(page.xpath("//thead//a/text()")[2:])

    choose_measures(campaign=contest, names=[])
    assert measures() == "MAP nDCG@10 P@10 R@100"
    assert measures("sort=-SetF") == "SetF MAP nDCG@10 P@10 R@100"
    assert measures("columns=all") == "MAP nDCG@10 P@10 R@100 R@1000 SetP SetR SetF Judged@10"
    for address in f"{BOARD}?format=csv", "/c/rivers/export/leaderboard/":
        header = list(csv_of(as_organizer.get(address))[0])
        assert " ".join(header[2:11]) == "AP nDCG@10 P@10 R@100 R@1000 SetP SetR SetF Judged@10"
    for query, is_there in ("", False), ("&columns=all", True):
        table = as_organizer.get(f"{BOARD}?format=latex-table{query}").getvalue()
        assert (b"SetF" in table) is is_there
    import_runs(campaign=contest, files=[file("bag.csv", "topic,docno\n1,a\n1,z\n")])
    assert measures() == "MAP nDCG@10 P@10 R@100 SetP SetR SetF"


def test_scores_are_provisional_until_the_pool_is_judged(contest, as_organizer):
    build_pool(campaign=contest, depth=2)
    assert "Provisional: 8 of 12 pooled pairs (67%) are judged" in text_of(as_organizer.get(BOARD))
    add_qrels(contest, "".join(f"{topic} 0 u 0\n" for topic in (1, 2, 3, 10)))
    assert "Provisional" not in text_of(as_organizer.get(BOARD))


def test_scores_that_rest_on_a_model_say_so(contest, as_organizer):
    add_qrels(contest, "1 0 u 1\n", model="labeller")
    assert "model labels" not in text_of(as_organizer.get(BOARD))
    opt_model(campaign=contest, name="labeller", opted_in=True)
    assert "rest on model labels: 1 of the 9 grades" in text_of(as_organizer.get(BOARD))


def test_a_set_has_no_rank_by_a_ranked_measure(contest, as_organizer):
    import_runs(campaign=contest, files=[file("bag.csv", "topic,docno\n1,a\n1,z\n")])
    choose_measures(campaign=contest, names=["AP", "SetP"])
    assert table_of(as_organizer.get(BOARD))[3] == ["", "bag set", "", "–", "–", "–", "0.1250"]


@pytest.mark.parametrize(("size", "message"), [(None, "needs the number"), (2, "Correct the size")])
def test_a_missing_or_small_collection_size_blanks_one_column(contest, as_organizer, size, message):
    configure_campaign(campaign=contest, collection_size=100)
    choose_measures(campaign=contest, names=["Accuracy", "AP"])
    assert table_of(as_organizer.get(BOARD))[0][3] == "0.9900"
    configure_campaign(campaign=contest, collection_size=size)
    page = as_organizer.get(BOARD)
    assert table_of(page)[0] == ["", "close", "North", "–", "–", "–", "0.8750"]
    assert message in text_of(page)
    for other in ("topics/", "releases/changes/", "?format=latex", "?format=json"):
        assert as_organizer.get(BOARD + other).status_code == 200


def test_an_empty_leaderboard_says_what_comes_next(campaign, as_organizer):
    assert "Upload runs" in text_of(as_organizer.get(BOARD))
    for other in ("topics/", "releases/", "releases/changes/", "?format=latex", "?format=csv"):
        assert as_organizer.get(BOARD + other).status_code == 200
    add_run(campaign, "x", {"1": "a"})
    page = as_organizer.get(BOARD)
    assert "Nothing is judged yet" in text_of(page)
    assert runs_of(page) == ["x"]


def test_a_following_page_gets_a_table_only_when_something_changed(contest, as_organizer):
    def version(response):
        return {"Poolhouse-Seen": re.search(r'Seen": "(\w+)"', response.text)[1]}

    seen = version(as_organizer.get(BOARD))
    for change in (
        lambda: add_qrels(contest, "1 0 u 1\n"),
        lambda: contest.runs.filter(name="last").update(name="renamed"),
        lambda: choose_measures(campaign=contest, names=["RR"]),
    ):
        assert as_organizer.get(BOARD, headers=seen).status_code == 204
        change()
        update = as_organizer.get(BOARD, headers=seen)
        assert update.text.lstrip().startswith('<div id="leaderboard"')
        seen = version(update)


def test_more_runs_need_no_more_queries(contest, as_organizer, django_assert_num_queries):
    as_organizer.get(BOARD)
    with CaptureQueriesContext(connection) as few:
        as_organizer.get(BOARD)
    count = len(few)
    add_run(contest, "more", {"1": "a"})
    as_organizer.get(BOARD)
    with django_assert_num_queries(count):
        as_organizer.get(BOARD)


def test_anonymous_names_stay_when_runs_and_teams_arrive(contest, as_visitor):
    publish(campaign=contest, anonymous=True)
    before = {tuple(row[1:4]) for row in table_of(as_visitor.get(BOARD))}
    for number in range(6):
        add_run(contest, f"late-{number}", {"1": "z"}, team=f"Late {number}")
    after = {tuple(row[1:4]) for row in table_of(as_visitor.get(BOARD))}
    assert before < after
    assert [len({row[column] for row in after}) for column in (0, 1)] == [9, 8]


def test_anonymous_teams_cannot_be_found_by_any_page_file_or_filter(contest, as_visitor):
    publish(campaign=contest, anonymous=True)
    assert re.fullmatch(r"Run \d{4}", runs_of(as_visitor.get(BOARD))[0])
    for query in ("", "?format=csv", "?format=json", "?format=markdown", "?format=latex"):
        assert not re.search("North|South|close", as_visitor.get(BOARD + query).getvalue().decode())
    assert "No run here is by North" in text_of(as_visitor.get(BOARD, {"team": "North"}))
