import pytest
from playwright.sync_api import expect

from assessments.models import Judgment
from campaigns.documents.importing import import_documents
from poolhouse_core.formats.files import InputFile
from tests.assessments.imported import grade_in_turn, official
from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in

SCRIPT = "<script>throw 1</script>"


@pytest.fixture
def progress(live_server, campaign):
    grade_in_turn(campaign, "1120", assessor="first")
    grade_in_turn(campaign, "0112", assessor="second")
    grade_in_turn(campaign, "0115", model=SCRIPT)
    texts = "".join(f"d{number}\tRiver number {number}\n" for number in range(4))
    import_documents(campaign=campaign, files=[InputFile.of("documents.tsv", texts.encode())])
    campaign.topics.update(title=SCRIPT)
    Judgment.objects.filter(source__name="first").update(note=f"Unsure {SCRIPT}")
    return f"{live_server.url}/c/rivers/progress"


def test_an_organizer_settles_and_revises_by_keyboard(page, live_server, campaign, progress):
    def press_and_see(key, text):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.get_by_text(text)).to_be_visible()

    sign_in(page, live_server.url, "organizer")
    page.goto(f"{progress}/adjudication/")
    with page.expect_navigation():
        page.get_by_role("link", name="Adjudicate these").click()
    expect(page.get_by_role("listitem").first).to_contain_text(f"Unsure {SCRIPT}")
    page.keyboard.type("nSee line 2")
    page.keyboard.press("Escape")
    page.dispatch_event("body", "keydown", {"key": "0", "repeat": True})
    press_and_see("1", "River number 2")
    press_and_see("l", "River number 3")
    press_and_see("u", "River number 0")
    press_and_see("2", "River number 2")
    press_and_see("0", "River number 3")
    press_and_see("1", "Every disagreement is adjudicated")
    adjudications = Judgment.objects.filter(purpose="adjudication").order_by("pk")
    assert list(adjudications.values_list("document", "grade", "note")) == [
        ("d0", 1, "See line 2"),
        ("d0", 2, ""),
        ("d2", 0, ""),
        ("d3", 1, ""),
    ]
    assert official(campaign)["1", "d0"] == 2


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_the_pages_are_accessible_and_fit(new_page, live_server, campaign, progress, width, scheme):
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    sign_in(page, live_server.url, "organizer")
    pair = f"adjudication/pair/?topic={campaign.topics.get().pk}&document=d0"
    for path in ("agreement/", "adjudication/", pair, "sources/"):
        assert page.goto(f"{progress}/{path}").ok
        assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
