"""The one client for every connection. It bounds concurrency, rate, time and size, and retries."""

import base64
import json
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from itertools import islice
from multiprocessing.pool import ThreadPool
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from campaigns.connections.kinds import BASIC, KINDS
from campaigns.models import Connection
from poolhouse_core.formats.limits import Limit
from poolhouse_core.formats.records import storable

T = TypeVar("T")
R = TypeVar("R")

REPLY_BYTES = Limit("POOLHOUSE_MAX_REPLY_BYTES", 32 * 2**20, "")
ATTEMPTS, FIRST_WAIT = 3, 0.5
# A server that says when to come back is believed this often, and for this long.
ATTEMPTS_IF_ASKED, LONGEST_WAIT = 8, 120
# A call that starts this late does not delay the next, or the rate would never be reached.
LATE_START = 0.02
SHORTEST_SECRET = 8
KEY = "{key}"
SECRET_NAME = re.compile(r"(?i)key|token|secret|auth|pass|sig|cookie|^code$")


class Failure(Exception):
    """A call that gave no usable answer. Its text is a clause, and holds no secret."""

    def __init__(
        self, cause: str, *, may_pass: bool = False, status: int = 0, code: str = ""
    ) -> None:
        super().__init__(cause)
        self.may_pass, self.status, self.code = may_pass, status, code
        self.retry_after: float | None = None


class Call(NamedTuple):
    url: str
    # Sent as JSON in a POST. Without one, the call is a GET.
    body: Any = None


