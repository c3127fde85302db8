import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.steps import sign_in
from tests.samples import add_topics


@pytest.fixture
def query(page, live_server, campaign):
    add_topics(campaign, "1")
    sign_in(page, live_server.url, "organizer")
    page.goto(live_server.url + reverse("boolean-queries", args=[campaign.slug]))
    return page.get_by_label("Query for topic 1")


def test_going_on_to_the_run_saves_the_query_or_says_why_not(page, campaign, query):
    query.fill("wind OR")
    page.get_by_text("go on to the run").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    expect(query).to_have_value("wind OR")
    query.fill("wind OR gale")
    page.get_by_text("go on to the run").click()
    page.wait_for_url("**" + reverse("baseline", args=[campaign.slug, "boolean"]))
    assert campaign.topics.get().boolean_query == "wind OR gale"


def test_leaving_another_way_asks_first(page, query):
    query.press_sequentially("wind")
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Sweep").click(no_wait_after=True)
    expect(query).to_have_value("wind")
