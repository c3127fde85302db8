"""Forms survive a double click, a stale tab and an expired session."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from campaigns.lifecycle import configure_campaign
from campaigns.models import Role, Token, User
from campaigns.people.invitations import invite
from campaigns.people.teams import apply_to_take_part, team_named
from campaigns.rules import set_deadline, set_phase
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from tests.assessments.judging import pool, qrels
from tests.cast import PASSWORD, account, client_of
from tests.forms import PageForm
from tests.samples import add_qrels, add_run, run_text

SETTINGS = "/c/rivers/settings/"
NEW_ACCOUNT = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}


def a_run():
    return SimpleUploadedFile("run.txt", run_text("x", {"1": "a"}).encode())


@pytest.fixture
def as_participant(campaign):
    return client_of(
        account("participant", campaign, Role.PARTICIPANT, team_named(campaign, "North"))
    )


def reloaded(campaign):
    campaign.refresh_from_db()
    return campaign


@pytest.mark.django_db(transaction=True)
def test_two_clicks_on_sign_up_make_one_account_and_both_sign_in(campaign):
    link = invite(campaign=campaign, role="assessor")
    page = Client().get(link)

    def click(client):
        try:
            return PageForm(client, link, "Sign up", page).send(**NEW_ACCOUNT).status_code
        finally:
            connection.close()

    clients = Client(), Client()
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(click, clients)) == [302, 302]
    assert User.objects.filter(username="new").count() == 1
    assert [client.get("/account/").status_code for client in clients] == [200, 200]


def test_two_clicks_on_submit_store_one_run(campaign, as_participant):
    form = PageForm(as_participant, "/c/rivers/team/", "Submit")
    first, second = form.send(file=a_run()), form.send(file=a_run())
    assert (campaign.runs.count(), second.url) == (1, first.url)


def test_a_page_sent_again_with_other_values_or_loaded_again_counts_again(as_assessor):
    form = PageForm(as_assessor, "/account/", "Make a token")
    for name in "one", "one", "two", "one":
        form.send(name=name)
    PageForm(as_assessor, "/account/", "Make a token").send(name="one")
    assert list(Token.objects.values_list("name", flat=True)) == ["one", "two", "one", "one"]


def test_a_stale_form_keeps_both_peoples_edits_and_saves_only_when_sent_again(
    campaign, as_organizer
):
    configure_campaign(campaign=campaign, guidelines="One\nTwo")
    stale = PageForm(as_organizer, SETTINGS, "Save")
    PageForm(as_organizer, SETTINGS, "Save").send(collection_size=50)
    answer = stale.send(guidelines="Mine")
    assert "changed after you loaded the page: Collection size." in answer.text
    assert reloaded(campaign).guidelines.split() == ["One", "Two"]
    PageForm(as_organizer, SETTINGS, "Save", answer).send()
    assert (reloaded(campaign).guidelines, campaign.collection_size) == ("Mine", 50)


@pytest.mark.parametrize(
    "page",
    [
        "settings/",
        "settings/rules/",
        "settings/publishing/",
        "settings/scale/",
        "progress/assignments/",
    ],
)
def test_a_form_that_is_not_stale_saves(campaign, as_organizer, page):
    set_deadline(
        campaign=campaign,
        local_time=datetime.fromisoformat("2030-07-01 12:00"),
        time_zone="Asia/Tokyo",
    )
    add_qrels(campaign, "1 0 a 1\n")
    publish(campaign=campaign, release=make_release(campaign=campaign, name="v1"))
    button = "Save the plan" if "assignments" in page else "Save"
    assert PageForm(as_organizer, f"/c/rivers/{page}", button).send().status_code == 302


@pytest.mark.parametrize("page", ["rules", "publishing"])
def test_an_older_form_does_not_publish_scores_that_were_made_private(campaign, as_organizer, page):
    set_phase(campaign=campaign, phase="published")
    stale = PageForm(as_organizer, f"{SETTINGS}{page}/", "Save")
    publish(campaign=campaign, scores=False)
    answer = stale.send()
    assert (answer.status_code, reloaded(campaign).scores_public) == (200, False)
    PageForm(as_organizer, f"{SETTINGS}{page}/", "Save", answer).send()
    assert not reloaded(campaign).scores_public


def test_only_publishing_publishes_and_never_the_names_once_they_were_to_be_hidden(
    campaign, as_organizer, as_visitor
):
    add_run(campaign, "secret-run", {"1": "a"}, team="Secret team")
    set_phase(campaign=campaign, phase="submissions")
    refused = PageForm(as_organizer, f"{SETTINGS}publishing/", "Save").send(
        scores="on", anonymous="on"
    )
    assert "Scores stay private in the submissions phase" in refused.text
    PageForm(as_organizer, f"{SETTINGS}rules/", "Save").send(phase="published")
    assert not reloaded(campaign).scores_public
    set_phase(campaign=campaign, phase="published")
    assert "ecret" not in as_visitor.get("/c/rivers/leaderboard/").text


def test_a_request_that_changed_after_the_page_was_loaded_is_not_approved(
    campaign, as_organizer, outsider
):
    apply_to_take_part(campaign=campaign, user=outsider, team_name="Own team", message="")
    form = PageForm(as_organizer, "/c/rivers/people/", "Approve")
    apply_to_take_part(campaign=campaign, user=outsider, team_name="Rivals", message="")
    assert "has changed the request" in form.send().text
    assert not campaign.memberships.filter(user=outsider).exists()


def test_a_grade_and_note_given_after_the_session_ended_are_saved_on_signing_in(
    campaign, as_assessor
):
    address = f"/c/rivers/judge/search/{pool(campaign, '1', ['a']).pk}/read/?id=a"
    form = PageForm(as_assessor, address, "1Relevant")
    as_assessor.logout()
    answer = form.send(note="A <b>note</b>")
    assert "You were signed out" in answer.text
    sign_in = {"sign-in-username": "assessor", "sign-in-password": "wrong"}
    answer = PageForm(as_assessor, address, "Sign in and send", answer).send(**sign_in)
    assert qrels(campaign) == {}
    PageForm(as_assessor, address, "Sign in and send", answer).send(
        **sign_in | {"sign-in-password": PASSWORD}
    )
    assert campaign.topics.get().judgments.values_list("grade", "note").get() == (
        1,
        "A <b>note</b>",
    )


def test_a_run_sent_after_the_session_ended_asks_for_its_file_again(campaign, as_participant):
    form = PageForm(as_participant, "/c/rivers/team/", "Submit")
    as_participant.logout()
    answer = form.send(file=a_run(), description="BM25")
    assert "Choose again: <bdi>run.txt</bdi>" in answer.text
    sign_in = {"sign-in-username": "participant", "sign-in-password": PASSWORD}
    PageForm(as_participant, "", "Sign in and send", answer).send(file=a_run(), **sign_in)
    assert campaign.runs.get().description == "BM25"


@pytest.mark.parametrize(
    ("origin", "offered"), [("http://testserver", True), ("http://other.test", False)]
)
def test_a_page_from_before_the_last_sign_in_is_offered_again_unless_it_is_another_sites(
    campaign, organizer, origin, offered
):
    client = Client(enforce_csrf_checks=True, headers={"Origin": origin})
    client.force_login(organizer)
    form = PageForm(client, SETTINGS, "Save")
    client.cookies["csrftoken"] = "a" * 32
    answer = form.send(guidelines="Kept")
    assert ('value="Kept"' in answer.text, reloaded(campaign).guidelines) == (offered, "")
    if offered:
        PageForm(client, SETTINGS, "Send again", answer).send()
        assert reloaded(campaign).guidelines == "Kept"


def test_a_mistake_keeps_what_was_typed(campaign, as_organizer):
    pool(campaign, "1", 1)
    page = "/c/rivers/progress/assignments/"
    PageForm(as_organizer, page, "Save topics of").send(topics="1, no-such-topic")
    assert ">1, no-such-topic</textarea>" in as_organizer.get(page).text
    assert "no-such-topic" not in as_organizer.get(page).text


def test_a_deadline_too_far_off_is_refused_and_nothing_else_is_saved(campaign, as_organizer):
    form = PageForm(as_organizer, f"{SETTINGS}rules/", "Save")
    answer = form.send(deadline="9999-12-31T23:59", time_zone="Etc/GMT+12", runs_per_team=3)
    assert "The year 9999 is too far off" in answer.text
    assert reloaded(campaign).runs_per_team is None


@pytest.mark.parametrize(
    ("phase", "words", "requests"),
    [("set-up", "Submissions have not opened yet", 1), ("judging", "has closed", 0)],
)
def test_the_sign_up_link_works_before_submissions_and_explains_itself_after(
    campaign, as_visitor, phase, words, requests
):
    configure_campaign(campaign=campaign, open_sign_up=True, phase=phase)
    assert words in as_visitor.get("/c/rivers/apply/").text
    as_visitor.post("/c/rivers/apply/", NEW_ACCOUNT | {"team_name": "North"})
    assert campaign.applications.count() == requests
