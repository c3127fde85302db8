import pytest
from playwright.sync_api import expect

from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in
from tests.evaluation.reports.sample import address, fill

CHART_WIDTHS = """Promise.all([...document.querySelectorAll("figure img")].map(async (image) => {
    image.loading = "eager";
    await image.decode();
    return image.naturalWidth;
}))"""


@pytest.fixture
def run_page(live_server, campaign):
    return live_server.url + address("run", fill(campaign))


def test_the_slider_updates_the_figures_and_survives_a_reload(page, live_server, run_page):
    sign_in(page, live_server.url, "organizer")
    page.goto(run_page)
    page.get_by_role("region", name="Scores by topic").get_by_role(
        "link", name="1", exact=True
    ).click()
    said, slider = page.locator("#cutoff-summary"), page.get_by_role("slider", name="Cut-off")
    expect(said).to_contain_text("The top 10 of 20: 6 relevant")
    for _ in range(4):
        slider.press("ArrowLeft")
    expect(said).to_contain_text("The top 6 of 20: 5 relevant")
    expect(page.get_by_role("row", name="true negatives")).to_contain_text("990")
    expect(page.locator("#ranking .within")).to_have_count(6)
    page.get_by_label("F favours").select_option("2")
    expect(page.get_by_role("row", name="harmonic mean")).to_contain_text("0.5952")

    page.reload()
    expect(slider).to_have_value("6")
    expect(page.get_by_role("row", name="harmonic mean")).to_contain_text("0.5952")

    page.context.set_offline(True)
    slider.press("End")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    page.context.set_offline(False)
    slider.press("Home")
    expect(said).to_contain_text("The top 0 of 20")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_cut_off_can_be_typed(page, live_server, run_page):
    sign_in(page, live_server.url, "organizer")
    page.goto(f"{run_page}topic/?topic=1")
    said, slider = page.locator("#cutoff-summary"), page.get_by_role("slider", name="Cut-off")
    box = page.get_by_role("spinbutton", name="Cut-off")
    box.fill("17")
    expect(said).to_contain_text("The top 17 of 20: 9 relevant")
    expect(slider).to_have_value("17")
    slider.press("ArrowLeft")
    expect(box).to_have_value("16")
    box.fill("-1")
    expect(page.get_by_role("alert")).to_contain_text("a whole number from 0 up")
    box.fill("500")
    box.blur()
    expect(said).to_contain_text("The top 20 of 20")
    expect(box).to_have_value("20")


@pytest.mark.parametrize(("width", "scheme", "drawn"), [(1280, "light", 576), (375, "dark", 348)])
def test_pages_and_file_are_accessible(
    new_page, live_server, run_page, tmp_path, width, scheme, drawn
):
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)

    def check(chart_widths):
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert page.evaluate(CHART_WIDTHS) == chart_widths
        assert accessibility_faults(page) == []
        assert not scrolls_sideways(page)

    sign_in(page, live_server.url, "organizer")
    page.goto(f"{run_page}topic/?topic=2")
    check([drawn])
    page.goto(run_page)
    check([drawn] * 3)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    check([528] * 3)
