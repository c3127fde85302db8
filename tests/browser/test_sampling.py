from playwright.sync_api import expect

from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in, sign_up
from tests.samples import add_run, run_text


def test_an_organizer_previews_and_draws_a_sample_and_reads_its_estimates(
    poolhouse, page, tmp_path
):
    documents = [f"d{rank}" for rank in range(1, 23)]
    (tmp_path / "run.txt").write_text(run_text("first", {"1": " ".join(documents)}))
    (tmp_path / "qrels.txt").write_text("".join(f"1 0 {each} 1\n" for each in documents))
    poolhouse("create", "rivers")
    poolhouse("import", "rivers", "runs", tmp_path / "run.txt")
    server = poolhouse.serve()
    sign_up(page, server.next_link(), "organizer")
    page.set_viewport_size({"width": 375, "height": 700})

    page.goto(f"{server.address}/c/rivers/pool/sampling/")
    page.get_by_label("Strata and rates").fill("2:100%, 22:20%")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("tfoot td")).to_have_text(["", "22", "6", "6", "0.1"])
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    page.get_by_role("button", name="Draw this sample").click()
    expect(page.get_by_text("The sample has 6 of the 22 pairs")).to_be_visible(timeout=30_000)

    assert "10 of the 22 pairs" in poolhouse("sample", "rivers", "--strata", "2:1,22:.4")
    assert poolhouse("sample", "rivers", "--preview").splitlines()[-1] == "All,,22,10,10,0.1"
    poolhouse("import", "rivers", "qrels", tmp_path / "qrels.txt")
    page.goto(f"{server.address}/c/rivers/pool/sampling/")
    expect(page.locator(".figures dd").nth(0)).to_have_text("10")
    expect(page.locator(".figures dd").nth(1)).to_have_text("22")
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)


def test_what_is_drawn_is_what_the_form_shows(page, live_server, campaign):
    add_run(campaign, "first", {"1": " ".join(f"d{rank}" for rank in range(1, 23))})
    sign_in(page, live_server.url, "organizer")
    page.goto(f"{live_server.url}/c/rivers/pool/sampling/")
    page.get_by_label("Strata and rates").fill("2:100%, 22:20%")
    page.get_by_label("Strata and rates").press("Enter")
    expect(page.locator("tfoot td").nth(2)).to_have_text("6")
    assert "csrf" not in page.url
    page.get_by_label("Strata and rates").fill("2:100%, 22:50%")
    page.get_by_role("button", name="Draw this sample").click()
    expect(page.get_by_text("The sample has 12 of the 22 pairs")).to_be_visible()
