import json
import time

import pytest
from playwright.sync_api import expect

from assessments.judgments.rescale import change_scale
from assessments.models import Judgment
from campaigns.lifecycle import configure_campaign
from campaigns.scale import ScaleStep
from tests.assessments.judging import history, pool, qrels, store
from tests.browser.desk_steps import (
    PAIR,
    on_show,
    open_desk,
    press,
    wait_for_batch,
    wait_until_saved,
)
from tests.browser.steps import accessibility_faults, scrolls_sideways

SCRIPT = '</textarea>"><script>window.ran = 1</script><img src=x onerror="window.ran = 1">'
FILLER = "Nothing much happens in this sentence. " * 40 + "\n\n"


@pytest.fixture
def desk(live_server, page, campaign, assessor):
    pool(campaign, "a", 6)
    wait_for_batch(open_desk(page, live_server.url), 6)
    return page


def test_a_held_key_judges_once(desk, campaign):
    document = on_show(desk)
    for _ in range(4):
        desk.keyboard.down("1")
    desk.keyboard.up("1")
    wait_until_saved(desk)
    assert qrels(campaign) == {document: 1}


def test_typing_judges_nothing_and_the_note_goes_with_its_own_document(desk):
    desk.keyboard.type("n1 or 0, unclear\n")
    first, second = press(desk, "0"), press(desk, "1")
    wait_until_saved(desk)
    saved = Judgment.objects.order_by("pk").values_list("document", "grade", "note")
    assert list(saved) == [(first, 0, "1 or 0, unclear"), (second, 1, "")]


def test_a_double_click_and_a_space_after_it_judge_one_document(desk, campaign):
    document = on_show(desk)
    desk.get_by_role("button", name="Relevant", exact=True).dblclick()
    desk.keyboard.press("Space")
    wait_until_saved(desk)
    assert history(campaign) == [(document, "graded", 1)]


def test_the_list_of_keys_takes_no_grade(desk, campaign):
    desk.keyboard.press("?")
    expect(desk.get_by_role("dialog", name="Keys")).to_be_visible()
    desk.keyboard.press("1")
    desk.keyboard.press("Escape")
    document = press(desk, "0")
    wait_until_saved(desk)
    assert history(campaign) == [(document, "graded", 0)]


def test_cannot_judge_takes_a_listed_or_a_typed_reason(desk):
    desk.keyboard.type("c2c5Only page 1\n")
    wait_until_saved(desk)
    assert list(Judgment.objects.order_by("pk").values_list("grade", "note")) == [
        (None, "I cannot read this language"),
        (None, "Only page 1"),
    ]


def test_undo_reaches_back_past_a_reload(desk, campaign):
    judged = [press(desk, "1") for _ in range(3)]
    wait_until_saved(desk)
    desk.reload()
    wait_for_batch(desk, 3)
    for document in reversed(judged):
        desk.keyboard.press("u")
        expect(desk.locator(PAIR)).to_have_attribute("data-document", document)
    press(desk, "0")
    wait_until_saved(desk)
    assert qrels(campaign) == {judged[0]: 0}


def test_my_terms_are_marked_and_kept_with_my_notes(desk):
    desk.keyboard.type("ttexts\nmCount 1 as relevant")
    desk.keyboard.press("Escape")
    expect(desk.locator(f"{PAIR} mark.own")).to_have_text("text")
    wait_until_saved(desk)
    desk.reload()
    expect(desk.get_by_label("My notes on this topic")).to_have_value("Count 1 as relevant")
    assert not Judgment.objects.exists()


def test_an_empty_desk_picks_up_new_pairs(desk, campaign):
    for _ in range(6):
        press(desk, "0")
    wait_until_saved(desk)
    assert desk.get_by_role("heading", name="Nothing left to judge").is_visible()
    assert accessibility_faults(desk) == []
    pool(campaign, "a", ["late"])
    assert on_show(desk) == "late"


def test_a_hand_is_checked_before_the_first_key_after_a_long_break(
    live_server, page, campaign, assessor
):
    pool(campaign, "a", 3)
    page.clock.install()
    wait_for_batch(open_desk(page, live_server.url), 3)
    page.clock.fast_forward("40:00")
    with page.expect_response("**/sync/"):
        document = press(page, "1")
    page.wait_for_timeout(200)
    assert press(page, "0") == document
    wait_until_saved(page)
    assert history(campaign) == [(document, "graded", 0)]
    assert Judgment.objects.get().seconds < 70


