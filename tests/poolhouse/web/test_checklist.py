"""The overview ticks a step only while it is done."""

import pytest

from assessments.queue.progress import summary
from poolhouse.importing.parts import import_part
from poolhouse.web.overview.checklist import checklist
from pooling.pools.build import build_pool
from pooling.runs.editing import update_run
from tests.assessments.judging import Desk
from tests.samples import add_documents, add_run, add_topics, file

STEPS = {"Add topics", "Build the pool", "Judge"}


def undone(campaign):
    return {step.title for step in checklist(campaign) if not step.done} & STEPS


@pytest.fixture
def finished(campaign, assessor):
    add_topics(campaign, "1")
    add_documents(campaign, "a", "b")
    add_run(campaign, "x", {"1": "a", "2": "a"})
    add_run(campaign, "y", {"1": "b"})
    build_pool(campaign=campaign, depth=1)
    Desk(campaign, assessor).finish(1)
    assert undone(campaign) == set()


def test_a_new_topic_needs_pooling_and_judging(finished, campaign):
    add_topics(campaign, "2")
    assert undone(campaign) == {"Build the pool", "Judge"}
    build_pool(campaign=campaign, depth=1)
    assert undone(campaign) == {"Judge"}


def test_a_withdrawn_run_leaves_the_pool_out_of_date(finished, campaign, as_organizer):
    update_run(run=campaign.runs.get(name="y"), withdrawn=True)
    assert undone(campaign) == {"Build the pool", "Judge"}
    assert "Runs withdrawn since it was built: y." in as_organizer.get("/c/rivers/pool/").text
    build_pool(campaign=campaign, depth=1)
    assert undone(campaign) == set()


def test_topics_without_words_are_not_done(campaign):
    add_run(campaign, "x", {"1": "a"})
    build_pool(campaign=campaign, depth=1)
    assert undone(campaign) == {"Add topics", "Judge"}


def test_a_sheet_of_web_results_keeps_queries_that_look_like_ids(campaign):
    queries = ["covid-19", "PS5", "1984", "river floods"]
    rows = "".join(
        f"one,{query},1,https://example.org/{n},Page\n" for n, query in enumerate(queries)
    )
    files = [file("sheet.csv", f"engine,query,rank,url,title\n{rows}")]
    report = import_part(campaign=campaign, what="runs", files=files)
    assert [topic.title for topic in campaign.topics.all()] == queries
    assert report.notes[-1].startswith("Every result is pooled and ready to judge.")
    assert summary(campaign).left == 4
