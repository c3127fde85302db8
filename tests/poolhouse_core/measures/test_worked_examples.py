"""The textbook's examples, and others small enough to work out by hand."""

from math import log2

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import poolhouse
from poolhouse_core.measures import parse_measure


def score(measure, ranking, missed="", **rules):
    """One topic, a character per document: a digit is a grade, - unlisted and . unjudged."""
    grades = {f"d{at}": c for at, c in enumerate(ranking + missed) if c != "-"}
    qrels = {"1": {document: -1 if c == "." else int(c) for document, c in grades.items()}}
    run = {"1": [f"d{at}" for at in range(len(ranking))]}
    return poolhouse.evaluate(qrels, run, measure, **rules).means[measure]


@pytest.mark.parametrize(("cut", "precision", "recall"), [(6, 83, 56), (11, 64, 78), (17, 53, 100)])
def test_precision_falls_as_recall_rises(cut, precision, recall):
    nine_relevant = "11011101001001001"
    assert round(100 * score(f"P@{cut}", nine_relevant)) == precision
    assert round(100 * score(f"SetP@{cut}", nine_relevant)) == precision
    assert round(100 * score(f"R@{cut}", nine_relevant)) == recall


def test_the_contingency_table_and_what_follows_from_it():
    expected = {"TP": 2, "FP": 3, "FN": 1, "TN": 94, "Accuracy": 0.96, "Fallout": 3 / 97}
    assert {m: score(m, "10-1.", missed="10", collection_size=100) for m in expected} == expected


def test_returning_nothing_is_almost_perfectly_accurate_and_the_explanation_says_so():
    with pytest.warns(poolhouse.MismatchWarning):
        assert score("Accuracy", "", missed="1", collection_size=10_000) == 0.9999
    assert "returning nothing scores almost 100%" in parse_measure("Accuracy").explanation


def test_a_collection_smaller_than_one_topics_documents_is_refused():
    with pytest.raises(poolhouse.Refusal, match="given as 3, but one topic has 4"):
        score("Fallout", "100", missed="1", collection_size=3)


def test_f_stays_near_the_lower_of_precision_and_recall():
    everything = "1" + "-" * 9_999
    assert f"{score('SetF', everything):.4f}" == "0.0002"
    assert (score("SetP", everything) + score("SetR", everything)) / 2 == 0.50005


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("SetF", 0.6667),
        ("WeightedE", 0.6667),
        ("WeightedE(beta=2)", 0.8333),
        ("SetE(beta=2)", 0.1667),
        ("SetF(beta=2)", 0.8333),
        ("SetF(alpha=0.2)", 0.8333),
        ("SetE(alpha=0.2)", 0.1667),
        ("set_F.4", 0.8333),
        ("SetF(alpha=1)", 0.5),
        ("SetF(alpha=0)", 1.0),
    ],
)
def test_f_and_e_at_half_precision_and_full_recall(measure, expected):
    assert round(score(measure, "10"), 4) == expected


def test_a_relevant_document_never_returned_adds_zero_to_average_precision():
    assert score("AP", "101", missed="1") == approx((1 + 2 / 3 + 0) / 3)


@pytest.mark.parametrize(
    ("name", "compat", "last_level_reached"),
    [("IPrec@", 10, 5), ("IPrec@", 9, 5), ("iprec_at_recall_", 10, 7), ("iprec_at_recall_", 9, 5)],
)
def test_where_one_of_two_relevant_documents_stops_counting(name, compat, last_level_reached):
    curve = [score(f"{name}{level / 10}", "1", missed="1", compat=compat) for level in range(11)]
    assert curve == [1] * (last_level_reached + 1) + [0] * (10 - last_level_reached)


def test_recall_levels_are_reached_in_exact_arithmetic():
    assert 0.28 * 25 > 7
    assert score("IPrec@0.28", "1" * 7, missed="1" * 18) == 1


def test_recall_regions_and_the_eleven_point_average():
    ranking = "1--1----1"
    assert score("IPrecLow", ranking) == 1
    assert score("IPrecMid", ranking) == 0.5
    assert score("IPrecHigh", ranking) == approx(1 / 3)
    assert score("IPrecAvg", ranking) == approx((4 + 3 / 2 + 4 / 3) / 11)


def test_false_alarms_count_only_topics_with_nothing_relevant():
    qrels = {"busy": {"a": 1}, "quiet": {"a": 0}, "noisy": {"a": 0}}
    run = {"busy": ["a", "b"], "quiet": [], "noisy": ["a", "b", "c"]}
    results = poolhouse.evaluate(qrels, run, ["FalseAlarmRate", "FalseAlarms"])
    assert results.means == {"FalseAlarmRate": 0.5, "FalseAlarms": 1.5}
    assert np.isnan(results.per_topic["busy"]["FalseAlarms"])


def test_topics_add_up_left_to_right():
    precisions = np.array([8, 9, 10, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 1]) / 10
    assert f"{precisions.mean():.4f}" == "0.5188"
    assert f"{parse_measure('P@10').summarize(precisions):.4f}" == "0.5187"


@pytest.mark.parametrize(
    ("measure", "ranking", "expected"),
    [
        ("RR@2", "001", 0),
        ("RR@3", "001", 1 / 3),
        ("RR(rel=2)", "102", 1 / 3),
        ("AP(rel=2)@3", "1202", (1 / 2) / 2),
        ("P(judged_only=True)@2", "-1.10", 1),
        ("NumRet(rel=2)", "1202", 2),
        ("SetP(relative=True)", "1000", 1),
        ("Judged@4", "1-0.1", 0.5),
        ("Judged@10", "1-", 0.5),
        ("Unjudged@10", "1-", 0.1),
        ("ERR@20", "204", 3 / 16 + (13 / 16) * (15 / 16) / 3),
        ("ERR@2", "204", 3 / 16),
        ("ERR(top=2)", "21", 3 / 4 + (1 / 4) * (1 / 4) / 2),
        ("ERR(top=1)", "3", 1 / 2),
        ("nDCG(dcg='exp-log2')@2", "13", (1 + 7 / log2(3)) / (7 + 1 / log2(3))),
        ("nDCG(gains={1:0,3:10})@2", "13", 1 / log2(3)),
        ("DCG@2", "132", 1 + 3 / log2(3)),
        ("IDCG@2", "132", 3 + 2 / log2(3)),
        ("RBP", "12", 0.2 * (0.5 + 0.8)),
        ("RBP(p=0.5,rel=1)", "12", 0.75),
        ("utility.2,-1,0,0", "100", 0),
    ],
)
def test_small_examples(measure, ranking, expected):
    assert score(measure, ranking) == approx(expected)
