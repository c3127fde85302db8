import gzip
import io
import re

import polars as pl
import pytest
import xlsxwriter

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.detect import first_rows
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.run_formats import ROLES
from poolhouse_core.formats.runs import read_new_runs, read_runs
from poolhouse_core.formats.tables import read_table

ROWS = [("01", "a", 1234.5), ("2", "b", -0.25)]


def file_of(data):
    return InputFile.of("table", data.encode() if isinstance(data, str) else data)


def rows(data, **options):
    return read_runs(file_of(data), ReadOptions(**options))[0].frame.rows()


def workbook(**sheets):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for address, row in cells.items():
                sheet.write_row(address, row)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "query_id,doc_id,score\n01,a,1234.5\n2,b,-0.25\n",
        "Query ID;Doc-ID;SCORE (BM25)\r\n01;a;1.234,5\r\n2;b;-0,25\r\n",
        "sep=;\nqid;docno;score\n01;a;1 234,5\n2;b;−0,25\n",
        'Run, by query, document\n,,\n"qid","docno","score"\n01, a ,"1,234.5"\n\n,,\n2,b,-.25,\n',
        '\tscore\tdocno\tqid\tnote\n\t1234.5\ta\t01\t"Best" so far\n\t-0.25\tb\t2\t5" disk\n',
        "# qid|docno|score\n01|a|1234.5\n# a remark\n2|b|-0.25\n",
        "qid,docno,score\n01,a,1234.5\nqid,docno,score\n2,b,-0.25\n",
        "Results by topic and document\nqid  docno  score\n01  a  1234.5\n2  b  -0.25\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert rows(text) == ROWS


def test_lines_are_counted_through_cells_that_span_lines():
    text = 'qid,docno,note\n1,a,"two\nlines, ""quoted"""\n\n2,b,5" disk\n'
    table = read_table(file_of(text), ReadOptions(), ROLES, [["topic"], ["document"]])
    assert table.others == {"2": "note"}
    assert pl.concat(table.frames()).rows() == [
        (2, "1", "a", 'two\nlines, "quoted"'),
        (5, "2", "b", '5" disk'),
    ]


def test_lines_are_counted_when_the_first_quote_comes_late():
    lines = [f"1,document-number-{number},1\n" for number in range(250_000)]
    with pytest.raises(InputError, match="line 250002: The score 'x'"):
        rows("".join(["qid,docno,score\n", *lines, '1,"last",x\n']))


