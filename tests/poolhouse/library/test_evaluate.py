import doctest
import math
import pickle
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import poolhouse
from poolhouse import Refusal

QRELS = {"1": {"10": 1, "11": 0}, "2": {"12": 2}}
RUN = {"1": {"10": 0.5, "11": 0.9}, "2": {"12": 3}}
OTHER = {"1": {"10": 1.0}, "2": {"12": 1.0}}
PAIRS = {"qid": ["1", "1", "2"], "docno": ["10", "11", "12"]}
SCORES = [0.5, 0.9, 3.0]
Qrel = namedtuple("Qrel", "query_id doc_id relevance iteration")
ScoredDoc = namedtuple("ScoredDoc", "query_id doc_id score")


def test_means_and_per_topic_values_are_plain_numbers():
    results = poolhouse.evaluate(QRELS, RUN, ["AP", "num_ret"])
    assert repr(results.means) == "{'AP': 0.75, 'num_ret': 3}"
    assert results.per_topic == {"1": {"AP": 0.5, "num_ret": 2}, "2": {"AP": 1.0, "num_ret": 1}}


def test_a_value_is_found_under_any_spelling_of_its_measure():
    means = poolhouse.evaluate(QRELS, RUN, {"P.2"}).means
    assert means["P_2"] == means["P@2"] == 0.5
    with pytest.raises(KeyError, match=r"AP is not among the measures here: P\.2"):
        means["AP"]


@pytest.mark.parametrize(
    "run",
    [
        {1: {10: np.float32(0.5), np.int64(11): 0.9}, 2: {12: 3}},
        {"1": ["11", "10"], "2": np.array([12])},
        pd.DataFrame(PAIRS | {"score": SCORES, "query": "text", "docid": [7, 8, 9], "rank": 0}),
        pd.DataFrame({"query_id": [1, 1, 2], "doc_id": [10, 11, 12], "rank": [2, 1, 1]}),
        pd.DataFrame(PAIRS | {"score": SCORES}).astype({"qid": "category", "score": "Float32"}),
        pd.DataFrame(PAIRS | {"score": SCORES}, dtype=object),
        pl.DataFrame({"topic": [1, 2, 1], "document": [10, 12, 11], "score": [1, 3, 2]}),
        pl.LazyFrame(PAIRS | {"score": SCORES}, schema_overrides={"qid": pl.Categorical}),
        [ScoredDoc("1", "10", 1), ScoredDoc("1", "11", 1.5), ScoredDoc("2", "12", 3)],
    ],
)
def test_a_run_in_any_form_scores_the_same(run):
    assert poolhouse.evaluate(QRELS, run, "AP").means == {"AP": 0.75}
    assert poolhouse.evaluate(QRELS, {"mine": run}, "AP")["mine"].means == {"AP": 0.75}


@pytest.mark.parametrize(
    "qrels",
    [
        {"0": {}} | QRELS,
        {1: [10], 2: {12}},
        pd.DataFrame(PAIRS | {"label": [True, False, True]}),
        pl.concat([pl.DataFrame(PAIRS | {"relevance": [1.0, 0.0, 2.0]})] * 2),
        iter([Qrel("1", "10", 1, "0"), Qrel("2", "12", 2, "0")]),
    ],
)
def test_qrels_in_any_form_score_the_same(qrels):
    assert poolhouse.evaluate(qrels, RUN, "AP").means == {"AP": 0.75}


def test_paths_folders_and_read_options(tmp_path):
    (tmp_path / "qrels").write_text("1 0 é 1\n", encoding="latin-1")
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "a").write_text("1 Q0 é 1 1 red\n", encoding="latin-1")
    (tmp_path / "runs" / "b").write_text("1 Q0 x 1 2 blue\n1 Q0 é 2 1 blue\n", encoding="latin-1")
    options = poolhouse.ReadOptions(encoding="latin-1")
    evaluator = poolhouse.Evaluator(str(tmp_path / "qrels"), "RR", options=options)

    assert evaluator.evaluate(tmp_path / "runs").to_polars().rows() == [("red", 1), ("blue", 0.5)]
    assert list(evaluator.evaluate(sorted(tmp_path.glob("runs/*"), reverse=True))) == [
        "blue",
        "red",
    ]
    assert list(evaluator.evaluate({"mine": tmp_path / "runs" / "a"})) == ["mine"]


def test_several_runs_are_named_by_key_by_column_or_by_place():
    frame = pl.DataFrame(PAIRS | {"score": SCORES})
    both = pl.concat([frame.with_columns(run=pl.lit(name)) for name in "xy"])
    assert list(poolhouse.evaluate(QRELS, {"a": RUN, "b": OTHER})) == ["a", "b"]
    assert list(poolhouse.evaluate(QRELS, both)) == ["x", "y"]
    assert list(poolhouse.evaluate(QRELS, [RUN, frame])) == ["run (1)", "run (2)"]


