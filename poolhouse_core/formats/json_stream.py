"""Parsing JSON so that nothing is lost: not a repeated key, nor how a number was written."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from poolhouse_core.formats import limits
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.limits import Limit

BLANKS = re.compile(r"\s*")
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
    """A JSON object. A dict would drop a repeated key without a word."""

    keys: tuple[str, ...] = ()
    values: tuple[Any, ...] = ()


# Numbers stay text, and are checked with those of every other form.
DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: Members(*zip(*pairs, strict=True)),
    parse_float=str,
    parse_int=str,
    parse_constant=str,
)


def check_values(text: str, file: InputFile, line: int) -> None:
    """Before a long text is parsed whole: its values take far more memory than it does."""
    if len(text) > WINDOW:
        limits.JSON_VALUES.check(sum(map(text.count, ",[{")), file.name, line)


@contextmanager
def refusing_bad_json(file: InputFile, line: int = 1, column: int = 0) -> Iterator[None]:
    """`line` and `column` say where in the file the parsed text starts."""
    try:
        yield
    except json.JSONDecodeError as error:
        column = error.colno + column * (error.lineno == 1)
        cause = f"This is not JSON at column {column} ({error.msg})."
        fix = "Check that the file is whole and was written by a JSON library."
        raise file.refusal(cause, fix, line + error.lineno - 1) from None
    except RecursionError:
        raise file.refusal("The JSON is nested too deeply.", "Check the file.") from None
    except UnicodeEncodeError:
        cause = r"The JSON holds half of a character (a lone \ud800 to \udfff)."
        raise file.refusal(cause, "Remove it.") from None


def value_at(text: str, start: int) -> tuple[Any, int]:
    """The value that starts here, and where it ends."""
    value, end = DECODER.raw_decode(text, start)
    if text.find("\\u", start, end) >= 0:
        json.dumps(value, ensure_ascii=False).encode()  # Fails on half of a character.
    return value, end


def whole_value(text: str) -> Any:
    value, end = value_at(text, len(text) - len(text.lstrip()))
    if rest := text[end:].lstrip():
        raise json.JSONDecodeError("Expecting the end", text, len(text) - len(rest))
    return value


class JsonStream:
    """One JSON value of any size, of which only a window is held."""

    def __init__(self, file: InputFile, content: IO[str], longest: Limit) -> None:
        self._file, self._content, self._longest = file, content, longest
        self._text, self._at = "", 0
        # Where the window starts in the file.
        self.line, self.column, self._offset = 1, 0, 0

    @property
    def place(self) -> int:
        return self._offset + self._at

    def peek(self) -> str:
        """The next character that is not a blank, or "" at the end."""
        while (mark := self._text[self._at : self._at + 1]).isspace() or not mark:
            blanks = BLANKS.match(self._text, self._at)
            assert blanks
            self._at = blanks.end()
            if self._at == len(self._text) and not self._read_on():
                return ""
        return mark

    def take(self, *marks: str) -> str:
        if (mark := self.peek()) not in marks:
            raise self._expecting(" or ".join(marks) or "the end")
        self._at += len(mark)
        return mark

    def value(self, patient: bool = True) -> Any:
        """The next value, whole. Unless `patient`, None if it is longer than the window."""
        self.peek()
        while True:
            try:
                value, end = value_at(self._text, self._at)
            except json.JSONDecodeError as error:
                near_end = error.pos + LONGEST_TOKEN > len(self._text)
                if not (near_end or error.msg.startswith("Unterminated")):
                    raise
                if not patient and len(self._text) - self._at > WINDOW:
                    return None
                if not self._read_on():
                    raise
            else:
                # A number may go on past the window.
                if end + LONGEST_TOKEN < len(self._text) or not self._read_on():
                    self._at = end
                    return value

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
        if (whole := self.value(patient=False)) is not None:
            yield whole
            return
        opener = self.peek()
        for key in self.members():
            yield Members((key,), (self.value(),)) if opener == "{" else [self.value()]
            # Members without nesting or escapes are parsed together, which is far quicker.
            if found := PLAIN_MEMBERS[opener].match(self._text, self._at):
                self._at = found.end()
                yield DECODER.decode(opener + found[0][1:] + CLOSERS[opener])

    def _expecting(self, what: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(f"Expecting {what}", self._text, self._at)

    def _read_on(self) -> bool:
        text, at = self._text, self._at
        # Doubling what is held keeps the work linear in the size of a long value.
        if not (more := self._content.read(max(WINDOW, len(text) - at))):
            return False
        if breaks := text.count("\n", 0, at):
            self.line, self.column = self.line + breaks, -1 - text.rfind("\n", 0, at)
        self.column += at
        self._offset += at
        self._text, self._at = text[at:] + more, 0
        self._longest.check(len(text) - at, self._file.name, self.line)
        check_values(self._text, self._file, self.line)
        return True


@contextmanager
def open_json(file: InputFile, encoding: str, limit: Limit) -> Iterator[JsonStream]:
    with file.open(encoding, limit) as content:
        text = io.TextIOWrapper(content, "utf-8", newline="\n")
        stream = JsonStream(file, text, limits.for_lines(limit))
        try:
            yield stream
        except (ValueError, RecursionError):
            with refusing_bad_json(file, stream.line, stream.column):
                raise
