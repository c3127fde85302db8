import re

import pytest

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.runs import read_runs

ROWS = [("1", "a", 2.5), ("1", "b#1", 1.0), ("2", "a", -3.0)]


def read(text, **options):
    return read_runs(InputFile.of("run", text.encode()), ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        "1 Q0 a 1 2.5 r\n1 Q0 b#1 2 1 r\n2 Q0 a 1 -3 r\n",
        "1\tQ0\ta\t1\t2.5\tr\r\n1\tQ0\tb#1\t2\t1\tr\r\n2\tQ0\ta\t1\t-3\tr",
        "  1 \t Q0  a 1\t\t2.5 r  \n\t1 Q0 b#1 2   1 r\n \n2 Q0 a 1 -3 r \n",
        "1\t\tQ0\ta\t1\t2.5\tr\n\t1\tQ0\tb#1\t2\t1\tr\n2\tQ0\ta\t1\t-3\tr\t\n",
        "# topic, document, score\n\n1 0 a 0 2.5 r\n # two\n1 NF b#1 0 1 r\n2 0 a 0 -3 r\n# end",
        "1 Q0 a one 25e-1 r more junk\n1 Q0 b#1 two +1 r\n2 Q0 a one -3. r 7\n",
        "1 Q0 a 1 2,5 r\n1 Q0 b#1 2 1,0 r\n2 Q0 a 1 -3 r\n",
        "\ufeff1 Q0 a 1 2.5 r\n1\xa0Q0 b#1 2 1 r\n\ufeff2 Q0 a 1 -3 r\n",
        "qid Q0 docno rank score tag\n1 Q0 a 1 2.5 r\n1 Q0 b#1 2 1 r\n2 Q0 a 1 -3 r\n",
        "1,Q0,a,1,2.5,r\n1, Q0, b#1, 2, 1, r\n2,Q0,a,1,-3,r\n",
        '"1" "Q0" "a" 1 2.5 "r"\n"1" "Q0" "b#1" 2 1 "r"\n"2" "Q0" "a" 1 -3 "r"\n',
    ],
)
def test_a_run_reads_the_same_however_it_is_laid_out(text):
    [run] = read(text)
    assert (run.frame.rows(), run.tags, run.ranked, run.notes) == (ROWS, ["r"], True, [])


def test_ids_stay_as_written_and_scores_keep_every_digit():
    [run] = read('001 Q0 "a 1 1.00000002 r\nNA Q0 null 1 inf r\nquery Q0 doc 1 1e-300 7\n')
    assert run.frame.rows() == [
        ("001", '"a', 1.00000002),
        ("NA", "null", float("inf")),
        ("query", "doc", 1e-300),
    ]


def test_stated_ranks_are_kept_on_request():
    [run] = read("1 Q0 a 7 2 r\n1 Q0 b x 1 r\n", keep_ranks=True)
    assert run.frame["rank"].to_list() == [7, None]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 Q0 c 3 nan r", "The score 'nan' is not a number."),
        ("1 Q0 c 3 tensor(0.9) r", "The score 'tensor(0.9)' is not a number."),
        ("1 Q0 c 3 0.1", "The line has fewer than 6 columns."),
        ("1 Q0 a 3 0.1 r", "Document 'a' is repeated in topic '1' (first on line 2)."),
        ("1 Q0 New York 3 0.1 r", "the id 'New York' seems to have a space in it."),
        ("1 Q0 Apollo 11 3 0.1 r", "the id 'Apollo 11' seems to have a space in it."),
        ("1 Q0 c 3 0.1 r2 Q0 a 1 0.9 r", "Two lines have run together."),
        ("1 Q0 c 3 0.1 r\0\0\0", "The line holds a zero byte"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as refusal:
        read(f"# mine\n1 Q0 a 1 1.125 r\n\n{line}\n1 Q0 b 2 0.5 r\n")
    assert [problem.line for problem in refusal.value.problems] == [4]


def test_the_first_problems_are_told_in_order_and_the_rest_counted():
    lines = ["1 Q0 a 1 1 r", "1 Q0 a 1 1 r", "1 Q0 b"] + ["1 Q0 c 1 high r"] * 20
    with pytest.raises(InputError, match="and 17 more") as refusal:
        read("\n".join(lines))
    assert [problem.line for problem in refusal.value.problems] == [2, 3, 4, 5, 6]


def test_lines_and_repeats_are_followed_through_a_large_file():
    lines = [f"1 Q0 document-{number} 1 1 a-long-tag" for number in range(300_000)]
    with pytest.raises(InputError, match=r"line 600001: .* \(first on line 1\)"):
        read("\n\n".join([*lines, lines[0]]))


def test_a_file_with_several_tags_is_one_run_unless_split():
    text = "1 Q0 a 1 2 x\n2 Q0 a 1 1 y\n1 Q0 b 2 1 x\n"
    assert [run.tags for run in read(text)] == [["x", "y"]]
    runs = read(text, split_by_tag=True)
    assert [(run.tags, run.frame.height) for run in runs] == [(["x"], 2), (["y"], 1)]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("1 Q0 a 1 2 x\n1 Q0 a 1 1 y\n", "--split-by-tag"),
        ("1 0 a 1\n1 0 b 0\n", "These may be qrels"),
        ("1 Q0 a 1 0.5\n", "--columns topic,-,document,rank,score"),
        ("1 Q0 a 0.9 1 r\n1 Q0 b 0.8 2 r\n1 Q0 c 0.7 3 r\n", "changed places"),
        ("1 Q0 a 1 1,234 r\n1 Q0 b 2 999 r\n", "decimals or thousands"),
        ("1,Q0,a,1,0,9,r\n", "more than 6 columns"),
        ("q Q0 a one nan r\nq Q0 b 2 1 r\n", "line 1: The score 'nan'"),
        ("\n# nothing yet\n", "holds no data"),
        ("1 Q0 a 1 1 r\n".encode("utf-16-le").decode(), "--encoding"),
    ],
)
def test_a_refusal_leads_to_the_right_reading(text, advice):
    with pytest.raises(InputError, match=advice):
        read(text)


def test_the_user_can_name_the_columns_or_the_form():
    swapped = "1 Q0 a 0.9 1 r\n1 Q0 b 0.8 2 r\n1 Q0 c 0.7 3 r\n"
    [named] = read(swapped, columns=("topic", "-", "document", "score", "rank", "tag"))
    assert named.frame["score"].to_list() == [0.9, 0.8, 0.7]
    assert read(swapped, form="trec")[0].frame["score"].to_list() == [1, 2, 3]
    [unranked] = read(swapped, form="set")
    assert (unranked.ranked, unranked.frame["document"].to_list()) == (False, ["a", "b", "c"])


def test_quotation_marks_around_each_line_are_no_part_of_it():
    [run] = read('"1 Q0 a 1 2.5 r"\n"1 Q0 b 2 1.5 r"\n')
    assert (run.frame.rows(), run.tags) == ([("1", "a", 2.5), ("1", "b", 1.5)], ["r"])
