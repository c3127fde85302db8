"""Replies in each search engine's form, and the ways in which each fails."""

from campaigns.connections.managing import save_connection
from tests.stand_ins import HANG_UP, Reply


def lucene(documents, *, timed_out=False, **shards):
    """From each document's id to its fields, best first. The scores contradict that order."""
    hits = [
        {"_index": "shop", "_id": id, "_score": rank, "_source": fields}
        for rank, (id, fields) in enumerate(documents.items())
    ]
    shards = {"total": 2, "failed": 0} | shards
    return {"timed_out": timed_out, "_shards": shards, "hits": {"hits": hits}}


def _flat(documents, name="id", **more):
    return [{name: id, **fields, **more} for id, fields in documents.items()]


def solr(documents, **header):
    return {"responseHeader": header, "response": {"docs": _flat(documents, score=1, _version_=7)}}


def vespa(documents, **root):
    children = [{"id": id, "relevance": 1, "fields": fields} for id, fields in documents.items()]
    root = {"id": "toplevel", "coverage": {"full": True}} | root
    return {"root": root | ({"children": children} if children else {})}


def typesense(documents, **more):
    return {"hits": [{"document": each, "text_match": 1} for each in _flat(documents)]} | more


def algolia(documents, **more):
    return {"hits": _flat(documents, "objectID", _highlightResult={"title": "<em>"})} | more


REPLIES = {
    "opensearch": lucene,
    "elasticsearch": lucene,
    "solr": solr,
    "vespa": vespa,
    "meilisearch": lambda documents: {"hits": _flat(documents, _rankingScore=1)},
    "typesense": typesense,
    "algolia": algolia,
    "json": lambda documents: {"results": _flat(documents, score=1)},
}
PART = {"partial": {"title": "From an incomplete reply"}}
# Each may pass, so it is retried: the kind of engine, its reply, and what the error says.
FAILURES = [
    ("opensearch", lucene(PART, failed=1), "a shard failed"),
    ("opensearch", lucene(PART, timed_out=True), "timed out"),
    ("opensearch", lucene({}, total=0), "no index matches"),
    ("opensearch", Reply({"error": {"root_cause": [{"reason": "Busy"}]}}, 429), "429: Busy"),
    ("opensearch", Reply(b"<html>Bad gateway</html>", 502), "it answered 502"),
    ("opensearch", Reply(b'{"hits": {"hits": ['), "not JSON"),
    ("opensearch", HANG_UP, "could not be reached"),
    ("solr", solr(PART, partialResults=True), "partial"),
    ("solr", solr(PART, partialResults="omitted"), "partial"),
    ("vespa", vespa(PART, errors=[{"code": 12, "message": "Timed out"}]), "reports errors"),
    ("vespa", vespa(PART, coverage={"full": False}), "only part"),
    ("typesense", typesense(PART, search_cutoff=True), "cut off"),
    ("algolia", algolia(PART, abTestID=4), "A/B test"),
]


def titled(ids):
    return {id: {"title": f"Title of {id}"} for id in ids.split()}


def query_of(request):
    """In any engine's usual request."""
    asked = request.json if request.body else request.parameters
    query = asked.get("q", asked.get("query"))
    return query["multi_match"]["query"] if isinstance(query, dict) else query


def connect(stand_in, kind="opensearch", path="/search", **more):
    return save_connection(name="shop", kind=kind, url=stand_in.url + path, **more)
