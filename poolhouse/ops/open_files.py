"""Keeping connections and uploads within the system's limit on open files, often 1,024."""

import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler

MAX_CONNECTIONS = 1000
# macOS may refuse more, whatever its hard limit.
WANTED_FILES = 10_240
# For the server's threads: database connections, locks, indexes and uploads.
RESERVED_FILES = 256


def raise_open_file_limit() -> int:
    """Raises the soft limit as far as is needed and allowed, and returns it."""
    if sys.platform == "win32":
        return WANTED_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, WANTED_FILES)), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def connection_limit(open_files: int) -> int:
    # A connection takes a socket, and a temporary file for a large request or reply.
    return min(MAX_CONNECTIONS, max(open_files - RESERVED_FILES, open_files // 2) // 2)


class ClosingUploadHandler(TemporaryFileUploadHandler):
    """Django's own handler keeps every file of a request open until the request ends."""

    def file_complete(self, file_size: int) -> UploadedFile | None:
        upload: Any = self.file
        upload.file = _OpenedForEachRead(upload.file)
        return super().file_complete(file_size)


class _OpenedForEachRead(io.RawIOBase):
    def __init__(self, temporary: Any) -> None:
        self._temporary, self.name, self._position = temporary, temporary.name, 0
        # Closing the inner file frees the descriptor. Closing its wrapper deletes the file.
        temporary.file.close()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with Path(self.name).open("rb") as file:
            file.seek(self._position)
            size = file.readinto(buffer)
        self._position += size
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with Path(self.name).open("rb") as file:
            file.seek(self._position)
            self._position = file.seek(offset, whence)
        return self._position

    def close(self) -> None:
        self._temporary.close()
        super().close()
