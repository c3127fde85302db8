"""A file being read as text, a block at a time."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from campaigns.formats.entries.kind import Kind, listed
from campaigns.formats.files import InputFile
from campaigns.formats.findings import quoted
from campaigns.formats.headers import named_columns
from campaigns.formats.limits import ID_BYTES, ID_TOO_LONG, SHORTEN_ID, Limit
from campaigns.formats.options import ReadOptions
from campaigns.formats.problems import InputError
from campaigns.formats.roles import SKIP

Names = tuple[str, ...]
BLOCK = 2**18
LAYOUTS_KEPT = 1000
TEXT_LENGTH = Limit(
    "POOLHOUSE_MAX_TEXT_LENGTH", 2**25, "One topic or document is longer than {} characters."
)


@dataclass
class Source:
    file: InputFile
    options: ReadOptions
    kind: Kind
    size_limit: Limit
    notes: list[str] = field(default_factory=list)
    _layouts: dict[Names, dict[str, str]] = field(default_factory=dict)

    @cached_property
    def head(self) -> str:
        """The first block, which is enough to tell the form."""
        head = next(self.blocks(), "")
        if head.count("\0") > len(head) // 8:
            raise self.error(
                None,
                "This is not text, or not in the encoding given.",
                "If it is text, name its encoding with --encoding (such as utf-16-le).",
            )
        return head

    @cached_property
    def first_lines(self) -> list[str]:
        lines = self.head.split("\n", 200)
        if len(lines) > 200 or (len(lines) > 1 and len(self.head) == BLOCK):
            lines.pop()
        return [line for line in lines if line.strip()]

    @cached_property
    def longest(self) -> int:
        return TEXT_LENGTH.value

    @cached_property
    def named(self) -> dict[str, str]:
        """The name that the user gave for each role, if any."""
        return named_columns(self.file, self.options.columns, self.kind.roles)

    def blocks(self) -> Iterator[str]:
        """A block may end anywhere."""
        with self.file.open(self.options.encoding, self.size_limit) as stream:
            text = io.TextIOWrapper(stream, "utf-8", newline="\n")
            while block := text.read(BLOCK):
                yield block

    def lines(self) -> Iterator[str]:
        rest, count = "", 0
        for block in self.blocks():
            *lines, rest = (rest + block).split("\n")
            yield from lines
            count += len(lines)
            self.check_length(count + 1, len(rest))
        if rest:
            yield rest

    def assign(self, names: Names) -> dict[str, str]:
        layout = self._layouts.get(names)
        if layout is None:
            if len(self._layouts) == LAYOUTS_KEPT:
                self._layouts.clear()
            layout = self._layouts[names] = self.kind.assign(names, self.named)
        return layout

    def check_named(self, seen: Iterable[str]) -> None:
        """At the end, since an entry may lack a field that others have."""
        names = tuple(seen)
        for role, name in self.named.items():
            if name and role not in (*self.assign(names), SKIP):
                cause = f"Nothing is named {quoted(name)}, or it has another role too."
                raise self.error(None, cause, f"Choose from {listed(names)}.")

    def checked_id(self, id: str | None, names: Names, line: int) -> str:
        if id and (word := id.strip()).isprintable() and word and " " not in word:
            if len(word.encode()) <= ID_BYTES:
                return word
            cause, fix = f"The id {quoted(word)} {ID_TOO_LONG}", SHORTEN_ID
        elif id is None:
            cause = f"The {self.kind.noun} has no id; it has {listed(names) or 'nothing'}."
            fix = "Add one named id, or say which it is with --columns id=NAME."
        elif not id.strip():
            cause, fix = f"The {self.kind.noun}'s id is empty.", "Give it one."
        else:
            cause = f"The id {quoted(id)} holds a space or a control character."
            fix = "Runs and qrels cannot name it: change it, or choose another with --columns."
        raise self.error(line, cause, fix)

    def check_length(self, line: int, characters: int) -> None:
        if characters > self.longest:
            raise TEXT_LENGTH.refusal(self.file.name, line)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def error(self, line: int | None, cause: str, fix: str) -> InputError:
        return self.file.refusal(cause, fix, line)
