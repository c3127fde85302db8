"""Asking a live search engine: the request for a query, and the ranking in its reply."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

from campaigns.connections.client import Call, Client, Failure
from campaigns.connections.kinds import KINDS
from campaigns.models import Connection
from poolhouse_core.formats.limits import ID_BYTES
from poolhouse_core.ids.spaces import is_valid_id
from poolhouse_core.refusal import Refusal

QUERY, DEPTH = "{{query}}", "{{depth}}"
SECONDS = 30
USUAL_DEPTH, MOST_DEPTH = 100, 10_000
LONGEST_REQUEST, LONGEST_PATH = 100_000, 1000
# These tell of the query or the engine, not of the document. Assessors must not see them.
NOT_A_FIELD = re.compile(
    r"(?i)[_\[].*|id|objectid|documentid|sddocname|doc_?id|rank|position|distance|relevance"
    r"|(.*_)?score|similarity|highlights?|(match|summary|rank)features"
)
LONGEST_LIST_OF_NUMBERS = 16


class Hits(NamedTuple):
    # By id, best first, each with its fields.
    documents: dict[str, dict[str, Any]]
    repeats: int


@dataclass(frozen=True, kw_only=True)
class SearchRequest:
    """What an organizer writes. Whatever is left empty is the usual one for the engine."""

    # A JSON body, or a URL's parameters.
    request: str = ""
    depth: int | None = None
    hits: str = ""
    id: str = ""
    fields: str = ""


class Engine:
    def __init__(self, connection: Connection, asked: SearchRequest) -> None:
        self.connection, self.kind = connection, KINDS[connection.kind]
        usual = "" if QUERY in connection.url else self.kind.request
        text = re.sub(r"\{\{\s*(query|depth)\s*}}", r"{{\1}}", asked.request).strip() or usual
        if QUERY not in text + connection.url:
            raise Refusal(f"The request has no {QUERY}. Put that where each topic's query goes.")
        if len(text) > LONGEST_REQUEST or "\0" in text:
            raise Refusal(f"A request holds at most {LONGEST_REQUEST:,} characters of text.")
        self._is_json = text.startswith("{") and not text.startswith("{{")
        own = str(dict(self._parsed(text.replace(DEPTH, "0"))).get(self.kind.size, ""))
        self.depth = asked.depth or (own.isdecimal() and int(own[:9])) or USUAL_DEPTH
        if not 1 <= self.depth <= MOST_DEPTH:
            raise Refusal(f"The depth must be from 1 to {MOST_DEPTH:,}.")
        self._template = self._parsed(text.replace(DEPTH, str(self.depth)))
        # A search template has its own parameter for the size.
        if (
            self.kind.size
            and DEPTH not in text + connection.url
            and "/template" not in connection.url
        ):
            others = [each for each in self._template if each[0] != self.kind.size]
            self._template = [*others, (self.kind.size, self.depth)]
        self.asked = replace(asked, request=text, depth=self.depth)
        self._paths = {
            name: _compiled(name, getattr(asked, name) or getattr(self.kind, name))
            for name in ("hits", "id", "fields")
        }

    def search(self, client: Client, query: str) -> Hits:
        """Raises Failure unless the ranking is complete."""
        return client.ask(self._call(query), self._hits)

    def _parsed(self, text: str) -> list[tuple[str, Any]]:
        if not self._is_json:
            return parse_qsl("&".join(text.lstrip("?").splitlines()), keep_blank_values=True)
        try:
            body = json.loads(text)
            json.dumps(_filled(body, ""), allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise Refusal(
                f'The request is not JSON: {error}. Correct it, with "{QUERY}" in quotation marks.'
            ) from None
        return list(body.items())

    def _call(self, query: str) -> Call:
        # A query of dots alone would be read as a step up in the address.
        in_url = quote(query, safe="").replace(".", "%2E")
        url = self.connection.url.replace(DEPTH, str(self.depth)).replace(QUERY, in_url)
        filled = [(name, _filled(value, query)) for name, value in self._template]
        if self._is_json:
            return Call(url, dict(filled))
        parameters = urlencode(filled, quote_via=quote)
        return Call(f"{url}{'&' if '?' in url else '?'}{parameters}" if parameters else url)

    @cached_property
    def _signs(self) -> list[tuple[Any, str]]:
        return [(_compiled("check", path), cause) for path, cause in self.kind.incomplete.items()]

    def _hits(self, reply: Any) -> Hits:
        for path, cause in self._signs:
            if _found(path, reply):
                raise Failure(f"the ranking is incomplete: {cause}", may_pass=True)
        hits = _found(self._paths["hits"], reply)
        if not isinstance(hits, list):
            raise Failure(f"the path to the hits finds no list in a reply with {_keys(reply)}")
        documents: dict[str, dict[str, Any]] = {}
        repeats = 0
        for hit in hits:
            if len(documents) == self.depth:
                break
            found = _found(self._paths["id"], hit)
            id = str(found).strip() if type(found) in (str, int) else ""
            if not is_valid_id(id) or len(id.encode()) > ID_BYTES:
                raise Failure(f"the path to the id finds no usable id in a hit with {_keys(hit)}")
            repeats += id in documents
            documents.setdefault(id, _document_fields(_found(self._paths["fields"], hit)))
        return Hits(documents, repeats)


def _filled(value: Any, query: str) -> Any:
    """The request is parsed before the query goes in, so a query cannot change its structure."""
    if isinstance(value, dict):
        return {name: _filled(each, query) for name, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, query) for each in value]
    return value.replace(QUERY, query) if isinstance(value, str) else value


def _compiled(name: str, path: str) -> Any:
    import jmespath

    try:
        return jmespath.compile(path)
    except (jmespath.exceptions.JMESPathError, RecursionError):
        raise Refusal(
            f"The path to the {name} is not JMESPath. Write it as in hits.hits."
        ) from None


def _found(path: Any, value: Any) -> Any:
    try:
        return path.search(value)
    except (ValueError, TypeError):
        return None


def _keys(value: Any) -> str:
    return (
        ", ".join(map(repr, list(value)[:12])) if isinstance(value, dict) and value else "no keys"
    )


def _document_fields(fields: Any) -> dict[str, Any]:
    return {
        name: value
        for name, value in (fields.items() if isinstance(fields, dict) else ())
        if _is_field(name) and not (isinstance(value, list) and _is_embedding(value))
    }


@lru_cache(1000)
def _is_field(name: str) -> bool:
    return not NOT_A_FIELD.fullmatch(name)


def _is_embedding(values: list[Any]) -> bool:
    return len(values) > LONGEST_LIST_OF_NUMBERS and type(values[0]) in (int, float)
