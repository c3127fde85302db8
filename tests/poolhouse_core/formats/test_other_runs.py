import re

import pytest

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.records import DocumentRecord, TopicRecord
from poolhouse_core.formats.runs import read_runs

SCORED = [("1", "a", 2.5), ("1", "b", 1.0)]
RANKED = [("1", "a", -1.0), ("1", "b", -2.0)]
ENGINES = """Three engines, compared by query, url

Search Engine,Query,Position,Link,Title,Snippet
Alpha,best pizza,1,https://a.example/x y,Thin,"Crisp, hot"
,,2,https://b.example,Dough,
Beta,best  pizza,1,https://b.example,Other title,How to knead
,#tides,1,https://c.example,Tides,High water
"""


def read(text, **options):
    return read_runs(InputFile.of("run", text.encode()), ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "form", "rows"),
    [
        ("1\ta\t1\n1\tb\t2\n", "msmarco", RANKED),
        ("1 a 0\n2 a 0\n1 b 1\n", "msmarco", [("1", "a", 0), ("2", "a", 0), ("1", "b", -1)]),
        ("1\ta\t1\t2.5\n1\tb\t2\t1\n", "colbert", SCORED),
        ('{"1": {"a": 2.5, "b": 1}, "2": {}}', "json", SCORED),
        ('{\n "1": {\n  "a": "2.5",\n  "b": 1\n }\n}\n', "json", SCORED),
        ('{"1": ["a", "b"]}', "list", RANKED),
        ('{"1": {"a": 2.5}\n,"1": {"b": 1}}', "json", SCORED),
        (
            '[{"qid": 1, "docno": "a", "score": 2.5}, {"docno": "b", "qid": 1, "score": 1}]',
            "table",
            SCORED,
        ),
        (
            '{"q_id": 1, "doc_id": "a", "rank": 1}\n{"q_id": 1, "doc_id": "b", "rank": 2}',
            "table",
            RANKED,
        ),
        (
            ",qid,docid,docno,rank,score,query\n0,1,77,a,0,2.5,x y\n1,1,78,b,1,1,x y\n",
            "table",
            SCORED,
        ),
        ("query,doc,rank\n1,a,1\n1,b,2\n", "table", RANKED),
    ],
)
def test_each_form_is_recognised(text, form, rows):
    [run] = read(text)
    assert (run.format, run.frame.rows(), run.ranked) == (form, rows, True)
    assert (run.topics, run.documents) == ([], [])


@pytest.mark.parametrize("third", [("2", "1"), ("1", "3"), ("9.5", "3.2")])
def test_a_third_column_that_is_not_plainly_a_rank_must_be_explained(third):
    text = "1\ta\t{}\n1\tb\t{}\n".format(*third)
    with pytest.raises(InputError, match=r"--form scores .* --form msmarco"):
        read(text)
    assert read(text, form="scores")[0].frame["score"].to_list() == [float(n) for n in third]
    assert read(text, form="msmarco")[0].frame["score"].to_list() == [-float(n) for n in third]


def test_a_table_without_rank_or_score_is_an_unranked_set():
    text = "query_id,doc_id\n1,a\n1,b\n"
    [run] = read(text)
    assert (run.ranked, run.format, run.frame.height) == (False, "set", 2)
    assert "--form list" in run.notes[0]
    assert read(text, form="list")[0].frame.rows() == RANKED


def test_numbers_under_an_unknown_header_do_not_turn_a_ranking_into_a_set():
    text = "qid,docno,BM25\n1,a,2.5\n1,b,1\n"
    with pytest.raises(InputError, match="--columns 'score=BM25'"):
        read(text)
    assert read(text, columns=("score=bm25",))[0].frame.rows() == SCORED


def test_a_named_form_outranks_the_header():
    assert read("qid,docno,score\n1,a,1\n1,b,2\n", form="msmarco")[0].frame.rows() == RANKED


def test_shared_ranks_are_noted():
    assert read("qid,docno,rank\n1,a,1\n1,b,1\n")[0].notes[0].startswith("2 documents share a rank")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 a\n1 b\n", "--form list"),
        ('{"1": {"a": 1, "a": 2}}', "Document 'a' is repeated in topic '1'."),
        ('{"1": {"a": NaN}}', "At topic '1', 'a': The score 'NaN' is not a number."),
        ('{"1": {"a": 1},\n"2": {"a": 1,}}', "line 2: This is not JSON"),
        ('```json\n{"1": {"a": 1}}\n```', "line 1: This is not JSON"),
        ('{"results": {"1": {"a": 1}}}', "nested too deeply"),
        ('{"1": {"a": 1}', "Expecting , or }"),
        ('{"1": {"a": 1}} {"2": {"a": 1}}', "Expecting the end"),
        ('{"1": {"a": 1}, "2": ["a"]}', "Topic '2' is not written like the first."),
        ("[" * 100_000, "nested too deeply"),
        ('{"1": {"\\ud800": 1}}', "half of a character"),
        ('{"qid": {"0": 1}, "docno": {"0": 7}, "score": {"0": 2}}', "column by column"),
        ("qid,docno,score\n1,New\xa0York,1\n", "has a control character or an unusual space"),
        ("qid,docno,score\n1,3.49522E+16,1\n", "rounded by a spreadsheet"),
        ("qid,docno,score\n#1,a,1\n", "starts with #"),
        ("qid,docno,score\n1,a,\n", "line 2: The score is missing."),
        ("qid,docno,score\n", "holds no results"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text)


def test_an_unknown_form_gets_the_list_of_forms():
    with pytest.raises(InputError, match="Choose from trec, msmarco, scores"):
        read("1 a 1", form="trek")


def test_a_sheet_of_engines_gives_runs_topics_and_documents():
    alpha, beta = read(ENGINES)
    assert (alpha.tags, beta.tags) == (["Alpha"], ["Beta"])
    assert alpha.frame.rows() == [
        ("best_pizza", "https://a.example/x%20y", -1),
        ("best_pizza", "https://b.example", -2),
    ]
    assert beta.topics == [
        TopicRecord("best_pizza", "best pizza"),
        TopicRecord("%23tides", "#tides"),
    ]
    dough = DocumentRecord("https://b.example", "Dough", "How to knead", "https://b.example")
    assert alpha.documents[1] == beta.documents[0] == dough
    assert "Empty query cells were read as repeating the one above." in alpha.notes


def test_names_and_addresses_that_look_alike_stay_apart_and_are_pointed_out():
    runs = read("engine,query,rank,url\nA,tea,1,http://www.t.example/\na,Tea,1,https://t.example\n")
    assert [note.split(" count as")[0] for note in runs[1].notes] == [
        "A and a",
        "tea and Tea",
        "http://www.t.example/ and https://t.example",
    ]


def test_a_sheet_of_judgments_is_no_run_unless_it_is_called_a_set():
    sheet = "Query,Document,Relevant?\nQ1,a,yes\nQ1,b,no\n"
    with pytest.raises(InputError, match=r"line 1: .*'Relevant\?' looks like a column of grades"):
        read(sheet)
    assert read(sheet, form="set")[0].frame["document"].to_list() == ["a", "b"]
