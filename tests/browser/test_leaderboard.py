from pathlib import Path

import pytest
from playwright.sync_api import expect

from assessments.models import QueueItem
from evaluation.leaderboard.measures import choose_measures
from evaluation.leaderboard.topics import exclude_topic
from evaluation.releases.store import make_release
from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in
from tests.samples import add_qrels, add_run


@pytest.fixture
def board(live_server, campaign):
    add_run(campaign, "ahead", {"1": "a b", "2": "a b"})
    add_run(campaign, "behind-" + "long" * 20, {"1": "c d a", "2": "c d a"})
    add_qrels(campaign, "1 0 a 1\n2 0 a 1\n")
    return f"{live_server.url}/c/rivers/leaderboard/"


def test_the_table_follows_the_judging_and_keeps_the_readers_place(
    new_page, live_server, campaign, board
):
    page = new_page(viewport={"width": 375, "height": 700})
    page.clock.install()
    sign_in(page, live_server.url, "organizer")
    page.goto(board)
    tick, first = page.get_by_label("Choose ahead"), page.get_by_role("rowheader").first
    tick.check()
    page.evaluate("scores.scrollLeft = 20")
    add_qrels(campaign, "".join(f"{topic} 0 {each} 1\n" for topic in "12" for each in "cd"))
    page.clock.run_for(5000)
    expect(first).to_contain_text("behind")
    expect(tick).to_be_checked()
    expect(tick).to_be_focused()
    assert page.evaluate("scores.scrollLeft") == 20

    page.context.set_offline(True)
    page.clock.run_for(5000)
    expect(page.get_by_text("may be out of date")).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    page.context.set_offline(False)
    page.clock.run_for(5000)
    expect(page.get_by_text("may be out of date")).to_be_hidden()


def test_ticked_runs_are_compared_or_queued(page, live_server, board):
    sign_in(page, live_server.url, "organizer")
    page.goto(board)
    page.get_by_label("Choose behind").check()
    page.get_by_role("button", name="Compare").click()
    page.wait_for_url("**/compare/?*")
    assert "csrf" not in page.url
    page.goto(board)
    page.get_by_label("Choose behind").check()
    page.get_by_role("button", name="Queue the unjudged").click()
    expect(page.get_by_text("Queued 4 unjudged pairs")).to_be_visible()
    assert set(QueueItem.objects.values_list("document", flat=True)) == {"c", "d"}


def test_ticks_outlast_a_sort_and_a_reload_and_choose_what_is_downloaded(page, live_server, board):
    sign_in(page, live_server.url, "organizer")
    page.goto(board)
    page.get_by_label("Choose behind").check()
    page.get_by_role("link", name="P@10").click()
    page.wait_for_url("**sort=*")
    page.reload()
    expect(page.get_by_label("Choose behind")).to_be_checked()
    for name in "CSV", "JSON", "Markdown", "LaTeX", "SVG":
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        rows = Path(download.value.path()).read_text().partition("Best but not listed")[0]
        assert ("behind" in rows, "ahead" in rows) == (True, False), name
    page.get_by_role("link", name="Show only these").click()
    expect(page.get_by_role("rowheader")).to_have_count(1)
    page.get_by_role("link", name="Clear").click()
    expect(page.get_by_role("rowheader")).to_have_count(2)
    assert "sort=" in page.url


def test_an_open_page_outlasts_the_removal_of_its_measure(page, live_server, campaign, board):
    page.clock.install()
    sign_in(page, live_server.url, "organizer")
    page.goto(f"{board}?sort=P@10&topics=1")
    page.locator("#chart").scroll_into_view_if_needed()
    choose_measures(campaign=campaign, names=["RR"])
    with page.expect_response("**/chart/*version=*") as chart:
        page.clock.run_for(5000)
    assert ">RR<" in chart.value.text()
    expect(page.get_by_role("alert")).to_contain_text("no column P@10")
    expect(page.get_by_text("ranked by RR on 1 topic")).to_be_visible()


@pytest.mark.parametrize(
    ("width", "query", "fits"), [(1280, "", True), (1000, "?columns=all", False), (375, "", False)]
)
def test_names_and_headings_stay_in_view(
    new_page, live_server, campaign, board, width, query, fits
):
    for number in range(30):
        add_run(campaign, f"more-{number}", {"1": "a"}, team="A team with a long name")
    page = new_page(viewport={"width": width, "height": 600})
    sign_in(page, live_server.url, "organizer")
    page.goto(board + query)
    assert page.evaluate("scores.scrollWidth <= scores.clientWidth") is fits
    row = page.get_by_role("row", name="more-25")
    row.get_by_role("cell").last.evaluate("cell => cell.scrollIntoView({block: 'nearest'})")
    last_heading = page.get_by_role("columnheader").last
    for part in row.get_by_role("rowheader"), last_heading, row.get_by_role("cell").last:
        expect(part).to_be_in_viewport(ratio=0.9)
    assert row.get_by_role("rowheader").bounding_box()["width"] < 0.45 * width


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_the_pages_are_accessible_and_fit(new_page, live_server, campaign, board, width, scheme):
    make_release(campaign=campaign, name="v1")
    exclude_topic(campaign=campaign, key="2", reason="Ambiguous")
    page = new_page(viewport={"width": width, "height": 700}, color_scheme=scheme)
    sign_in(page, live_server.url, "organizer")
    for end in (
        "?topics=1-2&release=v1",
        "topics/",
        "releases/",
        "releases/changes/",
        "../settings/measures/",
    ):
        assert page.goto(board + end).ok
        assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False), end


def test_runs_ticked_on_different_pages_are_compared(page, live_server, board, monkeypatch):
    monkeypatch.setattr("poolhouse.web.leaderboard.layout.RUNS_PER_PAGE", 1)
    sign_in(page, live_server.url, "organizer")
    page.goto(board)
    expect(page.locator("#scores tbody th")).to_have_text(["ahead"])
    page.get_by_label("Choose ahead").check()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#scores tbody .rank")).to_have_text(["2"])
    page.get_by_label("Choose behind").check()
    page.get_by_role("button", name="Compare").click()
    page.wait_for_url("**/compare/**")
    assert page.url.count("run=") == 2
