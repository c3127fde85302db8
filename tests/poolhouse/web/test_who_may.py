"""Walks every route as each role, in each phase, against the table in who_may.py."""

import re
from typing import NamedTuple

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, resolve

from assessments.judgments.record import judge
from campaigns.connections.managing import save_connection
from campaigns.documents.fields import choose_fields
from campaigns.jobs.running import draft_job
from campaigns.lifecycle import configure_campaign
from campaigns.models import Role
from campaigns.people.accounts import create_token
from campaigns.people.invitations import invite
from campaigns.people.teams import apply_to_take_part, team_named
from campaigns.rules import set_phase
from campaigns.topics import import_topics
from evaluation.releases.publishing import publish
from poolhouse.exports import EXPORTS
from pooling.pools.build import build_pool
from tests.assessments.judging import store
from tests.cast import account, client_of
from tests.poolhouse.web.who_may import API, PAGES, ROLES, STATES, groups
from tests.samples import add_documents, add_qrels, add_run, add_topics, run_text


class Route(NamedTuple):
    name: str
    group: str
    method: str
    address: str
    body: str = ""


def rows(table):
    return [line.split() for line in table.splitlines() if line]


ROUTES = [
    Route(name, group, method, address.replace("~", "/c/rivers/"))
    for name, group, address in rows(PAGES)
    for method in ("GET", "POST")
] + [
    Route(name, group, method, address.replace("~", "/api/campaigns/rivers"), *body)
    for name, group, method, address, *body in rows(API)
]
# What may show in an answer, and to which groups.
SECRETS = {
    "rival-run": ["scores"],
    "rival-team": ["scores"],
    "first-document": ["judges", "qrels", "rankings", "text"],
    "The text of document": ["judges", "text"],
    "a colleague's note": ["organizers"],
    "colleague-name": ["organizers"],
    "model-name": ["organizers"],
    "applicant-name": ["organizers"],
    "hidden-value": ["organizers"],
    "connection-name": ["organizers"],
    "connection-key": [],
}


@pytest.fixture
def things(campaign, assessor, settings):
    """A campaign with something of everything that could leak."""
    settings.REQUESTS_A_MINUTE = 10**6
    add_topics(campaign, "1", "2", "3")
    add_documents(campaign, "second", "third")
    first = {"first-document": "The text of document first-document."}
    store(campaign, first, fields='{"margin": "hidden-value"}', url="hidden-value")
    choose_fields(campaign=campaign, shown=[], searched=["text", "margin"])
    picture = campaign.pictures.create(path="a.png", name="a.png", content_type="image/png")
    save_connection(
        name="connection-name", kind="json", url="http://127.0.0.1/", key="connection-key"
    )
    ranking = {"1": "first-document second third", "2": "second third", "3": "third second"}
    run = add_run(campaign, "rival-run", ranking, team="rival-team")
    own_run = add_run(campaign, "own-run", dict.fromkeys("123", "second"), team="own-team")
    build_pool(campaign=campaign, depth=3)
    add_qrels(campaign, "1 0 first-document 1\n2 0 second 1\n3 0 second 1\n")
    add_qrels(campaign, "1 0 third 1\n", model="model-name")
    colleague = account("colleague-name", campaign, Role.ASSESSOR)
    topic = campaign.topics.get(key="1")
    pair = {"topic_id": topic.pk, "document": "first-document"}
    judge(campaign=campaign, user=colleague, grade=0, note="a colleague's note", **pair)
    configure_campaign(campaign=campaign, open_sign_up=True)
    applicant = account("applicant-name")
    apply_to_take_part(campaign=campaign, user=applicant, team_name="late", message="")
    link = invite(campaign=campaign, role=Role.ASSESSOR)
    draft = draft_job(
        campaign=campaign,
        user=None,
        title="Import topics",
        action=import_topics,
        arguments={"options": {}},
        uploads={"files": [SimpleUploadedFile("topics.tsv", b"9\tweirs\n")]},
    )
    return {
        "topic": topic.pk,
        "run": run.pk,
        "own_run": own_run.pk,
        "member": colleague.memberships.get().pk,
        "person": campaign.sources.filter(kind="person").first().pk,
        "model": campaign.sources.get(kind="model").pk,
        "application": campaign.applications.get().pk,
        "invitation": campaign.invitations.get().pk,
        "invitation_link": link,
        "draft": draft.pk,
        "picture": picture.pk,
    }


