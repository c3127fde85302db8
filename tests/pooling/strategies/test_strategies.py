import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poolhouse_core.refusal import Refusal
from pooling.strategies import STRATEGIES, strategy
from pooling.strategies.base import share_budget, spend
from tests.pooling.strategies.states import topic_of


def order(name, topic, relevant="", budget=1000, warm_up=0):
    """The documents in the order that they were judged."""
    judged = []

    def assessor(state, number):
        judged.append(state.candidates.ids[number])
        return judged[-1] in relevant

    spend(strategy(name), [topic], budget, warm_up, assessor)
    return "".join(judged)


def test_depth_goes_down_all_runs_a_rank_at_a_time():
    assert order("depth", topic_of("abc", "dbe", "fgh", depth=2)) == "adfbg"


def test_rank_weighted_puts_a_document_of_many_runs_before_one_runs_best():
    # b weighs 3 x 0.64, and a first place 0.8.
    assert order("rbp", topic_of("ab", "cb", "db")) == "bacd"


def test_move_to_front_stays_with_a_run_until_it_misses():
    assert order("move-to-front", topic_of("abcd", "wxyz"), relevant="abwz") == "abcwxdyz"


def test_maxmean_credits_every_run_that_holds_a_judged_document():
    # a lifts the first and the last run to 2/3; b drops the first to 2/4; p lifts the last to 3/4.
    assert order("maxmean", topic_of("abc", "xyz", "pqa"), relevant="ap", budget=4) == "abpq"


@pytest.mark.parametrize("name", STRATEGIES)
def test_the_warm_up_comes_first_whatever_the_strategy(name):
    assert order(name, topic_of("abcd", "wxyz"), relevant="abcd", warm_up=2)[:4] == "awbx"


@pytest.mark.parametrize("name", STRATEGIES)
def test_an_unranked_set_is_pooled_whole_before_anything_else(name):
    judged = order(name, topic_of("abc", "xyz", depth=1, sets=[1]))
    assert (sorted(judged[:3]), judged[3:]) == (["x", "y", "z"], "a")


rankings = st.lists(st.sampled_from("abcdefghij"), min_size=1, unique=True)


@pytest.mark.parametrize("name", STRATEGIES)
@given(st.lists(rankings, min_size=1, max_size=4), st.integers(1, 10), st.integers(1, 12), rankings)
def test_a_strategy_spends_its_budget_within_the_depth_and_repeats_nothing(
    name, runs, depth, budget, relevant
):
    pool = {document for run in runs for document in run[:depth]}
    judged = order(name, topic_of(*runs, depth=depth), relevant, budget)
    assert len(judged) == len(set(judged) & pool) == min(budget, len(pool))


@pytest.mark.parametrize("name", STRATEGIES)
def test_what_a_small_topic_cannot_use_goes_to_the_others(name):
    topics = [topic_of("ab", "b"), topic_of("abcdefgh", "ijklm")]
    spend(strategy(name), topics, 10, assessor=lambda *_: False)
    assert [topic.spent for topic in topics] == [2, 8]


def test_a_budget_is_shared_evenly_within_each_topics_bounds():
    least, most = np.array([0, 9, 0, 0]), np.array([2, 20, 20, 20])
    assert share_budget(22, least, most).tolist() == [2, 9, 6, 5]
    assert share_budget(3, least, most).tolist() == [0, 9, 0, 0]


def test_an_unknown_strategy_is_refused_with_the_choices():
    with pytest.raises(Refusal, match="Choose from: depth, rbp, move-to-front, maxmean"):
        strategy("os.system")
