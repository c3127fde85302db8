"""Every page, and every link on it, for campaigns in states that no single feature expects."""

import html
import json
import re
from collections import Counter
from urllib.parse import parse_qsl, quote, urljoin, urlsplit

import pytest
from django.test import Client

from assessments.judgments.manage_sources import opt_model
from assessments.judgments.record import judge
from assessments.planning.sample import take_sample
from campaigns.documents.importing import import_documents
from campaigns.lifecycle import create_campaign, delete_campaign
from campaigns.models import Campaign, Role
from campaigns.people.accounts import create_token, set_active
from campaigns.topics import import_topics
from evaluation.leaderboard.topics import exclude_topic
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from poolhouse_core.formats.options import ReadOptions
from pooling.pools.build import build_pool
from tests.cast import account, client_of
from tests.poolhouse.web.who_may import API, PAGES
from tests.samples import add_qrels, add_run, file

TOPICS = ["a/b?c", "50%'ž", "3"]
DOCUMENTS = ["x/y?z=1&w", "100%#<b>", "it's", "ђ"]


def _lines(name, records):
    return file(f"{name}.jsonl", "\n".join(map(json.dumps, records)))


@pytest.fixture
def awkward(organizer, settings):
    settings.REQUESTS_A_MINUTE = 10**6
    campaign = create_campaign(name="Реке ž", organizer=organizer)
    topics = [{"id": key, "title": "text"} for key in TOPICS]
    import_topics(campaign=campaign, files=[_lines("topics", topics)])
    documents = [{"id": key, "text": f"Text {n}"} for n, key in enumerate(DOCUMENTS[:3])]
    import_documents(campaign=campaign, files=[_lines("documents", documents)])
    add_run(campaign, "secret/one", dict.fromkeys(TOPICS, " ".join(DOCUMENTS)), team="secret-a")
    build_pool(campaign=campaign, depth=4)
    return campaign


def fill(campaign):
    """A second run, model labels, and judgments by someone who has since left."""
    add_run(campaign, "secret$two", {TOPICS[0]: " ".join(DOCUMENTS[::-1])}, team="secret-b")
    add_qrels(campaign, "".join(f"{topic} 0 {DOCUMENTS[0]} 1\n" for topic in TOPICS))
    add_qrels(campaign, f"{TOPICS[1]} 0 {DOCUMENTS[2]} 1\n", model="labeller")
    opt_model(campaign=campaign, name="labeller", opted_in=True)
    pair = {"topic_id": campaign.topics.get(key=TOPICS[0]).pk, "document": DOCUMENTS[1]}
    for grade in 0, 1:
        user = account(f"assessor-{grade}", campaign, Role.ASSESSOR)
        judge(campaign=campaign, user=user, grade=grade, **pair)
    set_active(user=user, active=False)
    return make_release(campaign=campaign, name="v1")


def addresses(campaign, table, root, groups=None):
    ids = {"run": campaign.runs.first().pk, "own_run": campaign.runs.last().pk}
    ids["topic"] = campaign.topics.first().pk
    for _, group, *rest in map(str.split, table.strip().replace("\n\n", "\n").splitlines()):
        address = rest[-1].replace("topic=1", f"topic={quote(TOPICS[0])}")
        address = address.replace("first-document", quote(DOCUMENTS[0]))
        known = set(re.findall(r"{(\w+)}", address)) <= set(ids)
        wanted = rest[:-1] in ([], ["GET"]) and (not groups or group in groups)
        if address.startswith("~") and known and wanted:
            yield address.format(**ids).replace("~", root.format(quote(campaign.slug)))


def crawl(client, starts):
    """Address, status and content of each kind of page that the starts lead to."""
    waiting, seen = list(starts), Counter()
    for address in waiting:
        parts = urlsplit(address)
        query = dict(parse_qsl(parts.query))
        kind = re.sub(r"/\d+/", "/0/", parts.path), query.get("table"), query.get("format")
        kind += (frozenset(query) & {"topic", "id", "document"},)
        seen[kind] += 1
        if seen[kind] > 1 or query.get("format") in ("pdf", "json"):
            continue
        response = client.get(address)
        text = response.getvalue().decode(errors="replace")
        yield address, response.status_code, text + response.get("Content-Disposition", "")
        # A form's address is not whole without its fields.
        text = re.sub(r"<form[^>]*>", "", text)
        for link in re.findall(r'(?:href|src|hx-get)="((?:/c/|\?)[^"]*)"', text):
            waiting.append(urljoin(address, html.unescape(link)))


