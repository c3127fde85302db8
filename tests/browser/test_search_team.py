"""A search team's way from a query log to a comparison, against a real server and its worker."""

import re
import threading
from itertools import groupby
from operator import itemgetter

from playwright.sync_api import expect

from tests.browser.desk_steps import PAIR, wait_until_saved
from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_up
from tests.engines import FAILURES, REPLIES, query_of
from tests.samples import picture
from tests.stand_ins import Reply

LOG = b"query,frequency\nkettle,900\ntoaster,60\nblender,30\negg timer,10\n"
QUERIES = ["kettle", "toaster", "blender", "egg timer"]
# Spoons and forks are not relevant. The new engine is better, except for kettles.
RANKINGS = {
    "old": {"kettle": [0, 4], "toaster": [4, 1], "blender": [4, 2], "egg timer": []},
    "new": {"kettle": [5, 0], "toaster": [1, 5], "blender": [2, 5], "egg timer": [3, 5]},
}
PRODUCTS = [*QUERIES, "spoon", "fork"]
COLOURS = ["teal", "tomato", "gold", "navy", "plum", "olive"]
KINDS = {"old": "solr", "new": "opensearch"}
KEY = "ann:open-sesame"
PATIENCE = 120_000


class Shop:
    """Two search engines, and the pictures of what they find."""

    def __init__(self, server):
        self.server, server.answer = server, self.answer
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.failures = {}

    def answer(self, request):
        name = request.path.strip("/")
        if name.endswith(".png"):
            content = picture(COLOURS[int(name.removesuffix(".png"))], size=(400, 300))
            return Reply(content, headers={"Content-Type": "image/png"})
        self.may_answer.wait(60)
        if waiting := self.failures.get(query := query_of(request)):
            return waiting.pop()
        return REPLIES[KINDS[name]]({f"p{n}": self.product(n) for n in RANKINGS[name][query]})

    def product(self, number):
        return {
            "title": f"Steel {PRODUCTS[number]}",
            "description": "Made to last, and easy to clean.",
            "brand": "Acme",
            "price": 20 + number,
            "margin": "hidden-margin",
            "image": f"{self.server.url}/{number}.png",
        }

    def fail_first(self, name):
        """In each way that this kind of engine can, and at most twice for a query."""
        replies = [reply for kind, reply, _ in FAILURES if kind == KINDS[name]]
        self.failures = {query: replies[n :: len(QUERIES)] for n, query in enumerate(QUERIES)}


def tab(page, name):
    page.get_by_role("navigation", name="Campaign").get_by_role("link", name=name).click()


def check_page(page):
    assert accessibility_faults(page) == []
    assert "sesame" not in page.content()
    wide = page.viewport_size
    page.set_viewport_size({"width": 375, "height": 800})
    assert not scrolls_sideways(page)
    page.set_viewport_size(wide)


def upload_the_log(page):
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name").fill("Shop")
    page.get_by_role("button", name="Create campaign").click()
    page.get_by_role("link", name="Upload topics").click()
    log = {"name": "log.csv", "mimeType": "text/csv", "buffer": LOG}
    page.get_by_label("Files", exact=True).set_input_files(log)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Continue").click(timeout=PATIENCE)


def add_connection(page, shop, name, kind):
    tab(page, "Runs")
    page.get_by_role("link", name="Fetch from a search engine").click()
    page.get_by_role("link", name="Add a connection").click()
    if name == "new":
        check_page(page)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Kind").select_option(kind)
    page.get_by_label("URL").fill(f"{shop.server.url}/{name}")
    page.get_by_label("Key", exact=True).fill(KEY)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text(f"The request goes to {shop.server.url}/{name}")).to_be_visible()


def try_the_other_engines_failures(page, shop):
    others = [failure for failure in FAILURES if failure[0] not in KINDS.values()]
    for kind, failures in groupby(others, itemgetter(0)):
        add_connection(page, shop, kind, kind)
        for _, reply, cause in failures:
            shop.server.first = [reply]
            page.get_by_role("button", name="Try it").click()
            expect(page.get_by_role("alert")).to_contain_text(cause)


