import random

import numpy as np
import pytest
import pytrec_eval

from campaigns.scale import set_threshold
from evaluation.scores.campaign import live_scores
from poolhouse_core.measures import parse_measures
from pooling.runs.editing import update_run
from pooling.runs.importing import import_runs
from tests.samples import add_qrels, add_run, file, qrels_lines

ORACLE = ["map", "P_10", "recall_100", "set_P", "set_recall", "set_F", "ndcg_cut_10", "bpref"]


def means(campaign, name):
    (measure,) = parse_measures([name])
    scores = live_scores(campaign, [measure])
    return dict(zip(map(str, scores.runs), scores.summary(measure), strict=True))


def test_a_skipped_topic_scores_zero_and_an_unjudged_one_does_not_count(campaign):
    add_run(campaign, "x", {"1": "a b", "3": "a"})
    add_qrels(campaign, "1 0 b 1\n2 0 a 1\n")
    assert means(campaign, "AP") == {"x": 0.25}


def test_there_is_no_score_before_the_first_judgment(campaign):
    add_run(campaign, "x", {"1": "a"})
    assert np.isnan(means(campaign, "AP")["x"])


def test_scores_follow_runs_and_the_threshold_at_once(campaign):
    first = add_run(campaign, "x", {"1": "a b"})
    add_qrels(campaign, "1 0 a 1\n1 0 b 2\n1 0 c 2\n")
    assert means(campaign, "P@2") == {"x": 1.0}
    set_threshold(campaign=campaign, threshold=2)
    add_run(campaign, "y", {"1": "c b"})
    assert means(campaign, "P@2") == {"x": 0.5, "y": 1.0}
    update_run(run=first, withdrawn=True)
    assert means(campaign, "P@2") == {"y": 1.0}


def test_an_unranked_set_gets_set_measures_only(campaign):
    import_runs(campaign=campaign, files=[file("set.csv", "topic,docno\n1,a\n1,b\n")])
    add_qrels(campaign, "1 0 a 1\n")
    assert means(campaign, "SetP") == {"set": 0.5}
    assert np.isnan(means(campaign, "AP")["set"])


def test_scores_equal_pytrec_eval_after_every_change_of_grade(campaign):
    draw = random.Random(2)
    documents = [f"d{number}" for number in range(25)]
    runs = {
        name: {
            topic: {each: float(draw.randint(0, 5)) for each in draw.sample(documents, 15)}
            for topic in draw.sample(["1", "2", "10", "3"], 3)
        }
        for name in ("x", "y", "z")
    }
    for name, run in runs.items():
        text = "".join(f"{t} Q0 {d} 0 {s} {name}\n" for t in run for d, s in run[t].items())
        import_runs(campaign=campaign, files=[file(name, text)])
    for _ in range(25):
        topic = draw.choice(["1", "2", "10", "4"])
        add_qrels(
            campaign,
            "".join(f"{topic} 0 {d} {draw.randint(0, 2)}\n" for d in draw.sample(documents, 3)),
        )
        qrels = pytrec_eval.parse_qrel("".join(qrels_lines(campaign)).splitlines())
        oracle = pytrec_eval.RelevanceEvaluator(qrels, ORACLE)
        measure = draw.choice(ORACLE)
        expected = {
            name: sum(row[measure] for row in oracle.evaluate(run).values()) / len(qrels)
            for name, run in runs.items()
        }
        assert means(campaign, measure) == pytest.approx(expected)