def add_set_and_sample(campaign):
    add_run(campaign, "set", {"3": "it's ђ"}, options=ReadOptions(form="set"))
    take_sample(campaign=campaign, strata="1:100%, 4:50%", seed=5)
    fill(campaign)


@pytest.mark.parametrize("change", [None, fill, add_set_and_sample])
def test_no_page_fails_and_no_link_is_dead(awkward, as_organizer, change):
    if change:
        change(awkward)
    starts = list(addresses(awkward, PAGES, "/c/{}/"))
    as_organizer.raise_request_exception = False
    answers = {address: status for address, status, _ in crawl(as_organizer, starts)}
    assert len(answers) > 60
    dead = {at: code for at, code in answers.items() if code >= (500 if at in starts else 400)}
    assert dead == {}


@pytest.mark.parametrize("page", ["", "sampling/", "contributions/"])
def test_a_pool_page_says_why_it_has_no_preview(awkward, as_organizer, page):
    for key in TOPICS:
        exclude_topic(campaign=awkward, key=key, reason="Unclear")
    response = as_organizer.get(f"/c/{awkward.slug}/pool/{page}")
    [reason] = response.context["form"].non_field_errors()
    assert reason in html.unescape(response.text)


def test_anonymous_teams_are_named_nowhere(awkward, outsider):
    release = fill(awkward)
    publish(campaign=awkward, release=release, qrels=True, rankings=True, text=True, anonymous=True)
    token = create_token(user=outsider, name="reader")
    reader = client_of(outsider)
    reader.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    starts = [*addresses(awkward, PAGES, "/c/{}/"), *addresses(awkward, API, "/api/campaigns/{}")]
    answers = list(crawl(reader, starts))
    assert sum(bool(re.search(r"Run \d{4}", text)) for *_, text in answers) > 8
    assert [address for address, _, text in answers if "secret" in text] == []


@pytest.mark.parametrize(
    "address",
    [
        "compare/curves/",
        "compare/differences/",
        "compare/?format=csv",
        "soundness/depths/",
        "soundness/?table=teams&format=json",
    ],
)
def test_a_download_says_what_its_scores_rest_on(awkward, as_organizer, address):
    fill(awkward)
    text = as_organizer.get(f"/c/{awkward.slug}/leaderboard/{address}").getvalue().decode()
    assert "Provisional: judging is incomplete. Rests on model labels." in text


def test_an_offset_beyond_any_list_is_refused(awkward, organizer):
    token = create_token(user=organizer, name="script")
    script = Client(headers={"Authorization": f"Bearer {token}"})
    topics = f"/api/campaigns/{awkward.slug}/topics"
    assert script.get(topics, {"offset": 2}).json()["count"] == 3
    assert script.get(topics, {"offset": 10**30}).status_code == 422


def test_a_campaign_with_a_sample_and_a_published_release_can_be_deleted(awkward):
    add_set_and_sample(awkward)
    publish(campaign=awkward, release=awkward.releases.get())
    delete_campaign(campaign=awkward, confirmation=awkward.name)
    assert not Campaign.objects.exists()
    assert Client().get(f"/c/{awkward.slug}/leaderboard/").status_code in (302, 404)


def test_formats_without_topic_ids_are_offered_once_the_titles_differ(awkward, as_organizer):
    fill(awkward)
    page = f"/c/{awkward.slug}/leaderboard/"
    assert "For Quepid" not in as_organizer.get(page).text
    for key in TOPICS[1:]:
        exclude_topic(campaign=awkward, key=key, reason="Repeated")
    assert "For Quepid" in as_organizer.get(page).text
    qrels = as_organizer.get(f"/c/{awkward.slug}/export/qrels/?format=quepid")
    assert qrels.getvalue().decode().splitlines()[-1] == "text,x/y?z=1&w,1"
