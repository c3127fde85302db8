import json
import random
from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessments.judgments.qrels import trec_lines
from evaluation.releases.other_tools import quepid_lines, workbench_lines
from poolhouse_core.formats.documents import read_documents
from poolhouse_core.formats.kinds import kinds_of
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.records import TopicRecord
from poolhouse_core.formats.runs import read_new_runs, read_runs
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.query_logs import sample_queries
from pooling.runs.written import trec_file
from tests.samples import file


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def graded(text, **options):
    return read_qrels(file("q", text), ReadOptions(**options)).frame.drop("line").rows()


def ranked(text, **options):
    """Also checks that the stored file would be read the same."""
    runs = read_new_runs(file("r", text), ReadOptions(**options))
    again = read_runs(file("r", text), runs[0].options)
    assert [run.frame.rows() for run in again] == [run.frame.rows() for run in runs]
    return [run.frame.rows() for run in runs]


def weights(text, name="log"):
    return {topic.id: topic.weight for topic in read_topics(file(name, text)).topics}


def workbench(query, **ratings):
    listed = [{"docId": id, "rating": rating} for id, rating in ratings.items()]
    return {"judgmentRatings": [{"query": query, "ratings": listed}]}


RANK_EVAL = {
    "id": "7",
    "request": {"query": {"match": {"name": {"query": "tin cup"}}}},
    "ratings": [{"_id": "a", "rating": 2}],
}
CANDIDATES = {
    "query": {"qid": 7, "text": "tin cup"},
    "candidates": [{"docid": 5, "score": 1, "judgment": 2, "doc": {"contents": "A cup."}}],
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("query,docid,rating\ntin cup,a,2.0\nnone,,\n", [("tin_cup", "a", 2)]),
        (
            'query,docid,rating\n -5 bag,a,1\n9"" pan,b,0\n',
            [("-5_bag", "a", 1), ('9"_pan', "b", 0)],
        ),
        ("query,docid,Ann,Bo\ncup,a,3.0,1.0\ncup,b,,2.0\n", [("cup", "a", 1), ("cup", "b", 2)]),
        ("query;docid;Ann;Bo\ncup;a;3,0;1,0\n", [("cup", "a", 1)]),
        ("docid,query,Judge A,Anonymous,why\na,cup,3,1,so\n", [("cup", "a", 1)]),
        ("qid,docid,grade,rater\n1,a,0,x\n1,a,2,y\n1,a,3,z\n", [("1", "a", 2)]),
        ("query_id,product_id,esci_label\n1,a,S\n1,b,C\n", [("1", "a", 2), ("1", "b", 1)]),
        ("query_id\tproduct_id\tlabel\n1\ta\tExact\n", [("1", "a", 2)]),
        (lines(workbench("tin cup", a="2.000")), [("tin_cup", "a", 2)]),
        (lines(workbench("x", a="1"), workbench("y", b="0")), [("x", "a", 1), ("y", "b", 0)]),
        (lines({"requests": [RANK_EVAL]}), [("7", "a", 2)]),
        (lines(CANDIDATES), [("7", "5", 2)]),
        (lines({"question": "why", "relevant_ids": ["a b"]}), [("why", "a b", 1)]),
        (lines({"qid": 1, "docid": "a", "label": 2, "gold_ids": ["b"]}), [("1", "a", 2)]),
    ],
)
def test_ratings_are_read(text, expected):
    assert graded(text) == expected


def test_fractions_need_a_choice():
    text = lines(workbench("x", a="0.49", b="0.5", c="2.5"))
    with pytest.raises(InputError, match="--fractions round"):
        graded(text)
    assert [grade for *_, grade in graded(text, fractions="round")] == [0, 1, 3]
    assert [grade for *_, grade in graded(text, fractions="0.1,0.5")] == [1, 2, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (lines({"query": "x", "retrieved_ids": ["b", 1]}), [("x", "b", -1), ("x", "1", -2)]),
        (lines({"query": "x", "doc_id": "gold", "hits": [{"id": "a"}]}), [("x", "a", -1)]),
        (lines({"id": 1, "query": "x", "ids": []}, {"query": "y", "ids": ["a"]}), [("y", "a", -1)]),
        (lines(CANDIDATES), [("7", "5", -1)]),
        ("query,doc_id,rank\nx,a,1\nx,a,2\nx,b,3\ny,,\n", [("x", "a", -1), ("x", "b", -3)]),
        ("qid,chunk_id,parent_id,score\n1,c,a,2\n1,d,a,5\n", [("1", "a", 5)]),
    ],
)
def test_results_are_read(text, expected):
    assert ranked(text) == [expected]


