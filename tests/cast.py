"""The fixed cast: one campaign, its organizer and assessors, an outsider and a visitor."""

import pytest
from django.test import Client

from campaigns.lifecycle import create_campaign
from campaigns.models import Membership, Role, User

PASSWORD = "a long enough password"


def account(name, campaign=None, role=None, team=None):
    user = User.objects.create_user(name, password=PASSWORD)
    if campaign:
        Membership.objects.create(campaign=campaign, user=user, role=role, team=team)
    return user


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def organizer(db):
    return account("organizer")


@pytest.fixture
def campaign(organizer):
    return create_campaign(name="Rivers", organizer=organizer)


@pytest.fixture
def assessor(campaign):
    return account("assessor", campaign, Role.ASSESSOR)


@pytest.fixture
def second_assessor(campaign):
    return account("second-assessor", campaign, Role.ASSESSOR)


@pytest.fixture
def outsider(db):
    """Organizes another campaign."""
    user = account("outsider")
    create_campaign(name="Elsewhere", organizer=user)
    return user


@pytest.fixture
def as_organizer(organizer):
    return client_of(organizer)


@pytest.fixture
def as_assessor(assessor):
    return client_of(assessor)


@pytest.fixture
def as_outsider(outsider):
    return client_of(outsider)


@pytest.fixture
def as_visitor(db):
    return Client()
