import json
import math
from collections import Counter
from itertools import pairwise

import polars as pl
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from poolhouse_core.formats.documents import frame_of, read_documents
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.records import DocumentRecord
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.refusal import Refusal
from pooling.retrieval.corpus import Corpus, queries_of, texts_of
from pooling.retrieval.ranked import bm25_run, tfidf_run, tfidf_sweep
from pooling.retrieval.settings import BM25, Boolean, TfIdf, settings_from


def scores(run, texts, query, settings):
    frames = [pl.DataFrame({"id": [id], "text": [text]}) for id, text in texts.items()]
    found = run(Corpus(frames, settings.analyzer), {"1": query}, settings)
    return dict(found.select("document", "score").rows())


@pytest.fixture(scope="module")
def worked_example():
    """806,791 documents, of which 18,165 have "car". One has it 27 times in 4,237 words."""
    texts = ["the car " * 27 + "news " * 4210] + ["car news"] * 18_164 + ["news"] * 788_626
    frame = pl.DataFrame({"text": texts}).with_columns(id=pl.row_index().cast(pl.String))
    return Corpus([frame], TfIdf().analyzer)


@pytest.mark.parametrize(("tf", "digits", "weight"), [("raw", 2, 44.48), ("relative", 4, 0.0105)])
def test_the_worked_example_of_a_weight(worked_example, tf, digits, weight):
    run = tfidf_run(worked_example, {"1": "car"}, TfIdf(tf=tf, depth=20_000))
    assert round(run.filter(document="0")["score"].item(), digits) == weight


def test_the_worked_example_of_idf(worked_example):
    run = tfidf_run(worked_example, {"1": "car", "2": "news"}, TfIdf(tf="raw", depth=2))
    assert run["topic"].to_list() == ["1", "1"], "a term in every document weighs nothing"
    assert round(run["score"][1], 2) == 1.65


def test_bm25_by_hand():
    found = scores(bm25_run, {"a": "cats cat dog", "b": "the dog", "c": "eel eel"}, "cat", BM25())
    assert found == {"a": pytest.approx(math.log(1 + 2.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * 1.375))}


@pytest.mark.parametrize(("run", "settings"), [(bm25_run, BM25()), (tfidf_run, TfIdf())])
def test_a_term_repeated_in_the_query_counts_each_time(run, settings):
    texts = {"a": "cat", "b": "dog"}
    once, twice = (scores(run, texts, query, settings)["a"] for query in ("cat", "cat cats"))
    assert twice == pytest.approx(2 * once)


def test_bm25_needs_only_the_terms_of_its_queries():
    texts, queries = {"a": "cats cat dog", "b": "the eel cat", "c": "eel"}, {"1": "cat yak"}
    frames = [pl.DataFrame({"id": list(texts), "text": list(texts.values())})]
    partial = Corpus(frames, BM25().analyzer, only_for=queries.values())
    found = bm25_run(partial, queries, BM25()).select("document", "score").rows()
    assert dict(found) == scores(bm25_run, texts, "cat yak", BM25())
    assert partial.words.counts.sum() == 3
    with pytest.raises(ValueError, match="all its terms"):
        tfidf_run(partial, queries, TfIdf())


def test_a_tie_at_the_cut_goes_to_the_greater_id():
    texts = {"10": "cat", "9": "cat", "2": "cat", "x": "dog"}
    assert list(scores(bm25_run, texts, "cat", BM25(depth=2))) == ["9", "2"]


@pytest.mark.parametrize("text", ["", "the", "cat"])
def test_a_query_that_matches_nothing_retrieves_nothing(text):
    assert scores(bm25_run, {"a": text}, "the dog", BM25()) == {}
    assert scores(tfidf_run, {"a": text}, "", TfIdf(terms="phrases", scoring="cosine")) == {}


