"""A part of a page that fails to load says why, and can be tried again."""

import pytest
from playwright.sync_api import expect

from campaigns.models import Job
from tests.browser.steps import accessibility_faults, sign_in
from tests.evaluation.comparing.contest import PAGES, runs

__all__ = ["runs"]


@pytest.fixture
def reports(page, live_server, runs):
    sign_in(page, live_server.url, "organizer")
    return live_server.url + PAGES


def refuse(route):
    route.continue_(url=f"{route.request.url}&measure=Nonsense")


@pytest.mark.parametrize(
    ("fail", "cause"),
    [
        (lambda route: route.abort(), "The server did not answer"),
        (lambda route: route.fulfill(status=502, body="<p>proxy"), "error 502"),
        (refuse, "Nonsense"),
    ],
)
@pytest.mark.parametrize("part", ["tests", "chart"])
def test_a_failed_load_gives_its_cause_and_can_be_repeated(page, reports, fail, cause, part):
    def intercept(route):
        request = route.request
        chosen = "hx-request" in request.headers if part == "tests" else "/curves/" in request.url
        return fail(route) if chosen else route.continue_()

    page.route("**/compare/**", intercept)
    page.goto(f"{reports}/compare/?run=all&test=tukey&trials=400000")
    expect(page.get_by_role("alert")).to_contain_text(cause)
    expect(page.get_by_role("progressbar")).to_have_count(0)
    assert accessibility_faults(page) == []

    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("alert")).to_contain_text(cause)

    page.unroute("**/compare/**")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("with 400,000 trials")).to_have_count(1)
    expect(page.get_by_role("heading", name="Compare runs")).to_have_count(1)
    chart = page.get_by_role("img", name="precision-recall")
    chart.scroll_into_view_if_needed()
    expect(chart).to_have_js_property("naturalWidth", 576)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_page_that_polls_has_one_notice_until_the_server_is_back(
    page, live_server, campaign, organizer
):
    job = Job.objects.create(campaign=campaign, user=organizer, title="Wait", state="waiting")
    sign_in(page, live_server.url, "organizer")
    page.goto(live_server.url + job.get_absolute_url())
    page.context.set_offline(True)
    for _ in range(3):
        page.wait_for_event("requestfailed")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_role("progressbar")).to_be_visible()
