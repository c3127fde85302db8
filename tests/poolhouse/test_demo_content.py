import sys

import polars as pl

from assessments.judgments.qrels import official_qrels
from campaigns.models import User
from evaluation.deciding.batches import draw_sample
from evaluation.deciding.decision import decide
from evaluation.deciding.question import Question
from evaluation.scores.campaign import live_scores
from poolhouse.demo import corpus
from poolhouse.demo.build import LABELLER, VISITOR, build_demo
from poolhouse.demo.topics import GRADES, TOPICS
from poolhouse_core.measures import parse_measure
from pooling.models import PoolEntry
from tests.evaluation.deciding.steps import judge_at_the_desk


def test_the_documents_are_docstrings_under_their_dotted_names():
    documents = corpus.documents()
    texts = {document.id: document.text for document in documents}
    assert len(texts) == len(documents) > 1800
    assert texts["tempfile.mkdtemp"].startswith("User-callable function to create")


def test_a_module_that_this_python_lacks_is_passed_over(monkeypatch):
    monkeypatch.setitem(sys.modules, "lzma", None)
    ids = {document.id for document in corpus.documents()}
    assert "gzip.open" in ids
    assert "lzma.open" not in ids


def test_the_labels_cover_the_pool_of_six_topics_and_leave_four(db):
    qrels = official_qrels(build_demo())
    assert set(qrels["grade"]) == {grade for grade, _, _ in GRADES}
    pairs = list(PoolEntry.objects.values_list("topic__key", "document"))
    pool = pl.DataFrame(pairs, ["topic", "document"], orient="row")
    pool = pool.join(qrels, ["topic", "document"], how="left")
    labelled = dict(pool.group_by("topic").agg(pl.col("grade").is_not_null().mean()).rows())
    shares = [labelled[topic.id] for topic in TOPICS]
    assert min(shares[:6]) > 0.6  # All of it on Python 3.11.
    assert shares[6:] == [0, 0, 0, 0]


def test_a_visitor_decides_between_two_runs_at_the_desk(db):
    campaign = build_demo()
    runs = [campaign.runs.get(name=name).pk for name in ("bm25-title", "tfidf-raw-unstemmed")]
    assert draw_sample(question=Question.of(campaign, runs, "DCG@10"), judgments=30) == 30
    judge_at_the_desk(campaign, User.objects.get(username=VISITOR), 30, lambda *pair: 0)
    decision = decide(Question.of(campaign, runs, "DCG@10", LABELLER))
    assert decision.waiting == 0
    assert decision.bias.sentences


def test_the_runs_differ_in_quality_and_the_boolean_one_answers_every_topic(db):
    campaign, ap = build_demo(), parse_measure("AP")
    scores = live_scores(campaign, [ap])
    mean_ap = dict(zip(map(str, scores.runs), scores.summary(ap), strict=True))
    assert mean_ap["bm25-title"] > mean_ap["tfidf-raw-unstemmed"] + 0.2
    assert campaign.runs.get(ranked=False).topic_count == len(TOPICS)
