import re

import pytest
from click.testing import CliRunner
from django.test import Client
from django.urls import reverse

from campaigns.models import LogEntry, Role, Token, User
from campaigns.people.accounts import create_token, owner_of_token, reset_link
from campaigns.people.invitations import invite, remove_member
from poolhouse.cli import main
from tests.cast import PASSWORD, account, client_of
from tests.samples import add_run

NEW = {"new_password1": "another long password", "new_password2": "another long password"}


def signs_in(name, password=PASSWORD):
    return Client().post("/sign-in/", {"username": name, "password": password}).status_code == 302


def act_on(client, user, action, **form):
    membership = user.memberships.get(campaign__slug="rivers")
    return client.post(f"/c/rivers/people/{membership.pk}/{action}/", form, follow=True)


def use(link):
    client = Client()
    page = client.get(link, follow=True)
    client.post(page.request["PATH_INFO"], NEW)


def test_a_person_changes_their_password(as_assessor):
    as_assessor.post("/account/password/", {"old_password": PASSWORD, **NEW})
    assert (signs_in("assessor"), signs_in("assessor", NEW["new_password1"])) == (False, True)


@pytest.fixture
def as_owner(organizer):
    """The organizer, as the installation's owner."""
    User.objects.filter(pk=organizer.pk).update(is_superuser=True)
    return client_of(organizer)


def test_the_owners_reset_link_works_once(as_owner, assessor):
    link = re.search(r'value="(http[^"]+)"', act_on(as_owner, assessor, "reset").text)[1]
    use(link)
    assert signs_in("assessor", NEW["new_password1"])
    assert "has been used" in Client().get(link, follow=True).text


@pytest.mark.parametrize("action", ["reset", "active"])
def test_an_organizer_controls_no_account_though_it_is_only_in_their_campaign(
    as_organizer, assessor, action
):
    assert act_on(as_organizer, assessor, action).status_code == 400
    assert "Reset password" not in as_organizer.get("/c/rivers/people/").text
    assert signs_in("assessor")


def test_a_new_reset_link_ends_the_old_one_and_using_it_ends_sessions_and_tokens(
    assessor, as_assessor
):
    secret, old, new = (
        create_token(user=assessor, name="ci"),
        *(reset_link(user=assessor) for _ in "12"),
    )
    assert "has been used" in Client().get(old, follow=True).text
    use(new)
    assert (owner_of_token(secret), as_assessor.get("/account/").status_code) == (None, 302)


def test_an_organizers_invitations_end_when_they_leave(campaign, organizer):
    leaver = account("leaver", campaign, Role.ORGANIZER)
    links = [
        invite(campaign=campaign, role="organizer", issuer=each) for each in (leaver, organizer)
    ]
    remove_member(membership=leaver.memberships.get())
    assert [Client().get(link).status_code for link in links] == [404, 200]


def test_a_reset_link_goes_by_mail_only_where_mail_is_set_up(assessor, settings, mailoutbox):
    assessor.email = "assessor@example.org"
    assessor.save()
    assert Client().post("/reset/", {"email": assessor.email}).status_code == 404
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://judging.example.org"
    Client().post("/reset/", {"email": assessor.email})
    use(re.search(r"https://judging.example.org(\S+)", mailoutbox[0].body)[1])
    assert signs_in("assessor", NEW["new_password1"])


def test_deactivating_ends_sessions_tokens_and_links_for_good(as_owner, assessor, as_assessor):
    secret, link = create_token(user=assessor, name="script"), reset_link(user=assessor)
    idle_browser = client_of(assessor)
    act_on(as_owner, assessor, "active")
    assert not signs_in("assessor")
    assert as_assessor.get("/account/").status_code == 302
    assert owner_of_token(secret) is None
    act_on(as_owner, assessor, "active", activate="")
    assert idle_browser.get("/account/").status_code == 302
    assert owner_of_token(secret) is None
    assert "has been used" in Client().get(link, follow=True).text
    assert signs_in("assessor")


def test_a_token_is_kept_hashed_and_only_its_owner_revokes_it(assessor, as_assessor, as_organizer):
    made = as_assessor.post("/account/", {"name": "ci"}, follow=True)
    assert made.redirect_chain == [("/account/", 302)]
    secret = re.search(r'value="(ph_[^"]+)"', made.text)[1]
    assert secret not in as_assessor.get("/account/").text
    assert secret not in str(Token.objects.values().get())
    revoke = f"/account/tokens/{Token.objects.get().pk}/revoke/"
    as_organizer.post(revoke)
    assert owner_of_token(secret) == assessor
    as_assessor.post(revoke)
    assert owner_of_token(secret) is None


def test_guessing_pauses_one_name_and_not_the_lab(assessor, second_assessor):
    for _ in range(10):
        signs_in("assessor", "a guess")
    assert (signs_in("assessor"), signs_in("second-assessor")) == (False, True)


def test_organizers_changes_are_logged_and_refused_ones_are_not(campaign, as_organizer):
    as_organizer.post("/c/rivers/topics/new/", {"key": "#7"})
    as_organizer.post("/c/rivers/topics/new/", {"key": "7", "title": "weirs"})
    assert list(LogEntry.objects.values_list("actor", "action", "detail")) == [
        ("organizer", "New topic", "Saved topic 7. Id: 7; Title: weirs")
    ]
    page = as_organizer.get("/c/rivers/settings/log/").text
    assert "weirs" in page
    assert 'role="status">Saved topic 7.' in page


def test_the_account_command_is_logged_in_the_accounts_campaigns(assessor, monkeypatch):
    monkeypatch.setattr("poolhouse.commands.account.open_database", lambda: None)
    CliRunner().invoke(main, ["account", "assessor", "deactivate"], catch_exceptions=False)
    entry = LogEntry.objects.get(campaign__name="Rivers")
    assert (entry.action, entry.detail) == ("Deactivate an account", "assessor")


def test_a_reset_link_is_logged(as_owner, assessor):
    as_owner.post(reverse("reset-password", args=["rivers", assessor.memberships.get().pk]))
    assert LogEntry.objects.get().action == "Reset password"


def test_long_work_is_logged_under_its_title_and_a_preview_is_not(campaign, as_organizer):
    add_run(campaign, "x", {"1": "a"})
    as_organizer.post("/c/rivers/pool/", {"depth": 5, "preview": ""})
    as_organizer.post("/c/rivers/pool/", {"depth": 7})
    entry = LogEntry.objects.get()
    assert entry.action == "Build the pool"
    assert "Depth: 7" in entry.detail


def test_signing_up_asks_for_an_address_only_where_mail_is_set_up(campaign, settings):
    link = invite(campaign=campaign, role="assessor")
    assert 'name="email"' not in Client().get(link).text
    settings.SENDS_MAIL = True
    form = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    Client().post(link, form | {"email": "new@example.org"})
    assert campaign.memberships.get(role="assessor").user.email == "new@example.org"
