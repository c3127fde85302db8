import base64
import gzip
import json
import threading
import time
from urllib.parse import unquote

import pytest

from campaigns.connections.client import ATTEMPTS, Call, Client, Failure
from campaigns.connections.kinds import CHAT, KINDS
from campaigns.connections.managing import save_connection
from campaigns.documents.stored import documents_by_key
from campaigns.models import Document
from poolhouse_core.refusal import Refusal
from pooling.retrieval.fetching import fetch_arguments, fetch_run, try_request
from pooling.runs.store import load_runs
from tests.engines import FAILURES, REPLIES, connect, lucene, query_of, titled, vespa
from tests.stand_ins import Reply, StandIn

AWKWARD = '12" pan\\", "size": 1} &rows=1#+%20 {{depth}} ../é'


@pytest.fixture
def campaign(campaign):
    campaign.topics.create(key="1", title="kettle")
    campaign.topics.create(key="2", title="toaster")
    return campaign


@pytest.fixture
def engine(stand_in, db):
    stand_in.answer = lambda request: lucene(titled("b c a"))
    connect(stand_in)
    return stand_in


def fetch(campaign, name="live", **asked):
    fetch_run(campaign=campaign, name=name, connection="shop", **asked)
    return campaign.runs.latest("pk")


def rankings(run):
    runs, runset = load_runs(run.campaign)
    place = [each.pk for each in runs].index(run.pk)
    return {
        key: " ".join(topic.documents.gather(topic.ranking(place)))
        for key, topic in runset.topics.items()
    }


def stored(campaign, key):
    return documents_by_key(campaign, [key])[key]


def is_untouched(campaign):
    return not (campaign.runs.exists() or Document.objects.exists())


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {CHAT}))
def test_each_preset_ranks_by_position_and_stores_the_fields(campaign, stand_in, kind):
    found = {id: fields | {"brand": "Acme"} for id, fields in titled("b c a").items()}
    stand_in.answer = lambda asked: REPLIES[kind](found if query_of(asked) == "kettle" else {})
    connect(stand_in, kind)
    assert rankings(fetch(campaign, depth=7)) == {"1": "b c a"}
    document = stored(campaign, "c")
    assert (document.title, document.titled_fields) == ("Title of c", {"brand": "Acme"})
    sent = stand_in.requests[0]
    if size := KINDS[kind].size:
        assert int((sent.json if sent.body else sent.parameters)[size]) == 7


@pytest.mark.parametrize(("kind", "reply", "cause"), FAILURES)
def test_a_failure_is_retried_and_never_stored(campaign, stand_in, kind, reply, cause):
    whole = REPLIES[kind](titled("a b"))
    stand_in.answer = lambda asked: reply if query_of(asked) == "toaster" else whole
    connect(stand_in, kind)
    with pytest.raises(Refusal, match=f"topic 2: .*{cause}.*Nothing was stored"):
        fetch(campaign)
    assert list(map(query_of, stand_in.requests)).count("toaster") == ATTEMPTS
    assert is_untouched(campaign)

    stand_in.first, stand_in.answer = [reply, reply], lambda asked: whole
    assert rankings(fetch(campaign)) == {"1": "a b", "2": "a b"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({"error": {"root_cause": [{"reason": "Too deep"}]}}, 400), "400: Too deep"),
        (Reply({"message": "Up to 250 hits a page."}, 422), "422: Up to 250 hits a page"),
        (Reply(b"", 401), "the key is wrong or missing"),
        (Reply(b"", 429, {"Retry-After": "3600"}), "429"),
        ({"took": 3}, "finds no list in a reply with 'took'"),
        (None, "finds no list"),
        ({"hits": {"hits": [{"_index": "shop"}]}}, "no usable id in a hit with '_index'"),
        (lucene({"a\ud800": {}}), "no usable id"),
        (lucene({"a\nb": {}}), "no usable id"),
    ],
)
def test_a_failure_that_will_not_pass_is_not_retried(campaign, engine, reply, cause):
    campaign.topics.filter(key="2").delete()
    engine.answer = lambda asked: reply
    with pytest.raises(Refusal, match=cause):
        fetch(campaign)
    assert len(engine.requests) == 1
    assert is_untouched(campaign)


