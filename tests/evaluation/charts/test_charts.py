from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from evaluation.charts.lines import Band, Line, LineChart
from evaluation.charts.render import render_chart
from poolhouse.web.downloads import chart_response
from poolhouse_core.refusal import Refusal


def chart(*names):
    lines = [Line(name, [1, 10, 100], [0.9, 0.5, 0.1]) for name in names]
    band = Band("All runs", [1, 100], [0, 0], [1, 1])
    return LineChart("Rank", "Precision", lines, [band], log_x=True)


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("name", ["=1+1", "a_b&c", "$\\x$", "_first", "<script>", "検索"])
def test_a_name_stays_text(name):
    assert name in words(render_chart(chart(name), "svg", "wide"))


def test_a_control_character_or_a_long_name_does_not_break_the_drawing():
    shown = words(render_chart(chart("a\x01b", "x" * 199 + "y"), "svg", "narrow"))
    assert {"a b", "x" * 18 + "…" + "x" * 16 + "y", "Rank", "Precision", "100"} <= set(shown)


def test_only_a_chart_on_a_page_follows_the_colour_scheme():
    assert b"prefers-color-scheme" in render_chart(chart("a"), "svg", "wide")
    assert b"prefers-color-scheme" not in render_chart(chart("a"), "svg", "paper")


def test_a_pdf_has_fonts_that_publishers_accept(rf):
    response = chart_response(rf.get("/pdf/?format=pdf"), 1, chart("a"), name='my "run"')
    assert response["Content-Disposition"] == 'attachment; filename="my-run.pdf"'
    assert response.content.startswith(b"%PDF")
    assert b"/CIDFontType2" in response.content
    assert b"/Type3" not in response.content


def test_a_chart_is_drawn_again_only_when_its_version_changes(rf):
    def served(version, name):
        return words(chart_response(rf.get("/kept/"), version, chart(name)).content)

    assert "first" in served(1, "first")
    assert "first" in served(1, "second")
    assert "third" in served(2, "third")


def test_threads_draw_the_same_bytes():
    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(render_chart, [chart("$a$")] * 3))) == 1


@pytest.mark.parametrize("query", ["format=png", "look=huge"])
def test_an_unknown_format_or_look_is_refused_with_the_choices(rf, query):
    with pytest.raises(Refusal, match=r"svg or pdf|paper, wide, narrow"):
        chart_response(rf.get(f"/chart/?{query}"), 1, chart("a"))
