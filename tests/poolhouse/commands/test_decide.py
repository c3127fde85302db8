import csv

import pytest

from tests.samples import run_text

TOPICS = [str(number) for number in range(10)]


@pytest.fixture
def files(tmp_path):
    grades = {"a": 1, "b": 0, "x": 1, "y": 1}
    texts = {
        "qrels": "".join(f"{t} 0 {each} {grades[each]}\n" for t in TOPICS for each in grades),
        "old": run_text("old", dict.fromkeys(TOPICS, "a b unjudged")),
        "new": run_text("new", dict.fromkeys(TOPICS, "x y a")),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    return [tmp_path / name for name in texts]


def test_a_replay_prints_a_row_a_repeat(poolhouse, files):
    qrels, *runs = files
    replay = "decide", "--replay", qrels, "--labels", qrels, "-m", "P@4", *runs, "--judgments"
    whole = poolhouse.attempt(*replay, 1000)
    assert whole.stdout.splitlines() == [
        "run_a,run_b,measure,judged,difference,ci_low,ci_high,verdict",
        "old,new,P@4,50,-0.5,-0.5,-0.5,b_better",
    ]
    assert "The qrels lack 10 of the 50 pairs" in whole.stderr
    rows = poolhouse(*replay, 15, "--repeats", 3, "--seed", 4).splitlines()[1:]
    assert len(set(rows)) > 1
    assert poolhouse(*replay, 15, "--seed", 6).splitlines()[1] == rows[2]


def test_options_of_the_other_form_are_refused(poolhouse, files):
    assert "needs the sample's size" in poolhouse.attempt("decide", "--replay", *files).stderr
    assert "only with --replay" in poolhouse.attempt("decide", "x", "a", "b", "--seed", 1).stderr


def test_a_campaign_with_only_runs_is_judged_elsewhere_and_decided(poolhouse, files, tmp_path):
    def decide():
        command = "decide", "rivers", "old", "new", "-m", "P@2", "--judgments", 30
        return next(csv.DictReader(poolhouse(*command).splitlines()))

    poolhouse("create", "rivers")
    poolhouse("import", "rivers", "runs", *files[1:])
    assert (decide()["judged"], decide()["verdict"]) == ("0", "needs_judging")
    pairs = [line.split("\t") for line in poolhouse("export", "rivers", "pool").splitlines()]
    (tmp_path / "ann").write_text("".join(f"{t} 0 {d} {int(d != 'b')}\n" for t, d in pairs))
    poolhouse("import", "rivers", "qrels", tmp_path / "ann", "--assessor", "ann")
    assert (decide()["judged"], decide()["verdict"]) == ("30", "b_better")
