from playwright.sync_api import expect

from campaigns.connections.managing import save_connection
from tests.assessments.labelling.chats import asked, completion
from tests.browser.desk_steps import PAIR, on_show, wait_until_saved
from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in
from tests.samples import add_documents, add_run, add_topics

TOPICS = [str(number) for number in range(1, 7)]
OLD, NEW = "a b c d e", "v w x y z"


def test_two_runs_and_a_biased_model_lead_through_a_sample_to_a_verdict(
    page, live_server, campaign, stand_in
):
    add_topics(campaign, *TOPICS)
    add_documents(campaign, *OLD.split(), *NEW.split())
    add_run(campaign, "old", dict.fromkeys(TOPICS, OLD))
    add_run(campaign, "new", dict.fromkeys(TOPICS, NEW))

    def favour_old(request):
        document = asked(request)["document"]["text"].split()[-1].rstrip(".")
        return completion({"reason": "It looks familiar.", "grade": int(document in OLD)})

    stand_in.answer = favour_old
    save_connection(name="llm", kind="chat", url=stand_in.url)
    sign_in(page, live_server.url, "organizer")
    page.set_viewport_size({"width": 375, "height": 700})

    page.goto(f"{live_server.url}/c/rivers/progress/labelling/")
    page.get_by_label("Model", exact=True).fill("judge")
    page.get_by_label("Depth").fill("10")
    page.get_by_role("button", name="Show the cost").click()
    expect(page.get_by_role("status")).to_contain_text("60 calls to judge")
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_role("status")).to_contain_text("judge labelled 60 pairs")

    page.goto(f"{live_server.url}/c/rivers/leaderboard/")
    for box in page.locator("#scores input[name=run]").all():
        box.check()
    page.get_by_role("button", name="Decide with a sample").click()
    address = page.url
    page.get_by_label("Judgments").fill("24")
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.locator(".answer")).to_contain_text("Judge the 24 pairs still waiting")
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)

    page.get_by_role("link", name="Judge the sample").click()
    for _ in range(24):
        page.locator(PAIR).wait_for()
        page.keyboard.press("1" if on_show(page) in NEW else "0")
        wait_until_saved(page)

    page.goto(address)
    expect(page.locator(".answer")).to_contain_text("new is better than old")
    expect(page.locator("#bias")).to_contain_text("the labels favour old over new")
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
