import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poolhouse_core.refusal import Refusal
from pooling.runs.runset import RunSet
from pooling.sampling.design import Design, draw, parse_strata, population

RUN = pl.DataFrame({"topic": "1", "document": [f"d{n}" for n in range(1, 101)]}).with_columns(
    score=-pl.int_range(100).cast(float)
)
POOL = population(RunSet.from_frames([(RUN, True)]).topics, 100)


def drawn(strata, seed=1):
    return draw(POOL, Design.of(strata, seed)).filter("drawn")


@pytest.mark.parametrize(
    "text",
    ["10:100%,100:7%", "10:1 100:0.07", " 1 - 10 = 100 %;\n11–100: .07, ", "10:100.0%\t100:7%"],
)
def test_strata_are_read_as_people_type_them(text):
    assert parse_strata(text) == ((1, 10, 100), (11, 100, 7))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "from 1 to 10 strata"),
        ("10", "not a stratum"),
        ("10:1,100:0,2", "cannot be estimated"),
        ("100:20", "write 100:20%"),
        ("100:120%", "to 100%"),
        ("100:1,10:1", "from the top"),
        ("1-10:1,20-30:1", "must start at rank 11"),
        ("9999999:1", "to 1,000,000"),
    ],
)
def test_unclear_strata_are_refused(text, complaint):
    with pytest.raises(Refusal, match=complaint):
        parse_strata(text)


@given(st.from_regex(r"([0-9]{1,3}[:-][0-9.]{1,5}%?[, ]?){1,3}", fullmatch=True) | st.text())
def test_any_text_is_refused_or_survives_being_stored(text):
    try:
        design = Design.of(text, 0)
    except Refusal:
        return
    assert Design.of(design.written, 0) == design


def test_a_stratum_gives_its_rate_rounded_up_and_at_least_two():
    sizes = drawn("10:100%, 20:1%, 50:10%, 100:7%")["stratum"].value_counts().sort("stratum")
    assert sizes["count"].to_list() == [10, 2, 3, 4]


def test_a_seed_means_the_same_sample_on_every_machine():
    assert sorted(drawn("100:3%", seed=7)["document"]) == ["d74", "d90", "d92"]


@given(st.integers(0, 2**31 - 1), st.integers(1, 99))
def test_a_higher_rate_keeps_what_a_lower_one_drew(seed, percent):
    lower, higher = (set(drawn(f"100:{p}%", seed)["document"]) for p in (percent, percent + 1))
    assert lower <= higher
