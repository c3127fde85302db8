import pytest
from playwright.sync_api import expect

from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in
from tests.evaluation.comparing.contest import PAGES, qrels, runs
from tests.samples import add_qrels

__all__ = ["runs"]


def test_an_organizer_goes_from_a_slow_test_to_one_topic(page, live_server, runs):
    sign_in(page, live_server.url, "organizer")
    page.goto(f"{live_server.url}{PAGES}/compare/")
    page.get_by_text("Choose runs").click()
    page.get_by_role("checkbox", name="weak").check()
    page.get_by_label("Test", exact=True).select_option("tukey")
    page.get_by_text("Correction, trials and seed").click()
    page.get_by_label("Trials").fill("400000")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("with 400,000 trials from seed 0")).to_be_visible()
    page.get_by_role("link", name="=1+1 and <i>$weak$").click()
    expect(page.get_by_text("=1+1 (A) wins 4 topics")).to_be_visible()
    page.get_by_role("link", name="a/b&c").click()
    expect(
        page.get_by_role("row", name="gold The text of document gold. 1 1 missed +0.5000")
    ).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_the_pages_load_whole_and_are_accessible(
    new_page, live_server, campaign, runs, width, scheme
):
    add_qrels(campaign, qrels(gold=0, dust=1), model="model")
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    sign_in(page, live_server.url, "organizer")
    for path in "compare/?run=all", "compare/topic/", "soundness/":
        page.goto(f"{live_server.url}{PAGES}/{path}")
        expect(page.get_by_role("progressbar")).to_have_count(0)
        assert accessibility_faults(page) == []
        assert not scrolls_sideways(page)
    expect(page.locator(".answer")).to_have_count(4)
    expect(page.get_by_role("region", name="Overall answer")).to_contain_text("Not yet")
