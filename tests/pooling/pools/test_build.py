import pytest

from assessments.models import Judgment
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from pooling.pools.entries import documents_without_text, pool_lines
from pooling.runs.editing import update_run
from pooling.runs.importing import import_runs
from tests.samples import add_documents, add_qrels, add_run, add_topics, file, qrels_lines


def pool(campaign):
    return "".join(pool_lines(campaign)).replace("\t", "").split()


@pytest.fixture
def runs(campaign):
    add_topics(campaign, "1", "2")
    return [
        add_run(campaign, "x", {"1": "a b c", "2": "a", "9": "q"}),
        add_run(campaign, "y", {"1": "b d e"}),
    ]


def test_the_pool_is_the_union_of_each_top_k_for_the_campaigns_topics(campaign, runs):
    build_pool(campaign=campaign, depth=2)
    assert pool(campaign) == ["1a", "1b", "1d", "2a"]


def test_deepening_and_a_late_run_add_only_new_pairs(campaign, runs):
    build_pool(campaign=campaign, depth=1)
    add_run(campaign, "late", {"1": "a z"})
    report = build_pool(campaign=campaign, depth=2)
    assert report.summary == "The depth-2 pool has 5 pairs in 2 topics; 2 are new."


def test_a_smaller_pool_keeps_every_judgment(campaign, runs):
    build_pool(campaign=campaign, depth=3)
    add_qrels(campaign, "1 0 c 1\n1 0 d 0\n")
    update_run(run=runs[1], withdrawn=True)
    build_pool(campaign=campaign, depth=1)
    assert pool(campaign) == ["1a", "2a"]
    assert Judgment.objects.count() == 2
    assert "".join(qrels_lines(campaign)) == "1 0 c 1\n1 0 d 0\n"


def test_an_unranked_set_is_pooled_whole(campaign):
    import_runs(campaign=campaign, files=[file("set.csv", "topic,docno\n1,a\n1,b\n1,c\n")])
    build_pool(campaign=campaign, depth=1)
    assert pool(campaign) == ["1a", "1b", "1c"]


def test_pooled_documents_without_text_are_listed(campaign, runs):
    add_documents(campaign, "a", "e")
    build_pool(campaign=campaign, depth=2)
    assert documents_without_text(campaign) == ["b", "d"]


def test_topic_ids_that_only_nearly_match_are_pointed_out(campaign):
    add_topics(campaign, "001")
    add_run(campaign, "x", {"1": "a"})
    with pytest.raises(Refusal, match=r"1 \(not 001\)"):
        build_pool(campaign=campaign, depth=1)
