"""No judgment is lost, doubled or misfiled, whatever happens between the key and the disk."""

import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

from playwright.sync_api import expect

from tests.assessments.judging import history, pool
from tests.browser.desk_steps import (
    PAIR,
    on_show,
    open_desk,
    press,
    wait_for_batch,
    wait_until_saved,
)
from tests.cast import PASSWORD
from tests.program import ROOT

SET_UP = """
from poolhouse.ops.startup import open_database
open_database()
from campaigns.lifecycle import create_campaign
from tests.assessments.judging import pool
from tests.cast import account
campaign = create_campaign(name="Rivers")
account("assessor", campaign, "assessor")
for key in "abc":
    pool(campaign, key, 80)
"""


def query(program, sql):
    with closing(sqlite3.connect(program.folder / "poolhouse.sqlite3", timeout=30)) as db, db:
        return db.execute(sql).fetchall()


def test_200_quick_judgments_survive_every_outage(poolhouse, page):
    subprocess.run([sys.executable, "-c", SET_UP], env=poolhouse.environment, cwd=ROOT, check=True)
    server = poolhouse.serve()
    open_desk(page, server.address)
    chance, made = random.Random(4), []

    def judge(count):
        for _ in range(count):
            grade = chance.randrange(2)
            made.append((press(page, str(grade)), grade))

    def expect_unsaved(count, reason):
        expect(page.locator("#unsaved")).to_have_text(f"{count} not yet saved")
        expect(page.get_by_text(reason)).to_be_visible()

    judge(30)
    wait_until_saved(page)
    page.context.set_offline(True)
    judge(6)
    expect_unsaved(6, "cannot be reached")
    page.context.set_offline(False)

    judge(30)
    wait_until_saved(page)
    # The server stores these, but its answers never arrive. Then the page is reloaded.
    page.route("**/sync/", lambda route: (route.fetch(), route.abort()))
    judge(6)
    expect_unsaved(6, "cannot be reached")
    page.unroute_all(behavior="wait")
    page.reload()

    judge(30)
    wait_until_saved(page)
    query(poolhouse, "UPDATE django_session SET expire_date = '2000-01-01'")
    judge(6)
    expect_unsaved(6, "no longer signed in")
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("Username").fill("assessor")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/judge/")
    wait_until_saved(page)

    judge(30)
    wait_until_saved(page)
    judge(2)
    server.process.kill()
    judge(4)
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    poolhouse.serve(port=server.port)

    judge(56)
    wait_until_saved(page)
    assert len(dict(made)) == 200
    assert query(poolhouse, "SELECT document, grade FROM assessments_judgment ORDER BY id") == made
    official = query(poolhouse, "SELECT document, grade FROM assessments_officialgrade")
    assert dict(official) == dict(made)


def test_what_a_crashed_browser_left_unsent_is_sent_on_its_return(
    live_server, page, new_page, campaign, assessor
):
    pool(campaign, "a", 9)
    wait_for_batch(open_desk(page, live_server.url), 9)
    page.route("**/sync/", lambda route: route.abort())
    first, second = press(page, "1"), press(page, "0")
    page.keyboard.press("u")
    press(page, "1")
    assert history(campaign) == []
    restarted = new_page(storage_state=page.context.storage_state())
    restarted.goto(page.url)
    wait_until_saved(restarted)
    assert [(document, grade) for document, _, grade in history(campaign)] == [
        (first, 1),
        (second, 0),
        (second, None),
        (second, 1),
    ]


def test_what_format_one_left_unsent_is_sent(live_server, page, campaign, assessor):
    pool(campaign, "a", 2)
    open_desk(page, live_server.url)
    document, token = on_show(page), page.locator(PAIR).get_attribute("data-pair")
    key = f"poolhouse:{campaign.fingerprint}:{assessor.pk}:1-1"
    stored = json.dumps({"id": "1-1", "card": token, "do": "1"})
    page.evaluate("([key, stored]) => localStorage.setItem(key, stored)", [key, stored])
    page.reload()
    wait_until_saved(page)
    assert [(each, grade) for each, _, grade in history(campaign)] == [(document, 1)]


def test_two_tabs_share_one_order(live_server, page, campaign, assessor):
    pool(campaign, "a", 9)
    tabs = [open_desk(page, live_server.url), page.context.new_page()]
    tabs[1].goto(page.url)
    for tab in tabs:
        wait_for_batch(tab, 9)
    page.context.set_offline(True)
    made = []
    for grade in (0, 1, 0, 1):
        made.append((press(tabs[grade], str(grade)), "graded", grade))
        other = tabs[1 - grade]
        expect(other.locator(PAIR)).to_have_attribute("data-document", on_show(tabs[grade]))
        expect(other.locator("#unsaved")).to_have_text(f"{len(made)} not yet saved")
        # A tab takes no key just after its pair was changed for it.
        other.wait_for_timeout(750)
    page.context.set_offline(False)
    for tab in tabs:
        wait_until_saved(tab)
    assert history(campaign) == made


def test_unsent_judgments_are_never_filed_under_the_next_person(
    live_server, page, campaign, assessor, second_assessor
):
    pool(campaign, "a", 30)
    wait_for_batch(open_desk(page, live_server.url), 2)
    other = open_desk(page.context.new_page(), live_server.url, "second-assessor")
    document = press(page, "1")
    expect(page.get_by_text("no longer signed in as assessor")).to_be_visible()
    assert history(campaign) == []
    open_desk(other, live_server.url, "assessor")
    wait_until_saved(page)
    [judgment] = campaign.topics.get().judgments.all()
    assert (judgment.source.user, judgment.document) == (assessor, document)


def test_no_error_page_is_taken_for_saved_and_each_is_explained(
    live_server, page, campaign, assessor
):
    pool(campaign, "a", 3)
    wait_for_batch(open_desk(page, live_server.url), 3)
    reasons = {200: "be reached", 404: "has closed", 429: "is busy", 507: "disk is full"}
    answer = {"body": "<p>Welcome to the hotel</p>"}
    page.route("**/sync/", lambda route: route.fulfill(**answer))
    document = press(page, "1")
    for status, reason in reasons.items():
        answer["status"] = status
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.get_by_text(reason)).to_be_visible()
        expect(page.locator("#unsaved")).to_have_text("1 not yet saved")
        assert "hotel" not in page.content()
    page.unroute_all(behavior="wait")
    wait_until_saved(page)
    assert history(campaign) == [(document, "graded", 1)]
