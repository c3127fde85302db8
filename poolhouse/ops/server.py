"""The web server."""

import gc
import importlib
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable
from ctypes import c_int
from socket import socket
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from poolhouse.ops.open_files import connection_limit, raise_open_file_limit
from poolhouse.ops.processes import keep_running
from poolhouse.ops.startup import open_database
from poolhouse.ops.worker import work_for_server
from poolhouse_core.refusal import Refusal

THREADS = 16
# A shared array of how many requests each process is answering.
Counts = Any


class RequestCounter:
    """WSGI middleware that tells the worker's process how many requests are being answered."""

    def __init__(self, application: Callable[..., Any], counts: Counts, number: int) -> None:
        self._application, self._lock = application, threading.Lock()
        self._counts, self._number = counts, number
        counts[number] = 0

    def __call__(self, *request: Any) -> Any:
        with self._lock:
            self._counts[self._number] += 1
        try:
            return self._application(*request)
        finally:
            with self._lock:
                self._counts[self._number] -= 1


def serve(*, host: str, port: int, announce: Callable[[str], None], processes: int = 1) -> None:
    """Serve until stopped. `announce` gets the site's address once it is listening."""
    # Each process writes its own count. A shared lock would stay held if its holder were killed.
    counts = multiprocessing.RawArray(c_int, processes)
    channels: dict[int, Any] = {}
    try:
        server = _create_server(counts, 0, host=host, port=port, map=channels)
    except (OSError, ValueError) as error:
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from error
    # A name such as localhost has several sockets.
    sockets = [each.socket for each in channels.values() if each.accepting]
    bound = sockets[0].getsockname()[1]
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    keep_running(work_for_server, counts)
    for number in range(1, processes):
        keep_running(_serve_too, counts, number, sockets)
    announce(settings.PUBLIC_URL or f"http://{f'[{shown}]' if ':' in shown else shown}:{bound}")
    server.run()


def _serve_too(counts: Counts, number: int, sockets: list[socket]) -> None:
    open_database(wait=True)
    _create_server(counts, number, sockets=sockets).run()


def _create_server(counts: Counts, number: int, **listening: Any) -> Any:
    proxy: dict[str, Any] = {}
    if settings.TRUSTED_PROXY:
        headers = "x-forwarded-for x-forwarded-proto"
        proxy = {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": headers}
    server = create_server(
        RequestCounter(get_wsgi_application(), counts, number),
        threads=THREADS,
        connection_limit=connection_limit(raise_open_file_limit()),
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        ident="Poolhouse",
        # RedirectLoopMiddleware must see these headers. Django takes no address from them.
        clear_untrusted_proxy_headers=not settings.BEHIND_TLS,
        **proxy,
        **listening,
    )
    threading.Thread(target=_warm_up, daemon=True).start()
    return server


def _warm_up() -> None:
    """Load what the first page, report and chart would otherwise wait a second for."""
    for module in settings.ROOT_URLCONF, "scipy.special", "matplotlib.figure":
        importlib.import_module(module)
    # Or every full collection walks all of those modules while every request waits.
    gc.freeze()
