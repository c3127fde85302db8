import pytest

from poolhouse_core.ids.near_misses import near_misses


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("51", "051"),
        ("1", "MB001"),
        ("CACM-0756", "756"),
        ("FT-1", "ft-01"),
        ("7", "7.0"),
        ("0", "00"),
        ("Straße", "STRASSE"),
    ],
)
def test_another_spelling_of_an_id_is_found_in_both_directions(ours, theirs):
    assert near_misses([ours, "x"], [theirs, "x", "y"]) == {theirs: ours}
    assert near_misses([theirs], [ours]) == {ours: theirs}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["10"], ["100"]),
        (["AP1"], ["FT1"]),
        (["01", "001"], ["1"]),
        (["1"], ["01", "001"]),
        (["1"], ["1", "01"]),
    ],
)
def test_nothing_is_offered_that_is_doubtful_or_would_merge_two_ids(ours, theirs):
    assert near_misses(ours, theirs) == {}
