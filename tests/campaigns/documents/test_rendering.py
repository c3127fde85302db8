import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.documents.pieces import split_into_parts
from campaigns.documents.rendering import render_document
from campaigns.models import Campaign, Document, Topic


def read(text, title="", description="", own="", language="english", **document):
    topic = Topic(title=title, description=description)
    return render_document(
        Campaign(language=language), "d", Document(text=text, **document), topic, own
    )


def parsed(reading):
    return lxml.html.fragment_fromstring(reading.body, create_parent=True)


def marks(reading):
    return [(mark.text, mark.get("class")) for mark in parsed(reading).iter("mark")]


def passage(reading):
    return "".join(span.text_content() for span in parsed(reading).find_class("passage")).strip()


def test_topic_words_are_marked_in_any_form_and_my_own_apart():
    text = "The relevant rivers flooded a dam."
    reading = read(text, "the river", "Find relevant documents on flooding", own="dams")
    assert marks(reading) == [("rivers", None), ("flooded", None), ("dam", "own")]


@pytest.mark.parametrize(
    ("language", "text", "title", "marked"),
    [
        ("other", "今年长江洪水很大，江边很长。", "长江洪水", ["长江洪水"]),
        ("other", "东京和北京市的水", "北京市 水", ["北京市", "水"]),
        ("serbian", "😀 Две књиге.", "knjiga", ["књиге"]),
        ("arabic", "فاض النهر أمس", "نهر", ["النهر"]),
        ("german", "Die Häuser am Ufer", "Haus", ["Häuser"]),
    ],
)
def test_words_are_marked_in_other_languages(language, text, title, marked):
    assert [word for word, _ in marks(read(text, title, language=language))] == marked


@pytest.mark.parametrize(
    ("sentences", "best"),
    [
        # 3 * 3 / 7 loses to 2 * 2 / 2, and 3 * 3 / 4 wins.
        (["Dam a b dam c d dam.", "Dam dam."], 1),
        (["Dam dam.", "Dam dam a dam."], 1),
        # Gaps of four make one cluster, worth 16 / 12; gaps of five do not.
        (["Dam.", "Dam a b c d dam a b c dam a dam."], 1),
        (["Dam.", "Dam a b c d e dam a dam."], 1),
        # A cluster counts whole: 9 / 7 loses to 4 / 3.
        (["Dam dam a b c d dam.", "Dam a dam."], 1),
        (["Here is a dam.", "Dam there.", "Dam a dam."], 2),
    ],
)
def test_the_passage_is_luhns_best_sentence(sentences, best):
    assert passage(read(" ".join(sentences), "dam")) == sentences[best]


def test_without_topic_words_the_passage_is_where_the_frequent_ones_gather():
    text = "It was late. Otters swim, and otters dive. Nobody saw them swim."
    assert passage(read(text, "dam")) == "Otters swim, and otters dive."


def test_html_keeps_its_structure_and_nothing_that_runs_or_loads():
    source = (
        '<style>p{}</style><h1 id="desk">River</h1><script>x()</script><form><button>b</button>'
        '<p style="background:url(//x)" onclick="x()" hx-get="/">A <a href="//x">river</a> '
        '&lt;b&gt;<img src="//x/y.png"><iframe src="//x"></iframe><video poster="//x"></video>'
    )
    assert read(source, "river mark", is_html=True).body == (
        '<section class="subhead" dir="auto"><span class="passage"><mark>River</mark></span>'
        "</section>b"
        '<p dir="auto">A <mark>river</mark> &lt;b&gt;</p>'
    )


@pytest.mark.parametrize(
    ("url", "link"), [("https://example.org/a", "https://example.org/a"), ("javascript:x()", "")]
)
def test_only_a_web_address_is_a_link(url, link):
    assert read("A snippet", url=url).link == link


def test_markup_without_words_is_no_text():
    assert read("<p> <img src=x></p>", is_html=True).is_empty


FRAGMENTS = ["river", " ", ". ", "\n\n", "<", ">", "&", "amp;", "<p>", "</div>", "<b>", "长", "江"]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


@given(texts)
def test_marking_plain_text_neither_loses_nor_adds_a_character(text):
    shown = parsed(read(text, "river amp 长江")).text_content()
    assert "".join(shown.split()) == "".join(text.split())


@given(texts)
def test_marking_html_changes_no_text_and_adds_no_stray_tag(text):
    marked, unmarked = (parsed(read(text, title, is_html=True)) for title in ("river amp p b", ""))
    assert marked.text_content() == unmarked.text_content()
    assert {element.tag for element in marked.iter()} <= {"div", "p", "b", "span", "mark"}


def test_an_endless_paragraph_is_shown_whole_in_stretches():
    body = parsed(read("word " * 3000 + "x" * 7000))
    assert [len(paragraph.text_content()) for paragraph in body] == [6000, 6000, 3000, 6000, 1000]


def test_a_huge_body_is_split_between_words_and_outside_scripts():
    text = "several words " * 200_000
    parts = split_into_parts(text, is_html=False)
    assert (len(parts), "".join(parts)) == (6, text)
    assert {word for part in parts for word in part.split()} == {"several", "words"}
    page = f"<p>Short.</p><script>{text}</script>"
    assert split_into_parts(page, is_html=True) == ["<p>Short.</p>"]
