"""An input file: on disk, in memory or in an archive, compressed or not."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from poolhouse_core.formats import limits
from poolhouse_core.formats.compression import Piped, decompressed, refusing_damage
from poolhouse_core.formats.limits import Limit
from poolhouse_core.formats.problems import InputError, Problem
from poolhouse_core.refusal import Refusal, message

PIECE = 2**16
PACKING = r"(\.(gz|gzip|zst|zstd|bz2|xz))?"
TYPE = r"(\.(txt|text|trec|run|res|tsv|tab|csv|json|jsonl|xml|sgml|html?|xlsx?|xlsm|ods|parquet))?"


@dataclass(frozen=True)
class InputFile:
    """It can be opened any number of times, from any thread."""

    name: str
    stored: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path | str, name: str | None = None) -> "InputFile":
        path = Path(path)
        name = name or str(path)
        with refusing_damage(name):
            if path.is_fifo():  # A pipe can be read only once.
                return cls.of(name, path.read_bytes())
        return cls(name, lambda: path.open("rb"))

    @classmethod
    def of(cls, name: str, data: bytes) -> "InputFile":
        return cls(name, lambda: io.BytesIO(data))

    @property
    def basename(self) -> str:
        return re.split(r"[/\\]", self.name)[-1]

    @property
    def stem(self) -> str:
        return re.sub(f"(?i){TYPE}{PACKING}$", "", self.basename) or self.basename

    @property
    def suffix(self) -> str:
        """The file's type in lower case, under any packing: ".csv" for run.CSV.gz."""
        return re.sub(f"{PACKING}$", "", self.basename.removeprefix(self.stem).lower())

    def refusal(self, cause: str, fix: str, line: int | None = None) -> InputError:
        return InputError(Problem(self.name, line, cause, fix))

    @contextmanager
    def unpacked(self, limit: Limit = limits.CORPUS_BYTES) -> Iterator[IO[bytes]]:
        """The content, decompressed but not decoded."""
        size, most = 0, limit.value

        def pull() -> bytes:
            nonlocal size
            with refusing_damage(self.name):
                piece = content.read(PIECE)
            size += len(piece)
            if size > most:
                raise limit.refusal(self.name)
            return piece

        def check_window(size: int) -> None:
            # A corpus is an organizer's, and is what long windows are for.
            if limit is not limits.CORPUS_BYTES:
                limits.WINDOW_BYTES.check(size, self.name)

        with refusing_damage(self.name):
            stored = self.stored()
        with stored:
            with refusing_damage(self.name):
                content = decompressed(stored, check_window)
            with content:
                yield io.BufferedReader(Piped(pull))

    def head(self, size: int = 512) -> bytes:
        with self.unpacked() as content:
            return content.read(size)

    @contextmanager
    def open(
        self, encoding: str = "utf-8", limit: Limit = limits.CORPUS_BYTES
    ) -> Iterator[IO[bytes]]:
        """The content as valid UTF-8, with no byte-order mark and every line ending in "\\n"."""
        characters = 0

        def pull() -> bytes:
            nonlocal characters
            try:
                piece = text.read(PIECE)
                encoded = piece.encode()
            except UnicodeError as error:
                at = characters + error.start if isinstance(error, UnicodeEncodeError) else None
                raise self._undecodable(encoding, at) from None
            characters += len(piece)
            return encoded

        with self._decoded(encoding, limit) as text:
            yield io.BufferedReader(Piped(pull))

    def read(self, encoding: str = "utf-8") -> bytes:
        with self.open(encoding, limits.FILE_BYTES) as content:
            return content.read()

    def text(self, encoding: str = "utf-8") -> str:
        return self.read(encoding).decode()

    def blocks(
        self, encoding: str = "utf-8", limit: Limit = limits.FILE_BYTES, size: int = 2**22
    ) -> Iterator[bytes]:
        """What `open` gives, in whole lines, about `size` bytes at a time."""
        line_limit = limits.for_lines(limit)
        longest = line_limit.value
        size = min(size, longest)
        start = 0
        with self.open(encoding, limit) as content:
            while block := content.read(size):
                rest = content.readline(longest + 1)
                last_line = block.rfind(b"\n") + 1
                if len(block) - last_line + len(rest.rstrip(b"\n")) > longest:
                    line = self._line_at(start + last_line, encoding)
                    raise line_limit.refusal(self.name, line)
                start += len(block) + len(rest)
                yield block + rest

    def zstd(self) -> bytes:
        import zstandard

        packed = io.BytesIO()
        with self.unpacked(limits.FILE_BYTES) as content:
            zstandard.ZstdCompressor(level=1, write_checksum=True).copy_stream(content, packed)
        return packed.getvalue()

    @contextmanager
    def _decoded(self, encoding: str, limit: Limit) -> Iterator[IO[str]]:
        with self.unpacked(limit) as content:
            try:
                codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
                # A stray byte survives as a surrogate, so that its line can be reported.
                text = io.TextIOWrapper(content, codec, errors="surrogateescape")
            except (LookupError, ValueError):
                fix = "Name one such as cp1252, latin-1 or utf-16."
                raise self.refusal(f"There is no encoding called {encoding!r}.", fix) from None
            yield text

    def _line_at(self, offset: int, encoding: str) -> int:
        with self.open(encoding) as content:
            sizes = (min(PIECE, offset - start) for start in range(0, offset, PIECE))
            return 1 + sum(content.read(size).count(b"\n") for size in sizes)

    def _undecodable(self, encoding: str, character: int | None) -> InputError:
        line = None
        if character is not None:
            line = 1
            with self._decoded(encoding, limits.CORPUS_BYTES) as text:
                for start in range(0, character, PIECE):
                    line += text.read(min(PIECE, character - start)).count("\n")
        fix = message(
            "Name its encoding with {--encoding} (such as Excel's cp1252, latin-1 or utf-16)."
        )
        return self.refusal(f"The text is not {encoding.upper()}.", fix, line)


def find_files(items: Iterable[Path | InputFile]) -> Iterator[InputFile]:
    """Every file among the items, in their folders and in their archives, but no hidden one."""
    from poolhouse_core.formats.archives import unpack, walk

    for item in items:
        for file in [item] if isinstance(item, InputFile) else walk(Path(item)):
            yield from unpack(file)


def some_files(items: Iterable[Path | InputFile], what: str) -> list[InputFile]:
    """What `find_files` finds, which must be something."""
    if files := list(find_files(items)):
        return files
    raise Refusal(
        f"There is no file of {what} here: the folder or archive is empty, or holds only hidden "
        "files. Check the path."
    )
