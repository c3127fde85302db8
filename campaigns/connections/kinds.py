"""The kinds of connection. A search engine is data here, which one client reads."""

from dataclasses import dataclass, field

CHAT = "chat"
BASIC = "Basic"


@dataclass(frozen=True)
class ConnectionKind:
    """The paths are JMESPath expressions."""

    label: str
    # The header that carries the key, and the word before it. For BASIC a key is user:password.
    key_header: tuple[str, str] = ("Authorization", "Bearer")
    # A request to start from: a JSON body, or a URL's parameters.
    request: str = ""
    # The request's parameter for the number of hits.
    size: str = ""
    hits: str = "not_null(hits.hits, hits, results, items, docs, @)"
    id: str = "not_null(id, _id, docid, doc_id)"
    fields: str = "not_null(_source, document, fields, @)"
    # From a path that is true of an incomplete reply, to what it means.
    incomplete: dict[str, str] = field(default_factory=dict)
    # The engine cuts a longer list here without saying so, unless it is configured otherwise.
    silent_limit: int | None = None


def _lucene(label: str, scheme: str) -> ConnectionKind:
    return ConnectionKind(
        label,
        ("Authorization", scheme),
        '{"query": {"multi_match": {"query": "{{query}}", "lenient": true}}}',
        size="size",
        hits="hits.hits",
        id="_id",
        fields="not_null(_source, fields)",
        incomplete={
            "_shards.failed > `0`": "a shard failed",
            "timed_out": "the search timed out",
            "_shards.total == `0`": "no index matches the address",
        },
    )


KINDS = {
    "opensearch": _lucene("OpenSearch", BASIC),
    "elasticsearch": _lucene("Elasticsearch", "ApiKey"),
    "solr": ConnectionKind(
        "Solr",
        ("Authorization", BASIC),
        "q={{query}}&defType=dismax&qf=title text",
        size="rows",
        hits="response.docs",
        id="id",
        fields="@",
        incomplete={"responseHeader.partialResults": "the results are partial"},
    ),
    "vespa": ConnectionKind(
        "Vespa",
        request='{"yql": "select * from sources * where userQuery()", "query": "{{query}}"}',
        size="hits",
        hits="root && not_null(root.children, `[]`)",
        # An id that starts with index: is internal, and changes.
        id="(!starts_with(id, 'index:') && id) || fields.documentid",
        fields="fields",
        incomplete={
            "root.errors": "it reports errors",
            "root.coverage.full == `false`": "only part of the documents was searched",
        },
    ),
    "meilisearch": ConnectionKind(
        "Meilisearch",
        request='{"q": "{{query}}"}',
        size="limit",
        hits="hits",
        id="id",
        fields="@",
        silent_limit=1000,
    ),
    "typesense": ConnectionKind(
        "Typesense",
        ("X-TYPESENSE-API-KEY", ""),
        "q={{query}}&query_by=title",
        size="per_page",
        hits="hits",
        id="document.id",
        fields="document",
        incomplete={"search_cutoff": "the search was cut off"},
    ),
    "algolia": ConnectionKind(
        "Algolia",
        ("X-Algolia-API-Key", ""),
        '{"query": "{{query}}", "enableABTest": false, "analytics": false}',
        size="hitsPerPage",
        hits="hits",
        id="objectID",
        fields="@",
        incomplete={"abTestID": "another index may have answered, in an A/B test"},
        silent_limit=1000,
    ),
    "json": ConnectionKind("Any other JSON search", request="q={{query}}"),
    CHAT: ConnectionKind("A language model, in OpenAI's form"),
}
