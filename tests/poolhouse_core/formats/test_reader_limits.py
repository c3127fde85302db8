import gzip

import pytest

from poolhouse_core.formats import json_stream, limits
from poolhouse_core.formats.documents import read_documents
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_new_runs, read_runs
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.refusal import Refusal

RUN = "".join(f"1 Q0 d{number} 1 1 r\n" for number in range(100, 200)).encode()
QRELS = "".join(f"1 0 document{number} 1\n" for number in range(100, 200)).encode()


@pytest.mark.parametrize(
    ("read", "data"), [(read_runs, RUN), (read_qrels, QRELS)], ids=["run", "qrels"]
)
@pytest.mark.parametrize("limit", ["FILE_BYTES", "LINE_BYTES", "ROWS"])
def test_a_file_is_read_at_a_limit_and_refused_past_it(read, data, limit, monkeypatch):
    amount = {"FILE_BYTES": len(data), "LINE_BYTES": data.index(b"\n"), "ROWS": 100}[limit]
    file = InputFile.of("file", gzip.compress(data))
    monkeypatch.setenv(f"POOLHOUSE_MAX_{limit}", str(amount))
    read(file)
    monkeypatch.setenv(f"POOLHOUSE_MAX_{limit}", str(amount - 1))
    with pytest.raises(Refusal, match=f"{amount - 1:,} .* raise POOLHOUSE_MAX_{limit}"):
        read(file)


def test_an_endless_line_is_refused_by_number_without_reading_it_all(monkeypatch):
    monkeypatch.setenv("POOLHOUSE_MAX_LINE_BYTES", "10000")
    # Reading to the end would meet the damage there instead.
    data = gzip.compress(RUN + b"x" * 20_000_000)[:-10]
    with pytest.raises(Refusal, match="line 101: The line is longer than 10,000 bytes"):
        read_runs(InputFile.of("run", data))


def test_json_on_one_line_is_not_held_to_the_limit_for_lines(monkeypatch):
    monkeypatch.setenv("POOLHOUSE_MAX_LINE_BYTES", "5")
    assert read_runs(InputFile.of("run", b'{"1": {"a": 2}}'))[0].frame.rows() == [("1", "a", 2)]


def test_a_streamed_file_has_a_limit_of_its_own(monkeypatch):
    monkeypatch.setenv("POOLHOUSE_MAX_FILE_BYTES", "10")
    with InputFile.of("corpus", RUN).open() as content:
        assert content.read() == RUN
    monkeypatch.setenv("POOLHOUSE_MAX_CORPUS_BYTES", "10")
    with (
        pytest.raises(Refusal, match="CORPUS_BYTES"),
        InputFile.of("corpus", RUN).open() as content,
    ):
        content.read()


def test_empty_columns_do_not_count_towards_the_limit():
    def read(cell):
        text = f"qid,docno,score{cell * 5000}\n1,a,2{cell * 5000}\n"
        return read_runs(InputFile.of("run", text.encode()))[0].frame.rows()

    assert read(",") == [("1", "a", 2)]
    with pytest.raises(Refusal, match="more than 1,000 columns"):
        read(",x")


def test_a_limit_that_is_no_number_is_refused(monkeypatch):
    monkeypatch.setenv("POOLHOUSE_MAX_ROWS", "lots")
    with pytest.raises(Refusal, match="POOLHOUSE_MAX_ROWS is 'lots'"):
        limits.ROWS.check(1, "run")


# Each would unpack to gigabytes of rows. It is cut short, which only reading to its end shows.
BAD_FROM_THE_START = {
    "nested lists": (read_runs, '{"1":[', "[],", "Topic '1' is nested too deeply"),
    "nested ids": (read_runs, '{"1":[', '"a",', "Document 'a' is repeated in topic '1'"),
    "nested scores": (read_runs, '{"1":{', '"a":1,', "Document 'a' is repeated in topic '1'"),
    "one deep value": (read_runs, '{"1":{"a":[', "[],", "more than 1,000,000 values"),
    "one string": (read_runs, '{"1":["', "a", "longer than 4,194,304 bytes"),
    "list of lists": (read_runs, "[", "[],", "A record is not a JSON object"),
    "trec": (read_runs, "", "1 Q0 a 1 1 r\n", "line 2: Document 'a' is repeated"),
    "short lines": (read_runs, "1 Q0 a 1 1 r\n", "1 Q0 b 1 x r\n", "line 2: The score 'x'"),
    "csv": (read_runs, "qid,docno,score\n", '"1",a,1\n', "line 3: Document 'a' is repeated"),
    "one quoted row": (
        read_runs,
        "qid,docno,score\n1,a,1\n",
        '"a\n",',
        "line 3: The line is longer",
    ),
    "grades": (read_qrels, "1 0 a 1\n", "1 0 b x\n", "line 2: The grade 'x'"),
    "two grades": (read_qrels, "", "1 0 a 1\n1 0 a 0\n", "line 2: Document 'a' has grade 0"),
    "topics": (read_topics, '{"id": "1", "text": [', "[],", "more than 1,000,000 values"),
}


