"""Connections and fetching through pages, the API and commands, none of which may show a key."""

import base64
import logging
from contextlib import suppress

import pytest
from django.core import serializers
from django.test import Client

from campaigns.connections.managing import save_connection
from campaigns.models import Connection, Job
from campaigns.people.accounts import create_token
from evaluation.scores.context import as_organizer as organizers_view
from poolhouse.exports import EXPORTS, ExportOptions, export
from poolhouse.ops.backup import stored_models
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from tests.cast import client_of
from tests.engines import connect, lucene, titled
from tests.forms import PageForm
from tests.samples import add_qrels, add_topics
from tests.stand_ins import Reply

FETCH, API = "/c/rivers/runs/fetch/", "/api/campaigns/rivers"
SECRET = "sesame/4711+open"
PLACES = {
    "key": {"key": SECRET},
    "password": {"key": f"ann:{SECRET}"},
    "header": {"headers": [f"X-Shop-Token: {SECRET}"]},
    "parameter": {"url": "http://HOST/search?code=sesame%2F4711%2Bopen"},
    "address": {"url": "http://ann:sesame%2F4711%2Bopen@HOST/search"},
}


@pytest.fixture
def engine(stand_in, campaign):
    add_topics(campaign, "1", "2")
    stand_in.answer = lambda asked: lucene(titled("b c a"))
    connect(stand_in)
    return stand_in


@pytest.fixture
def program(organizer):
    token = create_token(user=organizer, name="cron")
    return Client(headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def as_administrator(organizer):
    organizer.is_superuser = True
    organizer.save()
    return client_of(organizer)


def post(program, **body):
    return program.post(f"{API}/runs/fetch", body, "application/json")


def test_the_administrator_adds_and_removes_a_connection(as_administrator, stand_in):
    form = PageForm(as_administrator, "/connections/", "Save")
    typed = {"name": "shop", "key_password": SECRET, "headers_password": f"X-Key: {SECRET}"}
    refused = form.send(url="search.example", **typed).text
    assert "must start with http" in refused
    form.send(url=stand_in.url, **typed)
    assert Connection.objects.get().key == SECRET
    assert "sesame" not in refused + as_administrator.get("/connections/").text
    PageForm(as_administrator, "/connections/", "Remove").send()
    assert not Connection.objects.exists()


def test_an_ended_session_does_not_offer_the_key_again(as_administrator, stand_in):
    form = PageForm(as_administrator, "/connections/", "Save")
    as_administrator.logout()
    assert "sesame" not in form.send(name="shop", url=stand_in.url, key_password=SECRET).text


def test_the_demo_connects_to_nothing(as_administrator, settings):
    settings.DEMO = True
    assert as_administrator.get("/connections/").status_code == 404


def test_a_trial_shows_the_hits_and_stores_nothing(campaign, engine, as_organizer):
    page = PageForm(as_organizer, FETCH, "Try it").send().text
    assert page.index("Title of b") < page.index("Title of c") < page.index("Title of a")
    assert not campaign.runs.exists()


def test_fetching_and_fetching_again(campaign, engine, as_organizer):
    PageForm(as_organizer, FETCH, "Fetch every").send(name="live", request='{"q": "{{query}}"}')
    run = campaign.runs.get()
    PageForm(as_organizer, f"/c/rivers/runs/{run.pk}/", "Fetch again").send()
    PageForm(as_organizer, f"{FETCH}?like={run.pk}", "Fetch every").send(name="other")
    assert {run.name for run in campaign.runs.all()} == {"live", "live-2", "other"}
    assert all("q" in sent.json for sent in engine.requests)


def test_the_api_lists_connections_and_fetches(campaign, engine, program):
    listed = program.get(f"{API}/connections").json()["items"]
    assert listed == [{"name": "shop", "kind": "opensearch", "address": f"{engine.url}/search"}]
    assert post(program, name="live").status_code == 400
    first = post(program, name="live", connection="shop", depth=2)
    assert (first.status_code, first.json()["line_count"]) == (201, 4)
    again = post(program, name="live").json()
    assert (again["name"], again["line_count"]) == ("live-2", 4)


@pytest.mark.parametrize("place", PLACES)
def test_no_key_shows_even_if_the_engine_repeats_it(
    campaign, engine, as_administrator, program, caplog, place
):
    def echo(asked):
        return f"{asked.target} {asked.parameters} {asked.headers}"

    caplog.set_level(logging.DEBUG)
    given = {"url": "http://HOST/search"} | PLACES[place]
    given["url"] = given["url"].replace("HOST", engine.host)
    save_connection(name="shop", kind="opensearch", **given)
    seen = []
    for answer in (
        lambda asked: Reply({"error": echo(asked)}, 403),
        lambda asked: Reply(echo(asked).encode(), 500),
        lambda asked: {echo(asked): 1},
        lambda asked: lucene({"a": {"title": echo(asked), "debug": echo(asked)}}),
    ):
        engine.answer = answer
        seen.append(PageForm(as_administrator, FETCH, "Try it").send().text)
        PageForm(as_administrator, FETCH, "Fetch every").send(name="live")
        seen.append(post(program, name="live", connection="shop").text)
    build_pool(campaign=campaign, depth=1)
    add_qrels(campaign, "1 0 a 1\n")
    pages = ["", "settings/log/", "document/?id=a", f"runs/{campaign.runs.first().pk}/"]
    pages += [f"jobs/{job.pk}/" for job in Job.objects.all()]
    seen += [as_administrator.get(f"/c/rivers/{page}").text for page in pages]
    seen += [as_administrator.get("/connections/").text, program.get(f"{API}/connections").text]
    for what in EXPORTS:
        with suppress(Refusal):
            seen += map(str, export(organizers_view(campaign), what, ExportOptions()).chunks)
    for model in set(stored_models()) - {Connection} | {Job}:
        seen.append(serializers.serialize("json", model.objects.all()))
    everything = " ".join([*seen, caplog.text])
    assert "[hidden]" in everything
    assert "sesame" not in everything
    assert base64.b64encode(f"ann:{SECRET}".encode()).decode()[:12] not in everything


def test_the_commands_connect_try_fetch_and_fetch_again(poolhouse, stand_in, tmp_path):
    stand_in.answer = lambda asked: lucene(titled("b c a"))
    (tmp_path / "topics.tsv").write_text("1\tkettle\n")
    (tmp_path / "request.json").write_text('{"find": "{{query}}"}')
    poolhouse.environment["SHOP_KEY"] = SECRET
    poolhouse("create", "shop")
    poolhouse("import", "shop", "topics", tmp_path / "topics.tsv")
    engine = "--kind", "elasticsearch", "--url", stand_in.url
    printed = poolhouse("connect", "live", *engine, "--key-from", "SHOP_KEY") + poolhouse("connect")
    first = "fetch", "shop", "weekly", "--connection", "live"
    assert "Title of b" in poolhouse(*first, "--try", "kettle")
    printed += poolhouse(*first, "--request", tmp_path / "request.json")
    assert "weekly-2" in poolhouse("fetch", "shop", "weekly")
    assert stand_in.requests[-1].json == {"find": "kettle", "size": 100}
    stand_in.answer = lambda asked: Reply({"error": str(asked.headers)}, 403)
    failed = poolhouse.attempt("fetch", "shop", "weekly")
    assert (failed.returncode, "403" in failed.stderr) == (1, True)
    assert "sesame" not in printed + failed.stderr
