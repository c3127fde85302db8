import pytest
from playwright.sync_api import expect

from campaigns.lifecycle import configure_campaign
from campaigns.models import Role
from campaigns.people.teams import apply_to_take_part, team_named
from tests.browser.steps import accessibility_faults, scrolls_sideways, sign_in, sign_up
from tests.samples import add_documents, add_run, add_topics, run_text

PAGES = ["", "topics/", "topics/new/", "documents/", "runs/", "people/", "team/"]
PAGES += [f"settings/{name}" for name in ("", "scale/", "rules/", "log/", "delete/")]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_the_pages_are_accessible_and_fit(
    live_server, new_page, campaign, organizer, outsider, width, scheme
):
    add_topics(campaign, "1")
    add_documents(campaign, "a", "https://example.org/" + "long" * 30)
    run = add_run(campaign, "<script>alert(1)</script>", {"1": "a"}, team="North")
    campaign.memberships.create(
        user=organizer, role=Role.PARTICIPANT, team=team_named(campaign, "North")
    )
    apply_to_take_part(campaign=campaign, user=outsider, team_name="North", message="Hello")
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    sign_in(page, live_server.url, "organizer")
    paths = [f"/c/rivers/{path}" for path in (*PAGES, f"runs/{run.pk}/", f"team/runs/{run.pk}/")]
    for path in ["/", "/account/", *paths]:
        assert page.goto(live_server.url + path).ok
        assert (path, accessibility_faults(page), scrolls_sideways(page)) == (path, [], False)


def test_a_team_joins_by_link_and_mends_a_refused_run(live_server, new_page, campaign):
    add_topics(campaign, "1", "2")
    configure_campaign(campaign=campaign, depth_limit=2)
    organizer, team = new_page(), new_page()
    sign_in(organizer, live_server.url, "organizer")
    organizer.goto(f"{live_server.url}/c/rivers/people/")
    organizer.get_by_label("Role").select_option("participant")
    organizer.get_by_label("Team").fill("North")
    organizer.get_by_role("button", name="Make a link").click()
    sign_up(team, organizer.get_by_label("Send this link").input_value(), "participant")

    def submit(documents):
        data = run_text("ours", {"1": documents}).encode()
        upload = {"name": "ours.txt", "mimeType": "text/plain", "buffer": data}
        team.get_by_label("Run file").set_input_files(upload)
        team.get_by_role("button", name="Submit the run").click()

    submit("a b c")
    expect(team.get_by_role("alert")).to_contain_text("ours.txt, line 3")
    submit("a b")
    expect(team.get_by_role("status")).to_have_text("Accepted ours.")
    expect(team.get_by_text("No results for 1 topic (2)")).to_be_visible()


def test_the_api_page_works_with_nothing_from_elsewhere(live_server, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{live_server.url}/api/docs")
    expect(page.get_by_text("/comparisons")).to_be_visible(timeout=60_000)
    assert all(url.startswith((live_server.url, "data:")) for url in asked)