def test_a_redirect_is_not_followed(campaign, engine):
    with StandIn() as elsewhere:
        engine.answer = lambda asked: Reply(status=307, headers={"Location": elsewhere.url})
        with pytest.raises(Refusal, match="no redirect is followed"):
            fetch(campaign)
    assert elsewhere.requests == []


@pytest.mark.parametrize("packed", [False, True])
def test_a_reply_may_not_pass_the_limit(campaign, engine, monkeypatch, packed):
    monkeypatch.setenv("POOLHOUSE_MAX_REPLY_BYTES", "5000")
    body = json.dumps(lucene({"a": {"text": "long " * 2000}})).encode()
    reply = Reply(gzip.compress(body), 200, {"Content-Encoding": "gzip"}) if packed else body
    engine.answer = lambda asked: reply
    with pytest.raises(Refusal, match="passed 5,000 bytes"):
        fetch(campaign)


def test_a_silent_engine_is_given_up_on(stand_in, db):
    stand_in.answer = lambda asked: time.sleep(0.5)
    with Client(connect(stand_in), 0.05) as client, pytest.raises(Failure, match="no answer came"):
        client.ask(Call(stand_in.url), str)


def test_the_engine_says_when_to_come_back(campaign, engine):
    engine.first, start = [Reply(b"", 429, {"Retry-After": "0.3"})], time.monotonic()
    with Client(connect(engine), 5) as client:
        client.ask(Call(engine.url), str)
    assert time.monotonic() - start >= 0.3


def test_calls_are_bounded_in_number_and_in_rate(stand_in, db):
    places, crowded = threading.Semaphore(2), []

    def answer(asked):
        crowded.append(not places.acquire(blocking=False))
        time.sleep(0.02)
        places.release()
        return {}

    def seconds_for_ten(**limits):
        with Client(connect(stand_in, **limits), 5) as client:
            start = time.monotonic()
            list(client.each(lambda _: client.ask(Call(stand_in.url), str), range(10), list))
            return time.monotonic() - start

    stand_in.answer = answer
    seconds_for_ten(calls_at_once=2, calls_per_second=10_000)
    assert crowded == [False] * 10
    assert seconds_for_ten(calls_per_second=30) >= 0.28


def test_the_query_stays_text_in_json(campaign, engine):
    topic = campaign.topics.create(key="3", title=AWKWARD)
    try_request(topic=topic, connection="shop", request='{"q": ["is {{ query }}"], "size": 5}')
    assert engine.requests[0].json == {"q": [f"is {AWKWARD}"], "size": 5}


@pytest.mark.parametrize("query", [AWKWARD, ".."])
def test_the_query_stays_text_in_a_url(campaign, stand_in, query):
    stand_in.answer = lambda asked: []
    connect(stand_in, "json", "/find/{{query}}/hits?shop=1")
    topic = campaign.topics.create(key="3", title=query)
    try_request(topic=topic, connection="shop", request="q={{query}}&n={{depth}}")
    [sent] = stand_in.requests
    assert list(map(unquote, sent.path.split("/"))) == ["", "find", query, "hits"]
    assert sent.parameters == {"shop": "1", "q": query, "n": "100"}


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"request": '{"q": "kettle"}'}, "has no {{query}}"),
        ({"request": '{"q": {{query}}}'}, "in quotation marks"),
        ({"request": '{"q": "{{query}}", "size": 10001}'}, "from 1 to 10,000"),
        ({"hits": "hits["}, "not JMESPath"),
        ({"name": "two words"}, "cannot be a run's tag"),
    ],
)
def test_a_faulty_request_is_refused_unsent(campaign, engine, asked, cause):
    with pytest.raises(Refusal, match=cause):
        fetch(campaign, **asked)
    assert engine.requests == []


def test_paths_find_the_hits_in_any_reply(campaign, stand_in):
    found = [{"sku": sku, "about": {"name": "Pan"}} for sku in (7, "Annual Report.pdf", 9)]
    stand_in.answer = lambda asked: {"data": {"found": found}}
    connect(stand_in, "json")
    run = fetch(campaign, hits="data.found", id="sku", fields="about", depth=2)
    assert rankings(run)["1"] == "7 Annual Report.pdf"
    assert stored(campaign, "Annual Report.pdf").title == "Pan"


