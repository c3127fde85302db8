"""The layers between stored bytes and a reader: decompression, a size limit, UTF-8."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, cast

from poolhouse_core.formats.problems import InputError, Problem

# A frame of data, or a skippable one, with which pzstd starts.
ZSTD_FRAME = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")


class Piped(io.RawIOBase):
    """A binary file whose bytes come from `pull`, piece by piece, until it gives none."""

    def __init__(self, pull: Callable[[], bytes]) -> None:
        self._pull = pull
        self._piece = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._piece:
            self._piece = memoryview(self._pull())
        count = min(len(buffer), len(self._piece))
        buffer[:count] = self._piece[:count]
        self._piece = self._piece[count:]
        return count

    def readall(self) -> bytes:
        rest, self._piece = self._piece, memoryview(b"")
        return b"".join([rest, *iter(self._pull, b"")])


def decompressed(stored: IO[bytes], check_window: Callable[[int], None]) -> IO[bytes]:
    """`check_window` is told how much of what was unpacked zstd still holds."""
    magic = stored.read(10)
    stored.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        from isal import igzip

        return cast(IO[bytes], igzip.open(stored))  # type: ignore[no-untyped-call]
    if ZSTD_FRAME.match(magic):
        return io.BufferedReader(Piped(partial(next, _unzstd(stored, check_window), b"")))
    if magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
        import bz2

        return bz2.BZ2File(stored)
    if magic.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.LZMAFile(stored)
    return stored


def _unzstd(stored: IO[bytes], check_window: Callable[[int], None]) -> Iterator[bytes]:
    """zstandard's own reader takes a file that was cut short for a whole one."""
    import zstandard

    # `zstd --long` may declare a window of 2 GiB, which takes memory only as it fills.
    decompressor = zstandard.ZstdDecompressor(max_window_size=2**zstandard.WINDOWLOG_MAX)
    frame, size = None, 0
    # Small steps, because 4 bytes can unpack to 128 KB.
    while packed := stored.read(512):
        while packed:
            frame = frame or decompressor.decompressobj()
            if piece := frame.decompress(packed):
                # Once a mebibyte: to ask for every piece would slow the reading.
                if (size + len(piece)) >> 20 > size >> 20:
                    check_window(min(size + len(piece), decompressor.memory_size()))
                size += len(piece)
                yield piece
            packed = frame.unused_data if frame.eof else b""
            frame = None if frame.eof else frame
    if frame:
        raise EOFError("it ends inside a frame")


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Around a call into a decompressor or an archive, each of which has errors of its own."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            cause, fix = f"{error.strerror}.", "Check the path and its permissions."
        else:
            cause = f"The file is damaged or cut short ({error})."
            fix = "Pack or download it again."
        raise InputError(Problem(name, None, cause, fix)) from error