class Visitor:
    def __init__(self, user):
        self.user = user
        self.browser = client_of(user) if user else Client()
        self.cookies = dict(self.browser.cookies)
        token = create_token(user=user, name="walk") if user else "none"
        self.program = Client(headers={"Authorization": f"Bearer {token}"})

    def visit(self, route, address):
        """The response, its text, and whether it wrote to the database. All is then undone."""
        writes = []

        def watch(execute, sql, *rest):
            writes.extend(re.findall(r"^(?:INSERT|UPDATE|DELETE)", sql))
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(watch):
            response = self.send(route, address)
            text = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        return response, text.replace("&#x27;", "'"), bool(writes)

    def send(self, route, address):
        if route.body == "FILE":
            upload = SimpleUploadedFile("new.txt", run_text("new", {"1": "third"}).encode())
            return self.program.post(address, {"file": upload})
        if address.startswith("/api/campaigns"):
            return self.program.generic(route.method, address, route.body, "application/json")
        self.browser.cookies.clear()
        self.browser.cookies.update(self.cookies)
        if route.method == "POST":
            return self.browser.post(address, {"assessor": self.user.pk if self.user else ""})
        return self.browser.get(address)


def got_in(route, response):
    if "/0/" in route.address and route.address.startswith("/c/"):
        return hasattr(response.wsgi_request, "access")
    sent_to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return response.status_code not in (401, 403, 404) and not sent_to_sign_in


def test_every_route_is_in_the_table(things):
    def names(patterns):
        for pattern in patterns:
            yield from (
                names(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.name]
            )

    assert set(names(get_resolver().url_patterns)) == {route.name for route in ROUTES}
    exported = {route.address.split("/")[-2] for route in ROUTES if route.name == "export"}
    assert exported == set(EXPORTS)
    for name, _, address in rows(PAGES):
        path = address.replace("~", "/c/rivers/").format(**things).partition("?")[0]
        assert resolve(path).url_name == name


@pytest.mark.parametrize("state", STATES)
def test_each_role_reaches_what_the_table_says(
    state, campaign, things, organizer, assessor, outsider
):
    phase, published = STATES[state]
    set_phase(campaign=campaign, phase=phase)
    if published:
        publish(campaign=campaign, **dict.fromkeys(published.split(), True))
    may = groups(phase, published)
    participant = account(
        "participant", campaign, Role.PARTICIPANT, team_named(campaign, "own-team")
    )
    users = organizer, assessor, participant, outsider, None
    faults = []
    for role, visitor in zip(ROLES, map(Visitor, users), strict=True):
        hidden = [secret for secret, to in SECRETS.items() if not any(role in may[g] for g in to)]
        hidden.append(str(campaign.uid))
        for route in ROUTES:
            address = route.address.format(**things)
            response, text, wrote = visitor.visit(route, address)
            tokenless = role == "visitor" and address.startswith("/api/campaigns")
            allowed = role in may[route.group] and not tokenless
            seen = f"{role} {route.method} {address}: {response.status_code}"
            if response.status_code in (422, 500) or (
                response.status_code != 405 and got_in(route, response) != allowed
            ):
                faults.append(f"{seen}, but should be {'open' if allowed else 'closed'}")
            if wrote and not allowed:
                faults.append(f"{seen}, and it wrote to the database")
            faults += [
                f"{seen} shows {secret}"
                for secret in hidden
                if secret in text and secret not in address
            ]
    assert faults == []


def test_a_campaign_of_ones_own_opens_no_object_of_another(things, outsider):
    visitor, faults = Visitor(outsider), []
    for route in ROUTES:
        if "/rivers/" in route.address and "{" in route.address:
            address = route.address.format(**things).replace("/rivers/", "/elsewhere/")
            response, _, wrote = visitor.visit(route, address)
            if route.name == "preview-upload":
                # An upload that is no longer a draft leads to the visitor's own result page.
                assert response["Location"] == "/c/elsewhere/topics/"
                assert not wrote or route.method == "POST", "only the POST is logged"
                continue
            if response.status_code not in (400, 404, 405) or wrote:
                faults.append(f"{route.method} {address}: {response.status_code}")
    assert faults == []
