"""A server on loopback that stands in for a search engine, a language model or a picture host."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import pytest


class Request(NamedTuple):
    method: str
    # As it was sent, with its parameters.
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def parameters(self):
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    # Bytes are sent as they are, and anything else as JSON.
    body: Any = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


HANG_UP = Reply()


class StandIn(ThreadingHTTPServer):
    """`answer` takes a Request, and returns a Reply, HANG_UP, or the body of a reply with 200.

    Whatever is put in `first` is sent before `answer` is asked, one to a request.
    """

    request_queue_size = 128

    def __init__(self, answer: Callable[[Request], Any] = lambda request: Reply(status=404)):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.first, self.requests = answer, [], []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def reply_to(self, request):
        self.requests.append(request)
        try:
            reply = self.first.pop(0)
        except IndexError:
            reply = self.answer(request)
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.reply_to(Request(self.command, self.path, self.headers, sent))
        if reply is HANG_UP:
            self.close_connection = True
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *message):
        pass


@pytest.fixture
def stand_in(monkeypatch):
    """Set its `answer`. Retries in this process do not wait."""
    monkeypatch.setattr("campaigns.connections.client.FIRST_WAIT", 0)
    with StandIn() as server:
        yield server
