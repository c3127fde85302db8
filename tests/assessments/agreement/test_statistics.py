import math
from itertools import combinations, product

import krippendorff
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessments.agreement.statistics import compare_group, compare_source_pairs, fleiss_kappa

SCHEMA = {"source": pl.Int64, "topic": pl.Int64, "document": pl.String, "grade": pl.Int32}
GRADE = st.sampled_from([None, -1, 0, 1, 2, 5])
# A row for each document, a column for each source.
TABLES = st.lists(st.tuples(GRADE, GRADE, GRADE, GRADE), max_size=15)


def grades_of(table):
    rows = [
        (source, 1, str(document), grade)
        for document, row in enumerate(table)
        for source, grade in enumerate(row)
        if grade is not None
    ]
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")


def library_alpha(table, level):
    met = {g for row in table if len(row) - row.count(None) > 1 for g in row} - {None}
    if len(met) < 2:
        return math.nan
    return krippendorff.alpha(np.array(table, dtype=float).T, level_of_measurement=level)


def kappa_by_definition(both, distance):
    observed = np.mean([distance(a, b) for a, b in both])
    chance = np.mean([distance(a, b) for a, b in product(*zip(*both, strict=True))])
    return 1 - observed / chance if chance else math.nan


def near(value):
    return pytest.approx(value, abs=1e-9, nan_ok=True)


@given(TABLES)
def test_a_groups_alpha_is_the_krippendorff_librarys(table):
    group = compare_group(grades_of(table), threshold=2)
    binary = [[None if grade is None else int(grade >= 2) for grade in row] for row in table]
    assert group["alpha_ordinal"] == near(library_alpha(table, "ordinal"))
    assert group["alpha_nominal"] == near(library_alpha(table, "nominal"))
    assert group["alpha_binary"] == near(library_alpha(binary, "nominal"))


@given(TABLES)
def test_each_couples_figures_follow_their_definitions(table):
    figures = compare_source_pairs(grades_of(table), threshold=2).figures()
    found = figures.rows_by_key(["a", "b"], named=True, unique=True)
    for a, b in combinations(range(4), 2):
        both = [(row[a], row[b]) for row in table if None not in (row[a], row[b])]
        if not both:
            assert (a, b) not in found
            continue
        row = found[a, b]
        assert row["pairs"] == len(both)
        assert row["cohen_kappa"] == near(kappa_by_definition(both, lambda x, y: x != y))
        assert row["weighted_kappa"] == near(kappa_by_definition(both, lambda x, y: abs(x - y)))
        assert row["cohen_kappa_binary"] == near(
            kappa_by_definition(both, lambda x, y: (x >= 2) != (y >= 2))
        )
        assert row["alpha_ordinal"] == near(library_alpha(both, "ordinal"))
        assert row["relevant_to_both"] == sum(min(grades) >= 2 for grades in both)
        assert row["relevant_to_either"] == sum(max(grades) >= 2 for grades in both)


def test_fleiss_kappa_of_a_case_worked_by_hand():
    # Agreement is (1 + 1/3 + 1/3 + 1) / 4 = 2/3, and chance gives 1/2.
    assert fleiss_kappa(np.array([[3.0, 0], [2, 1], [1, 2], [0, 3]])) == near(1 / 3)


def test_fleiss_kappa_weighs_pairs_alike_however_many_graded_them():
    # Agreement is 1/2; the grades' shares are 3/4 and 1/4, so chance gives 5/8.
    assert fleiss_kappa(np.array([[4.0, 0], [1, 1]])) == near(-1 / 3)


def test_a_groups_overlap_counts_only_pairs_that_several_graded():
    group = compare_group(grades_of([(1, 2, 1), (1, 0, 1), (0, 0, None), (1, None, None)]), 1)
    assert (group["pairs"], group["judgments"], group["overlap"]) == (3, 8, 0.5)
