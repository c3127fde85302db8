import json
from itertools import pairwise

import pytest
from lxml import etree
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from evaluation.leaderboard.filters import Filters
from evaluation.leaderboard.measures import leaderboard_measures
from evaluation.leaderboard.table import rank_runs
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from evaluation.scores import context
from poolhouse.web.leaderboard.layout import interval_chart
from tests.evaluation.leaderboard.reading import BOARD, body_of, csv_of, runs_of
from tests.samples import add_qrels, add_run

AWKWARD = ["=1+1", "a_b&c", r"\input{x}%#$~^", "<b>|*x*|</b>", "[a]--b,,c", "Ünï Ж 検索 😀"]


def download(client, format, **query):
    return body_of(client.get(BOARD, query | {"format": format})).decode()


def ids(campaign, *names):
    return list(campaign.runs.filter(name__in=names).values_list("pk", flat=True))


def chart(client, **query):
    """The words in the chart, in the order drawn."""
    drawn = etree.fromstring(client.get(f"{BOARD}chart/", query).content)
    return [each.text for each in drawn.iter("{*}text")]


def rename(campaign, names):
    for run, name in zip(campaign.runs.all(), names, strict=True):
        campaign.runs.filter(pk=run.pk).update(name=name)


def test_the_plain_export_is_run_team_and_the_measures(contest, as_organizer):
    assert body_of(as_organizer.get("/c/rivers/export/leaderboard/")).decode() == (
        "run,team,AP,P@2\nfirst,North,1.0,0.5\nclose,North,0.875,0.5\nlast,South,0.25,0.0\n"
    )


def test_the_pages_download_holds_all_that_the_page_shows(contest, as_organizer):
    assert json.loads(download(as_organizer, "json"))[2] == {
        "run": "last",
        "team": "South",
        "AP": 0.25,
        "P@2": 0.0,
        "rank": 3,
        "type": "automatic",
        "pooled": False,
        "AP low": 0.25,
        "AP high": 0.25,
        "AP tied with best": True,
        "AP judged": 0.5,
        "P@2 low": 0.0,
        "P@2 high": 0.0,
        "P@2 tied with best": False,
        "P@2 judged": 0.5,
        "P@2 at most": 0.5,
        "topics": 4,
        "release": None,
        "provisional": False,
        "model labels": 0,
        "AP needs judging": True,
        "P@2 needs judging": False,
    }


def test_markdown_marks_the_best_and_those_not_told_apart(contest, as_organizer):
    table, caption = download(as_organizer, "markdown").split("\n\n")
    assert table.splitlines() == [
        "| Rank | Run | Team | MAP | P@2 |",
        "| ---: | :--- | :--- | ---: | ---: |",
        "| 1 | first | North | **1.0000** | **0.5000** |",
        "| 2 | close | North | 0.8750† | **0.5000** |",
        "| 3 | last | South | 0.2500? | 0.0000 |",
    ]
    assert caption.startswith("Leaderboard of Rivers, live scores: 4 topics")


@pytest.mark.parametrize("names", [AWKWARD[:3], AWKWARD[3:]])
def test_a_name_stays_text_in_the_page_csv_json_and_markdown(contest, as_organizer, names):
    rename(contest, names)
    assert set(runs_of(as_organizer.get(BOARD))) == set(names)
    assert {row["run"] for row in json.loads(download(as_organizer, "json"))} == set(names)
    cells = {row["run"] for row in csv_of(as_organizer.get(BOARD, {"format": "csv"}))}
    assert cells == {"'=1+1" if name == "=1+1" else name for name in names}
    tokens = MarkdownIt().enable("table").parse(download(as_organizer, "markdown"))
    assert set(names) <= {t.children[0].content for t in tokens if len(t.children or []) == 1}


def test_latex_escapes_names_and_marks_significance(contest, as_organizer):
    rename(contest, ["last", "=1+1", "a_b&c"])
    source = download(as_organizer, "latex")
    assert r"1 & =1+1 & North & \textbf{1.0000} & \textbf{0.5000} \\" in source
    assert r"2 & a\_b\&c & North & 0.8750\rlap{$^\dagger$} & \textbf" in source


