"""Temporary folders for copies of the database, which a killed process must not leave for ever."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = ".poolhouse-scratch-"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    remove_abandoned_scratch(parent)
    folder = parent / f"{PREFIX}{uuid.uuid4().hex}"
    # Locked before it exists, so that no other process can take it for abandoned.
    with _locked_then_removed(folder):
        folder.mkdir(mode=0o700)
        yield folder


def remove_abandoned_scratch(parent: Path) -> None:
    for folder in parent.glob(PREFIX + "[0-9a-f]" * 32):
        # The folder is in use (filelock's Timeout is an OSError), or is another user's.
        with suppress(OSError), _locked_then_removed(folder):
            pass


@contextmanager
def _locked_then_removed(folder: Path) -> Iterator[None]:
    """The system frees the lock when its process dies."""
    lock = FileLock(f"{folder}.lock")
    lock.acquire(blocking=False)
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)
