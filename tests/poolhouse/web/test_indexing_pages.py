from html import unescape

import pytest
from django.urls import reverse

from evaluation.diagnostics.sweep import MEASURES, make_sweep
from evaluation.scores.campaign import live_scores
from poolhouse.web.documents import documents
from poolhouse_core.measures import parse_measures
from poolhouse_core.refusal import Refusal
from pooling.retrieval.baselines import add_baseline
from tests.energy import rankings, stock
from tests.samples import add_qrels

RANKED = {"language": "english", "stem": "on", "stop": "on", "topic_fields": "title", "depth": 9}
WEIGHED = RANKED | {"tf": "raw", "scoring": "sum"}
HTMX = {"HX-Request": "true"}


@pytest.fixture
def judged(campaign):
    add_qrels(stock(campaign), "1 0 roof 1\n1 0 farm 0\n2 0 mill 1\n2 0 dam 1\n")
    return campaign


def url(campaign, name, *rest):
    return reverse(name, args=[campaign.slug, *rest])


@pytest.mark.parametrize(
    ("method", "sent", "name", "first"),
    [
        ("bm25", RANKED | {"k1": 1.2, "b": 0.5}, "bm25-title-top9-b0.5", "roof farm"),
        ("tfidf", WEIGHED | {"terms": "phrases", "threshold": 0, "name": "mine"}, "mine", "roof"),
        ("boolean", {"language": "english", "stem": "on"}, "boolean-titles", "roof"),
    ],
)
def test_the_page_adds_a_run_as_a_job(campaign, as_organizer, method, sent, name, first):
    page = as_organizer.post(url(stock(campaign), "baseline", method), sent, follow=True)
    assert "Added 1 run." in page.text
    assert rankings(campaign, name)["1"] == first


def test_the_page_says_what_is_missing_or_wrong(campaign, as_organizer):
    address = url(campaign, "baselines")
    assert "Upload documents" in as_organizer.get(address).text
    stock(campaign)
    page = as_organizer.post(address, RANKED | {"k1": 1, "b": 1, "name": "two words"})
    assert "cannot be a run's tag" in unescape(page.text)
    assert not campaign.jobs.exists()


def test_a_sweep_trades_recall_for_precision(judged):
    sweep = make_sweep(campaign=judged, settings={"tf": "raw"}, thresholds=[9, 0.5, 0])
    assert [(p["terms"], p["threshold"], p["recall"], p["precision"]) for p in sweep.points] == [
        ("words", 0, 0.75, 0.5),
        ("words", 0.5, 0.5, 0.5),
        ("words", 9, 0, 0),
        ("words+phrases", 0, 0.75, 0.5),
        ("words+phrases", 0.5, 0.5, 0.5),
        ("words+phrases", 9, 0, 0),
        ("phrases", 0, 0.5, 0.5),
        ("phrases", 0.5, 0.5, 0.5),
        ("phrases", 9, 0, 0),
    ]
    assert not judged.runs.exists()


def test_a_sweeps_point_scores_as_its_run_does_on_the_leaderboard(judged):
    sweep = make_sweep(campaign=judged, settings={"scoring": "cosine"})
    point = sweep.points[0]
    add_baseline(campaign=judged, settings=sweep.settings | point)
    measures = parse_measures(list(MEASURES.values()))
    scores = live_scores(judged, measures)
    assert [point[name] for name in MEASURES] == [scores.summary(m)[0] for m in measures]


def test_a_sweep_needs_relevant_documents(campaign):
    with pytest.raises(Refusal, match="Judge a pool or import qrels"):
        make_sweep(campaign=stock(campaign), settings={})


def test_the_page_runs_a_sweep_and_serves_its_chart_and_table(judged, as_organizer, as_assessor):
    address = url(judged, "sweep")
    assert "spaces between" in as_organizer.post(address, WEIGHED | {"thresholds": "0,5"}).text
    as_organizer.post(address, WEIGHED | {"thresholds": "0, 0.5", "stem": ""})
    sweep = judged.sweeps.get()
    chart = url(judged, "sweep-chart", sweep.pk, "trade-off")
    assert ">Words and phrases<" in as_organizer.get(chart).text
    assert as_assessor.get(chart).status_code == 404
    table = as_organizer.get(url(judged, "sweep-csv", sweep.pk)).getvalue().decode().splitlines()
    assert table[1].startswith("words,0.0,2.0,0.7500,0.5000,")
    *_, settings = as_organizer.get(address).context["rows"][-1]
    form = as_organizer.get(f"{url(judged, 'baseline', 'tfidf')}?{settings}").context["form"]
    shown = [form[name].value() for name in ("terms", "threshold", "tf", "stem", "topic_fields")]
    assert shown == ["phrases", "0.5", "raw", "", ["title"]]


def test_a_documents_terms_have_their_tf_idf_and_weight(campaign, as_organizer):
    query = {"id": "roof", "tf": "raw", "threshold": 0.5}
    rows = as_organizer.get(url(stock(campaign), "index-terms"), query).context["rows"]
    figures = [(r["term"], r["tf"], r["df"], round(r["weight"], 4), r["indexed"]) for r in rows]
    assert figures[0] == ("panel", 2, 1, 1.2041, True)
    assert figures[-1] == ("solar", 1, 2, 0.301, False)


def test_opening_a_document_does_not_index_a_huge_collection(campaign, as_organizer, monkeypatch):
    monkeypatch.setattr(documents, "AUTO_INDEX_LIMIT", 3)
    address = f"{url(stock(campaign), 'index-terms')}?id=roof"
    assert "Index the 4 documents" in as_organizer.get(address, headers=HTMX).text
    as_organizer.get(address)
    assert "<bdi>panel</bdi>" in as_organizer.get(address, headers=HTMX).text