def test_a_2_mb_document_opens_at_its_top_and_keys_jump_about_it(
    live_server, page, campaign, assessor
):
    text = f"{FILLER * 400}One river.\n\n{FILLER * 500}Rivers flood rivers.\n\n{FILLER * 400}"
    store(campaign, {"one": f"Top one.\n\n{text}", "two": f"Top two.\n\n{text}"})
    pool(campaign, "a", ["one", "two"], with_text=False)
    wait_for_batch(open_desk(page, live_server.url), 2)
    current = page.locator(f"{PAIR} .current")
    for key, words in [("j", "river"), ("s", "Rivers flood rivers."), ("k", "rivers")]:
        page.keyboard.press(key)
        expect(current).to_have_text(words)
        expect(current).to_be_in_viewport()
    press(page, "1")
    expect(page.get_by_text(f"Top {on_show(page)}.")).to_be_in_viewport()
    wait_until_saved(page)


def test_a_longer_document_comes_in_parts(live_server, page, campaign, assessor, monkeypatch):
    monkeypatch.setattr("campaigns.documents.pieces.LONGEST_WHOLE", 20)
    monkeypatch.setattr("campaigns.documents.pieces.PART", 15)
    store(campaign, {"one": "Start of the text and a middle river at the end."})
    pool(campaign, "a", ["one"], with_text=False)
    wait_for_batch(open_desk(page, live_server.url), 1)
    parts = page.locator(f"{PAIR} .plain")
    expect(parts).to_have_text(["Start of the text"])
    page.keyboard.press("r")
    expect(parts).to_have_text(["Start of the text", "and a middle"])
    page.context.set_offline(True)
    page.get_by_role("link", name="Read part 3 of 4").click()
    retry = page.get_by_role("link", name="Try again")
    expect(retry).to_be_visible()
    page.context.set_offline(False)
    retry.click()
    expect(parts.nth(2).locator("mark")).to_have_text("river")
    press(page, "1")
    wait_until_saved(page)
    assert qrels(campaign) == {"one": 1}


def test_it_works_by_touch_on_a_phone(live_server, new_page, campaign, assessor):
    pool(campaign, "a", 3, narrative="Any flood counts. " * 10)
    page = new_page(viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True)
    wait_for_batch(open_desk(page, live_server.url), 3)
    made = {}
    for grade, name in enumerate(["Not relevant", "Relevant"]):
        expect(page.locator(f"{PAIR} .document")).to_be_in_viewport()
        made[on_show(page)] = grade
        page.get_by_role("button", name=name, exact=True).tap()
        page.wait_for_timeout(300)
    wait_until_saved(page)
    assert qrels(campaign) == made
    assert not scrolls_sideways(page)


def test_it_works_as_plain_forms(live_server, new_page, campaign, assessor):
    pool(campaign, "a", 3)
    page = open_desk(new_page(java_script_enabled=False), live_server.url)
    shown = []
    for name in ["Relevant", "Undo", "Not relevant", "Later", "Cannot judge"]:
        shown.append(on_show(page))
        page.get_by_role("button", name=name, exact=True).click()
    page.get_by_role("button", name="The topic is unclear").click()
    assert on_show(page) == shown[1]
    assert history(campaign) == [
        (shown[0], "graded", 1),
        (shown[0], "undone", None),
        (shown[0], "graded", 0),
        (shown[4], "cannot_judge", None),
    ]


