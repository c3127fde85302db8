"""The web server."""

import gc
import importlib
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable
from ctypes import c_int
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from poolhouse.ops.open_files import connection_limit, raise_open_file_limit
from poolhouse.ops.worker import keep_worker_alive
from poolhouse_core.refusal import Refusal

THREADS = 16


class RequestCounter:
    """WSGI middleware that tells the worker's process how many requests are being answered."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self._application, self._lock = application, threading.Lock()
        # Shared without a lock, which a killed worker would never release.
        self.active = multiprocessing.RawValue(c_int)

    def __call__(self, *request: Any) -> Any:
        with self._lock:
            self.active.value += 1
        try:
            return self._application(*request)
        finally:
            with self._lock:
                self.active.value -= 1


def serve(*, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until stopped. `announce` gets the site's address once it is listening."""
    proxy: dict[str, Any] = {}
    if settings.TRUSTED_PROXY:
        headers = "x-forwarded-for x-forwarded-proto"
        proxy = {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": headers}
    application = RequestCounter(get_wsgi_application())
    try:
        server: Any = create_server(
            application,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=connection_limit(raise_open_file_limit()),
            asyncore_use_poll=True,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            ident="Poolhouse",
            # RedirectLoopMiddleware must see these headers. Django takes no address from them.
            clear_untrusted_proxy_headers=not settings.BEHIND_TLS,
            **proxy,
        )
    except (OSError, ValueError) as error:
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from error
    # A name such as localhost gives one server with several sockets.
    bound = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    threading.Thread(target=keep_worker_alive, args=[application.active], daemon=True).start()
    threading.Thread(target=_warm_up, daemon=True).start()
    announce(settings.PUBLIC_URL or f"http://{f'[{shown}]' if ':' in shown else shown}:{bound}")
    server.run()


def _warm_up() -> None:
    """Load what the first page, report and chart would otherwise wait a second for."""
    for module in settings.ROOT_URLCONF, "scipy.special", "matplotlib.figure":
        importlib.import_module(module)
    # Or every full collection walks all of those modules while every request waits.
    gc.freeze()
