import json

import polars as pl
import pytest

from poolhouse_core.formats.documents import read_documents
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.topics import read_topics

T, D = "formats/topics/topics.", "formats/documents/"
# The file, its form and count, how many have a description and a narrative, and the first topic.
TOPICS = [
    (T + "adhoc.51-100.txt", "trec", 50, 50, 50, "051", "Airbus Subsidies"),
    (T + "beir-v1.0.0-nfcorpus.test.tsv.gz", "tsv", 323, 0, 0, "PLAIN-2", "Do Cholesterol"),
    (T + "core18.txt", "trec", 50, 50, 50, "321", "Women in Parliaments"),
    (T + "covid-round5.xml", "trec", 50, 50, 50, "1", "coronavirus origin"),
    (T + "dl20.txt", "tsv", 200, 0, 0, "1030303", "who is aziz"),
    (T + "fire12hi.176-225.txt", "trec", 50, 50, 50, "176", "वाई एस आर"),
    (T + "microblog2011.txt", "trec", 50, 0, 0, "MB001", "BBC World Service"),
    (T + "miracl-v1.0-zh-dev.tsv", "tsv", 393, 0, 0, "1719936#0", "二战是"),
    (T + "neuclir22-ru.ht-desc_title.txt", "tsv", 114, 0, 0, "0", "Я ищу статьи"),
    (T + "rag25.test.jsonl", "jsonl", 105, 0, 0, "464", "I want a thorough"),
    (T + "trec02ar-ar.txt", "trec", 50, 50, 50, "AR26", "مجلس"),
    (T + "web.201-250.txt", "trec", 50, 50, 25, "201", "raspberry pi"),
    (T + "www1.english.txt", "trec", 100, 0, 0, "0001", "ascii code"),
    ("beir-dbpedia/queries.jsonl", "jsonl", 50, 0, 0, "SemSearch_ES-2", "B. F. Skinner"),
    ("cacm/query.text", "smart", 64, 0, 0, "1", "What articles exist"),
    ("covid-round1/topics.xml", "trec", 30, 30, 30, "1", "coronavirus origin"),
    ("cranfield/original/cran.qry", "smart", 225, 0, 0, "001", "what similarity laws"),
    ("cranfield/trec-xml/cran.qry.xml", "trec", 225, 0, 0, "1", "what similarity laws"),
    ("dl19-passage/topics.tsv", "tsv", 43, 0, 0, "156493", "do goldfish grow"),
    ("robust03/topics.txt", "trec", 250, 250, 250, "301", "International Organized"),
    ("vaswani/query-text.trec", "trec", 93, 0, 0, "1", "MEASUREMENT OF"),
]
# The file, its form and count, and how the first document's id, title and text begin.
DOCUMENTS = [
    (D + "beir-nfcorpus_corpus.jsonl", "jsonl", 2, "MED-10", "Statin Use", "Recent studies"),
    (D + "cord19_sample1_metadata.csv", "csv", 3, "xqhn0vbp", "Airborne", "BACKGROUND"),
    (D + "mrtydi-1.1_ar_corpus.jsonl.gz", "jsonl", 4, "7#0", "ماء", "الماء"),
    (D + "mrtydi-1.1_ja_corpus.jsonl.gz", "jsonl", 4, "5#0", "アンパサンド", "アンパサンド (&"),
    (D + "msmarco-collection-head.tsv", "tsv", 101, "0", "", "The presence of"),
    (D + "msmarco-v1-passage_docs00.json", "jsonl", 2, "0", "", "The presence of"),
    (D + "msmarco_v2_passage_docs.json", "jsonl", 6, "msmarco_passage_00_0", "", "0-60 Times"),
    (D + "trec_collection1_segment1.txt", "trec", 2, "AP-0001", "This is head", "Hopefully we"),
    (D + "trecweb_collection1_segment1.txt", "trec", 2, "WEB-0001", "", "<html>Wh at"),
    (
        "beir-dbpedia/corpus.jsonl",
        "jsonl",
        5000,
        "<dbpedia:Oceanic_Airlines>",
        "Oceanic",
        "Oceanic",
    ),
    ("cacm/cacm.all", "smart", 3204, "1", "Preliminary Report", ""),
    ("cranfield/original/cran.all.1400", "smart", 1400, "1", "experimental", "experimental"),
    ("cranfield/trec-xml/cran.all.1400.xml", "trec", 1400, "1", "experimental", "experimental"),
    ("dl19-passage/passages.tsv", "tsv", 4507, "350", "", "The melting point"),
    ("vaswani/doc-text.trec", "trec", 11429, "1", "", "compact memories"),
]


