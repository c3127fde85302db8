"""The documents of many files as one stream."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import IO

import polars as pl

from poolhouse_core.formats.documents import DocumentRow, frames, read_documents
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import message

NOTES_KEPT = 50


class DocumentBatches:
    """Its frames run on across files, however small those are, and name each row's `file`."""

    def __init__(self, files: Sequence[InputFile], options: ReadOptions) -> None:
        self._files, self._options = files, options
        self._finished = 0
        self._handle: IO[bytes] | None = None
        self._names: deque[str] = deque()
        # For each note, the first file that it is about and how many there are.
        self._notes: dict[str, tuple[str, int]] = {}
        self.count = 0

    def __iter__(self) -> Iterator[pl.DataFrame]:
        for frame in frames(self._rows()):
            self.count += frame.height
            names = [self._names.popleft() for _ in range(frame.height)]
            yield frame.with_columns(file=pl.Series(names))

    @property
    def share_read(self) -> float:
        within = 0.0
        # A member of a zip archive cannot say how far it is read.
        with suppress(OSError, ValueError, AttributeError, ZeroDivisionError):
            if handle := self._handle:
                within = handle.tell() / os.fstat(handle.fileno()).st_size
        return (self._finished + within) / len(self._files)

    @property
    def notes(self) -> list[str]:
        return [
            message("{}{}: {}", name, f" and {count - 1:,} more" if count > 1 else "", note)
            for note, (name, count) in self._notes.items()
        ]

    def _rows(self) -> Iterator[DocumentRow]:
        for file in self._files:
            stream = read_documents(self._tracked(file), self._options)
            for row in stream.rows():
                self._names.append(file.name)
                yield row
            self._finished += 1
            for note in stream.notes:
                if note in self._notes or len(self._notes) < NOTES_KEPT:
                    first, count = self._notes.get(note, (file.name, 0))
                    self._notes[note] = first, count + 1

    def _tracked(self, file: InputFile) -> InputFile:
        def stored() -> IO[bytes]:
            self._handle = file.stored()
            return self._handle

        return replace(file, stored=stored)