def textbook_tfidf(texts, query, settings):
    def counted(text):
        words = [word for word in text.split() if word != "the"]
        singles = words if settings.terms != "phrases" else []
        return Counter(
            singles + (list(pairwise(words)) if settings.terms != "words" else [])
        ), words

    documents = {id: counted(text) for id, text in texts.items()}
    df = Counter(term for counts, _ in documents.values() for term in counts)
    idf = {term: math.log10(len(texts) / having) for term, having in df.items()}
    asked = counted(query)[0]
    if settings.scoring == "cosine":
        asked = {term: count * idf.get(term, 0) for term, count in asked.items()}
    for id, (counts, words) in documents.items():
        weights = {}
        for term, n in counts.items():
            tf = {"raw": n, "relative": n / len(words), "log": 1 + math.log10(n)}[settings.tf]
            weights[term] = tf * idf[term] if tf * idf[term] > settings.threshold else 0
        if score := sum(weights.get(term, 0) * times for term, times in asked.items()):
            norms = math.hypot(*weights.values()) * math.hypot(*asked.values())
            yield id, score / norms if settings.scoring == "cosine" else score


sentences = st.lists(st.sampled_from(["cat", "dog", "eel", "fox", "the"]), max_size=7).map(" ".join)
tfidf_settings = st.builds(
    TfIdf,
    tf=st.sampled_from(["raw", "relative", "log"]),
    terms=st.sampled_from(["words", "words+phrases", "phrases"]),
    scoring=st.sampled_from(["sum", "cosine"]),
    threshold=st.sampled_from([0, 0.1, 0.35]),
)


@given(st.lists(sentences, min_size=4, max_size=7), tfidf_settings)
def test_every_tfidf_option_agrees_with_the_textbook(texts, settings):
    query, texts = f"{texts[0]} cat", {str(number): text for number, text in enumerate(texts)}
    expected = dict(textbook_tfidf(texts, query, settings))
    assert scores(tfidf_run, texts, query, settings) == pytest.approx(expected)


def test_only_the_title_and_the_visible_body_are_indexed():
    page = "<title>Roofs</title><script>code</script><p>S<b>late</b></p><p>R&amp;D</p>"
    documents = [DocumentRecord("1", "Roofs", page, is_html=True), DocumentRecord("2", "", "a <b>")]
    found = texts_of(frame_of(documents))["text"]
    assert [text.split() for text in found] == [["Roofs", "Slate", "R&D"], ["a", "<b>"]]


@pytest.mark.parametrize("settings", [TfIdf(fields=("title", "narrative")), BM25(b=0), Boolean()])
def test_settings_survive_json(settings):
    assert settings_from(json.loads(json.dumps(settings.as_dict()))) == settings


@pytest.mark.parametrize(
    "wrong",
    [{"tf": "sqrt"}, {"threshold": math.nan}, {"depth": 0}, {"fields": ()}, {"language": ""}],
)
def test_a_wrong_setting_is_refused(wrong):
    with pytest.raises(Refusal, match=r"Choose from|Give a number"):
        TfIdf(**wrong)


@pytest.fixture(scope="module")
def vaswani(shared_data):
    folder = shared_data / "vaswani"
    documents = read_documents(InputFile.at(folder / "doc-text.trec"))
    topics = read_topics(InputFile.at(folder / "query-text.trec")).topics
    qrels = pytrec_eval.parse_qrel((folder / "qrels").read_text().splitlines())

    def mean(run, measure):
        nested = {t: dict(rows.drop("topic").rows()) for (t,), rows in run.group_by("topic")}
        values = pytrec_eval.RelevanceEvaluator(qrels, {measure}).evaluate(nested).values()
        return sum(value[measure] for value in values) / len(qrels)

    return Corpus(map(texts_of, documents), BM25().analyzer), queries_of(topics, ["title"]), mean


def test_bm25_reaches_the_known_map_on_vaswani(vaswani):
    corpus, queries, mean = vaswani
    assert mean(bm25_run(corpus, queries, BM25()), "map") >= 0.28


def test_exhaustive_indexing_raises_recall_and_specific_terms_precision(vaswani):
    corpus, queries, mean = vaswani
    sweep = tfidf_sweep(corpus, queries, TfIdf(), terms=["words", "phrases"])
    runs = {(settings.terms, settings.threshold): run for settings, run in sweep}
    recall = [mean(run, "set_recall") for (terms, _), run in runs.items() if terms == "words"]
    assert len(recall) == 6
    assert recall == sorted(recall, reverse=True)
    assert mean(runs["phrases", 0], "set_P") > 2 * mean(runs["words", 0], "set_P")
