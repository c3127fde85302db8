import re

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.accounts import create_token, owner_of_token
from campaigns.invitations import invite
from campaigns.models import LogEntry, Membership, Token
from tests.cast import PASSWORD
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


def test_an_organizers_reset_link_works_once(as_organizer, assessor):
    link = re.search(r'value="(http[^"]+)"', act_on(as_organizer, assessor, "reset").text)[1]
    use(link)
    assert signs_in("assessor", NEW["new_password1"])
    assert "has been used" in Client().get(link, follow=True).text


@pytest.mark.parametrize("action", ["reset", "active"])
def test_an_organizer_cannot_take_an_account_that_reaches_further(
    campaign, as_organizer, outsider, action
):
    Membership.objects.create(campaign=campaign, user=outsider, role="assessor")
    assert act_on(as_organizer, outsider, action).status_code == 400
    assert signs_in("outsider")


def test_a_reset_link_goes_by_mail_only_where_mail_is_set_up(assessor, settings, mailoutbox):
    assessor.email = "assessor@example.org"
    assessor.save()
    assert Client().post("/reset/", {"email": assessor.email}).status_code == 404
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://judging.example.org"
    Client().post("/reset/", {"email": assessor.email})
    use(re.search(r"https://judging.example.org(\S+)", mailoutbox[0].body)[1])
    assert signs_in("assessor", NEW["new_password1"])


def test_deactivating_ends_sessions_and_tokens(as_organizer, assessor, as_assessor):
    secret = create_token(user=assessor, name="script")
    act_on(as_organizer, assessor, "active")
    assert not signs_in("assessor")
    assert as_assessor.get("/account/").status_code == 302
    assert owner_of_token(secret) is None
    act_on(as_organizer, assessor, "active", activate="")
    assert signs_in("assessor")


def test_a_token_is_kept_hashed_and_only_its_owner_revokes_it(assessor, as_assessor, as_organizer):
    secret = re.search(r'value="(ph_[^"]+)"', as_assessor.post("/account/", {"name": "ci"}).text)[1]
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
    as_organizer.post("/c/rivers/topics/new/", {"key": "two words"})
    as_organizer.post("/c/rivers/topics/new/", {"key": "7", "title": "weirs"})
    assert list(LogEntry.objects.values_list("actor", "action", "detail")) == [
        ("organizer", "New topic", "Saved topic 7. key: 7; title: weirs")
    ]
    page = as_organizer.get("/c/rivers/settings/log/").text
    assert "weirs" in page
    assert 'role="status">Saved topic 7.' in page


def test_a_reset_link_is_logged_though_nothing_is_stored(as_organizer, assessor):
    as_organizer.post(reverse("reset-password", args=["rivers", assessor.memberships.get().pk]))
    assert LogEntry.objects.get().action == "Reset password"


def test_long_work_is_logged_under_its_title_and_a_preview_is_not(campaign, as_organizer):
    add_run(campaign, "x", {"1": "a"})
    as_organizer.post("/c/rivers/pool/", {"depth": 5, "preview": ""})
    as_organizer.post("/c/rivers/pool/", {"depth": 7})
    entry = LogEntry.objects.get()
    assert entry.action == "Build the pool"
    assert "depth: 7" in entry.detail


def test_signing_up_asks_for_an_address_only_where_mail_is_set_up(campaign, settings):
    link = invite(campaign=campaign, role="assessor")
    assert 'name="email"' not in Client().get(link).text
    settings.SENDS_MAIL = True
    form = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    Client().post(link, form | {"email": "new@example.org"})
    assert campaign.memberships.get(role="assessor").user.email == "new@example.org"
