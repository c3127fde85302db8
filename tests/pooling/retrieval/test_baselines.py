import pytest

from campaigns.documents.importing import store_documents
from campaigns.lifecycle import configure_campaign
from campaigns.topics import boolean_queries, save_boolean_queries
from poolhouse_core.formats.documents import frame_of
from poolhouse_core.formats.records import DocumentRecord
from poolhouse_core.refusal import Refusal
from pooling.retrieval import stored_texts
from pooling.retrieval.baselines import add_baseline
from pooling.retrieval.settings import TfIdf, settings_from
from tests.energy import add_texts, rankings, stock, write_topics
from tests.samples import add_run


def baseline(campaign, method="bm25", **settings):
    report = add_baseline(campaign=campaign, settings={"method": method, **settings})
    return campaign.runs.get(name=report.outcomes[0].subject)


def test_a_baseline_is_a_run_that_records_its_settings(campaign):
    run = baseline(stock(campaign), "tfidf", tf="raw", fields=["description", "title"])
    assert (run.name, run.kind, run.ranked) == ("tfidf-title+description-raw", "baseline", True)
    assert settings_from(run.settings) == TfIdf(tf="raw", fields=("title", "description"))
    assert (run.settings["documents"], run.notes) == (4, [])
    assert rankings(campaign, run.name) == {"1": "roof dam farm", "2": "mill farm"}


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"method": "bm25"}, "bm25-title"),
        ({"method": "bm25", "k1": 2.0, "b": 0.4, "depth": 5}, "bm25-title-top5-k2-b0.4"),
        ({"method": "bm25", "stop": False, "stem": False}, "bm25-title-nostop-nostem"),
        ({"method": "tfidf", "terms": "phrases", "threshold": 1.5}, "tfidf-title-phrases-above1.5"),
        ({"method": "boolean", "language": "swedish"}, "boolean-swedish"),
    ],
)
def test_a_name_tells_what_is_unusual(settings, name):
    assert settings_from(settings).run_name == name


def test_repeating_a_baseline_adds_a_run_only_if_the_results_changed(campaign):
    baseline(stock(campaign))
    again = add_baseline(campaign=campaign, settings={"method": "bm25"})
    assert again.summary == "Nothing was added: the campaign already has this run."
    add_texts(campaign, gale="Wind, wind and more wind.")
    assert rankings(campaign, baseline(campaign).name)["2"] == "gale mill farm"
    assert [run.name for run in campaign.runs.all()] == ["bm25-title", "bm25-title-2"]


def test_a_boolean_run_is_an_unranked_set_that_records_its_queries(campaign):
    save_boolean_queries(campaign=stock(campaign), queries={"1": "sol* NOT farm"})
    run = baseline(campaign, "boolean")
    assert (run.ranked, run.settings["queries"]) == (False, {"1": "sol* NOT farm"})
    assert rankings(campaign, "boolean") == {"1": "roof"}
    assert run.notes[0].startswith("1 topic (2) has no Boolean query.")


def test_without_any_boolean_query_the_titles_stand_in(campaign):
    write_topics(stock(campaign), ("3", "The wind OR the mill"), ("4", "adj2"))
    run = baseline(campaign, "boolean")
    assert rankings(campaign, "boolean-titles") == {"1": "roof", "2": "mill farm", "3": "mill"}
    assert "the words of each title were joined by AND" in run.notes[0]
    assert boolean_queries(campaign) == {}


def test_topics_that_ask_or_find_nothing_are_named(campaign):
    write_topics(stock(campaign), ("3", ""), ("4", "to be or not"), ("5", "uranium"))
    assert [note.partition(". ")[0] for note in baseline(campaign).notes[:3]] == [
        "1 topic (3) has no title to search for",
        "1 topic (4) has only stop words in the title",
        "1 topic (5) has no matching document",
    ]


def test_a_baseline_needs_documents_topics_and_a_match(campaign):
    with pytest.raises(Refusal, match="no documents to index"):
        baseline(campaign)
    add_texts(campaign, dam="Water")
    with pytest.raises(Refusal, match="no topics to search for"):
        baseline(campaign)
    write_topics(campaign, ("1", "uranium"))
    with pytest.raises(Refusal, match="No topic has a narrative"):
        baseline(campaign, fields=["narrative"])
    with pytest.raises(Refusal, match="No topic's query matches any document"):
        add_baseline(
            campaign=campaign,
            settings={"method": "boolean", "language": "swedish"},
            queries={"1": "coal"},
        )
    campaign.refresh_from_db()
    assert (campaign.runs.count(), campaign.language) == (0, "english")
    assert boolean_queries(campaign) == {}


@pytest.mark.parametrize(
    ("language", "text", "title"),
    [
        ("serbian", "Електране на рекама", "elektrana"),
        ("swedish", "Vindkraftverken vid kusten", "vindkraftverk"),
        ("other", "屋顶上的太阳能电池板", "太阳能"),
    ],
)
def test_the_language_is_used_and_remembered(campaign, language, text, title):
    add_texts(campaign, wanted=text, other="nothing")
    write_topics(campaign, ("1", title))
    assert rankings(campaign, baseline(campaign, language=language).name) == {"1": "wanted"}
    campaign.refresh_from_db()
    later = baseline(campaign, "boolean")
    assert campaign.language == later.settings["language"] == language
    assert rankings(campaign, later.name) == {"1": "wanted"}


def test_a_baseline_over_part_of_the_collection_says_so(campaign):
    configure_campaign(campaign=stock(campaign), collection_size=1000)
    assert "Only 4 of the collection's 1,000 documents" in baseline(campaign).notes[0]


def test_runs_that_name_documents_not_stored_show_that_the_corpus_is_partial(campaign):
    add_run(stock(campaign), "inside", {"1": "roof"})
    assert baseline(campaign).notes == []
    add_run(campaign, "outside", {"1": "roof shed"})
    assert "not among the 4 stored" in baseline(campaign, "tfidf").notes[0]
    add_texts(campaign, shed="A shed.")
    assert baseline(campaign, depth=5).notes == []


def test_odd_ids_and_markup_survive(campaign):
    pages = [
        DocumentRecord('a,"b";c', text="<p>wind</p><script>solar</script>", is_html=True),
        DocumentRecord("007", title="Solar"),
    ]
    store_documents(campaign=campaign, frames=[("pages", frame_of(pages))])
    write_topics(campaign, ("01", "wind"), ("1", "solar"))
    for method in ("bm25", "boolean"):
        assert rankings(campaign, baseline(campaign, method).name) == {"01": 'a,"b";c', "1": "007"}


def test_every_document_is_read_once_whatever_the_frames_size(campaign, monkeypatch):
    monkeypatch.setattr(stored_texts, "FRAME_BYTES", 60)
    monkeypatch.setattr(stored_texts, "FIRST_ROWS", 1)
    add_texts(campaign, **{f"d{number}": "word " * number for number in range(1, 30)})
    add_texts(campaign, replace=True, d7="new", d8="newer")
    ids = [
        key for frame in stored_texts.stored_texts(campaign, lambda *_: None) for key in frame["id"]
    ]
    assert sorted(ids) == sorted(f"d{number}" for number in range(1, 30))


def test_documents_that_change_while_they_are_read_are_refused(campaign):
    texts = stored_texts.stored_texts(stock(campaign), lambda *_: None)
    next(texts)
    add_texts(campaign, late="Late.")
    with pytest.raises(Refusal, match="changed while they were being indexed"):
        list(texts)
