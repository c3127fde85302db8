import csv
import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner
from scipy import stats

import poolhouse as library
from poolhouse.cli import main
from tests.samples import run_text

RANKS = {"good": [1, 1, 1, 2, 1, 1], "=1+1": [2, 4, 2, 2, 4, 5], "poor": [5, 4, 5, 5, 4, 2]}
FILES = ["qrels", "0.run", "1.run", "2.run"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (f"{t} 0 {key} {int(key == 'hit')}\n" for t in range(6) for key in [*"abcd", "hit"])
    (tmp_path / "qrels").write_text("".join(lines))
    for name, (tag, ranks) in zip(FILES[1:], RANKS.items(), strict=True):
        rankings = {t: " ".join([*"abcd"[: rank - 1], "hit"]) for t, rank in enumerate(ranks)}
        (tmp_path / name).write_text(run_text(tag, rankings))


def compare(*arguments):
    return CliRunner().invoke(main, ["compare", *arguments], catch_exceptions=False)


def test_a_pipe_gets_the_seven_columns_with_names_kept_as_text():
    header, *rows = csv.reader(compare(*FILES).stdout.splitlines())
    assert header == ["run_a", "run_b", "measure", "difference", "p_value", "p_adjusted", "verdict"]
    assert [row[:3] for row in rows] == [
        ["good", "'=1+1", "AP"],
        ["good", "poor", "AP"],
        ["'=1+1", "poor", "AP"],
    ]
    p_value = stats.ttest_rel(*([1 / rank for rank in RANKS[r]] for r in ("good", "poor"))).pvalue
    assert list(map(float, rows[1][3:6])) == pytest.approx([0.65, p_value, 3 * p_value])


def test_a_terminal_gets_a_table_and_plain_sentences_without_django():
    screen, terminal = pty.openpty()
    command = [sys.executable, "-X", "importtime", "-m", "poolhouse", "compare", *FILES[:3]]
    done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True, check=True)
    shown = " ".join(os.read(screen, 10_000).decode().split())
    os.close(screen)
    os.close(terminal)
    assert (
        "good =1+1 AP +0.5500 +0.2352 to +0.8648 +1.83 5/1/0 0.0065 0.0065* 100%/100% a better"
        in shown
    )
    assert "good scores 0.5500 higher than =1+1 in AP, a large effect." in shown
    assert "django" not in done.stderr
    assert "scipy.stats" not in done.stderr


@pytest.mark.parametrize("test", ["t", "randomization", "tukey"])
def test_python_gives_what_the_command_gives(test):
    flags = ["-m", "RR", "-m", "P@2", "--test", test, "--seed", "7", "--format", "json"]
    rows = library.compare(FILES[0], FILES[1:], ["RR", "P@2"], test=test, seed=7)
    assert len(rows) == 6
    assert rows.to_polars().to_dicts() == json.loads(compare(*flags, *FILES).stdout)


@pytest.mark.parametrize("baseline", ["poor", "2.run"])
def test_a_baseline_is_named_by_tag_or_path(baseline):
    rows = csv.DictReader(compare("--baseline", baseline, "--details", *FILES).stdout.splitlines())
    assert [(row["run_b"], row["wins"]) for row in rows] == [("poor", "6"), ("poor", "3")]


def test_a_skipped_topic_scores_0_and_is_noted(tmp_path):
    (tmp_path / "short").write_text(run_text("short", {0: "hit"}))
    result = compare("qrels", "0.run", "short")
    assert float(result.stdout.splitlines()[1].split(",")[3]) == pytest.approx(4.5 / 6)
    assert "Note: short" in result.stderr


def test_trials_too_few_to_reach_significance_are_pointed_out():
    qrels = {str(topic): ["hit"] for topic in range(30)}
    rows = library.compare(qrels, [qrels] * 4, test="randomization", trials=100)
    assert "at least 120 trials" in rows.notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (FILES[:2], "at least two runs"),
        ([*FILES, "missing.run"], "missing.run"),
        (["--baseline", "other", *FILES], "one of the runs (good, =1+1, poor)"),
        (["-m", "Accuracy", *FILES], "Give it with -N"),
        (["-m", "NDGC", *FILES], "The nearest are"),
    ],
)
def test_a_refusal_names_its_cause_and_prints_no_rows(arguments, message):
    result = compare(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
