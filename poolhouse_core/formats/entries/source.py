"""A file of topics or documents as it is being read, and choosing its format."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.detect import not_text, open_grids
from poolhouse_core.formats.grids.grid import Grid, GridRow
from poolhouse_core.formats.headers import SKIP, ColumnRole, Needs, named_columns, role_columns
from poolhouse_core.formats.limits import ID_BYTES, ID_TOO_LONG, SHORTEN_ID, Limit
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError, quoted
from poolhouse_core.ids.spaces import is_valid_id
from poolhouse_core.refusal import message

# Each topic or document: its line, and its values by name.
Entries = Iterator[tuple[int, dict[str, str]]]
Names = tuple[str, ...]
BLOCK = 2**18
LAYOUTS_KEPT = 1000
TEXT_LENGTH = Limit(
    "POOLHOUSE_MAX_TEXT_LENGTH", 2**25, "One topic or document is longer than {} characters."
)

_RUN_OR_QRELS_LINE = re.compile(
    r"\s*\S+\s+(Q0\s+\S+\s+-?\d\S*(\s+-?\d\S*\s+\S+)?|\d+\s+\S+\s+-?\d+)\s*"
)


@dataclass(frozen=True)
class EntryKind:
    noun: str
    roles: tuple[ColumnRole, ...]
    # What a header must name.
    needs: Needs
    # The roles of the columns of a table without a header, given its first rows.
    name_columns: Callable[[list[list[str]]], list[str]]

    def assign(self, names: Sequence[str], named: dict[str, str]) -> dict[str, str]:
        """From each role to the name that has it. A name has one role at most."""
        roles_by_name: dict[str, str] = {}
        for role, places in role_columns(GridRow(0, list(names)), self.roles, named).items():
            roles_by_name.setdefault(names[places[0]], role)
        return {role: name for name, role in roles_by_name.items()}


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:20]) + (" and more" if len(names) > 20 else "")


@dataclass
class TextSource:
    file: InputFile
    options: ReadOptions
    kind: EntryKind
    size_limit: Limit
    notes: list[str] = field(default_factory=list)
    _layouts: dict[Names, dict[str, str]] = field(default_factory=dict)

    @cached_property
    def head(self) -> str:
        """The first block, which is enough to tell the format."""
        head = next(self.blocks(), "")
        if head.count("\0") > len(head) // 8:
            raise not_text(self.file, self.options.encoding)
        return head

    @cached_property
    def first_lines(self) -> list[str]:
        lines = self.head.split("\n", 200)
        if len(lines) > 200 or (len(lines) > 1 and len(self.head) == BLOCK):
            lines.pop()
        return [line for line in lines if line.strip()]

    @cached_property
    def grids(self) -> list[Grid]:
        """The tables that the file might be. Text has blanks in it, so they divide no columns."""
        grids = open_grids(self.file, self.options, self.size_limit)
        return [grid for grid in grids if grid.separator != " " and grid.rows]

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
        if id and is_valid_id(word := id.strip()):
            if len(word.encode()) <= ID_BYTES:
                return word
            cause, fix = f"The id {quoted(word)} {ID_TOO_LONG}", SHORTEN_ID
        elif id is None:
            cause = f"The {self.kind.noun} has no id; it has {listed(names) or 'nothing'}."
            fix = message("Add one named id, or say which it is with {--columns} id=NAME.")
        elif not id.strip():
            cause, fix = f"The {self.kind.noun}'s id is empty.", "Give it one."
        else:
            cause = f"The id {quoted(id)} holds a control character or an unusual space."
            fix = message(
                "Runs and qrels cannot name it: change it, or choose another with {--columns}."
            )
        raise self.error(line, cause, fix)

    def check_length(self, line: int, characters: int) -> None:
        if characters > self.longest:
            raise TEXT_LENGTH.refusal(self.file.name, line)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def error(self, line: int | None, cause: str, fix: str) -> InputError:
        return self.file.refusal(cause, fix, line)


@dataclass(frozen=True)
class EntryFormat:
    name: str
    label: str
    recognises: Callable[[TextSource], bool]
    read: Callable[[TextSource], Entries]
    # A run or qrels could be mistaken for this format.
    is_plain: bool = False


def choose_format(source: TextSource, formats: Sequence[EntryFormat]) -> EntryFormat:
    """The format that the user named, or else the first that recognises the file."""
    noun = source.kind.noun
    names = ", ".join(format.name for format in formats)
    if named := source.options.form:
        for format in formats:
            if format.name == named:
                return format
        raise source.error(None, f"{named!r} is not a format of {noun}s.", f"Choose from {names}.")
    for format in formats:
        if format.recognises(source):
            if format.is_plain and _is_run_or_qrels(source):
                raise source.error(
                    None,
                    f"This looks like a run or qrels, not {noun}s.",
                    message("Import it as that, or override this with {--form} {}.", format.name),
                )
            return format
    raise source.error(
        None,
        f"This does not look like a file of {noun}s." if source.head.strip() else "It is empty.",
        message(
            "Give each {} an id and its text, such as ID<TAB>TEXT on a line of its own, or name "
            "the format with {--form} ({}).",
            noun,
            names,
        ),
    )


def _is_run_or_qrels(source: TextSource) -> bool:
    lines = source.first_lines
    return len(lines) > 2 and all(_RUN_OR_QRELS_LINE.fullmatch(line) for line in lines)