@pytest.mark.parametrize(("path", "form", "count", "described", "narrated", "id", "title"), TOPICS)
def test_real_topics_are_read(shared_data, path, form, count, described, narrated, id, title):
    table = read_topics(InputFile.at(shared_data / path))
    topics = table.topics
    assert (table.format, len(topics), topics[0].id) == (form, count, id)
    assert topics[0].title.startswith(title)
    assert sum(bool(topic.description) for topic in topics) == described
    assert sum(bool(topic.narrative) for topic in topics) == narrated
    labels = ("Topic:", "Description:", "Narrative")
    assert not [text for t in topics for text in t.wording if text.startswith(labels)]


def test_latin_1_topics_are_read_once_the_encoding_is_named(shared_data):
    file = InputFile.at(shared_data / (T + "mq.1-10000.txt"))
    with pytest.raises(InputError, match=r"line 8109.*--encoding.*latin-1"):
        read_topics(file)
    topics = read_topics(file, ReadOptions(encoding="latin-1")).topics
    assert (len(topics), topics[3].title) == (10_000, "stockley")
    assert "ñ" in topics[8108].title


@pytest.mark.parametrize(("path", "form", "count", "id", "title", "text"), DOCUMENTS)
def test_real_documents_are_read(shared_data, path, form, count, id, title, text):
    stream = read_documents(InputFile.at(shared_data / path))
    frame = pl.concat(stream)
    assert (stream.format, frame.height, frame["id"].n_unique()) == (form, count, count)
    assert frame["id"][0] == id
    for found, start in ((frame["title"][0], title), (frame["text"][0], text)):
        assert found.startswith(start) if start else found == ""


def test_a_broken_crawl_record_is_left_out_with_its_line(shared_data):
    stream = read_documents(InputFile.at(shared_data / (D + "trecweb_collection1_segment1.txt")))
    assert pl.concat(stream)["id"].to_list() == ["WEB-0001", "WEB-0003"]
    assert stream.notes == ["Left out 1 <DOC> without a <DOCNO>, at line 10."]


def test_smart_fields_beside_the_title_and_text_are_kept_apart(shared_data):
    first = next(iter(read_documents(InputFile.at(shared_data / "cacm/cacm.all"))))
    fields = json.loads(first["fields"][0])
    assert sorted(fields) == ["authors", "note", "source"]
    assert fields["authors"] == "Perlis, A. J.\nSamelson,K."


def test_both_forms_of_cranfield_have_the_same_queries_and_titles(shared_data):
    def titles(topics, documents):
        found = read_topics(InputFile.at(shared_data / "cranfield" / topics)).topics
        frame = pl.concat(read_documents(InputFile.at(shared_data / "cranfield" / documents)))
        return [title.split() for title in [*(topic.title for topic in found), *frame["title"]]]

    smart = titles("original/cran.qry", "original/cran.all.1400")
    assert smart == titles("trec-xml/cran.qry.xml", "trec-xml/cran.all.1400.xml")


def test_a_list_of_ids_is_not_taken_for_a_document(shared_data):
    with pytest.raises(InputError, match="Give each document an id and its text"):
        read_documents(InputFile.at(shared_data / "covid-round1/docids.txt"))
