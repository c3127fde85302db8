import pytest
from hypothesis import given
from hypothesis import strategies as st

from poolhouse_core.ids.near_misses import extended


@pytest.mark.parametrize(
    ("misses", "others"),
    [
        ({"D17": "17"}, {"D40": "40", "X3": None, "55": None}),
        ({"17": "doc_17"}, {"40": "doc_40", "apple": None}),
        ({"ft921-7": "FT921-7"}, {"la0101-0003": "LA0101-0003"}),
        ({"UG7V": "ug7v"}, {"0AB1": "0ab1"}),
        ({"0046": "46"}, {"0007": "7", "1410": None}),
        ({"46": "CACM-0046", "1410": "CACM-1410"}, {"7": "CACM-0007"}),
        ({"12.0": "12"}, {"100.0": "100"}),
        ({"art_in_paris": "Art_in_Paris"}, {"rome": None}),
        ({"D1": "1", "E2": "2"}, {"D3": None}),
        ({"01": "1"}, {"07": None, "7": None}),
    ],
)
def test_other_ids_follow_the_rule_of_the_known_ones(misses, others):
    followed = {id: meant for id, meant in others.items() if meant}
    assert extended(misses, {*misses, *others}) == misses | followed


@given(st.sets(st.text("aD01.-", min_size=1, max_size=5)), st.sampled_from(["01", "D1", "1.0"]))
def test_no_two_ids_become_one(ids, miss):
    unmatched = {miss, *ids} - {"1"}
    mapping = extended({miss: "1"}, unmatched)
    assert len({mapping.get(id, id) for id in unmatched}) == len(unmatched)
