import csv
import gzip
import io
import json
from contextlib import suppress

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from poolhouse_core.formats import qrels, qrels_formats, run_formats, runs
from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.grids.detect import first_rows
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.teams import read_teams
from poolhouse_core.refusal import Refusal

ids = st.text("abZ019-_./:é中", min_size=1, max_size=14)
pairs = st.tuples(ids, ids)
results = st.dictionaries(pairs, st.floats(allow_nan=False), min_size=1, max_size=8)
blanks = st.text(" \t", min_size=1, max_size=3)

CELLS = ["", "0", "1", "2", "-1", "0.5", "1,5", "Q0", "a", "b c", "#", '"', '"q"', "nan", "\0", "é"]
HEADERS = [
    "qid",
    "docno",
    "score",
    "rank",
    "grade",
    "query",
    "url",
    "engine",
    "tag",
    "team",
    "title",
]
COLUMNS = [
    (),
    ("topic", "document"),
    ("query", "-", "url"),
    ("document", "topic", "score", "tag"),
    ("topic", "document", "grade", "iteration"),
    ("topic=a", "score="),
    ("run", "team"),
]
options = st.builds(
    ReadOptions,
    form=st.none()
    | st.sampled_from([form.name for form in run_formats.FORMATS + qrels_formats.FORMATS]),
    columns=st.just(()) | st.sampled_from(COLUMNS),
    split_by_tag=st.booleans(),
    keep_ranks=st.booleans(),
    grade_map=st.sampled_from([{}, {"a": 1, "0.5": 2}]),
)
json_values = st.recursive(
    st.sampled_from([*CELLS, 1, 2.5, True, None]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(CELLS[:4] + HEADERS[:5]), inner, max_size=4)
    ),
    max_leaves=10,
)


@st.composite
def jumbled_tables(draw):
    width = draw(st.integers(1, 7))
    row = st.lists(st.sampled_from(CELLS), min_size=width, max_size=width)
    rows = draw(st.lists(row | st.lists(st.sampled_from(CELLS), max_size=8), max_size=5))
    if draw(st.booleans()):
        first = draw(st.sampled_from([["qid", "docno"], ["query", "url"], ["run", "team"], []]))
        rows.insert(0, (first + draw(st.permutations(HEADERS[2:])))[:width])
    return "\n".join(map(draw(st.sampled_from(" \t,;")).join, rows)).encode()


def read_every_way(data, options):
    file = InputFile.of("file", data)
    for read in (runs.read_runs, qrels.read_qrels, read_teams, first_rows):
        try:
            result = read(file, options)
        except Refusal as refusal:
            assert str(refusal).startswith("file")  # noqa: PT017
            continue
        tables = {runs.read_runs: result, qrels.read_qrels: [result]}.get(read, [])
        for frame in (table.frame for table in tables):
            assert frame.height == frame.select("topic", "document").drop_nulls().n_unique() > 0
            assert frame[:, 2].null_count() == 0


@settings(max_examples=300)
@given(jumbled_tables() | json_values.map(lambda value: json.dumps(value).encode()), options)
def test_any_text_is_read_soundly_or_refused(data, options):
    read_every_way(data, options)


def binary_samples():
    frame = pl.DataFrame({"qid": ["1", "2"], "docno": ["a", "b"], "score": [1, 2]})
    frame.write_parquet(parquet := io.BytesIO())
    with xlsxwriter.Workbook(excel := io.BytesIO()) as book:
        frame.write_excel(book)
    return [
        parquet.getvalue(),
        excel.getvalue(),
        gzip.compress(frame.write_csv().encode(), mtime=0),
    ]


@pytest.mark.parametrize("sample", binary_samples(), ids=["parquet", "excel", "gzip"])
@given(place=st.floats(0, 1), damage=st.binary(max_size=4))
def test_a_damaged_file_is_read_soundly_or_refused(sample, place, damage):
    at = int(place * len(sample))
    data = sample[:at] + damage + sample[at + max(len(damage), 1) :]
    read_every_way(data, ReadOptions())
    with suppress(Refusal):
        list(find_files([InputFile.of("file", data)]))


@given(results, st.data())
def test_a_trec_run_with_any_padding_gives_back_what_was_written(scores, data):
    rows = [(*pair, score) for pair, score in scores.items()]
    text = "".join(
        data.draw(st.just("") | blanks)
        + "".join(f"{cell}{data.draw(blanks)}" for cell in (topic, "Q0", document, 1, score))
        + data.draw(st.sampled_from(["r\n", "r \r\n", "r\n\n", "r\n# so\n"]))
        for topic, document, score in rows
    )
    assert runs.read_runs(InputFile.of("run", text.encode()))[0].frame.rows() == rows


@given(results, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_a_table_gives_back_what_was_written(scores, separator, quoting):
    rows = [(*pair, score) for pair, score in scores.items()]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([("qid", "docno", "score"), *rows])
    assert runs.read_runs(InputFile.of("run", text.getvalue().encode()))[0].frame.rows() == rows


@given(st.dictionaries(pairs, st.integers(-2, 16), min_size=1, max_size=8))
def test_trec_qrels_give_back_what_was_written(grades):
    rows = [(*pair, grade) for pair, grade in grades.items()]
    text = "".join("{} 0 {} {}\n".format(*row) for row in rows)
    assert qrels.read_qrels(InputFile.of("qrels", text.encode())).frame.drop("line").rows() == rows
