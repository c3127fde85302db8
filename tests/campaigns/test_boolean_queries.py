from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from campaigns.topics import boolean_queries, queries_in_file, save_boolean_queries
from poolhouse_core.formats.boolean_queries import read_boolean_queries
from poolhouse_core.refusal import Refusal
from tests.energy import stock
from tests.samples import file

WRITTEN = {"1": '"solar panel"', "2": "wind, OR (gale AND mill*)"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.tsv", '1\t"solar panel"\n2\twind, OR (gale AND mill*)\n'),
        ("q.txt", '1 "solar panel"\r\n\r\n2 wind, OR (gale AND mill*)\r\n'),
        ("q.tsv", 'Topic\tQuery\n1\t"solar panel"\n2\twind, OR (gale AND mill*)\n'),
        ("q.tsv", 'id\tquery\n1\t"""solar panel"""\n2\twind, OR (gale AND mill*)\n'),
        ("q.csv", 'id,title,Boolean query\n1,a,"""solar panel"""\n2,b,"wind, OR (gale AND mill*)"'),
        ("q.json", '{"1": "\\"solar panel\\"", "2": "wind, OR (gale AND mill*)"}'),
    ],
)
def test_a_file_gives_the_queries_as_they_were_written(name, text):
    assert {q.topic: q.text for q in read_boolean_queries(file(name, text))} == WRITTEN


@pytest.mark.parametrize(
    "queries", [['"a b"'], ['"a b"', '"c d"'], ['"a b" OR "c d"', "e"], ['"a b" OR c', '"d e"']]
)
@pytest.mark.parametrize("header", ["", "id\tquery\n"])
def test_a_phrase_keeps_its_quotation_marks(header, queries):
    text = header + "".join(f"{number}\t{query}\n" for number, query in enumerate(queries, 1))
    assert [query.text for query in read_boolean_queries(file("q.tsv", text))] == queries


@given(st.lists(st.sampled_from([*'12\t\n",;: (*{}<>', "id", "query", "AND", "é"])).map("".join))
def test_any_file_is_read_or_refused(text):
    with suppress(Refusal):
        assert any(query.text for query in read_boolean_queries(file("q.txt", text)))


def test_every_fault_in_a_file_is_named_with_its_line(campaign):
    with pytest.raises(Refusal) as refusal:
        queries_in_file(stock(campaign), file("q.tsv", "01\tsolar\n2\twind AND\n"))
    first, second = str(refusal.value).splitlines()
    assert first == "q.tsv, line 1: The campaign has no topic 01. Write 1, if that is meant."
    assert second.startswith("q.tsv, line 2: Topic 2: AND at character 6 needs a word after it.")


def test_one_bad_query_saves_none(campaign):
    with pytest.raises(Refusal, match=r"Topic 2: \( at character 1 is never closed"):
        save_boolean_queries(campaign=stock(campaign), queries={"1": "solar", "2": "(wind"})
    assert boolean_queries(campaign) == {}


def test_the_topics_form_checks_and_saves_its_query(campaign, as_organizer):
    topic = stock(campaign).topics.get(key="2")
    address = reverse("edit-topic", args=[campaign.slug, topic.pk])
    page = as_organizer.post(address, {"title": "gales", "boolean_query": "wind OR"})
    assert "OR at character 6 needs a word after it" in page.text
    assert campaign.topics.get(key="2").title == "wind"
    as_organizer.post(address, {"title": "gales", "boolean_query": "wind OR gale"})
    assert boolean_queries(campaign) == {"2": "wind OR gale"}


def test_the_page_of_queries_saves_only_what_was_typed_on_it(campaign, as_organizer):
    first, second = (f"topic-{topic.pk}" for topic in stock(campaign).topics.all())
    save_boolean_queries(campaign=campaign, queries={"2": "written meanwhile"})
    sent = {first: "solar", second: "", f"initial-{first}": "", f"initial-{second}": ""}
    as_organizer.post(reverse("boolean-queries", args=[campaign.slug]), sent)
    assert boolean_queries(campaign) == {"1": "solar", "2": "written meanwhile"}


def test_the_page_of_queries_takes_a_file(campaign, as_organizer):
    def upload(text):
        sent = {"upload": "", "encoding": "utf-8", "file": SimpleUploadedFile("q.tsv", text)}
        return as_organizer.post(reverse("boolean-queries", args=[campaign.slug]), sent)

    stock(campaign)
    assert "q.tsv, line 1: The campaign has no topic 9." in upload(b"9\twind\n").text
    upload(b"2\twind\n")
    assert boolean_queries(campaign) == {"2": "wind"}


def test_the_downloaded_sheet_reads_back_the_same(campaign, as_organizer):
    save_boolean_queries(campaign=stock(campaign), queries=WRITTEN)
    sheet = as_organizer.get(reverse("queries-csv", args=[campaign.slug])).text
    assert queries_in_file(campaign, file("queries.csv", sheet)) == WRITTEN
