import pytest
from playwright.sync_api import expect

from assessments.models import Judgment
from pooling.retrieval import indexes
from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in
from tests.energy import stock


@pytest.fixture
def site(live_server, campaign, monkeypatch):
    monkeypatch.setattr(indexes, "FEW_DOCUMENTS", 0)
    return f"{live_server.url}{stock(campaign).get_absolute_url()}"


def test_an_assessor_waits_for_the_index_then_finds_and_judges_by_key(
    new_page, live_server, site, campaign, assessor
):
    page = new_page(viewport={"width": 375, "height": 700})
    sign_in(page, live_server.url, "assessor")
    page.goto(f"{site}judge/search/{campaign.topics.first().pk}/")
    expect(page.get_by_role("heading", name="2 documents")).to_be_visible()
    page.get_by_role("searchbox").fill("wat* OR mill")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="dam").click()
    expect(page.locator(".document mark")).to_have_text("Water")
    page.wait_for_load_state()
    page.keyboard.press("1")
    expect(page.get_by_text("Your judgment: Relevant")).to_be_visible()
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    judgment = Judgment.objects.get()
    assert (judgment.document, judgment.grade, judgment.found_by_search) == ("dam", 1, True)
    assert judgment.seconds > 0


def test_a_documents_page_loads_its_index_terms(page, live_server, site):
    sign_in(page, live_server.url, "organizer")
    page.goto(f"{site}document/?id=roof")
    expect(page.get_by_role("row", name="panel 2 1.3010 1 0.6021 0.7833")).to_be_visible()
    assert accessibility_faults(page) == []
