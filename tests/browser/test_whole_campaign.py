"""The whole job through the pages alone, against a real server and its worker."""

import gzip
import re

import pytrec_eval
from playwright.sync_api import expect

from tests.browser.steps import sign_up
from tests.samples import run_text

TOPICS = """<top>
<num> Number: 401
<title> river floods
<desc> Description: Which towns were flooded?
<narr> Narrative: A relevant document names a flood.
</top>
<top>
<num> Number: 402
<title> droughts
<desc> Description: Where did rivers run dry?
</top>
"""
RUNS = {
    "alpha": {"401": "d1 d2 d3 d4", "402": "d5 d6 d1"},
    "beta": {"401": "d3 d7 d1 d2", "402": "d8 d5 d6 d4"},
    "gamma": {"401": "d2 d8 d7"},
}
GRADES = {("401", "d1"): 2, ("401", "d7"): 1, ("402", "d5"): 2, ("402", "d6"): 1}
COLUMNS = {"MAP": "map", "nDCG@10": "ndcg_cut_10", "P@10": "P_10", "SetF": "set_F"}
PATIENCE = 120_000


def upload(page, what, files, **more):
    page.get_by_role("link", name=f"Upload {what}").click()
    for label, chosen in {"Files": files, **more}.items():
        page.get_by_label(label, exact=True).set_input_files(
            [
                {"name": name, "mimeType": "text/plain", "buffer": data}
                for name, data in chosen.items()
            ]
        )
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Continue").click(timeout=PATIENCE)


def tab(page, name):
    page.get_by_role("navigation", name="Campaign").get_by_role("link", name=name).click()


def test_from_signing_up_to_a_public_leaderboard(installation, new_page):
    server = installation.serve()
    organizer = new_page()
    sign_up(organizer, server.next_link(), "organizer")
    organizer.get_by_role("link", name="New campaign").click()
    organizer.get_by_label("Name").fill("Rivers")
    organizer.get_by_role("button", name="Create campaign").click()

    expect(organizer.locator("[aria-current=step]")).to_contain_text("Add topics")
    upload(organizer, "topics", {"topics.txt": TOPICS.encode()})
    documents = "".join(f"d{n}\tReport {n} on the state of the river.\n" for n in range(1, 9))
    upload(organizer, "documents", {"documents.tsv": documents.encode()})
    runs = {f"{tag}.gz": gzip.compress(run_text(tag, run).encode()) for tag, run in RUNS.items()}
    teams = {"runs.csv": b"run,team\nalpha,North\nbeta,North\ngamma,South\n"}
    upload(organizer, "runs", runs, **{"Table of teams": teams})

    organizer.get_by_role("link", name="Edit the scale").click()
    organizer.get_by_label("Grade", exact=True).nth(2).fill("2")
    organizer.get_by_label("Name", exact=True).nth(2).fill("Essential")
    organizer.get_by_role("button", name="Save the scale").click()
    organizer.get_by_role("link", name="Choose a depth").click()
    organizer.get_by_label("Depth", exact=True).fill("3")
    organizer.get_by_role("button", name="Build the pool").click()
    expect(organizer.get_by_role("status")).to_contain_text("9 pairs", timeout=PATIENCE)
    tab(organizer, "People")
    organizer.get_by_role("button", name="Make a link").click()

    assessor = new_page()
    sign_up(assessor, organizer.get_by_label("Send this link").input_value(), "assessor")
    judged = {}
    while len(judged) < 9:
        shown = assessor.locator(".pair:not([hidden])")
        pair = shown.get_attribute("data-topic-key"), shown.get_attribute("data-document")
        assert pair not in judged
        assert not re.search("alpha|beta|gamma|North|South", assessor.content())
        judged[pair] = GRADES.get(pair, 0)
        assessor.keyboard.press(str(judged[pair]))
        expect(assessor.locator("#unsaved")).to_have_text("All saved", timeout=PATIENCE)
    expect(assessor.get_by_role("heading", name="Nothing left to judge")).to_be_visible()

    visitor, leaderboard = new_page(), f"{server.address}/c/rivers/leaderboard/"
    visitor.goto(leaderboard)
    expect(visitor.get_by_role("heading", name="Sign in")).to_be_visible()
    tab(organizer, "Overview")
    with organizer.expect_download() as download:
        organizer.get_by_role("link", name="Qrels", exact=True).click()
    qrels = pytrec_eval.parse_qrel(download.value.path().read_text().splitlines())
    assert {(t, d): grade for t in qrels for d, grade in qrels[t].items()} == judged
    organizer.get_by_role("link", name="Publish", exact=True).click()
    organizer.get_by_label("Scores", exact=True).check()
    organizer.get_by_role("button", name="Save").click()
    expect(organizer.get_by_role("status")).to_contain_text("public")

    visitor.goto(f"{leaderboard}?columns=all")
    table = visitor.locator("#leaderboard table").first
    headings = [text.strip() for text in table.locator("thead th").all_inner_texts()]
    oracle = pytrec_eval.RelevanceEvaluator(qrels, COLUMNS.values())
    for tag, run in RUNS.items():
        per_topic = oracle.evaluate(pytrec_eval.parse_run(run_text(tag, run).splitlines()))
        cells = table.locator("tbody tr", has_text=tag).locator("th, td").all_inner_texts()
        for heading, measure in COLUMNS.items():
            mean = sum(scores[measure] for scores in per_topic.values()) / len(qrels)
            assert cells[headings.index(heading)][:6] == f"{mean:.4f}"


def test_the_demos_visitor_judges_and_the_leaderboard_moves(poolhouse, page):
    address = poolhouse.serve(command="demo").address
    page.goto(address)
    page.get_by_role("button", name="Start judging").click()
    board = page.context.new_page()
    board.goto(f"{address}/c/python-docs-search/leaderboard/")
    expect(board.get_by_text("rest on model labels")).to_be_visible()
    rows = board.locator("#leaderboard tbody").first
    before = rows.inner_text()
    page.locator(".pair:not([hidden])").wait_for()
    page.keyboard.press("2")
    expect(rows).not_to_have_text(before, use_inner_text=True, timeout=PATIENCE)
