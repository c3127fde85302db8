import math

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from poolhouse_core.ranking import BATCH, rank

SCHEMA = {"topic": pl.String, "document": pl.String, "score": pl.Float64}


def frame_of(rows):
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")


def test_ties_go_to_the_greater_id_by_bytes_not_by_number():
    ranked = rank(frame_of([("1", "d10", 1), ("1", "d9", 1), ("1", "a", 2), ("1", "Z", 1)]))
    assert ranked["document"].to_list() == ["a", "d9", "d10", "Z"]


def test_topics_are_gathered_and_other_columns_travel_with_their_rows():
    frame = frame_of([("9", "a", 1), ("10", "b", 5), ("9", "c", 3)]).with_row_index("line")
    assert rank(frame).select("topic", "line", "position").rows() == [
        ("9", 2, 1),
        ("9", 0, 2),
        ("10", 1, 1),
    ]


def test_a_shuffled_run_of_several_batches_agrees_with_a_plain_sort():
    random, size = np.random.default_rng(1), 3 * BATCH
    frame = pl.DataFrame(
        {
            # Half of the rows are one topic, which is longer than a batch.
            "topic": np.maximum(random.integers(-300, 300, size), 0),
            "document": random.permutation(size),
            "score": random.integers(0, 500, size),
        }
    ).cast(SCHEMA)
    expected = frame.sort("topic", "score", "document", descending=[False, True, True])
    expected = expected.with_columns(position=pl.int_range(1, pl.len() + 1).over("topic"))
    assert rank(frame).sort("topic", maintain_order=True).equals(expected)


@given(
    st.dictionaries(
        st.tuples(st.sampled_from("123"), st.text("aZ9é\uffff😀", min_size=1, max_size=14)),
        st.sampled_from([-math.inf, -1.0, -0.0, 0.0, 1.0, 1.0 + 1e-12, math.inf]),
    )
)
def test_positions_agree_with_sorting_in_plain_python(scores):
    expected = set()
    for topic in "123":
        rows = sorted(((s, d.encode()) for (t, d), s in scores.items() if t == topic), reverse=True)
        expected |= {(topic, d.decode(), position) for position, (_, d) in enumerate(rows, 1)}
    ranked = rank(frame_of([(*pair, score) for pair, score in scores.items()]))
    assert set(ranked.select("topic", "document", "position").rows()) == expected
