import io
import json
from dataclasses import asdict

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.records import TopicRecord
from poolhouse_core.formats.topics import read_topics

TWO = [TopicRecord("051", "solar roofs"), TopicRecord("52", "R&D, costs")]


def read(text, name="topics.txt", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return read_topics(InputFile.of(name, data), ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        "051\tsolar roofs\n52\tR&D, costs\n",
        "\ufeff051\tsolar roofs \r\n\r\n52\tR&D, costs",
        "051:solar roofs\n52:R&D, costs\n",
        "051:1:solar roofs\n52:4:R&D, costs\n",
        "051 solar roofs\n52 R&D, costs\n",
        '051,solar roofs\n52,"R&D, costs"\n',
        '"051"\t"solar roofs"\n"52"\t"R&D, costs"\n',
        "qid\tquery\n051\tsolar roofs\n52\tR&D, costs\n",
        "Our topics;\n;\nQUERY;Topic ID\nsolar roofs;051\n;\nR&D, costs;52\n",
        'id,topic\n051,solar roofs\n52,"R&D, costs"\n',
        '{"_id": "051", "text": "solar roofs"}\n\n{"query_id": 52, "query": "R&D, costs"}\n',
        '[\n {"id": "051",\n  "title": "solar roofs"},\n {"id": 52, "title": "R&D, costs"}\n]',
        '{"051": "solar roofs", "52": {"title": "R&D, costs"}}',
        '{"topics": [{"id": "051", "text": "solar roofs"}, {"id": 52, "text": "R&D, costs"}]}',
        ".I 051\n.W\nsolar\n roofs\n.I 52\n.W\nR&D, costs\n.I 0\n",
        "<top>\n<num> Number: 051\n<title> Topic: solar\nroofs\n<top><num>52<title>R&D, costs",
        "<TOP><NUM>051</NUM><EN-title>solar roofs</EN-title></TOP>\n"
        "<top><num>52</num><title><![CDATA[R&D, costs]]></title></top>",
        "<topics><topic number='051'><query>solar <i>roofs</i></query></topic>"
        '<topic number="52"><query>R&amp;D, costs</query></topic></topics>',
        '<queries><query id="051">solar roofs</query><!-- <query id="9">old</query> -->'
        "<query><qid>52</qid><content>R&#38;D, costs</content></query></queries>",
    ],
)
def test_every_way_of_writing_two_topics_gives_the_same_two(text):
    assert read(text).topics == TWO


@pytest.mark.parametrize("write", [pl.DataFrame.write_excel, pl.DataFrame.write_parquet])
def test_a_workbook_or_parquet_file_is_read(write):
    data = io.BytesIO()
    write(pl.DataFrame({"Topic": ["051", "52"], "Query": ["solar roofs", "R&D, costs"]}), data)
    assert read(data.getvalue(), "upload").topics == TWO


def test_a_query_that_is_spelled_like_a_header_is_still_a_topic():
    assert [t.title for t in read("q1\ttopic\nq2\tquery\n").topics] == ["topic", "query"]


def test_a_tab_in_one_text_does_not_hide_the_commas():
    topics = read("1,solar roofs\n2,wind\tfarms\n3,tides\n", "topics.csv").topics
    assert [topic.title for topic in topics] == ["solar roofs", "wind\tfarms", "tides"]


def test_a_query_may_begin_with_a_quotation_mark():
    topics = read('1\t"to be" or not\n2\t"exact words"\n').topics
    assert [topic.title for topic in topics] == ['"to be" or not', '"exact words"']


@pytest.mark.parametrize("text", ["Query\nsolar roofs\n", "query,owner\nsolar roofs,lab\n"])
def test_queries_without_ids_are_named_as_a_sheet_of_results_names_them(text):
    [topic] = read(text, "topics.csv").topics
    assert (topic.id, *topic.wording) == ("solar_roofs", "solar roofs", "", "")


def test_a_topic_with_only_a_description_takes_it_as_its_title():
    (topic,) = read("<top><num> Number: 202 <desc> Description:\nWhat of it?\n</top>").topics
    assert topic == TopicRecord("202", "What of it?", "What of it?")


