import gzip
import io
import json

import polars as pl
import pytest

from poolhouse_core.formats import json_stream
from poolhouse_core.formats.documents import SCHEMA, frame_of, read_documents
from poolhouse_core.formats.entries import source
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.records import DocumentRecord

TWO = [("007", "Roofs", "Tiles & slates, mostly."), ("8", "", "Walls")]
WAYS = [
    '{"_id": "007", "title": "Roofs", "text": "Tiles & slates, mostly."}\n'
    '{"doc_id": 8, "title": NaN, "contents": "Walls"}\n',
    '[{"id": "007", "title": "Roofs",\n "body": "Tiles & slates, mostly."},'
    ' {"id": 8, "text": "Walls"}]',
    "007\tRoofs\tTiles & slates, mostly.\n8\t\tWalls\n",
    "007\tTiles & slates, mostly.\tRoofs\r\n8\tWalls\t\r\n",
    'id\ttext\ttitle\n007\t"Tiles & slates, mostly."\tRoofs\n8\tWalls\t\n',
    'Export\n\nDoc ID,Title,Text\n007,Roofs,"Tiles & slates, mostly."\n,,\n8,,Walls\n',
    "docid;docno;title;text\n0;007;Roofs;Tiles & slates, mostly.\n1;8;;Walls\n",
    ".I 007\n.T\nRoofs\n.W\nTiles & slates, mostly.\n.X\n1 5 1\n.I 8\n.T\n.W\n.W\nWalls\n",
    "<DOC>\n<DOCNO> 007 </DOCNO>\n<BODY><HEADLINE><P>Roofs</P></HEADLINE>\n"
    "<TEXT><P>Tiles &amp; slates, mostly.</P></TEXT></BODY></DOC>\n"
    "<doc><docno>8</docno>\nWalls\n</doc>",
]


def stream(text, name="documents.txt", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return read_documents(InputFile.of(name, data), ReadOptions(**options))


def read(*arguments, **options):
    frame = pl.concat(stream(*arguments, **options))
    assert frame.schema == SCHEMA
    return frame


@pytest.mark.parametrize("text", WAYS)
def test_every_way_of_writing_two_documents_gives_the_same_two(text):
    assert read(text).select("id", "title", "text").rows() == TWO


@pytest.mark.parametrize("text", WAYS)
@pytest.mark.parametrize("size", [1, 7])
def test_it_does_not_matter_where_a_block_ends(text, size, monkeypatch):
    whole, recognised = read(text), stream(text)
    monkeypatch.setattr(source, "BLOCK", size)
    monkeypatch.setattr(json_stream, "WINDOW", size)
    assert pl.concat(recognised).equals(whole)


@pytest.mark.parametrize("write", [pl.DataFrame.write_excel, pl.DataFrame.write_parquet])
def test_a_workbook_or_parquet_file_is_read(write):
    data = io.BytesIO()
    write(pl.DataFrame(TWO, ["docno", "Title", "Text"], orient="row"), data)
    assert read(data.getvalue()).select("id", "title", "text").rows() == TWO


def test_other_fields_are_kept_as_text():
    line = '{"id": 1.10, "text": "a", "tags": ["x", "y"], "none": null, '
    line += '"metadata": {"url": "u", "n": 2}}'
    (row,) = read(line).rows(named=True)
    assert (row["id"], row["url"]) == ("1.10", "u")
    assert json.loads(row["fields"]) == {"tags": "x\ny", "n": "2"}


def test_text_that_no_database_could_store_is_mended():
    frame = read(r'{"id": "1", "text": "a\u0000b \ud83d", "by": "c\u0000\ud83d"}')
    assert frame.select("text", "fields").row(0) == ("ab \ufffd", '{"by": "c\ufffd"}')


def test_quotes_and_tabs_far_down_an_unquoted_file_stay_in_the_text():
    lines = [f"{number}\tplain" for number in range(40_000)] + ['x1\t"Open', "x2\ta\tb"]
    assert read("\n".join(lines))["text"][-2:].to_list() == ['"Open', "a\tb"]


def test_documents_without_any_text_are_kept_and_counted():
    documents = stream("id,text\n1,a\n2,\nTotal\n")
    assert pl.concat(documents).height == 3
    assert documents.notes == ["Documents with no title or text: 2, from line 3."]


def test_ms_marco_documents_have_a_url_and_a_title():
    frame = read("D1\thttp://example.org/a\tRoofs\tAll about roofs\n")
    assert frame.row(0)[:4] == ("D1", "Roofs", "All about roofs", "http://example.org/a")


def test_a_crawled_page_keeps_its_markup_and_address():
    page = "<html><title>A &amp; B</title><p>Hi</p></html>"
    text = f"<DOC><DOCNO>W1</DOCNO><DOCHDR>\nhttp://example.org/ 200\n</DOCHDR>\n{page}\n</DOC>"
    assert read(text).row(0)[:5] == ("W1", "A & B", page, "http://example.org/", True)


@pytest.mark.parametrize(
    ("name", "text", "id", "is_html"),
    [
        ("site/a.b.html", "<p>Hi</p>", "a.b", True),
        ("notes/my notes.txt", "Dear all,\nid, text\nand so on.\nThe end.", "my_notes", False),
        ("notes/17", "\tAn indented line.\n\tAnother.", "17", False),
    ],
)
def test_a_file_of_text_or_html_is_one_document_named_by_the_file(name, text, id, is_html):
    assert read(text, name).select("id", "text", "is_html").rows() == [(id, text.strip(), is_html)]


def test_a_corpus_is_read_only_as_far_as_it_is_used():
    lines = [json.dumps({"id": n, "text": "word " * 20}) for n in range(12_000)] + ["{broken"]
    frames = iter(stream(gzip.compress("\n".join(lines).encode())))
    assert next(frames)["line"].to_list() == list(range(1, 5001))
    with pytest.raises(InputError, match="line 12001"):
        list(frames)


def test_records_make_the_same_frame_as_a_file():
    record = DocumentRecord("1", "T", "x", "u", fields={"by": "me"})
    line = '{"id": 1, "title": "T", "text": "x", "url": "u", "by": "me"}'
    assert frame_of([record]).equals(read(line))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "empty"),
        ('{"id": 1, "words": "a"}', "no title or text; they have id, words.*text=NAME"),
        ('{"id": 1, "text": "a"}\n{"text": "b"}', "line 2: The document has no id"),
        ('{"id": 1, "text": "a"}\n"b"', "line 2: This is not a JSON object"),
        ('{"id": 1, "text": ' + "[" * 100_000, "nested too deeply"),
        ("<DOC><DOCNO>1</DOCNO>a</DOC>\n<DOC><DOCNO>2</DOCNO>cut", "line 2: .*cut short"),
        ("<DOC>a</DOC>", "no documents.*without a <DOCNO>"),
        ("1\ta\n2\tb\nwrapped\n3\tc\n", "line 3: .*an id and a tab"),
        ("1\ta\tb\tc\td\n", "--columns"),
        ("1\ta\n".encode("utf-16-le"), "--encoding"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("start", ['{"id": 1, "text": "', "1\t", "<DOC>", ".I 1\n.W\n", "Dear "])
def test_a_document_past_the_limit_is_refused(start, monkeypatch):
    monkeypatch.setenv("POOLHOUSE_MAX_TEXT_LENGTH", "1000")
    with pytest.raises(InputError, match=r"longer than 1,000.*POOLHOUSE_MAX_TEXT_LENGTH"):
        read(start + "a" * 600_000)
