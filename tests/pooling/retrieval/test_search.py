import math
import random
from contextlib import suppress
from fnmatch import fnmatch

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.language.analyzer import Analyzer
from campaigns.language.boolean_syntax import parse_boolean
from poolhouse_core.refusal import Refusal
from pooling.retrieval.corpus import Corpus
from pooling.retrieval.ranked import tfidf_run
from pooling.retrieval.search import SearchIndex
from pooling.retrieval.settings import Boolean, TfIdf

TEXTS = {
    "a": "Solar panels on the roof. Solar is cheap.",
    "b": "The roof of the solar farm",
    "c": "A wind farm, or a wind panel",
    "d": "To be or not to be",
    "e": "",
    "f": "北京市的水",
    "g": "东京 北",
}


def frames(texts):
    return [pl.DataFrame({"id": list(texts), "text": list(texts.values())})]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return SearchIndex.build(frames(TEXTS), tmp_path_factory.mktemp("index"), Analyzer())


def matching(index, query, **settings):
    return "".join(sorted(index.boolean_run({"1": query}, Boolean(**settings))["document"]))


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("panel", "ac"),
        ('"panel"', "c"),
        ("solar farm", "b"),
        ("solar or wind", "abc"),
        ("wind OR solar AND cheap", "ac"),
        ("(wind OR solar) AND farm", "bc"),
        ("solar NOT farm", "a"),
        ("solar AND NOT (farm OR cheap)", ""),
        ("NOT solar", "cdefg"),
        ("wind OR NOT the", "cdefg"),
        ("“solar farm”", "b"),
        ("solar-panel", "a"),
        ('"farm solar"', ""),
        ('"to be or not"', "d"),
        ("PAN*", "ac"),
        ("*arm", "bc"),
        ("r??f", "ab"),
        ("roof?", "ab"),
        ('"sol* pan*"', "a"),
        ("solar NEAR/1 roof", "a"),
        ("solar NEAR/3 roof", "ab"),
        ("solar NEAR solar", "a"),
        ('"the roof" NEAR/3 (farm OR cheap)', "a"),
        ("北京", "f"),
        ("北", "fg"),
        ("京市的", "f"),
    ],
)
def test_a_boolean_query_gives_its_set(index, query, ids):
    assert matching(index, query) == ids


def test_a_boolean_run_can_do_without_stemming(index):
    assert matching(index, "panel", stem=False) == "c"


def test_a_boolean_run_skips_blank_queries_and_names_a_faulty_one(index):
    assert index.boolean_run({"1": " ", "2": "wind"}, Boolean()).rows() == [("2", "c", 1.0)]
    with pytest.raises(Refusal, match="Topic 2: AND at character 6 needs a word after it"):
        index.boolean_run({"1": "wind", "2": "wind AND"}, Boolean())


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "empty"),
        ("(a OR b", r"\( at character 1 is never closed"),
        ("a)", r"\) at character 2 closes nothing"),
        ("OR a", "needs a word before it"),
        ("a AND OR b", "AND at character 3 needs a word after it"),
        ('a "b c', "no closing quotation mark"),
        ("a*", "too few letters"),
        ("a -b", "Write NOT word"),
        ('"a b"~3', "NEAR/5"),
        ("a NEAR/x b", "has no distance"),
        ("a NEAR/101 b", "from 1 to 100"),
        ("(a b) NEAR c", "takes a word, a phrase"),
        ("(a OR b OR c OR d OR e) NEAR/99 (f OR g OR h OR i OR j)", "too many words"),
        ("(" * 999 + "a", "nested more than 30 deep"),
        ("NOT " * 999 + "a", "nested more than 30 deep"),
        ("a " * 20_000, "longer than 20,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_query_is_refused_with_its_cause(query, message):
    with pytest.raises(Refusal, match=message):
        parse_boolean(query)


PIECES = ["solar", "ro", "北", "*", "?", '"', "(", ")", " ", " AND ", " OR ", " NOT ", " NEAR/2 "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_no_query_ends_in_a_traceback(index, query):
    with suppress(Refusal):
        hits = index.search(query)
        assert len(set(hits.ids) & set(TEXTS)) == hits.total


def test_proximity_agrees_with_counting_words(tmp_path):
    choose = random.Random(1)
    words = {str(n): choose.choices(["cat", "cab", "dog", "eel", "the"], k=9) for n in range(200)}
    texts = {id: " ".join(text) for id, text in words.items()}
    index = SearchIndex.build(frames(texts), tmp_path, Analyzer())

    def spans(text, phrase):
        parts = phrase.split()
        starts = range(len(text) - len(parts) + 1)
        return [(at, at + len(parts) - 1) for at in starts if all(map(fnmatch, text[at:], parts))]

    for _ in range(60):
        left, right = choose.choices(["cat", "ca*", "dog", "the", "eel the", "*at dog"], k=2)
        distance = choose.randint(1, 4)
        expected = {
            id
            for id, text in words.items()
            for a in spans(text, left)
            for b in spans(text, right)
            if 0 < b[0] - a[1] <= distance or 0 < a[0] - b[1] <= distance
        }
        run = index.boolean_run({"1": f'"{left}" NEAR/{distance} "{right}"'}, Boolean())
        assert set(run["document"]) == expected


def test_a_search_ranks_and_pages(index):
    hits = index.search("Where is a solar farm or two?")
    assert (hits.ids, hits.total) == (["b", "a", "c"], 3)
    assert index.search("solar farm", limit=1, offset=1).ids == ["a"]
    assert index.search("solar farm", offset=10**20).ids == []


def test_a_search_with_operators_is_filtered_and_still_ranked(index):
    assert index.search("(wind OR roof) NOT cheap").ids == ["c", "b"]


def test_building_again_replaces_the_index(tmp_path):
    assert not SearchIndex.exists(tmp_path)
    SearchIndex.build(frames({"old": "tak"}), tmp_path, Analyzer())
    SearchIndex.build(frames({"new": "taken"}), tmp_path, Analyzer("swedish"))
    assert SearchIndex(tmp_path).search("taket tak").ids == ["new"]


@pytest.mark.parametrize("documents", [[], frames({"blank": ""})])
def test_an_index_without_words_finds_nothing(tmp_path, documents):
    assert SearchIndex.build(documents, tmp_path, Analyzer()).search("solar").total == 0


def test_a_documents_terms_show_their_weights(index):
    terms = index.document_terms(TEXTS["a"], TfIdf(tf="raw", threshold=0.6))
    assert terms.select("term", "count", "df", "indexed").rows() == [
        ("solar", 2, 2, True),
        ("cheap", 1, 1, True),
        ("panel", 1, 2, False),
        ("roof", 1, 2, False),
    ]
    assert terms["weight"][0] == pytest.approx(2 * math.log10(7 / 2))
    assert index.document_terms("", TfIdf()).is_empty()


def test_a_documents_weights_add_up_to_its_score_in_a_run(index):
    settings = TfIdf(tf="relative", terms="words+phrases")
    run = tfidf_run(Corpus(frames(TEXTS), settings.analyzer), {"1": TEXTS["b"]}, settings)
    weights = index.document_terms(TEXTS["b"], settings)["weight"]
    assert weights.sum() == pytest.approx(run.filter(document="b")["score"].item())
