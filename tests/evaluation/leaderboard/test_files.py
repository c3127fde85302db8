import json
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from campaigns.configure import configure_campaign
from evaluation.leaderboard.typeset import latex_text
from tests.evaluation.leaderboard.reading import BOARD, body_of, csv_of, runs_of

AWKWARD = ["=1+1", "a_b&c", r"\input{x}%#$~^", "<b>|*x*|</b>", "[a]--b,,c", "Ünï Ж 検索 😀"]


def download(client, format):
    return body_of(client.get(BOARD, {"format": format})).decode()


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
    assert r"2 & a\_b\&c & North & 0.8750\rlap{$^\dagger$} & \textbf{0.5000} \\" in source


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex on PATH")
def test_the_latex_compiles_whatever_the_names(contest, as_organizer, tmp_path):
    every_sign = "".join(map(chr, [*range(1, 0x250), *range(0x2000, 0x2200)]))
    rename(contest, [" ".join(AWKWARD), "*", "[1]"])
    contest.teams.filter(name="South").update(name="\\\\ \\end{document}")
    configure_campaign(campaign=contest, name="R&D_1 100% {")
    sources = [download(as_organizer, "latex")]
    sources.append(sources[0].replace("is bold", latex_text(every_sign)))
    for source in sources:
        (tmp_path / "table.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "table.tex"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        assert result.returncode == 0, result.stdout.decode(errors="replace")[-1500:]
        assert b"Output written on table.pdf" in result.stdout
