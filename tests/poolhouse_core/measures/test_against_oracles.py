"""Generated runs with ties, graded and negative judgments, short rankings and missing topics."""

import math
from fractions import Fraction

import numpy as np
import pytest
import pytrec_eval
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import poolhouse
from poolhouse_core.measures import Rankings, catalogue, parse_measure

pytestmark = pytest.mark.filterwarnings("ignore::poolhouse.MismatchWarning")

TOPICS = st.sampled_from(["1", "2", "10", "x"])
DOCUMENTS = st.sampled_from([f"d{number}" for number in range(24)])
# The last two are one number in float32.
SCORES = st.sampled_from([-2.5, 0.0, 0.5, 1.0, 3.0, 3.00000001]) | st.floats(-9, 9)
# trec_eval misreads a topic that has only negative grades.
GRADES = st.dictionaries(DOCUMENTS, st.integers(-2, 4), min_size=1, max_size=24).filter(
    lambda grades: max(grades.values()) >= 0
)
QRELS = st.dictionaries(TOPICS, GRADES, min_size=1)
RUNS = st.dictionaries(
    TOPICS, st.dictionaries(DOCUMENTS, SCORES, min_size=1, max_size=24), min_size=1
)
PYTREC_EVAL_MEASURES = pytrec_eval.supported_measures - {"runid", "relstring"}


@settings(max_examples=300)
@given(QRELS, RUNS, st.integers(1, 3), st.booleans())
def test_version_9_agrees_with_pytrec_eval_on_every_measure(qrels, run, threshold, judged_only):
    assume(qrels.keys() & run.keys())
    theirs = pytrec_eval.RelevanceEvaluator(
        qrels, PYTREC_EVAL_MEASURES, threshold, judged_docs_only_flag=judged_only
    ).evaluate(run)
    ours = poolhouse.evaluate(
        qrels,
        run,
        "all_trec",
        compat=9,
        complete=False,
        threshold=threshold,
        judged_only=judged_only,
    )

    assert ours.per_topic.keys() == theirs.keys()
    for topic, values in ours.per_topic.items():
        # pytrec_eval gives a geometric mean's logarithms, and NaN where -J empties a topic.
        logs = {name: math.log(max(values[name], 1e-5)) for name in ("gm_map", "gm_bpref")}
        expected = {name: np.nan_to_num(value) for name, value in theirs[topic].items()}
        assert values | logs == pytest.approx(expected, abs=1e-12)


def grades_in_order(judged, scores):
    order = sorted(scores, key=lambda document: (scores[document], document), reverse=True)
    return [judged.get(document, -1) for document in order]


def by_definition(grades, judged):
    """The measures that pytrec_eval lacks, one document at a time."""
    relevant = sum(grade >= 1 for grade in judged.values())
    hits = np.cumsum([grade >= 1 for grade in grades]).tolist()
    values = {
        f"IPrec@{tenths / 10}": max(
            (h / k for k, h in enumerate(hits, 1) if h >= Fraction(tenths, 10) * relevant),
            default=0,
        )
        for tenths in range(11)
    }
    err, still_reading = 0, 1
    for rank, grade in enumerate(grades[:20], 1):
        satisfied = (2 ** max(grade, 0) - 1) / 16
        err += still_reading * satisfied / rank
        still_reading *= 1 - satisfied
    top = max(1, *judged.values())
    unjudged = [0.1 * 0.9**above for above, grade in enumerate(grades) if grade < 0]
    return values | {
        "ERR@20": err,
        "rbp": sum(0.1 * 0.9**above * max(grade, 0) / top for above, grade in enumerate(grades)),
        "rbp_resid": 0.9 ** len(grades) + sum(unjudged) if unjudged else 0,
        "unj_5": sum(grade < 0 for grade in grades[:5]) / 5,
        "Judged@5": sum(grade >= 0 for grade in grades[:5]) / len(grades[:5]),
        "dcg": sum(max(grade, 0) / math.log2(rank + 1) for rank, grade in enumerate(grades, 1)),
    }


@given(QRELS, RUNS)
def test_the_other_measures_agree_with_their_definitions(qrels, run):
    assume(shared := qrels.keys() & run.keys())
    expected = {t: by_definition(grades_in_order(qrels[t], run[t]), qrels[t]) for t in shared}
    ours = poolhouse.evaluate(qrels, run, list(expected[min(shared)])).per_topic
    for topic in shared:
        assert ours[topic] == pytest.approx(expected[topic], abs=1e-12)


@given(QRELS, st.lists(RUNS, min_size=1, max_size=3))
def test_runs_scored_together_in_narrow_arrays_score_exactly_as_they_do_alone(qrels, runs):
    assume(all(qrels.keys() & run.keys() for run in runs))
    topics = sorted(qrels)
    rankings = [(run.get(topic, {}), qrels[topic]) for run in runs for topic in topics]
    listed = [
        (number, rank, judged[document])
        for number, (scores, judged) in enumerate(rankings)
        for rank, (_, document) in enumerate(
            sorted(zip(scores.values(), scores, strict=True))[::-1], 1
        )
        if document in judged
    ]
    ranking, rank, grade = np.array(listed, dtype=np.int32).reshape(-1, 3).T
    together = Rankings(
        topic=np.tile(np.arange(len(topics), dtype=np.int32), len(runs)),
        retrieved=np.array([len(scores) for scores, _ in rankings], dtype=np.int32),
        ranking=ranking,
        rank=rank,
        grade=grade.astype(np.int8),
        qrels_topic=np.array([n for n, t in enumerate(topics) for _ in qrels[t]], dtype=np.int32),
        qrels_grade=np.array([g for t in topics for g in qrels[t].values()], dtype=np.int8),
        topic_count=len(topics),
        collection_size=100,
    )
    names = [family.example for family in catalogue()]
    alone = poolhouse.evaluate(qrels, runs, names, collection_size=100).values()

    for measure in map(parse_measure, names):
        values = measure.per_topic(together).reshape(len(runs), -1)
        np.testing.assert_array_equal(values, [scores.values[measure] for scores in alone])
        assert measure.summarize(values).tolist() == [
            scores.means[measure.name] for scores in alone
        ]


@settings(max_examples=25)
@given(QRELS, RUNS, st.sampled_from([{}, {"threshold": 0}, {"judged_only": True}]))
def test_no_measure_changes_with_the_others_asked_for(qrels, run, rules):
    assume(qrels.keys() & run.keys())
    names = [family.example for family in catalogue()]
    names += ["AP(rel=0)", "P(judged_only=True)@2", "ndcg.0=-1"]
    together = poolhouse.evaluate(qrels, run, names, collection_size=100, **rules).means
    for name in names:
        alone = poolhouse.evaluate(qrels, run, name, collection_size=100, **rules).means
        assert alone == {name: together[name]}


@pytest.mark.parametrize("example", [family.example for family in catalogue()])
def test_a_campaign_without_runs_or_judgments_has_no_values_and_a_zero_summary(example):
    arrays = ("topic", "retrieved", "ranking", "rank", "grade", "qrels_topic", "qrels_grade")
    nothing = Rankings(**dict.fromkeys(arrays, np.empty(0, int)), topic_count=0, collection_size=9)
    measure = parse_measure(example)
    assert measure.per_topic(nothing).shape == (0,)
    assert measure.summarize(np.empty((2, 0))).tolist() == [0, 0]
