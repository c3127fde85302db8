"""Scanning JSON for every reader, in bounded memory and with line numbers."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from poolhouse_core.formats import limits
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.limits import Limit
from poolhouse_core.formats.problems import InputError

BLANKS = re.compile(r"\s*")
BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
OBJECT_START = re.compile(r'\s*(\[\s*)?\{\s*["}\']')
# Characters read at a time. Parsed, each can take 40 bytes.
WINDOW = 2**19
LONGEST_TOKEN = len("-Infinity")
CLOSERS = {"{": "}", "[": "]"}
GAP = r"[ \t\n]*+"
STRING = r'"[^"\\\x00-\x1f]*+"'
NUMBER = r"-?+(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?+(?:[eE][-+]?+[0-9]++)?+"
PLAIN_MEMBERS = {
    "{": re.compile(f"(?:,{GAP}{STRING}:{GAP}{NUMBER}(?=,))++"),
    "[": re.compile(f"(?:,{GAP}(?:{STRING}|{NUMBER})(?=,))++"),
}


class Members(NamedTuple):
    """A JSON object. A dict would silently drop a repeated key."""

    keys: tuple[str, ...] = ()
    values: tuple[Any, ...] = ()


# Numbers stay text, and are checked with those of every other format.
DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: Members(*zip(*pairs, strict=True)),
    parse_float=str,
    parse_int=str,
    parse_constant=str,
)


# Gives the value that starts at a place in a text, and where it ends.
Decode = Callable[[str, int], tuple[Any, int]]


# Numbers stay as written, so that the id 1.10 is not 1.1. NaN is how pandas writes an empty cell.
decode_plain: Decode = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None
).raw_decode


def decode_members(text: str, start: int) -> tuple[Any, int]:
    value, end = DECODER.raw_decode(text, start)
    if text.find("\\u", start, end) >= 0:
        json.dumps(value, ensure_ascii=False).encode()  # Fails on half of a character.
    return value, end


class JsonStream:
    """JSON of any size, of which only a window is held."""

    def __init__(self, file: InputFile, content: IO[str], longest: Limit, decode: Decode) -> None:
        self._file, self._content, self._longest, self._decode = file, content, longest, decode
        self._text, self._at = "", 0
        # Where the window starts in the file.
        self._column = self._offset = 0
        # The line of the place in the window up to which line breaks have been counted.
        self._line, self._counted = 1, 0

    @property
    def place(self) -> int:
        return self._offset + self._at

    @property
    def line(self) -> int:
        """Of the next value."""
        self.peek()
        return self._line_at(self._at)

    def peek(self) -> str:
        """The next character that is not a blank, or "" at the end."""
        mark = self._text[self._at : self._at + 1]
        return mark if mark and not mark.isspace() else self._skip(BLANKS)

    def take(self, *marks: str) -> str:
        if (mark := self.peek()) not in marks:
            raise self._expecting(" or ".join(marks) or "the end")
        self._at += len(mark)
        return mark

    def value(self, any_length: bool = True) -> Any:
        """The next value, whole. Unless `any_length`, None if it is longer than the window."""
        self.peek()
        return self._parse(any_length)

    def records(self) -> Iterator[tuple[int, Any]]:
        """Each value and its line, whether they are one to a line, span lines or are in a list."""
        while self._skip(BETWEEN_RECORDS):
            try:
                yield self._line_at(self._at), self._parse(True)
            except json.JSONDecodeError as error:
                # A record that lacks its end is noticed only on a later line.
                end = self._at + len(self._text[self._at : error.pos].rstrip())
                if "\n" in self._text[end : error.pos]:
                    raise json.JSONDecodeError(error.msg, self._text, end) from None
                raise

    def members(self) -> Iterator[str]:
        """Stops before each value of the next object or list, and gives its key, or ""."""
        closer = CLOSERS[self.take(*CLOSERS)]
        mark = self.take(closer) if self.peek() == closer else ","
        while mark == ",":
            key = ""
            if closer == "}":
                if self.peek() != '"':
                    raise self._expecting('"')
                key = self.value()
                self.take(":")
            yield key
            mark = self.take(",", closer)

    def pieces(self) -> Iterator[Any]:
        """The next object or list: whole if it is short, and otherwise as several shorter ones."""
        if (whole := self.value(any_length=False)) is not None:
            yield whole
            return
        opener = self.peek()
        for key in self.members():
            yield Members((key,), (self.value(),)) if opener == "{" else [self.value()]
            # Members without nesting or escapes are parsed together, which is far quicker.
            if found := PLAIN_MEMBERS[opener].match(self._text, self._at):
                self._at = found.end()
                yield DECODER.decode(opener + found[0][1:] + CLOSERS[opener])

    def refusal(self, error: Exception) -> InputError:
        line = self._line_at(self._at)
        if isinstance(error, json.JSONDecodeError):
            line += self._text.count("\n", self._at, error.pos)
            column = error.colno + self._column * (error.lineno == 1)
            cause = f"This is not JSON at column {column} ({error.msg.removesuffix(' at')})."
            fix = "Correct it, and check that the file was not cut short."
        elif isinstance(error, RecursionError):
            cause, fix = "The JSON is nested too deeply.", "Check the file."
        else:
            cause = r"The JSON holds half of a character (a lone \ud800 to \udfff)."
            fix = "Remove it."
        return self._file.refusal(cause, fix, line)

    def _skip(self, gap: re.Pattern[str]) -> str:
        """The character after the gap, or "" at the end."""
        while True:
            found = gap.match(self._text, self._at)
            assert found
            self._at = found.end()
            if self._at < len(self._text):
                return self._text[self._at]
            if not self._read_on():
                return ""

    def _parse(self, any_length: bool) -> Any:
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                near_end = error.pos + LONGEST_TOKEN > len(self._text)
                if not (near_end or error.msg.startswith("Unterminated")):
                    raise
                if not any_length and len(self._text) - self._at > WINDOW:
                    return None
                if not self._read_on():
                    raise
            else:
                # A number may go on past the window.
                if end + LONGEST_TOKEN < len(self._text) or not self._read_on():
                    self._at = end
                    return value

    def _line_at(self, at: int) -> int:
        self._line += self._text.count("\n", self._counted, at)
        self._counted = at
        return self._line

    def _expecting(self, what: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(f"Expecting {what}", self._text, self._at)

    def _read_on(self) -> bool:
        text, at = self._text, self._at
        line = self._line_at(at)
        if len(text) - at > WINDOW:
            self._longest.check(len(text) - at, self._file.name, line)
        # Doubling what is held keeps the work linear in the size of a long value.
        if not (more := self._content.read(max(WINDOW, len(text) - at))):
            return False
        last_break = text.rfind("\n", 0, at)
        self._column = at - last_break - 1 if last_break >= 0 else self._column + at
        self._offset += at
        self._text, self._at, self._counted = text[at:] + more, 0, 0
        # Parsed, a long record's values take far more memory than its text.
        if len(self._text) > max(WINDOW, limits.JSON_VALUES.value):
            limits.JSON_VALUES.check(sum(map(self._text.count, ",[{")), self._file.name, line)
        return True


@contextmanager
def open_json(
    file: InputFile,
    encoding: str,
    limit: Limit,
    longest: Limit | None = None,
    decode: Decode = decode_members,
) -> Iterator[JsonStream]:
    """`limit` is on the file's size, and `longest` on one value's."""
    with file.open(encoding, limit) as content:
        text = io.TextIOWrapper(content, "utf-8", newline="\n")
        stream = JsonStream(file, text, longest or limits.for_lines(limit), decode)
        try:
            yield stream
        except (json.JSONDecodeError, RecursionError, UnicodeEncodeError) as error:
            raise stream.refusal(error) from None
