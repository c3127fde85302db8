"""Immutable files, kept in the database so that one backup and every process has them.

A file is written in parts, in short transactions, and counts only once a row names
its key.
"""

import io
import uuid
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

import polars as pl

from campaigns.jobs.pausing import pause_if_busy
from campaigns.models import BlobPart, Campaign
from campaigns.storage.database import in_chunks, staging
from poolhouse_core.formats.files import InputFile

PART_BYTES = 2**20
TRANSACTION_BYTES = 2**21


def put_streams(campaign: Campaign, streams: Iterable[IO[bytes]]) -> list[uuid.UUID]:
    keys: list[uuid.UUID] = []
    pending: list[BlobPart] = []

    def flush() -> None:
        with staging():
            BlobPart.objects.bulk_create(pending)
        pending.clear()

    for stream in streams:
        pause_if_busy()
        keys.append(uuid.uuid4())
        for number, data in enumerate(iter(partial(stream.read, PART_BYTES), b"")):
            pending.append(BlobPart(campaign=campaign, key=keys[-1], number=number, data=data))
            if sum(len(part.data) for part in pending) >= TRANSACTION_BYTES:
                flush()
    flush()
    return keys


def put_many(campaign: Campaign, contents: Iterable[bytes]) -> list[uuid.UUID]:
    return put_streams(campaign, map(io.BytesIO, contents))


def put(campaign: Campaign, data: bytes) -> uuid.UUID:
    return put_many(campaign, [data])[0]


def put_frame(campaign: Campaign, frame: pl.DataFrame) -> uuid.UUID:
    packed = io.BytesIO()
    frame.write_parquet(packed)
    return put(campaign, packed.getvalue())


def get_frame(key: uuid.UUID) -> pl.DataFrame:
    return pl.read_parquet(get(key))


def parts(key: uuid.UUID) -> Iterator[bytes]:
    # A query a part: an open cursor would keep SQLite's writers waiting.
    stored = BlobPart.objects.filter(key=key)
    for number in range(stored.count()):
        pause_if_busy()
        yield bytes(stored.values_list("data", flat=True).get(number=number))


def get_many(keys: Iterable[uuid.UUID]) -> Iterator[bytes]:
    for chunk in in_chunks(list(keys), 20):
        pause_if_busy()
        found: dict[uuid.UUID, list[tuple[int, bytes | memoryview]]] = {key: [] for key in chunk}
        rows = BlobPart.objects.filter(key__in=chunk).values_list("key", "number", "data")
        for key, number, data in rows:
            found[key].append((number, data))
        yield from (b"".join(data for _, data in sorted(found[key])) for key in chunk)


def get(key: uuid.UUID) -> bytes:
    return b"".join(parts(key))


def discard(keys: Iterable[uuid.UUID]) -> None:
    for some_keys in in_chunks(list(keys)):
        stored = list(BlobPart.objects.filter(key__in=some_keys).values_list("pk", flat=True))
        for chunk in in_chunks(stored, 8):
            with staging():
                BlobPart.objects.filter(pk__in=chunk).delete()


def blob_file(name: str, key: uuid.UUID) -> InputFile:
    return InputFile(name, lambda: io.BufferedReader(_Parts(key)))


class _Parts(io.RawIOBase):
    def __init__(self, key: uuid.UUID) -> None:
        self._parts = BlobPart.objects.filter(key=key)
        self._place = 0
        self._held = (-1, b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            last = max(0, self._parts.count() - 1)
            offset += last * PART_BYTES + len(self._part(last))
        self._place = max(0, offset + (self._place if whence == io.SEEK_CUR else 0))
        return self._place

    def readinto(self, buffer: Any) -> int:
        number, start = divmod(self._place, PART_BYTES)
        piece = self._part(number)[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._place += len(piece)
        return len(piece)

    def _part(self, number: int) -> bytes:
        if self._held[0] != number:
            data = self._parts.filter(number=number).values_list("data", flat=True).first()
            self._held = number, bytes(data or b"")
        return self._held[1]
