from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessments.models import QueueItem
from campaigns.lifecycle import configure_campaign
from evaluation.reports.topic import sawtooth
from poolhouse_core.measures import Rankings
from pooling.pools.build import build_pool
from tests.evaluation.reports.sample import address, column, fetch, table
from tests.samples import add_documents, add_qrels, add_run


@given(st.lists(st.booleans(), max_size=30), st.integers(0, 3))
def test_the_sawtooth_follows_the_textbooks_definitions(relevant, missed):
    ranks, total = np.flatnonzero(relevant) + 1, sum(relevant) + missed
    ranking = Rankings(
        topic=np.array([0]),
        retrieved=np.array([len(relevant)]),
        ranking=np.zeros_like(ranks),
        rank=ranks,
        grade=np.ones_like(ranks),
        qrels_topic=np.zeros(total, int),
        qrels_grade=np.ones(total, int),
        topic_count=1,
    )
    points = [
        (Fraction(sum(relevant[:k]), k), Fraction(sum(relevant[:k]), total or 1))
        for k in range(1, len(relevant) + 1)
    ]
    expected = [(p, r, max(q for q, s in points if s >= r)) for p, r in points]
    assert list(zip(*sawtooth(ranking), strict=True)) == [tuple(map(float, e)) for e in expected]


@pytest.mark.parametrize(
    ("k", "counts", "scores"),
    [
        (0, [0, 0, 9, 991], [0, 0, 0, 0.991]),
        (6, [5, 1, 4, 990], [0.8333, 0.5556, 0.6667, 0.995]),
        (11, [7, 4, 2, 987], [0.6364, 0.7778, 0.7, 0.994]),
        (17, [9, 8, 0, 983], [0.5294, 1, 0.6923, 0.992]),
        (10**30, [9, 11, 0, 980], [0.45, 1, 0.6207, 0.989]),
    ],
)
def test_a_cutoff_gives_the_contingency_table(as_organizer, run, k, counts, scores):
    [row] = table(as_organizer, "run-topic", run, "cutoff", topic=1, k=k)
    assert [int(row[name]) for name in ("TP", "FP", "FN", "TN")] == counts
    names = "SetP", "SetR", "SetF(beta=1)", "Accuracy"
    assert [round(float(row[name]), 4) for name in names] == scores


@pytest.mark.parametrize(("beta", "f"), [(2, "0.5952"), (0.5, "0.7576"), (0, "0.8333")])
def test_f_leans_towards_what_is_favoured(as_organizer, run, beta, f):
    headers = {"HX-Request": "true", "HX-Target": "at-cutoff"}
    query = {"topic": 1, "k": 6, "beta": beta}
    reply = as_organizer.get(address("run-topic", run), query, headers=headers).text
    assert f'beta is {beta}.</small></th><td class="number best">{f}' in reply
    assert "The top 6 of 20: 5 relevant, and 1 unjudged" in reply
    assert "<html" not in reply


def test_without_the_collections_size_there_is_no_accuracy(as_organizer, campaign, run):
    configure_campaign(campaign=campaign, collection_size=None)
    [row] = table(as_organizer, "run-topic", run, "cutoff", topic=1)
    assert not {"TN", "Accuracy", "Fallout"} & set(row)
    assert "need the collection" in fetch(as_organizer, "run-topic", run, topic=1).text


def test_the_ranking_and_the_documents_missed_carry_their_grades(as_organizer, run):
    ranking = table(as_organizer, "run-topic", run, "ranking", topic=2)
    listed = [(row["rank"], row["document"], row["grade"]) for row in ranking]
    assert listed == [("1", "dud", "0"), ("2", "hit", "2"), ("3", "pooled-only", "-1")]
    assert column(ranking, "precision") == [0, 0.5, 0.3333]
    missed = table(as_organizer, "run-topic", run, "missed", topic=2)
    listed = [(row["document"], row["grade"], row["found_by"]) for row in missed]
    assert listed == [("lost-common", "1", "1"), ("lost-rare", "2", "0")]


def test_unjudged_cannot_judge_and_not_relevant_read_differently(as_organizer, campaign, run):
    build_pool(campaign=campaign, depth=20)
    QueueItem.objects.filter(document="doc-18").update(state=QueueItem.State.UNJUDGEABLE)
    page = fetch(as_organizer, "run-topic", run, topic=1, show="unjudged")
    assert [(row["rank"], row["grade_name"]) for row in page.context["rows"]] == [
        (6, "Unjudged"),
        (18, "Cannot judge"),
        (19, "Unjudged"),
        (20, "Unjudged"),
    ]
    page = fetch(as_organizer, "run-topic", run, topic=2)
    names = [row["grade_name"] for row in page.context["rows"]]
    assert names == ["Not relevant", "Grade 2", "Unjudged"]


def test_a_stored_document_shows_its_opening_words(as_organizer, campaign, run):
    add_documents(campaign, "hit")
    assert "The text of document hit." in fetch(as_organizer, "run-topic", run, topic=2).text


@pytest.mark.parametrize("topic", ["1", "2", "10"])
def test_a_run_that_finds_or_returns_nothing_still_has_a_page_and_a_curve(
    as_organizer, campaign, run, topic
):
    weak = campaign.runs.get(name="rival-weak")
    assert "no relevant document" in fetch(as_organizer, "run-topic", weak, topic=topic).text
    assert "Interpolated" in fetch(as_organizer, "run-topic-chart", weak, topic=topic).text


def test_a_topic_without_scores_says_why(as_organizer, campaign, run):
    assert "Nothing has been judged" in fetch(as_organizer, "run-topic", run, topic=77).text
    campaign.topics.filter(key="2").update(excluded_because="It is ambiguous.")
    assert "It is ambiguous." in fetch(as_organizer, "run-topic", run, topic=2).text


@pytest.mark.parametrize("key", ["a/b", "..", "x&k=1#", "<b>", "主题"])
def test_any_topic_id_can_be_reached_from_the_run_page(as_organizer, campaign, key):
    run = add_run(campaign, "odd", {key: "a"})
    add_qrels(campaign, f"{key} 0 a 1\n")
    page = fetch(as_organizer, "run", run).text
    start = page.index(address("run-topic", run))
    topic = as_organizer.get(page[start : page.index('"', start)])
    assert topic.context["topic"].key == key
    assert "<bdi><b>" not in page + topic.text


@pytest.mark.parametrize(
    "query",
    [{"topic": "01"}, {"topic": "\0"}, {"k": "-1"}, {"k": "ten"}, {"beta": "nan"}, {"show": "x"}],
)
def test_a_bad_address_is_refused(as_organizer, run, query):
    assert fetch(as_organizer, "run-topic", run, **{"topic": 1} | query).status_code == 400