def test_each_snapshot_is_a_run():
    text = "Snapshot Name,Case ID,Query Text,Doc ID,Doc Position\nold,1,x,a,1\nnew,1,x,b,1\n"
    assert ranked(text) == [[("x", "a", -1)], [("x", "b", -1)]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (lines({"qid": 1, "docid": "a", "score": 3, "ids": [5, 6]}), [("1", "a", 3)]),
        (lines({"qid": 1, "docid": "a", "score": 3, "more": {"hits": ["b"]}}), [("1", "a", 3)]),
        ("query,chunk_id,url,rank\nx,c,http://a,1\n", [("x", "http://a", -1)]),
        ('query,docid,rank\n"a""""b",d,1\n', [('a""b', "d", -1)]),
        ("qid,docid,parent_id,parent_doc_id,score\n1,a,p,p,2\n", [("1", "a", 2)]),
        ("qid,docid,snapshot_name,score\n1,a,x,2\n2,b,y,1\n", [("1", "a", 2), ("2", "b", 1)]),
    ],
)
def test_a_stored_run_is_not_taken_for_another_tools_file(text, expected):
    assert [run.frame.rows() for run in read_runs(file("r", text))] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        lines({"requests": [{"id": "1", "title": "oak"}]}),
        lines({"id": "1", "title": "oak", "user_query": "an oak", "timestamp": "noon"}),
        lines({"query_id": "1", "query": "oak", "user_query": "an oak"}),
        lines({"query_id": "1", "user_query": "oak"}),
        "id,title,weight\n1,oak,high\n",
    ],
)
def test_ordinary_topics_keep_their_ids(text):
    assert [(t.id, t.title) for t in read_topics(file("t", text)).topics] == [("1", "oak")]


def test_a_corpus_with_a_question_and_a_list_is_still_documents():
    corpus = file("d", lines({"id": "1", "text": "oak", "question": "why", "results": ["a"]}))
    assert "documents" in kinds_of(corpus, DEFAULTS)


def test_quepids_ranks_and_ratings_are_not_fields():
    text = "Case ID,Query Text,Doc ID,Doc Position,Title,Rating,score,make\n1,x,a,1,Cup,3,9,Tinco\n"
    for table in (read_qrels(file("q", text)), *read_new_runs(file("r", text))):
        assert [(each.title, each.fields) for each in table.documents] == [
            ("Cup", {"make": "Tinco"})
        ]
    [row] = read_documents(file("d", text)).rows()
    assert row[:6] == ("a", "Cup", "", "", False, '{"make": "Tinco"}')


SEARCH = {"query_id": "s", "user_query": "tin cup", "timestamp": "noon"}


@pytest.mark.parametrize(
    "text",
    [
        "query,count\ntin cup,1.5\npan,1\ntin  cup,0.5\n",
        "Top queries,Clicks,Impressions\ntin cup,0,2\npan,0,1\n",
        "query\ntin cup\npan\ntin cup\n",
        lines({"index": {}}, SEARCH, SEARCH | {"action_name": "click"}, SEARCH | {"query": "{}"})
        + lines(SEARCH | {"user_query": "pan"}),
    ],
)
def test_a_log_gives_weights(text):
    assert weights(text) == {"tin_cup": 2, "pan": 1}