def test_unknown_headers_are_named_by_header_or_by_order():
    text = "Fråga;Dokument;Poäng\n01;a;1234,5\n2;b;-0,25\n"
    with pytest.raises(InputError, match="this row has: Fråga, Dokument, Poäng"):
        rows(text)
    assert rows(text, columns=("topic=fråga", "document=Dokument", "score=Poäng")) == ROWS
    assert rows(text, columns=("topic", "document", "score")) == ROWS
    assert first_rows(file_of(text))[:2] == [["Fråga", "Dokument", "Poäng"], ["01", "a", "1234,5"]]


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        ("qid,docno,score\n1,a,0,5\n", (), "line 2: The line has more than 3 columns."),
        ('qid,docno,score\n1,"a,1\n2,b,1\n', (), "line 2: A cell starts with a quotation mark"),
        ("qid,doc_id,pid,score\n1,a,b,1\n", (), "could be in the column 'doc_id' or 'pid'"),
        ("qid,docno,score\n1,a,1\n", ("rank=place",), "No column is headed 'place'."),
        ("1,a,1\n", ("topic", "dokument"), "The roles here are topic, document,"),
        ("1,a,1\n", ("topic", "topic"), "names topic twice"),
        ("1,a,1\n", ("topic", "-", "score"), "names no document column"),
        ("1,a,1\n", ("topic", "document=a"), "mixes two ways"),
    ],
)
def test_a_refusal_names_its_cause(text, columns, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        rows(text, columns=columns)


def test_a_workbook_keeps_ids_as_typed_and_scores_to_the_last_digit():
    run = {
        "B2": ["My run"],
        "B4": ["QID", "DocNo", "Score"],
        "B5": ["01", 8841823, 0.123456789012],
        "B7": [2, "b", 1e-12],
    }
    data = workbook(Notes={"A1": ["Read me"]}, Run=run, Empty={})
    assert rows(data) == [("01", "8841823", 0.123456789012), ("2", "b", 1e-12)]
    with pytest.raises(InputError, match="line 9: The score 'high'"):
        rows(workbook(Run=run | {"B9": [3, "c", "high"]}))


def test_a_long_id_is_accepted_as_text_and_refused_as_a_number():
    header = {"A1": ["qid", "docno", "score"]}
    as_text = workbook(Run=header | {"A2": [1, "34952194402811904", 1e20]})
    assert rows(as_text) == [("1", "34952194402811904", 1e20)]
    with pytest.raises(InputError, match=r"line 2: .* was rounded by a spreadsheet"):
        rows(workbook(Run=header | {"A2": [1, 34952194402811904, 1]}))


def test_of_several_sheets_that_fit_the_user_names_one():
    header = {"A1": ["qid", "docno", "score"]}
    data = workbook(Old=header | {"A2": [1, "a", 1]}, New=header | {"A2": [1, "b", 2]})
    with pytest.raises(InputError, match=r"Old, New\. Name one with --sheet"):
        rows(data)
    assert rows(data, sheet="new") == [("1", "b", 2)]
    with pytest.raises(InputError, match="Its sheets are Old, New"):
        rows(data, sheet="Newer")


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused_before_it_is_loaded():
    with pytest.raises(InputError, match="POOLHOUSE_MAX_SHEET_CELLS"):
        rows(workbook(Run={"A1": ["qid"], "XFD1048576": ["stray"]}))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_is_read_whatever_its_column_types(pack, tmp_path):
    columns = {"qid": [1.0, 2.0], "docno": [7, 8], "score": [0.1, 3.0], "features": [[1], None]}
    pl.DataFrame(columns).write_parquet(path := tmp_path / "run")
    path.write_bytes(pack(path.read_bytes()))
    assert read_runs(InputFile.at(path))[0].frame.rows() == [("1", "7", 0.1), ("2", "8", 3.0)]
    with pytest.raises(InputError, match="damaged or cut short"):
        rows(path.read_bytes()[:-10])


def runs_in(text, **options):
    runs = read_new_runs(InputFile.of("sheet.csv", text.encode()), ReadOptions(**options))
    return [(run.tags, run.frame["document"].to_list()) for run in runs]


TWO_LISTS = "query,rank,url\nAlpha,q,1,a\n,q,2,b\nBeta,q,1,c\n,q,2,d\n"


def test_a_provider_whose_ranks_start_again_is_an_engine():
    assert runs_in("Provider," + TWO_LISTS) == [(["Alpha"], ["a", "b"]), (["Beta"], ["c", "d"])]


@pytest.mark.parametrize(
    "text",
    [
        "Who," + TWO_LISTS,
        "Who,query,rank,url\nAlpha,q,1,a\nBeta,q,1,c\nAlpha,q,2,b\nBeta,q,2,d\n",
        "Who,qid,score,docno\nAlpha,q,9,a\nAlpha,q,8,b\nBeta,q,9,c\nBeta,q,7,d\n",
        "Provider,query,url\nAlpha,q,a\nAlpha,q,b\nBeta,q,c\nBeta,q,d\n",
    ],
)
def test_a_column_that_may_tell_runs_apart_is_asked_about(text):
    title = text.partition(",")[0]
    with pytest.raises(InputError, match=f"line 1: The column '{title}' seems to tell several"):
        runs_in(text)
    assert runs_in(text, columns=[f"run={title}"]) == [
        (["Alpha"], ["a", "b"]),
        (["Beta"], ["c", "d"]),
    ]
    assert [len(documents) for _, documents in runs_in(text, columns=["run="])] == [4]


def test_a_column_that_describes_the_results_separates_nothing():
    text = "language,query,rank,url\nen,q,1,a\nen,q,2,b\nfr,q,3,c\nfr,q,4,d\n"
    assert runs_in(text) == [([], ["a", "b", "c", "d"])]