def test_several_runs_make_a_frame_but_have_no_single_mean():
    results = poolhouse.evaluate(QRELS, {"a": RUN, "b": OTHER}, "AP")
    assert results.to_pandas(per_topic=True).to_dict("list") == {
        "run": ["a", "a", "b", "b"],
        "topic": ["1", "2", "1", "2"],
        "AP": [0.5, 1, 1, 1],
    }
    with pytest.raises(Refusal, match=r"results\['a'\].means"):
        _ = results.means


@pytest.mark.parametrize(("complete", "mean"), [(True, 0.25), (False, 0.5)])
def test_a_skipped_topic_scores_zero_unless_left_out_and_warns_the_caller(complete, mean):
    with pytest.warns(poolhouse.MismatchWarning, match="1 of the 2 judged topics") as caught:
        results = poolhouse.evaluate(QRELS, {"1": RUN["1"]}, "AP", complete=complete)
    assert results.means == {"AP": mean}
    assert caught[0].filename == __file__


def test_an_evaluator_is_unmoved_by_earlier_runs_and_by_later_changes_to_the_qrels():
    qrels = {topic: dict(grades) for topic, grades in QRELS.items()}
    evaluator = poolhouse.Evaluator(qrels, ["AP", "AP(rel=2)", "nDCG@1"])
    evaluator.evaluate(OTHER)
    qrels["1"].clear()
    assert evaluator.evaluate(RUN).means == {"AP": 0.75, "AP(rel=2)": 0.5, "nDCG@1": 0.5}


def test_evaluators_and_results_can_be_sent_to_other_processes():
    evaluator = pickle.loads(pickle.dumps(poolhouse.Evaluator(QRELS, "AP")))
    assert pickle.loads(pickle.dumps(evaluator.evaluate(RUN))).means["map"] == 0.75


def test_a_ranking_longer_than_one_batch_of_look_ups():
    run = {"1": {f"d{rank}": -rank for rank in range(1, 100_001)}}
    means = poolhouse.evaluate({"1": {"d2": 1, "d100000": 1}}, run, "AP").means
    assert means == {"AP": (1 / 2 + 2 / 100_000) / 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"runs": {"1": {"10": math.nan}}}, "'10' of topic '1' has a score that is not a number"),
        ({"runs": {"1": {"10": 1, "11": "high"}}}, "'11' of topic '1' has a score that is not"),
        ({"runs": {"1": {"10": None}}}, "not a number"),
        ({"runs": {"1": {"10": 1, None: 1}}}, "None for a document id"),
        ({"runs": {"1": {"10": 1, 10: 2}}}, "occurs twice"),
        ({"runs": {"1": ["10", "10"]}}, "lists a document twice"),
        ({"runs": {"1": {"10", "11"}}}, "has a set for topic '1'"),
        ({"runs": {"10": 0.5}}, "has a float for topic '10'"),
        ({"runs": {}}, "no topic in common"),
        ({"runs": []}, "empty"),
        ({"runs": None}, "must be a path"),
        ({"runs": {"001": {"10": 1}}}, "'001' looks like '1'"),
        ({"runs": pd.DataFrame(PAIRS | {"qid": 1.0, "score": 1})}, "1.0 for a topic id"),
        ({"runs": pd.DataFrame(PAIRS | {"docno": "10", "score": 1})}, "occurs twice"),
        ({"runs": pl.DataFrame(PAIRS | {"score": [1, None, 2]})}, "not a number"),
        ({"runs": pl.DataFrame({"qid": [1], "page": [2]})}, "no column for the document"),
        ({"runs": pl.DataFrame(PAIRS)}, "neither ranks nor scores"),
        ({"qrels": {"1": {"10": 0.5}}}, "not a whole number"),
        ({"qrels": {"1": {"10": math.inf}}}, "not a whole number"),
        ({"qrels": pl.DataFrame(PAIRS)}, "no column for the grade"),
        ({"qrels": {}}, "no judgments"),
        ({"measures": []}, "at least one measure"),
        ({"measures": "Accuracy"}, "Pass collection_size"),
        ({"depth": 2.5}, "depth must be a whole number"),
        ({"compat": 8}, "9 or 10"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, message):
    with pytest.raises(Refusal, match=message):
        poolhouse.evaluate(**{"qrels": QRELS, "runs": RUN} | change)


def test_the_examples_in_the_manual_are_true():
    manual = (Path(__file__).parents[3] / "docs/reference/python.md").read_text(encoding="utf-8")
    text = manual.replace("```", "") + poolhouse.__doc__
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "", "", 0))
    assert outcome.attempted > 5
    assert outcome.failed == 0
