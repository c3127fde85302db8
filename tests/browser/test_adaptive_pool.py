from collections import Counter

import pytest
from playwright.sync_api import expect

from assessments.models import Judgment
from assessments.queue.plan import set_plan
from pooling.models import PoolEntry
from tests.assessments.rivals import by_run, prepare
from tests.browser.desk_steps import PAIR, on_show, open_desk, wait_until_saved
from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in
from tests.samples import add_qrels


def plan(page, address, budget):
    sign_in(page, address, "organizer")
    page.goto(f"{address}/c/rivers/pool/budget/")
    page.get_by_label("Budget", exact=True).fill(str(budget + 5))
    page.get_by_label("MaxMean").check()
    page.get_by_label("Warm-up").fill("1")
    page.get_by_role("button", name="Preview").click()
    # What is built is what the form shows, not what was previewed.
    page.get_by_label("Budget", exact=True).fill(str(budget))
    page.get_by_role("button", name="Build this pool").click()
    expect(page.get_by_role("status")).to_contain_text("MaxMean takes the pool to 24 pairs")


def judge_what_is_on_show(page):
    """Without waiting for the save, so that the two desks' requests overlap."""
    done = page.get_by_role("heading", name="Nothing left to judge")
    page.locator(PAIR).or_(done).first.wait_for()
    if done.is_visible():
        return None
    document = on_show(page)
    page.keyboard.press("1" if document.startswith("good") else "0")
    return document


@pytest.mark.parametrize("overlap", [1, 2])
def test_two_assessors_under_maxmean_lose_no_pair_and_exceed_no_overlap(
    live_server, new_page, campaign, assessor, second_assessor, overlap
):
    prepare(campaign)
    set_plan(campaign=campaign, overlap=overlap)
    plan(new_page(), live_server.url, budget=24 * overlap)
    desks = [
        open_desk(new_page(), live_server.url, name)
        for name in (assessor.username, second_assessor.username)
    ]
    shown = [[judge_what_is_on_show(desk)] for desk in desks]
    desks[0].keyboard.press("u")
    expect(desks[0].locator(PAIR)).to_have_attribute("data-document", shown[0].pop())
    while any(turn := list(map(judge_what_is_on_show, desks))):
        for seen, document in zip(shown, turn, strict=True):
            seen += [document] if document else []
    for desk in desks:
        wait_until_saved(desk)

    pooled = list(PoolEntry.objects.values_list("document", flat=True))
    assert len(pooled) == 24
    assert Counter(shown[0] + shown[1]) == dict.fromkeys(pooled, overlap)
    saved = Judgment.objects.filter(verdict="graded").values_list("document", "source").distinct()
    assert Counter(document for document, _ in saved) == dict.fromkeys(pooled, overlap)
    assert min(map(len, shown)) >= 8
    assert by_run(pooled)["good"] >= 14


def test_an_organizer_simulates_strategies_and_reads_the_advice_on_a_phone(
    live_server, new_page, campaign
):
    prepare(campaign, "12")
    add_qrels(campaign, "".join(f"{t} 0 good-{t}-0{n} 1\n" for t in "12" for n in "1234"))
    page = new_page(viewport={"width": 375, "height": 700})
    plan(page, live_server.url, budget=24)
    page.goto(f"{live_server.url}/c/rivers/pool/simulate/")
    page.get_by_label("Budgets").fill("3, 6")
    page.get_by_role("button", name="Simulate").click()
    page.get_by_role("link", name="See the result").click()
    cells = page.get_by_role("row", name="MaxMean 6").get_by_role("cell")
    expect(cells).to_contain_text(["8", "100%"])
    for tab in ("Simulate", "Fixed depth", "Budget", "Runs and teams", "Contents", "When to stop"):
        page.get_by_role("navigation", name="Pool").get_by_role("link", name=tab).click()
        assert (tab, accessibility_faults(page), scrolls_sideways(page)) == (tab, [], False)
    page.get_by_role("button", name="Stop topic 2").click()
    expect(page.get_by_role("button", name="Resume topic 2")).to_be_visible()
