"""Adding, finding and removing connections."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import QuerySet

from campaigns.connections.kinds import CHAT, KINDS
from campaigns.models import Connection
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of

HEADER = re.compile(r"([A-Za-z0-9_-]+)\s*:\s*([ -~]+)")
MOST_AT_ONCE = 64


@transaction.atomic
def save_connection(
    *, name: str, kind: str, url: str, key: str = "", headers: Iterable[str] = (), **limits: Any
) -> Connection:
    """It replaces one of the same name whole, so that no stored key can be sent elsewhere.

    No refusal quotes the URL, the key or a header.
    """
    name, url, key = " ".join(name.split()), url.strip(), key.strip()
    if not (0 < len(name) <= 100 and name.isprintable()):
        raise Refusal("A connection's name needs 1 to 100 characters.")
    if kind not in KINDS:
        raise Refusal(f"There is no kind {kind!r}. Choose from {', '.join(KINDS)}.")
    if not _is_address(url):
        raise Refusal("The URL must start with http:// or https:// and a host, and have no spaces.")
    if not (key.isascii() and key.isprintable()):
        raise Refusal("The key holds a line break or a letter that no header can. Copy it again.")
    parsed = [HEADER.fullmatch(line.strip()) for line in headers if line.strip()]
    if not all(parsed):
        raise Refusal("Write each header as Name: value, in ASCII.")
    connection = Connection(name=name, kind=kind, url=url, key=key)
    connection.headers = {found[1]: found[2] for found in parsed if found}
    for limit, value in limits.items():
        setattr(connection, limit, getattr(connection, limit) if value is None else value)
    if not (
        1 <= connection.calls_at_once <= MOST_AT_ONCE
        and 0.01 <= connection.calls_per_second <= 10_000
    ):
        raise Refusal(f"Allow 1 to {MOST_AT_ONCE} calls at once, and 0.01 to 10,000 a second.")
    Connection.objects.filter(name=name).delete()
    connection.save()
    return connection


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0 and "{" not in parts.netloc
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and url.isprintable() and " " not in url


def connections_to(*, models: bool) -> QuerySet[Connection]:
    """Those to language models, or else those to search engines."""
    connections = Connection.objects.all()
    return connections.filter(kind=CHAT) if models else connections.exclude(kind=CHAT)


def find_connection(name: str, *, models: bool) -> Connection:
    offered = {each.name: each for each in connections_to(models=models)}
    if name not in offered:
        known = f"There are: {some_of(list(offered))}. " if offered else ""
        raise Refusal(
            f"No connection to a {'language model' if models else 'search engine'} is called "
            f"{name!r}. {known}An administrator adds one with `poolhouse connect`."
        )
    return offered[name]


def remove_connection(name: str) -> None:
    if not Connection.objects.filter(name=name).delete()[0]:
        raise Refusal(f"No connection is called {name!r}.")