def cut_short(start, unit):
    text = start + unit * (20_000_000 // len(unit))
    return InputFile.of("file", gzip.compress(text.encode(), 1)[:-10])


@pytest.mark.parametrize("case", BAD_FROM_THE_START)
def test_reading_stops_at_the_first_bad_part(case):
    read, start, unit, cause = BAD_FROM_THE_START[case]
    with pytest.raises(Refusal, match=cause):
        read(cut_short(start, unit))


def test_a_line_of_json_is_not_parsed_if_it_has_too_many_values():
    lines = '{"qid": 1, "docno": "a"}\n' * 2 + '{"qid": [' + "[]," * 600_000 + "[]]}\n"
    with pytest.raises(Refusal, match="line 3: One JSON record holds more than 1,000,000 values"):
        read_runs(InputFile.of("run", lines.encode()))


def test_the_depth_limit_is_applied_while_reading():
    text = "".join(f"1 Q0 {number} 1 1 r\n" for number in range(1_000_000))
    file = InputFile.of("run", gzip.compress(text.encode(), 1)[:-10])
    with pytest.raises(Refusal, match="line 1001: Topic '1' has more than 1,000 documents"):
        read_new_runs(file, depth=1000)


def test_repeated_qrels_are_counted_though_they_are_not_held():
    table = read_qrels(InputFile.of("qrels", b"1 0 a 1\n1 0 b 0\n" * 400_000 + b"2 0 a 2\n"))
    assert table.frame.rows() == [("1", "a", 1, 1), ("1", "b", 0, 2), ("2", "a", 2, 800_001)]
    assert table.notes[0].endswith("Lines merged: 799,998.")


@pytest.mark.parametrize("window", range(1, 30))
def test_json_is_read_alike_wherever_its_window_ends(window, monkeypatch):
    monkeypatch.setattr(json_stream, "WINDOW", window)
    text = (
        '{"1": {"a,b": 12.5e1, "c": 2, "d": 3, "\\u00e9\\ud83d\\ude00": -Infinity, "e" : 4},\n'
        ' "2": {}, "3": {"f": 1234567890123}}'
    )
    assert read_runs(InputFile.of("run", text.encode()))[0].frame.rows() == [
        ("1", "a,b", 125),
        ("1", "c", 2),
        ("1", "d", 3),
        ("1", "é😀", float("-inf")),
        ("1", "e", 4),
        ("3", "f", 1234567890123),
    ]
    with pytest.raises(Refusal, match="line 2: This is not JSON at column 21"):
        read_runs(InputFile.of("run", text.replace('"f":', '"f"').encode()))


@pytest.mark.parametrize(
    ("read", "layout"),
    [
        (read_new_runs, "1 Q0 a 1 2 r\n1 Q0 ID 2 1 r\n"),
        (read_new_runs, "1 Q0 a 1 2 r\nID Q0 a 1 1 r\n"),
        (read_new_runs, "query,rank,url\nq,1,ID\n"),
        (read_new_runs, "query,rank,url\nID,1,a\n"),
        (read_qrels, "1 0 a 1\n1 0 ID 1\n"),
        (read_qrels, "query,url,grade\nID,a,1\n"),
        (read_topics, "1\tcold\nID\thot\n"),
        (read_topics, "query\nID\n"),
        (lambda file: list(read_documents(file)), '\n{"id": "ID", "text": "ice"}\n'),
    ],
)
def test_every_reader_limits_an_id_to_the_same_number_of_bytes(read, layout):
    longest = "河" * 833 + "a"
    read(InputFile.of("file", layout.replace("ID", longest).encode()))
    with pytest.raises(Refusal, match=r"line 2: The .*id '河河.* is longer than 2,500 bytes"):
        read(InputFile.of("file", layout.replace("ID", longest + "a").encode()))


def test_a_run_that_was_stored_with_a_longer_id_can_be_read_again():
    [run] = read_runs(InputFile.of("run", f"1 Q0 {'a' * 3000} 1 2 r\n".encode()))
    assert run.frame["document"].str.len_bytes().to_list() == [3000]