def test_ticked_runs_keep_the_pages_ranks_and_verdicts_in_every_file(contest, as_organizer):
    ticked = ids(contest, "close", "last")
    everyone = json.loads(download(as_organizer, "json"))
    assert json.loads(download(as_organizer, "json", run=ticked)) == everyone[1:]
    assert "first" not in download(as_organizer, "csv", run=ticked)
    assert download(as_organizer, "markdown", run=ticked).splitlines()[2:5] == [
        "| 2 | close | North | 0.8750† | **0.5000** |",
        "| 3 | last | South | 0.2500? | 0.0000 |",
        "",
    ]
    table = download(as_organizer, "latex-table", run=ticked)
    assert table.partition("\\midrule\n")[2].partition("\\bottomrule")[0].splitlines() == [
        r"close & 0.8750\rlap{$^\dagger$} & \textbf{0.5000} \\",
        r"last & 0.2500\rlap{$^?$} & 0.0000 \\",
    ]
    assert "it needs judging" in table
    assert "lists 2 of 3 runs" in table
    assert "Best but not listed: first (MAP)." in table


def test_only_some_runs_are_ranked_among_themselves(contest, as_organizer):
    table = download(as_organizer, "markdown", only=ids(contest, "close", "last"))
    assert "| 1 | close | North | **0.8750** |" in table


def test_a_ticked_run_that_is_not_shown_is_refused(contest, as_organizer):
    query = {"format": "csv", "team": "North", "run": ids(contest, "last")}
    assert as_organizer.get(BOARD, query).status_code == 400


def test_the_chart_has_the_runs_and_verdicts_of_the_table(contest, as_organizer):
    names = {"first", "close", "last"}

    def runs(**query):
        return [word for word in chart(as_organizer, **query) if word in names]

    assert {"MAP", "No significant difference", "Needs judging"} <= set(chart(as_organizer))
    assert {"P@2", "Behind the best"} <= set(chart(as_organizer, sort="P@2"))
    assert runs(sort="-AP") == ["last", "close", "first"]
    assert runs(team="North") == ["first", "close"]
    assert runs(run=ids(contest, "last")) == ["last"]
    assert "Needs judging" not in chart(as_organizer, topics="1")
    assert as_organizer.get(f"{BOARD}chart/?format=pdf").content.startswith(b"%PDF")


def test_the_chart_draws_each_interval(contest):
    seen = context.scores_context(
        context.as_organizer(contest), None, leaderboard_measures(contest, None)
    )
    axes = Figure().add_subplot()
    interval_chart(rank_runs(seen, Filters()))(axes)
    drawn = [each.get_segments()[0][:, 0].round(3).tolist() for each in axes.collections[:3]]
    assert drawn == [[1, 1], [0.477, 1], [0.25, 0.25]]


def test_the_public_chart_is_anonymous_and_of_the_published_release(
    contest, as_organizer, as_visitor
):
    publish(campaign=contest, release=make_release(campaign=contest, name="v1"), anonymous=True)
    before = chart(as_visitor)
    add_qrels(contest, "".join(f"{t} 0 {d} 1\n" for t in (1, 2, 3, 10) for d in "uv"))
    assert "Needs judging" not in chart(as_organizer)
    assert chart(as_visitor) == before
    assert "Needs judging" in before
    assert [word for word in before if word.startswith("Run ")] == runs_of(as_visitor.get(BOARD))
    assert as_visitor.get(f"{BOARD}chart/?release=live").status_code == 404
    for name in "run", "only":
        assert as_visitor.get(f"{BOARD}chart/", {name: ids(contest, "last")}).status_code == 400


def test_the_chart_grows_with_the_runs(contest, as_organizer):
    for number in range(40):
        add_run(contest, f"more-{number}", {"1": "a"})
    drawn = etree.fromstring(as_organizer.get(f"{BOARD}chart/?look=narrow").content)
    names = [each for each in drawn.iter("{*}text") if each.text.startswith("more-")]
    heights = [float(each.get("y")) for each in names]
    assert len(heights) == 40
    assert min(below - above for above, below in pairwise(heights)) > 9