def test_an_id_from_two_indexes_keeps_its_first_rank(campaign, engine):
    hits = [{"_id": id, "_score": None} for id in "abac"]
    engine.answer = lambda asked: {"hits": {"hits": hits}}
    run = fetch(campaign)
    assert rankings(run)["1"] == "a b c"
    assert "2 hits repeated an id, which keeps its first rank." in run.notes


def test_an_internal_vespa_id_is_not_used(campaign, stand_in):
    found = {"index:shop/0/1f": {"documentid": "id:shop:item::7"}}
    stand_in.answer = lambda asked: vespa(found)
    connect(stand_in, "vespa")
    assert rankings(fetch(campaign))["1"] == "id:shop:item::7"


def test_an_engines_own_limit_is_noted(campaign, stand_in):
    stand_in.answer = lambda asked: {"hits": [{"id": number} for number in range(1000)]}
    connect(stand_in, "meilisearch")
    assert "no more than 1,000 hits" in " ".join(fetch(campaign, depth=2000).notes)


def test_no_hits_at_all_is_a_faulty_request(campaign, engine):
    engine.answer = lambda asked: lucene({})
    with pytest.raises(Refusal, match="no hits for any topic"):
        fetch(campaign)


def test_any_value_can_be_a_field(campaign, engine):
    fields = {"title": "a\0b\ud800", "tags": ["x", "y"], "size": {"cm": 3}, "n\0": None, "": 1}
    engine.answer = lambda asked: lucene({"a": fields | {"vector": [0.5] * 99}})
    fetch(campaign)
    assert "vector" not in stored(campaign, "a").titled_fields


def test_fetching_again_repeats_the_request_under_the_next_name(campaign, engine):
    first = fetch(campaign, request='{"find": "{{query}}", "size": 2}')
    engine.answer = lambda asked: lucene({"c": {"brand": "Acme"}, "d": {}})
    fetch_run(campaign=campaign, **fetch_arguments(first))
    second = campaign.runs.get(name="live-2")
    assert (rankings(first)["1"], rankings(second)["1"]) == ("b c", "c d")
    assert engine.requests[-1].json["size"] == 2
    assert second.settings["request"] == first.settings["request"]
    assert second.settings["fetched"] >= first.settings["fetched"]
    document = stored(campaign, "c")
    assert (document.title, document.titled_fields) == ("Title of c", {"brand": "Acme"})


def test_an_unchanged_ranking_is_still_a_new_run(campaign, engine):
    assert [fetch(campaign).name for _ in range(3)] == ["live", "live-2", "live-3"]


@pytest.mark.parametrize(
    ("kind", "given", "header", "value"),
    [
        (
            "opensearch",
            {"key": "ann:pw"},
            "Authorization",
            f"Basic {base64.b64encode(b'ann:pw').decode()}",
        ),
        ("elasticsearch", {"key": "k"}, "Authorization", "ApiKey k"),
        ("typesense", {"key": "k"}, "X-Typesense-Api-Key", "k"),
        ("json", {"key": "k", "headers": ["X-Own: a {key}"]}, "X-Own", "a k"),
        ("json", {"key": "k", "headers": ["X-Own: a {key}"]}, "Authorization", None),
    ],
)
def test_the_key_goes_where_the_engine_wants_it(campaign, stand_in, kind, given, header, value):
    stand_in.answer = lambda asked: REPLIES[kind](titled("a"))
    connect(stand_in, kind, **given)
    fetch(campaign)
    assert stand_in.requests[0].headers[header] == value


def test_a_language_model_is_no_search_engine(campaign, stand_in):
    save_connection(name="shop", kind=CHAT, url=stand_in.url)
    with pytest.raises(Refusal, match="No connection to a search engine"):
        fetch(campaign)


def test_any_parameter_is_hidden_in_an_error_but_stays_in_documents(campaign, stand_in):
    connect(stand_in, path="/search?index=products")
    stand_in.answer = lambda asked: Reply({"error": asked.target}, 404)
    with pytest.raises(Refusal, match=r"index=\[hidden]"):
        fetch(campaign)
    stand_in.answer = lambda asked: lucene(titled("products/7"))
    assert rankings(fetch(campaign))["1"] == "products/7"
