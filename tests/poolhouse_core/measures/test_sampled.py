"""The estimated measures, against worked examples and their definitions spelled out in loops."""

from collections import Counter
from math import log2

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import poolhouse
from poolhouse_core.measures import catalogue, estimated_by, parse_measure
from poolhouse_core.refusal import Refusal

pytestmark = pytest.mark.filterwarnings("ignore:run returns no document")

DOCUMENTS = st.sampled_from("abcdefghijklmn")
LINES = st.tuples(st.sampled_from(["top", "mid", "low"]), st.sampled_from([-1, -1, 0, 0, 1, 2, 3]))
POOLS = st.dictionaries(DOCUMENTS, LINES, min_size=1)
RANKINGS = st.lists(DOCUMENTS, min_size=1, unique=True)
EXAMPLE = {"a": (1, 1), "b": (1, 0), "c": (2, -1), "d": (2, 2), "e": (2, 0), "f": (2, -1)}


def scored(pools, rankings, names, **rules):
    rows = [(str(n), key, *line) for n, pool in enumerate(pools) for key, line in pool.items()]
    qrels = pl.DataFrame(rows, ["topic", "document", "stratum", "grade"], orient="row")
    run = {str(n): {d: -at for at, d in enumerate(each)} for n, each in enumerate(rankings)}
    return list(poolhouse.evaluate(qrels, run, names, **rules).per_topic.values())


def by_definition(pool, ranking, threshold):
    def grades(documents):
        by_stratum = {}
        for stratum, grade in (pool[each] for each in documents if each in pool):
            by_stratum.setdefault(stratum, []).append(grade)
        return by_stratum

    def at_least(lowest, each):
        return sum(grade >= lowest for grade in each)

    def relevant_among(documents):
        return sum(
            len(each) * (at_least(threshold, each) + 1e-5) / (at_least(0, each) + 3e-5)
            for stratum, each in grades(documents).items()
            if at_least(0, whole[stratum])
        )

    whole, returned = grades(pool), grades(ranking)
    weight = {d: len(whole[s]) / at_least(0, whole[s]) for d, (s, g) in pool.items() if g >= 0}
    relevant = [each for each in weight if pool[each][1] >= threshold]
    total = sum(weight[each] for each in relevant)
    found = [(rank, each) for rank, each in enumerate(ranking, 1) if each in relevant]
    precisions = sum(weight[d] * (1 + relevant_among(ranking[: k - 1])) / k for k, d in found)
    gained = sum(
        grade / log2(rank + 1) * len(returned[stratum]) / at_least(0, returned[stratum])
        for rank, each in enumerate(ranking, 1)
        for stratum, grade in [pool.get(each, (None, 0))]
        if grade > 0
    )
    sizes = Counter()
    for each in weight:
        sizes[pool[each][1]] += weight[each]
    best = [grade for grade in (3, 2, 1) for _ in range(int(round(sizes[grade], 6) + 0.5))]
    ideal = sum(grade / log2(rank + 1) for rank, grade in enumerate(best, 1))
    return {
        "xinfAP": total and precisions / total,
        "infNDCG": ideal and gained / ideal,
        "infP@5": relevant_among(ranking[:5]) / 5,
        "infR@5": total and sum(weight[each] for rank, each in found if rank <= 5) / total,
        "inum_rel": total,
        "inum_rel_ret": relevant_among(ranking),
    }


def test_a_judgment_stands_for_the_unjudged_documents_of_its_stratum():
    names = ["inum_rel", "xinfAP", "infNDCG", "infR@3", "infP@4"]
    [scores] = scored([EXAMPLE], ["abcdef"], names)
    # a counts once, at precision 1. d counts twice, at (1 + a + a third of c) / 4.
    assert scores == pytest.approx(
        {
            "inum_rel": 3,
            "xinfAP": (1 + 2 * (7 / 3) / 4) / 3,
            "infNDCG": (1 + 2 * 2 / log2(5)) / (2 + 2 / log2(3) + 1 / 2),
            "infR@3": 1 / 3,
            "infP@4": 3 / 4,
        },
        abs=2e-5,
    )


@given(st.lists(st.tuples(POOLS, RANKINGS), min_size=1, max_size=3), st.integers(1, 2))
def test_the_estimates_follow_their_definitions(topics, threshold):
    pools = [pool | {"y": ("low", 0), "z": ("low", -1)} for pool, _ in topics]
    rankings = [ranking for _, ranking in topics]
    expected = [by_definition(*each, threshold) for each in zip(pools, rankings, strict=True)]
    ours = scored(pools, rankings, list(expected[0]), threshold=threshold)
    assert ours == [pytest.approx(each, abs=1e-9) for each in expected]


@given(POOLS, RANKINGS)
def test_with_everything_judged_each_estimate_is_the_measure_itself(pool, ranking):
    pool = {document: (stratum, abs(grade)) for document, (stratum, grade) in pool.items()}
    names = [family.example for family in catalogue() if family.estimates]
    names += ["xinfAP(rel=2)@3", "infNDCG@2", "infNDCG(gains={1:5})", "infR"]
    exact = [estimated_by(parse_measure(name)).name for name in names]
    [scores] = scored([pool], [ranking], names + exact)
    assert [scores[name] for name in names] == pytest.approx([scores[name] for name in exact])


def test_a_stratum_without_any_judgment_holds_nothing_relevant():
    [scores] = scored([{"a": (1, 1), "b": (2, -1), "c": (2, -1)}], ["bca"], ["xinfAP", "iP@3"])
    assert scores == {"xinfAP": 1 / 3, "iP@3": 1 / 3}


def test_the_ideal_ranking_ends_as_sample_evals_does():
    pool = {f"d{n}": (1, 2 if n < 1200 else 1) for n in range(1300)}
    [scores] = scored([pool], [["d0"]], ["infNDCG", "infNDCG@1000"])
    thousand = sum(2 / log2(rank + 1) for rank in range(1, 1001))
    assert scores["infNDCG@1000"] == pytest.approx(2 / thousand)
    assert scores["infNDCG"] == pytest.approx(2 / (thousand + 1 / log2(1202)))


def test_qrels_without_strata_are_one_stratum_and_a_warning_says_so():
    qrels = {"1": {document: grade for document, (_, grade) in EXAMPLE.items()}}
    with pytest.warns(poolhouse.MismatchWarning, match="no strata"):
        assert poolhouse.evaluate(qrels, {"1": {"a": 1}}, "inum_rel").means == {"inum_rel": 3}


def test_a_column_that_cannot_be_strata_is_refused():
    with pytest.raises(Refusal, match="more than 100 strata"):
        scored([{f"d{n}": (n, 1) for n in range(101)}], ["a"], ["xinfAP"])