def test_judgments_are_reviewed_by_grade_and_revised(desk, campaign):
    first, second, third = (press(desk, key) for key in "110")
    wait_until_saved(desk)
    desk.get_by_role("link", name="My judgments").click()
    desk.get_by_role("link", name="Relevant (2)", exact=True).click()
    assert accessibility_faults(desk) == []
    row = desk.get_by_role("listitem").filter(has_text=first)
    row.get_by_role("button", name="Not relevant").click()
    desk.get_by_role("link", name=second).click()
    assert accessibility_faults(desk) == []
    desk.keyboard.press("0")
    expect(desk.get_by_role("link", name="Relevant (0)", exact=True)).to_be_visible()
    assert qrels(campaign) == {first: 0, second: 0, third: 0}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_script_stays_text_and_axe_finds_nothing(scheme, live_server, new_page, campaign, assessor):
    campaign.guidelines = SCRIPT
    campaign.save()
    campaign.grades.update(definition=SCRIPT)
    fields = json.dumps({SCRIPT: SCRIPT})
    store(campaign, {"plain": f"River {SCRIPT}"}, title=SCRIPT, fields=fields, url="javascript:1")
    markup = f"<h4>River</h4><main><table><tr><th></th><td>1</table>{SCRIPT}</main>"
    store(campaign, {"<b>html": markup}, is_html=True, url="https://example.org/")
    wording = {"title": f"river {SCRIPT}", "description": SCRIPT, "narrative": SCRIPT}
    pool(campaign, "a", ["plain", "<b>html"], with_text=False, **wording)
    page = open_desk(new_page(color_scheme=scheme), live_server.url)
    wait_for_batch(page, 2)
    page.get_by_label("My notes on this topic").fill(SCRIPT)
    for _ in range(2):
        page.get_by_label("Note on this document").fill(SCRIPT)
        page.keyboard.press("Escape")
        assert accessibility_faults(page) == []
        press(page, "l")
    for key in "c?":
        press(page, key)
        assert accessibility_faults(page) == []
        page.keyboard.press("Escape")
    wait_until_saved(page)
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"river {SCRIPT}")
    expect(page.get_by_label("My notes on this topic")).to_have_value(SCRIPT)
    expect(page.get_by_label("Note on this document")).to_have_value(SCRIPT)
    assert page.locator("main :is(script, img, [href^=javascript])").count() == 0
    assert page.evaluate("window.ran") is None


def test_an_open_desk_shows_a_topics_new_wording(live_server, page, campaign, assessor):
    pool(campaign, "a", 20)
    wait_for_batch(open_desk(page, live_server.url), 12)
    campaign.topics.update(title="lake floods")
    for _ in range(6):
        press(page, "0")
    expect(page.get_by_role("heading", level=1)).to_have_text("lake floods")
    wait_until_saved(page)


def test_tangled_html_stays_inside_its_card(live_server, page, campaign, assessor):
    tangle = "<ul><li><div><nav><li>item</li></nav></div></li></ul>" * 6
    store(campaign, {"tangled": f"{tangle}<p>The end</p>"}, is_html=True)
    pool(campaign, "a", ["tangled"], with_text=False)
    open_desk(page, live_server.url)
    expect(page.locator(PAIR).get_by_text("The end")).to_be_visible()


def test_an_open_desk_keeps_a_buttons_meaning_and_then_shows_the_new_scale(desk, campaign):
    steps = [ScaleStep(0, "Not relevant"), ScaleStep(1, "Related"), ScaleStep(2, "Relevant")]
    change_scale(campaign=campaign, steps=steps, threshold=2)
    configure_campaign(campaign=campaign, guidelines="Related is not enough.")
    document = press(desk, "1")
    expect(desk.get_by_text("An organizer changed the grades")).to_be_visible()
    expect(desk.get_by_role("button", name="Related")).to_be_visible()
    expect(desk.get_by_text("Related is not enough.")).to_be_visible()
    assert qrels(campaign) == {document: 2}


def test_a_slow_double_click_judges_once(desk, campaign):
    document = on_show(desk)
    box = desk.get_by_role("button", name="Relevant", exact=True).bounding_box()
    desk.clock.pause_at(time.time() + 1)
    for _ in range(2):
        desk.mouse.click(box["x"] + 5, box["y"] + 5)
        desk.clock.run_for(300)
    desk.clock.resume()
    wait_until_saved(desk)
    assert qrels(campaign) == {document: 1}


def test_of_two_keys_struck_together_the_first_counts(desk, campaign):
    document = on_show(desk)
    for strike in desk.keyboard.down, desk.keyboard.up:
        strike("1")
        strike("0")
    following = press(desk, "0")
    wait_until_saved(desk)
    assert qrels(campaign) == {document: 1, following: 0}
