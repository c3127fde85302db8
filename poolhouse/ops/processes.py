"""The server's child processes, which it restarts if they die and which end with it."""

import atexit
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any

from poolhouse.ops.startup import tune_memory


def keep_running(target: Callable[..., None], *arguments: Any) -> None:
    def start() -> BaseProcess:
        child = multiprocessing.get_context("spawn").Process(
            target=_run, args=[target, *arguments], daemon=True
        )
        child.start()
        # Asked to stop, a worker would finish its job first. An interrupted job starts again.
        atexit.register(child.kill)
        return child

    def supervise(child: BaseProcess) -> None:
        while True:
            child.join()
            time.sleep(1)
            if not threading.main_thread().is_alive():
                return
            child = start()

    threading.Thread(target=supervise, args=[start()], daemon=True).start()


def _run(target: Callable[..., None], *arguments: Any) -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    # Ctrl-C reaches the whole process group, and must not print a traceback while this starts.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_memory()
    target(*arguments)
