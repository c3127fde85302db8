"""Tables for papers, put through pdflatex."""

import re
import shutil
import subprocess

import pytest

from campaigns.lifecycle import configure_campaign
from evaluation.leaderboard.measures import choose_measures
from evaluation.releases.store import make_release
from evaluation.reports.latex import Column, LatexGrid, latex_table
from evaluation.scores.context import as_organizer as command_line
from poolhouse.exports import ExportOptions, export
from pooling.pools.build import build_pool
from pooling.runs.importing import import_runs
from tests.evaluation.comparing.contest import PAGES, download, runs
from tests.samples import add_qrels, add_run

__all__ = ["runs"]

ARTICLES = ["10pt", "12pt", "10pt,twocolumn", "12pt,twocolumn"]
SEVEN = ["AP", "nDCG@10", "P@10", "R@100", "R@1000", "RR", "Bpref"]
NAMES = [
    "bm25_rm3_then_monoT5-3B_then_duoT5_reciprocal_rank_fusion_k60",
    "W" * 80,
    r"\input{x}%#$~^ \\ \end{document}",
    '[1] <b>|"*x*"|</b> a--b,,c',
    "*Ünï þą Ж 検索 😀",
]


@pytest.fixture
def pdflatex(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex on PATH")

    def compile_without_overflow(source):
        (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        log = result.stdout.decode(errors="replace")
        assert result.returncode == 0, log[-1500:]
        assert "Output written on paper.pdf" in log
        assert re.findall("(?:Overfull|Float too large).*", log) == []

    return compile_without_overflow


def paper(table, options):
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}"
    return f"{preamble}\\begin{{document}}\nBefore.\n{table}After.\n\\end{{document}}\n"


def fetch(client, page="", **query):
    return client.get(f"{PAGES}/{page}", {"format": "latex-table"} | query).getvalue().decode()


@pytest.fixture
def long_names(campaign):
    for number, name in enumerate(NAMES):
        run = add_run(campaign, f"run-{number}", {"1": "a b", "2": "b c a"[number // 2 * 2 :]})
        campaign.runs.filter(pk=run.pk).update(name=name)
    add_qrels(campaign, "1 0 a 1\n2 0 a 1\n2 0 b 0\n")
    build_pool(campaign=campaign, depth=3)
    configure_campaign(campaign=campaign, name="R&D_1 100% { " + "M" * 60)


@pytest.mark.parametrize("options", ARTICLES)
def test_both_pages_tables_fit_an_article(long_names, campaign, as_organizer, pdflatex, options):
    tables = [fetch(as_organizer, "compare/", run="all", test="tukey")]
    many = [f"nDCG(judged_only=True)@{k}" for k in range(1, 23)] + ["NumRet"]
    for measures in SEVEN[:1], SEVEN[:3], SEVEN, SEVEN + many:
        choose_measures(campaign=campaign, names=measures)
        tables.append(fetch(as_organizer, topics="1,2," * 50))
    pdflatex(paper("".join(tables), options))


def test_a_small_table_takes_one_column_and_seven_measures_one_row(
    runs, campaign, as_organizer, pdflatex
):
    choose_measures(campaign=campaign, names=SEVEN[:2])
    small = fetch(as_organizer)
    campaign.runs.filter(pk=runs[0].pk).update(name=NAMES[0])
    choose_measures(campaign=campaign, names=SEVEN)
    wide = fetch(as_organizer)
    assert re.findall(r"\\begin{(.*?)}", small) == ["table", "tabular"]
    assert re.findall(r"\\begin{(.*?)}", wide) == ["table*", "tabular"]
    pdflatex(paper(small + wide, "twocolumn"))


@pytest.mark.parametrize("encoding", ["OT1", "T1"])
def test_every_character_fits_the_width_allowed_for_it(pdflatex, encoding):
    signs = map(chr, [*range(1, 0x250), *range(0x2000, 0x2200)])
    names = Column.of("Run", (sign * 30 if sign <= "ÿ" else sign * 3 for sign in signs), True)
    table = latex_table(
        "Signs", "Signs.", "", LatexGrid([names], [Column.of("x", ["1"] * len(names.cells))])
    )
    source = paper(table, "10pt")
    pdflatex(source.replace("{booktabs}", rf"{{booktabs}}\usepackage[{encoding}]{{fontenc}}", 1))


@pytest.mark.parametrize("measures", [SEVEN, [f"P@{k}" for k in range(1, 31)]])
def test_no_run_of_a_large_campaign_is_cut_off(shared_data, campaign, pdflatex, measures):
    folder = shared_data / "covid-round1"
    import_runs(campaign=campaign, files=[folder / "runs"])
    add_qrels(campaign, (folder / "qrels.txt").read_text())
    wishes = (
        ExportOptions(format=format, measures=measures) for format in ("latex", "latex-table")
    )
    document, table = (
        "".join(export(command_line(campaign), "leaderboard", options).chunks) for options in wishes
    )
    for source in document, paper(table, "12pt,twocolumn"):
        pdflatex(source)
        assert len(re.findall(r"& (?:\\textbf{)?\d\.\d{4}", source)) == 143 * len(measures)


def test_the_whole_document_compiles_whatever_the_names(
    long_names, campaign, as_organizer, pdflatex
):
    campaign.runs.update(team=campaign.teams.create(name=NAMES[2]))
    pdflatex(fetch(as_organizer, format="latex"))
    pdflatex(fetch(as_organizer, "compare/", format="latex", run="all"))


def test_an_empty_leaderboard_compiles(campaign, as_organizer, pdflatex):
    pdflatex(fetch(as_organizer, format="latex"))


def test_a_comparison_has_the_pages_test_topics_release_and_verdicts(runs, campaign, as_organizer):
    for run, name in zip(runs, "xyz", strict=True):
        campaign.runs.filter(pk=run.pk).update(name=name)
    add_run(campaign, "new", dict.fromkeys("123", "u v w"))
    build_pool(campaign=campaign, depth=3)
    make_release(campaign=campaign, name="v1")
    add_qrels(campaign, "".join(f"{t} 0 {d} 0\n" for t in "123" for d in "uvw"))
    query = {"run": "all", "test": "randomization", "topics": "1-3", "release": "v1"}
    table = fetch(as_organizer, "compare/", **query)
    rows = download(as_organizer, "compare", **query)
    assert {row["verdict"] for row in rows} == {"no_difference", "needs_judging"}
    assert re.findall(r"(?m)^(\w+) & (\w+) & \S+ & ([\d.]+) & (.*) \\\\", table) == [
        (
            row["run_a"],
            row["run_b"],
            f"{row['p_adjusted']:.4f}",
            row["verdict"].replace("_", " ").capitalize(),
        )
        for row in rows
    ]
    assert "x & 0.9444 & 100\\%" in table
    for words in "randomization test over 3", "release v1", "Only topics 1-3", "Provisional":
        assert words in table
