import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poolhouse_core.ids.near_misses import NearMissFilter, Speller, near_misses
from poolhouse_core.ids.topic_ids import propose_topic_mapping


def changes(listed, given, earlier=()):
    proposal = propose_topic_mapping(listed.split(), given.split(), earlier)
    return proposal and proposal.changes


def numbers(*span):
    return " ".join(map(str, range(*span)))


@pytest.mark.parametrize(
    ("listed", "given", "expected"),
    [
        ("051 052", "51 52", {"51": "051", "52": "052"}),
        ("MB001 MB002 MB003", "1 2", {"1": "MB001", "2": "MB002"}),
        ("001 002 004 008", "1 2 3 4", {"1": "001", "2": "002", "3": "004", "4": "008"}),
        ("1 2 4 8", "1 2 3 4", {"3": "4", "4": "8"}),
        ("1 2 3 4", "1 2 4 8", {"4": "3", "8": "4"}),
        ("3 2 1", "01 02 03", {"01": "1", "02": "2", "03": "3"}),
    ],
)
def test_a_mapping_is_offered(listed, given, expected):
    assert changes(listed, given) == expected


@pytest.mark.parametrize(
    ("listed", "given"),
    [
        ("1 2 4 8", "1 4"),
        ("1 2 4", "1 2 3 4 5"),
        (numbers(1, 51), numbers(51, 101)),
        (numbers(1, 50) + " 77", numbers(1, 51)),
        (numbers(1, 7) + " " + numbers(8, 101), numbers(1, 51)),
        ("", "1 2 3"),
    ],
)
def test_topics_that_are_merely_missing_or_extra_get_no_offer(listed, given):
    assert changes(listed, given) is None


def test_part_of_a_renumbered_file_is_known_by_the_earlier_mapping():
    earlier = [{"001": "1", "002": "2", "004": "3", "008": "4"}]
    assert changes("1 2 3 4", "004", earlier)["004"] == "3"


@pytest.mark.parametrize(
    ("stored", "id"),
    [("46", "0046"), ("0046", "46"), ("CACM-0046", "46"), ("FT911-3", "ft911-03"), ("7", "7.0")],
)
def test_an_id_is_looked_up_as_the_stored_ones_are_written(stored, id):
    assert stored in Speller([stored.replace("46", "99")]).spellings([id])


ids = st.lists(
    st.from_regex(r"(d|D|MB-)?0{0,2}[0-3]{1,2}(-0?1)?(\.0)?", fullmatch=True), min_size=1
)


@given(ids, ids)
def test_the_filter_passes_every_wanted_id_and_near_miss(wanted, corpus):
    series = pl.Series(corpus)
    passed = set(series.filter(NearMissFilter(pl.Series(wanted)).passes(series)))
    assert passed >= set(wanted) & set(corpus) | set(near_misses(corpus, wanted).values())
