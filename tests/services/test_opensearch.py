"""Against a real OpenSearch: `make test-services TEST_OPENSEARCH_URL=http://127.0.0.1:9200`."""

import csv
import json
import os
import re
import uuid

import httpx
import pytest

from assessments.judgments.import_qrels import import_qrels
from campaigns.connections.managing import save_connection
from campaigns.documents.stored import documents_by_key
from campaigns.topics import import_topics
from evaluation.scores.context import as_organizer
from poolhouse.exports import ExportOptions, export
from poolhouse_core.refusal import Refusal
from pooling.retrieval.fetching import fetch_run
from tests.energy import rankings


def matching(query):
    return {"query": {"match": {"text": query}}}


@pytest.fixture(scope="module")
def texts(shared_data):
    trec = (shared_data / "vaswani" / "doc-text.trec").read_text()
    return dict(re.findall(r"(?s)<DOCNO>(\d+)</DOCNO>\s*(.*?)\s*</DOC>", trec))


@pytest.fixture(scope="module")
def index(texts):
    """The address of a new index that holds vaswani."""
    if not (server := os.environ.get("TEST_OPENSEARCH_URL")):
        pytest.fail("Give an OpenSearch's address in TEST_OPENSEARCH_URL.", pytrace=False)
    url = f"{server.rstrip('/')}/poolhouse-test-{uuid.uuid4().hex}"
    lines = "".join(
        f"{json.dumps({'index': {'_id': id}})}\n{json.dumps({'text': text})}\n"
        for id, text in texts.items()
    )
    httpx.put(url, json={"settings": {"number_of_replicas": 0}}, timeout=60).raise_for_status()
    try:
        headers = {"Content-Type": "application/x-ndjson"}
        loaded = httpx.post(f"{url}/_bulk?refresh", content=lines, headers=headers, timeout=120)
        assert not loaded.json()["errors"]
        # Merging later could reorder tied documents.
        for step in "_forcemerge?max_num_segments=1", "_refresh":
            httpx.post(f"{url}/{step}", timeout=120).raise_for_status()
        yield url
    finally:
        httpx.delete(url, timeout=60)


@pytest.fixture
def campaign(campaign, shared_data):
    import_topics(campaign=campaign, files=[shared_data / "vaswani" / "query-text.trec"])
    return campaign


def fetch(campaign, url, **asked):
    save_connection(name="real", kind="opensearch", url=f"{url}/_search")
    fetch_run(campaign=campaign, name="live", connection="real", **asked)


def test_a_fetched_run_is_the_engines_own(campaign, index, texts, shared_data):
    fetch(campaign, index, request=json.dumps(matching("{{query}}")))
    queries = dict(campaign.topics.values_list("key", "title"))
    with httpx.Client(base_url=index, timeout=60) as engine:
        own = {
            key: engine.post("_search", json=matching(query) | {"size": 100}).json()["hits"]["hits"]
            for key, query in queries.items()
        }
    assert len(own) == 93
    expected = {key: " ".join(hit["_id"] for hit in hits) for key, hits in own.items()}
    assert rankings(campaign, "live") == expected
    best = own["1"][0]["_id"]
    assert documents_by_key(campaign, [best])[best].text == texts[best]

    qrels = shared_data / "vaswani" / "qrels"
    import_qrels(campaign=campaign, files=[qrels])
    ratings = {key: [] for key in queries}
    for key, _, id, grade in map(str.split, qrels.read_text().splitlines()):
        ratings[key].append({"_index": index.rpartition("/")[2], "_id": id, "rating": int(grade)})
    asked = {
        "requests": [
            {"id": key, "request": matching(query), "ratings": ratings[key]}
            for key, query in queries.items()
        ],
        "metric": {"precision": {"k": 10}},
    }
    evaluated = httpx.post(f"{index}/_rank_eval", json=asked, timeout=60).json()
    assert evaluated["failures"] == {}
    table = export(as_organizer(campaign), "leaderboard", ExportOptions(measures=["P@10"]))
    [row] = csv.DictReader("".join(table.chunks).splitlines())
    assert float(row["P@10"]) == pytest.approx(evaluated["metric_score"], abs=1e-9)
    print(f"P@10 is {row['P@10']}, and {evaluated['metric_score']} by _rank_eval.")


def test_the_usual_request_works(campaign, index):
    fetch(campaign, index, depth=10)
    assert campaign.runs.get().line_count == 930


@pytest.mark.parametrize(
    ("ending", "request_text", "cause"),
    [
        ("-missing*", "", "no index matches"),
        ("-missing", "", "404: no such index"),
        ("", '{"query": {"match": {"text": "{{query}}"}}, "from": 9999}', "400: Result window"),
    ],
)
def test_the_engines_refusals_are_explained(campaign, index, ending, request_text, cause):
    with pytest.raises(Refusal, match=cause):
        fetch(campaign, index + ending, request=request_text)
    assert not campaign.runs.exists()
