"""Whatever the bytes, a reader gives sound records or an InputError."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from poolhouse_core.formats import documents, topics
from poolhouse_core.formats.documents import read_documents
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.topics import read_topics

SAMPLES = [
    b'{"id": 1, "text": "a\\ud83d", "metadata": {"url": [1, {}]}}\n{"id": "2", "title": null}\n',
    b'{"1": "a", "2": {"title": "b"}, "topics": [{"id": 3}]}',
    b"1\ta b\n2\tc\n",
    b'Title\nid,title,text\n1,"a\nb",c\n2,,d\n',
    b"1:a\n2:b\n",
    b".I 1\n.T\na\n.W\nb\n.I 2\n.W\nc\n",
    b"<top><num> Number: 1<title>a &#1; b<desc>c</top><topic number='2'><query>d</query></topic>",
    b"<DOC><DOCNO>1</DOCNO><TEXT>a</TEXT></DOC><DOC id=2><DOCHDR>h</DOCHDR><html>b</html></DOC>",
]
PIECES = [
    *(bytes([byte]) for byte in b'\t\n\r ,;|:"<>/{}[]#&\\\0\xff1'),
    b"id",
    b"<!--",
    b"\xe2\x80\xa8",
]
COLUMNS = ["id", "title", "text", "-", "", "id=text", "title=1", "title=id", "text=", "narrative"]


@st.composite
def damaged(draw):
    data = draw(st.sampled_from([*SAMPLES, b""]))
    for _ in range(draw(st.integers(0, 5))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.integers(0, 12))
        data = data[:start] + draw(st.sampled_from(PIECES) | st.binary(max_size=3)) + data[end:]
    return InputFile.of(draw(st.sampled_from(["a.txt", "a.csv", "a.json", "a.html", " "])), data)


def options(reader):
    forms = st.none() | st.sampled_from([form.name for form in reader.FORMATS])
    columns = st.just(()) | st.lists(st.sampled_from(COLUMNS), max_size=3)
    return st.builds(ReadOptions, form=forms, columns=columns)


@settings(max_examples=400)
@given(damaged(), options(topics))
def test_reading_topics_never_ends_in_a_traceback(file, options):
    with suppress(InputError):
        found = read_topics(file, options).topics
        assert found
        for topic in found:
            assert topic.id.strip() == topic.id != ""
            assert topic.id.isprintable()
            assert b"\0" not in "".join([topic.id, *topic.wording]).encode()


@settings(max_examples=400)
@given(damaged(), options(documents))
def test_reading_documents_never_ends_in_a_traceback(file, options):
    with suppress(InputError):
        for frame in read_documents(file, options):
            for id, title, text, url, _, fields, _ in frame.rows():
                assert id.strip() == id != ""
                assert id.isprintable()
                assert "\0" not in "".join([title, text, url, *json.loads(fields).values()])