class Client:
    def __init__(self, connection: Connection, seconds: float, attempts: int = ATTEMPTS) -> None:
        import httpx  # Most commands call nobody.

        self._connection, self._seconds, self._attempts = connection, seconds, attempts
        headers = _headers(connection)
        named = [*headers.items(), *parse_qsl(urlsplit(connection.url).query)]
        keys = _keys(connection, named)
        # Any header or parameter may be secret. But one such as index=products, or a very short
        # key, must not be taken out of documents and their ids.
        self._hidden_in_replies = _spellings(key for key in keys if len(key) >= SHORTEST_SECRET)
        others = {value for _, value in named if len(value) >= SHORTEST_SECRET}
        self._hidden_in_errors = _spellings(key for key in keys | others if len(key) >= 3)
        self._http = httpx.Client(
            headers={"User-Agent": "Poolhouse", "Accept": "application/json", **headers},
            timeout=httpx.Timeout(seconds, connect=min(seconds, 10)),
            limits=httpx.Limits(max_keepalive_connections=connection.calls_at_once),
        )
        self._lock, self._next_start = threading.Lock(), 0.0
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        self._http.close()

    def ask(self, call: Call, read: Callable[[Any], R]) -> R:
        """What `read` makes of the reply's JSON. It may raise Failure too."""
        attempt = 0
        while True:
            attempt += 1
            self._wait_for_turn()
            try:
                return read(self._send(call))
            except Failure as failure:
                asked = failure.retry_after
                most = self._attempts if asked is None or self._attempts == 1 else ATTEMPTS_IF_ASKED
                if not failure.may_pass or attempt >= most:
                    raise
                if asked is None:
                    self._closed.wait(FIRST_WAIT * 2 ** (attempt - 1))
                else:
                    with self._lock:  # It asks that of every call, not just this one.
                        self._next_start = max(self._next_start, time.monotonic() + asked)

    def each(
        self, work: Callable[[T], R], items: Iterable[T], on_idle: Callable[[], object]
    ) -> Iterator[list[tuple[T, R | Failure]]]:
        """Results as they arrive, some at a time. The items are read in this thread, as needed."""

        def attempt(item: T) -> tuple[T, R | Failure]:
            try:
                return item, work(item)
            except Failure as failure:
                return item, failure

        at_once, items, pending = self._connection.calls_at_once, iter(items), 0
        done: SimpleQueue[Any] = SimpleQueue()
        # Unlike an executor's threads, these do not keep a stopped command waiting for their calls.
        with ThreadPool(at_once) as threads:
            while True:
                for item in islice(items, 2 * at_once - pending):
                    threads.apply_async(attempt, [item], callback=done.put, error_callback=done.put)
                    pending += 1
                if not pending:
                    return
                try:
                    results = [done.get(timeout=0.25), *(done.get() for _ in range(done.qsize()))]
                except Empty:
                    on_idle()
                    continue
                for error in (each for each in results if isinstance(each, BaseException)):
                    raise error
                pending -= len(results)
                yield results

    def _wait_for_turn(self) -> None:
        while not self._closed.is_set():
            with self._lock:
                now = time.monotonic()
                if (left := self._next_start - now) <= 0:
                    start = max(self._next_start, now - LATE_START)
                    self._next_start = start + 1 / self._connection.calls_per_second
                    return
            self._closed.wait(left)
        raise Failure("the work was stopped")

    def _send(self, call: Call) -> Any:
        import httpx

        deadline, most, body = time.monotonic() + self._seconds, REPLY_BYTES.value, bytearray()
        method = "GET" if call.body is None else "POST"
        try:
            with self._http.stream(method, call.url, json=call.body) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > most:
                        raise Failure(f"the reply passed {most:,} bytes ({REPLY_BYTES.variable})")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.TimeoutException:
            raise Failure(
                f"no answer came within {self._seconds:g} seconds", may_pass=True
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            cause = f"it could not be reached ({_redacted(str(error), self._hidden_in_errors)})"
            raise Failure(cause, may_pass=True) from None
        text = body.decode(errors="replace")
        if not response.is_success:
            raise self._failure(response.status_code, text, response.headers.get("Retry-After", ""))
        try:
            return json.loads(_redacted(text, self._hidden_in_replies))
        except (ValueError, RecursionError):
            raise Failure("the reply is not JSON", may_pass=True) from None

    def _failure(self, status: int, text: str, retry_after: str) -> Failure:
        if status < 400:
            return Failure(f"it redirects ({status}), and no redirect is followed", status=status)
        cause, code = _explanation(text)
        # A server may quote part of a wrong key.
        if status == 401:
            cause = "the key is wrong or missing"
        cause = storable(" ".join(_redacted(cause, self._hidden_in_errors).split()))[:300]
        failure = Failure(
            f"it answered {status}: {cause}".rstrip(":. "),
            may_pass=status in (408, 429) or (status >= 500 and status != 501),
            status=status,
            code=code,
        )
        failure.may_pass &= "insufficient_quota" not in code
        failure.retry_after = _seconds_in(retry_after)
        if (failure.retry_after or 0) > LONGEST_WAIT:
            failure.may_pass = False
        return failure


def _headers(connection: Connection) -> dict[str, str]:
    name, scheme = KINDS[connection.kind].key_header
    key = connection.key
    if scheme == BASIC:
        scheme, key = (BASIC, _base64(key)) if ":" in key else ("Bearer", key)
    is_placed = any(KEY in value for value in connection.headers.values())
    own = {name: f"{scheme} {key}".strip()} if connection.key and not is_placed else {}
    return own | {
        name: v.replace(KEY, connection.key).strip() for name, v in connection.headers.items()
    }


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _keys(connection: Connection, named: list[tuple[str, str]]) -> set[str]:
    """The key, passwords, and the headers and parameters whose names say that they are secret."""
    found = {connection.key, connection.key.partition(":")[2]}
    url = urlsplit(connection.url)
    if url.username or url.password:
        user, password = unquote(url.username or ""), unquote(url.password or "")
        found |= {password or user, _base64(f"{user}:{password}")}
    return found | {
        value.split()[-1] for name, value in named if value.strip() and SECRET_NAME.search(name)
    }


def _spellings(secrets: Iterable[str]) -> list[str]:
    """As a server might repeat them, the longest first."""
    found: set[str] = set()
    for secret in secrets:
        in_json = json.dumps(secret)[1:-1]
        found |= {
            secret,
            quote(secret),
            quote(secret, safe=""),
            in_json,
            in_json.replace("/", "\\/"),
        }
    return sorted(found, key=len, reverse=True)


def _redacted(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text


def _explanation(text: str) -> tuple[str, str]:
    """The message in an error's body, and its codes."""
    import jmespath

    with suppress(ValueError, RecursionError):
        reply = json.loads(text)
        message = jmespath.search(
            "error.root_cause[0].reason || error.message || error.msg || root.errors[0].message "
            "|| message || error || detail",
            reply,
        )
        codes = jmespath.search("[error.code, error.type]", reply) or []
        return str(message or text), " ".join(map(str, filter(None, codes)))
    return "" if text.lstrip().startswith("<") else text, ""


def _seconds_in(retry_after: str) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, TypeError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