def try_and_fetch(page, shop, name):
    page.get_by_label("Topic to try").fill("kettle")
    page.get_by_role("button", name="Try it").click()
    expect(page.get_by_role("heading", name="2 hits for kettle")).to_be_visible()
    expect(page.get_by_text("Steel kettle")).to_be_visible()
    check_page(page)
    shop.fail_first(name)
    shop.may_answer.clear()
    page.get_by_label("Run name").fill(name)
    page.get_by_role("button", name="Fetch every topic").click()
    expect(page.get_by_text("Fetched 0 of 4 topics")).to_be_visible(timeout=PATIENCE)
    check_page(page)
    shop.may_answer.set()
    expect(page.get_by_role("status")).to_contain_text(f"Added the run {name}", timeout=PATIENCE)
    assert not any(shop.failures.values())


def choose_fields(page, shop):
    tab(page, "Documents")
    page.get_by_role("link", name="Fields and pictures").click()
    page.get_by_label("margin: shown").uncheck()
    page.get_by_label("price: may change").check()
    page.get_by_label("Picture", exact=True).select_option("image")
    page.get_by_label("Hosts of pictures").fill(shop.server.host)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".document img")).to_have_js_property("naturalWidth", 400)
    check_page(page)


def judge_everything(page, pairs):
    page.locator(PAIR).wait_for()
    shown = page.locator(PAIR).get_attribute("data-document")
    ahead = page.locator(f".pair[hidden]:not([data-document={shown}]) img").first
    expect(ahead).to_have_js_property("naturalWidth", 400)
    check_page(page)
    for _ in range(pairs):
        expect(page.locator(f"{PAIR} img")).to_have_js_property("naturalWidth", 400)
        assert not re.search("hidden-margin|incomplete reply", page.content())
        product = PRODUCTS[int(page.locator(PAIR).get_attribute("data-document")[1:])]
        is_relevant = product in QUERIES
        page.keyboard.press(str(int(is_relevant)))
        wait_until_saved(page)
    expect(page.get_by_role("heading", name="Nothing left to judge")).to_be_visible()


def test_from_a_query_log_to_a_comparison(installation, new_page, stand_in):
    server, shop, page = installation.serve(), Shop(stand_in), new_page()
    sign_up(page, server.next_link(), "organizer")
    upload_the_log(page)
    try_the_other_engines_failures(page, shop)
    for name, kind in KINDS.items():
        add_connection(page, shop, name, kind)
        try_and_fetch(page, shop, name)
    choose_fields(page, shop)

    tab(page, "Leaderboard")
    page.get_by_role("link", name="Compare", exact=True).click()
    expect(page.get_by_role("heading", name="The most changed topics")).to_be_visible()
    check_page(page)

    tab(page, "Pool")
    page.get_by_label("Depth", exact=True).fill("2")
    page.get_by_role("button", name="Build the pool").click()
    expect(page.get_by_role("status")).to_contain_text("11 pairs", timeout=PATIENCE)
    tab(page, "People")
    page.get_by_role("button", name="Make a link").click()
    assessor = new_page()
    sign_up(assessor, page.get_by_label("Send this link").input_value(), "assessor")
    judge_everything(assessor, 11)

    tab(page, "Leaderboard")
    page.get_by_role("link", name="Compare", exact=True).click()
    expect(page.get_by_role("main")).to_contain_text("new (A) wins 3 topics", timeout=PATIENCE)
    expect(page.get_by_role("main")).to_contain_text("The weights change the winner")
    page.get_by_label("Weight the topics").check()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("main")).to_contain_text(
        re.compile(r"old scores 0\.\d+ higher than new")
    )
    expect(page.get_by_role("main")).to_contain_text("Weighted by topic")
    check_page(page)
