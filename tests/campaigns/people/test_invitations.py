import pytest
from django.test import Client
from django.utils import timezone

from campaigns.lifecycle import create_campaign
from campaigns.models import Invitation, User
from campaigns.people.invitations import invite, invite_first_organizer, remove_member
from poolhouse_core.refusal import Refusal
from tests.cast import PASSWORD


def sign_up(link, name):
    return Client().post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def roles(name):
    return list(User.objects.get(username=name).memberships.values_list("campaign__name", "role"))


def test_a_link_works_once(campaign):
    link = invite(campaign=campaign, role="assessor")
    sign_up(link, "first")
    assert roles("first") == [("Rivers", "assessor")]
    assert sign_up(link, "second").status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_a_link_expires(campaign):
    link = invite(campaign=campaign, role="assessor")
    Invitation.objects.update(expires=timezone.now())
    assert sign_up(link, "late").status_code == 404


def test_someone_with_an_account_joins_with_it(campaign, as_outsider):
    as_outsider.post(invite(campaign=campaign, role="organizer"))
    assert ("Rivers", "organizer") in roles("outsider")


def test_the_first_organizer_gets_the_command_lines_campaigns_and_ends_all_such_links(db):
    create_campaign(name="Made earlier")
    old, new = invite_first_organizer(), invite_first_organizer()
    sign_up(new, "owner")
    create_campaign(name="Made later")
    assert roles("owner") == [("Made earlier", "organizer"), ("Made later", "organizer")]
    assert sign_up(old, "rival").status_code == 404
    assert invite_first_organizer() is None


def test_the_last_organizer_stays(campaign):
    with pytest.raises(Refusal, match="needs an organizer"):
        remove_member(membership=campaign.memberships.get())
    assert roles("organizer") == [("Rivers", "organizer")]