def test_columns_can_be_named_by_header_or_in_order():
    sheet = "Broj;Opis;Upit\n1;krov na suncu;krov\n"
    expected = [TopicRecord("1", "krov", "krov na suncu")]
    by_header = ("id=Broj", "title=upit", "description=Opis")
    assert read(sheet, "t.csv", columns=by_header).topics == expected
    assert read(sheet, "t.csv", columns=("id", "description", "title")).topics == expected


def test_a_field_that_is_left_out_is_noted_and_can_be_chosen():
    text = "<top><num>1<title>roofs<con>tile, slate</top>"
    assert read(text).notes == ["Left out: con. To use one, pass --columns ROLE=NAME."]
    assert read(text, columns=("narrative=con",)).topics[0].narrative == "tile, slate"


def test_an_entity_that_the_file_declares_is_not_expanded():
    text = '<!DOCTYPE t [<!ENTITY x "lots">]><t><topic number="1"><query>&x;</query></topic></t>'
    assert read(text).topics[0].title == "&x;"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("best pizza\ncheap flights\n", {}, "does not look like a file of topics.*queries"),
        ("1\ta\n2\tb\n1\tc\n", {}, "line 3: Topic 1 is already on line 1"),
        ("1\ta\n2\tb\nand more\n3\tc\n", {}, "line 3: .*an id and a tab"),
        ("1\ta\n2\t\n", {}, "line 2: Topic 2 has no text"),
        ("id,title\nmy\xa0topic,a\n", {}, "line 2: The id .* holds .* an unusual space"),
        ('{"id": "#1", "title": "a"}', {}, "starts with #"),
        ('{"id": 1, "title": "a"}\n{"id": 2, "title": \n', {}, "line 2: This is not JSON"),
        ('{"key": 1, "title": "a"}', {}, "no id; it has key, title.*--columns id=NAME"),
        ("Broj;Upit\n1;krov\n2;zid\n", {}, "--columns"),
        ("Broj\tUpit\n1\tkrov\n2\tzid\n", {}, "Broj, Upit.*--columns"),
        ("1 0 d1 1\n1 0 d2 0\n2 0 d1 1\n", {}, "looks like a run or qrels"),
        ("1:caf\xe9\n".encode("latin-1"), {}, "line 1: .*--encoding"),
        ("<top><num>1<title>a</top>\n<top><num>2<title>b", {}, "line 2: .*cut short"),
        ("1\ta\n", {"form": "yaml"}, "not a format of topics"),
        ('{"id": 1, "title": "a"}', {"columns": ("narrative=why",)}, "Nothing is named 'why'"),
    ],
)
def test_a_refusal_names_the_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0")).map(str.strip)
ids = st.from_regex(r"[\w<][\w#.:/>-]{0,8}", fullmatch=True)
topics = st.builds(TopicRecord, ids, texts.filter(bool), texts, texts)


@given(st.lists(topics, min_size=1, unique_by=lambda topic: topic.id), st.booleans())
def test_topics_written_as_json_lines_read_back_unchanged(topics, ascii):
    lines = [json.dumps(asdict(topic), ensure_ascii=ascii) for topic in topics]
    assert read("\n".join(lines)).topics == topics


def test_a_sheet_of_documents_is_not_taken_for_topics_unasked():
    sheet = "Doc ID,Title,Body\nd1,Nile,It floods yearly\n"
    with pytest.raises(InputError, match="suggests a file of documents"):
        read(sheet, "docs.csv")
    [topic] = read(sheet, "docs.csv", columns=("title=Title",)).topics
    assert (topic.id, *topic.wording) == ("Nile", "Nile", "", "")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_naming_the_query_column_is_enough_in_a_sheet_without_ids(separator):
    sheet = "Класс,Вопрос\n5,река Волга\n".replace(",", separator)
    topics = read(sheet, "questions.csv", columns=("title=Вопрос",)).topics
    assert topics == [TopicRecord("река_Волга", "река Волга", segments={"Класс": ["5"]})]