def test_a_log_without_known_headers_is_not_read_as_ids_and_titles():
    assert weights("tin cup\t2\npan\t1\n", "log.tsv") == {"tin_cup": 2, "pan": 1}
    with pytest.raises(InputError, match="look like a query and its count"):
        weights("Begriff\tKlicks\tAufrufe\ntin cup\t1\t2\n", "log.tsv")
    with pytest.raises(InputError, match="No header names the id and title"):
        weights("Begriff,Klicks,Aufrufe\ntin cup,1,2\n", "log.csv")


def test_a_query_may_hold_invisible_marks():
    assert weights("query,count\na\u200cb,2\n") == {"a\u200cb": 2}


@pytest.mark.parametrize(
    ("count", "cause"),
    [("1.200", "could mark thousands"), ("-1", "negative"), ("n/a", "not a number")],
)
def test_a_doubtful_count_is_refused(count, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        weights(f"query;count\ncup;{count}\npan;3\n")


def test_results_without_their_query_are_refused():
    with pytest.raises(InputError, match="line 2: The record has no query"):
        ranked(lines({"query": "x", "ids": ["a"]}, {"query": "", "ids": ["b"]}))


def test_a_logs_other_columns_are_segments():
    text = "query,device,session_id\ncup,phone,1\ncup,desk,2\npan,desk,3\n"
    assert [topic.segments for topic in read_topics(file("t", text)).topics] == [
        {"device": ["desk", "phone"]},
        {"device": ["desk"]},
    ]


LOG = [TopicRecord(str(n), "x", weight=w) for n, w in enumerate([2, 50, 1, 10, 5, 1, 3, 1])]


def test_the_top_queries_keep_their_weights():
    assert [(t.id, t.weight) for t in sample_queries(LOG, 2, "top")] == [("1", 50), ("3", 10)]


def test_sampled_weights_are_unbiased():
    sums, draws = Counter(), 10_000
    for seed in range(draws):
        sums.update({topic.id: topic.weight for topic in sample_queries(LOG, 4, seed=seed)})
    means = [sums[topic.id] / draws for topic in LOG]
    assert means == pytest.approx([2, 50, 1, 10, 5, 1, 3, 1], abs=0.2)


IDS = st.text("ab1_%20é\"', ", min_size=1, max_size=8).map(lambda text: f"x{text}y")
GRADES = st.dictionaries(st.tuples(IDS, IDS), st.integers(0, 3), min_size=1, max_size=8)


def frame_of(values, name):
    rows = [(*pair, value) for pair, value in sorted(values.items())]
    return pl.DataFrame(rows, ["topic", "document", name], orient="row")


@given(GRADES)
def test_ids_with_spaces_survive_trec_files(values):
    qrels, run = frame_of(values, "grade"), frame_of(values, "score")
    text = "".join(trec_lines(qrels))
    assert {len(line.split()) for line in text.splitlines()} == {4}
    assert graded(text) == qrels.rows()
    assert read_runs(trec_file(run, "r"))[0].frame.rows() == run.rows()


def test_exports_for_other_tools_are_read_back():
    qrels = frame_of({("1", "=a b"): 2, ("1", "c"): -1, ("2", "d,e"): 0}, "grade")
    titles = {"1": '-5" bag', "2": "pan, red"}
    for written in quepid_lines(qrels, titles), workbench_lines(qrels, titles, "name"):
        assert graded("".join(written)) == [('-5"_bag', "=a b", 2), ("pan,_red", "d,e", 0)]


@pytest.mark.parametrize("separator", ["#", ".", "::", "_p"])
def test_a_document_has_its_best_passages_score(separator):
    chance, text, best = random.Random(separator), "", {}
    for topic in "123":
        for number in range(60):
            document = chance.choice(["a", "b", f"a{separator}b", f"c{separator}1"])
            score = chance.randrange(-30, 30)
            text += f"{topic} Q0 {document}{separator}{number} 0 {score} r\n"
            best[topic, document] = max(score, best.get((topic, document), score))
    [rows] = ranked(text + "1 Q0 whole 0 7 r\n", passages=separator)
    assert sorted(rows) == sorted([("1", "whole", 7), *((*pair, s) for pair, s in best.items())])
