import re

import pytest

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.qrels import read_qrels

GRADED = [("1", "a", 2), ("1", "b", 0), ("2", "a", -2)]
POSITIVE = [("01", "0756", 1), ("01", "12", 1)]


def read(text, **options):
    return read_qrels(InputFile.of("qrels", text.encode()), ReadOptions(**options))


def rows(qrels):
    return qrels.frame.drop("line").rows()


@pytest.mark.parametrize(
    ("text", "form", "expected"),
    [
        ("1 0 a 2\n1 0 b 0\n2 0 a -2\n", "trec", GRADED),
        ("\ufeff# a\n# b\n1\tQ0\ta\t2.0\r\n\n1 Q0  b 0.0\n2 Q0 a -2.0\n# end", "trec", GRADED),
        ("1 4.5 a 2\n1 5 b 0\n2 0.5 a -2\n", "trec", GRADED),
        ("1 1 7 2\n1 1 8 0\n2 2 7 1\n", "trec", [("1", "7", 2), ("1", "8", 0), ("2", "7", 1)]),
        ("query 0 doc 1\n", "trec", [("query", "doc", 1)]),
        ("a|1,2 0 d 1\n", "trec", [("a|1,2", "d", 1)]),
        ("1 0 0 0\n", "trec", [("1", "0", 0)]),
        ("qid iter docno rel\n1 0 a 2\n1 0 b 0\n2 0 a -2\n", "table", GRADED),
        ("query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t0\n2\ta\t-2\n", "beir", GRADED),
        ("1 a L2\n1 b L0\n2 a -2\n", "beir", GRADED),
        ("1\ta\t2\t0\n1\tb\t0\t0\n2\ta\t-2\t0\n", "ir-datasets", GRADED),
        ("1\t7\t2\t0\n1\t8\t1\t0\n", "ir-datasets", [("1", "7", 2), ("1", "8", 1)]),
        ("1 a 2 0 1\n1 b 0 1 0.25\n2 a -2 1 1e-3\n", "prels", GRADED),
        ("01 0756  0 0\n01 12  0 0\n", "cacm", POSITIVE),
        ("01 0756 0 0.000000\n01 12 0 0.000000\n", "cacm", POSITIVE),
        ("01 0756\n01 12\n", "cacm", POSITIVE),
        ('{"1": {"a": 2, "b": 0}, "2": {"a": -2.0}}', "json", GRADED),
        ('{"01": ["0756", 12]}', "json", POSITIVE),
        ('{"query_id": "1", "doc_id": "a", "relevance": true}', "table", [("1", "a", 1)]),
        ("Topic;Document;Score;Label\n1;a;0,9;2,0\n1;b;0,1;0\n2;a;0,5;-2\n", "table", GRADED),
        ("query,url,relevant\nbest tea,t.example,Yes\n", "table", [("best_tea", "t.example", 1)]),
    ],
)
def test_each_form_is_recognised(text, form, expected):
    qrels = read(text)
    assert (qrels.format, rows(qrels)) == (form, expected)


def test_each_judgment_knows_its_line():
    assert read("# mine\n1 0 a 1\n\n1 0 b 0\n").frame["line"].to_list() == [2, 4]


def test_cranfield_is_known_by_its_marks_and_turned_round():
    text = "".join(f"{topic} 10 {topic % 4 + 1}\n{topic} 11 -1\n" for topic in range(1, 6))
    qrels = read(text)
    assert qrels.frame["grade"].to_list() == [3, 0, 2, 0, 1, 0, 4, 0, 3, 0]
    assert "positions in cran.qry" in qrels.notes[1]
    assert read(text, grade_map={"-1": 5}).frame["grade"][:2].to_list() == [3, 5]


@pytest.mark.parametrize(
    ("text", "grades_by_form"),
    [
        ("1 7 1\n1 8 4\n1 9 2\n", {"cranfield": [4, 1, 3], "beir": [1, 4, 2]}),
        ("1 10 a 0\n1 9 a 2\n1 9 b 1\n", {"subtopics": [2, 1], "rounds": [0, 1]}),
        ("1 0 a 2 1\n1 0 b 3 -1\n", {"trec": [2, 3], "strata": [1, -1]}),
        ("1 7 2 1\n1 8 0 3\n", {"ir-datasets": [2, 0], "trec": [1, 3]}),
    ],
)
def test_qrels_that_could_mean_two_things_are_refused_until_the_form_is_named(text, grades_by_form):
    for form, grades in grades_by_form.items():
        with pytest.raises(InputError, match=f"--form {form}"):
            read(text)
        assert read(text, form=form).frame["grade"].to_list() == grades


def test_trec_qrels_named_as_cacm_are_refused():
    with pytest.raises(InputError, match="The second column holds no documents"):
        read("1 0 a 1\n1 0 b 0\n", form="cacm")


def test_a_line_repeated_with_the_same_grade_counts_once():
    qrels = read("1 0 a 1\n1 0 b 0\n1 0 a 1\n")
    assert rows(qrels) == [("1", "a", 1), ("1", "b", 0)]
    assert qrels.notes[0].endswith("Lines merged: 1.")


def test_grades_in_words_are_mapped_by_the_user():
    text = "topic,doc,grade\n1,a,Highly relevant\n1,b,relevant\n1,c,0\n"
    with pytest.raises(InputError, match="--grades 'Highly relevant=N,relevant=N'"):
        read(text)
    mapped = read(text, grade_map={"highly relevant": 2, "Relevant": 1})
    assert mapped.frame["grade"].to_list() == [2, 1, 0]


def test_rows_of_a_sheet_without_a_grade_are_unjudged():
    qrels = read("topic,doc,grade\n1,a,\n1,b,0\n")
    assert rows(qrels) == [("1", "b", 0)]
    assert qrels.notes == [
        "Rows without a grade were left out as unjudged: 1, the first on line 2."
    ]


def test_a_grade_under_an_unknown_header_is_not_read_as_all_relevant():
    text = "topic,doc,stars\n1,a,0\n"
    with pytest.raises(InputError, match="--columns 'grade=stars'"):
        read(text)
    assert rows(read(text, columns=("grade=stars",))) == [("1", "a", 0)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 0 a 1\n1 0 b 0.9\n", "line 2: The grade '0.9' is not a whole number."),
        ("1 0 a 1\n1 0 b 99999999999\n", "line 2: The grade '99999999999'"),
        ("1 0 a 1\n1 0 b\n", "line 2: The line has fewer than 4 columns."),
        ("1 0 a 1\n1 0 b 1\n1 0 Apollo 11 1\n", "line 3: The line has more than 4 columns."),
        ("1 0 a 1\n1 0 a 0\n", "line 2: Document 'a' has grade 0 in topic '1', but 1 on line 1."),
        ("1 Q0 a 1 2.5 r\n", "This looks like a run."),
        ("1 a 1\n1 b 2\n1 c 3\n1 d 4\n1 e 5\n", "This looks like a run."),
        ("qid,docno,rank,score\n1,a,1,7\n", "This looks like a run."),
        ("1\tNew\xa0York\t1\n", "has a control character or an unusual space"),
        ("1 0 7\n1 0 8\n", "has 3 columns"),
        ("topic,doc,grade,label\n1,a,1,0\n", "could be in the column 'grade' or 'label'"),
        ("topic,doc,grade\n1,a,\n", "holds no judgments"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text)
