"""Parsing Boolean queries.

From the lowest precedence to the highest: OR, AND (also between neighbours), NOT, NEAR/n.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.language.analyzer import words_of
from poolhouse_core.refusal import Refusal

MAX_NESTING = 30
MAX_QUERY_LENGTH = 20_000
MAX_DISTANCE = 100
# Each NEAR is tried for every pair of its sides' words, at every distance.
MAX_ARRANGEMENTS = 2000
_QUOTES = '"“”„«»'
_TOKEN = re.compile(rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]?|[()]|[^\s(){_QUOTES}]+")
_PROXIMITY = re.compile(r"NEAR(?:/?(.*\d.*)|/(.*))?|(?:W/|ADJ|/)(\d+)")
_SPELLINGS = {"&": "AND", "&&": "AND", "|": "OR", "||": "OR"}
_OPERATORS = ("AND", "OR", "NOT", "NEAR")
# Two letters that no language uses, so that a wildcard stays inside its word when text is split.
_MASK, _UNMASK = str.maketrans("*?", "ǁǂ"), str.maketrans("ǁǂ", "*?")


@dataclass(frozen=True)
class Phrase:
    """One word or several in a row. `*` in a word stands for any letters, and `?` for one."""

    words: tuple[str, ...]
    exact: bool = False


@dataclass(frozen=True)
class Near:
    """One of `left` and one of `right`, in either order, at most `distance` words apart."""

    left: tuple[Phrase, ...]
    right: tuple[Phrase, ...]
    distance: int


@dataclass(frozen=True)
class Clause:
    operator: str  # AND, OR, or NOT with a single part
    parts: tuple["Node", ...]


Node = Phrase | Near | Clause


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


def parse_boolean(query: str) -> Node:
    if len(query) > MAX_QUERY_LENGTH:
        raise Refusal(f"The query is longer than {MAX_QUERY_LENGTH:,} characters. Shorten it.")
    parser = _Parser(query)
    if parser.next.kind == "end":
        raise Refusal('The query is empty. Write one such as: solar AND (panel* OR "roof tile")')
    node = parser.disjunction(0)
    if parser.next.kind != "end":
        raise _error(parser.next, "closes nothing", "Remove it, or add a ( before it.")
    return node


class _Parser:
    def __init__(self, query: str) -> None:
        tokens = [_token(found) for found in _TOKEN.finditer(query)]
        self.rest = [_Token("end", "", len(query)), *filter(None, reversed(tokens))]
        self.last = self.next
        self.arrangements = 0

    @property
    def next(self) -> _Token:
        return self.rest[-1]

    def take(self, kind: str) -> bool:
        if found := self.next.kind == kind:
            self.last = self.rest.pop()
        return found

    def disjunction(self, depth: int) -> Node:
        parts = [self.conjunction(depth)]
        while self.take("OR"):
            parts.append(self.conjunction(depth))
        return Clause("OR", tuple(parts)) if len(parts) > 1 else parts[0]

    def conjunction(self, depth: int) -> Node:
        parts = [self.negation(depth)]
        while self.take("AND") or self.next.kind in ("NOT", "(", "words"):
            parts.append(self.negation(depth))
        return Clause("AND", tuple(parts)) if len(parts) > 1 else parts[0]

    def negation(self, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise _error(self.last, f"is nested more than {MAX_NESTING} deep", "Flatten the query.")
        if self.take("NOT"):
            return Clause("NOT", (self.negation(depth + 1),))
        node = self.operand(depth)
        while self.take("NEAR"):
            near = self.last
            left, right = _sides(node, near), _sides(self.operand(depth), near)
            node = Near(left, right, _distance(near))
            self.arrangements += len(left) * len(right) * node.distance
            if self.arrangements > MAX_ARRANGEMENTS:
                raise _error(near, "joins too many words", "Use fewer, or shorter distances.")
        return node

    def operand(self, depth: int) -> Node:
        if self.take("words"):
            return _phrase(self.last)
        if self.take("("):
            opening, node = self.last, self.disjunction(depth + 1)
            if not self.take(")"):
                raise _error(opening, "is never closed", "Add a ) where the group ends.")
            return node
        fix = "Add one, or put an operator in quotes to search for it as a word."
        if self.last is self.next:
            raise _error(self.next, "needs a word before it", fix)
        raise _error(self.last, "needs a word after it", fix)


def _token(found: re.Match[str]) -> _Token | None:
    text = found[0]
    kind = _SPELLINGS.get(text, text.upper())
    if _PROXIMITY.fullmatch(kind):
        kind = "NEAR"
    elif kind not in (*_OPERATORS, "(", ")"):
        kind = "words"
        if not re.search(rf"[^\W_]|[*{_QUOTES}]", text):
            return None
    return _Token(kind, text, found.start())


def _phrase(token: _Token) -> Phrase:
    text = token.text
    exact = text[0] in _QUOTES
    if exact and (len(text) == 1 or text[-1] not in _QUOTES):
        raise _error(token, "has no closing quotation mark", "Add one where the phrase ends.")
    if re.match(r"[-!]\w|~\d", text):
        raise _error(token, "is another system's syntax", "Write NOT word, or word NEAR/5 word.")
    text = re.sub(r"\?+(?![\w?*])", " ", text)  # At the end of a word it is a question mark.
    words = [word.translate(_UNMASK) for word in words_of(text.translate(_MASK))]
    if not words or any(re.search("[*?]", w) and len(re.sub("[*?]", "", w)) < 2 for w in words):
        raise _error(token, "has too few letters", "Give a word, and at least two letters with *.")
    return Phrase(tuple(words), exact)


def _sides(node: Node, near: _Token) -> tuple[Phrase, ...]:
    if isinstance(node, Phrase):
        return (node,)
    if isinstance(node, Clause) and node.operator == "OR":
        return tuple(phrase for part in node.parts for phrase in _sides(part, near))
    raise _error(
        near,
        "takes a word, a phrase or a group of them joined by OR on each side",
        "Write the rest apart, as in (a NEAR/3 b) AND (b NEAR/3 c).",
    )


def _distance(near: _Token) -> int:
    if near.text.upper() == "NEAR":
        return 10
    found = re.fullmatch(r"[A-Za-z]*/?([0-9]{1,4})", near.text)
    if not found or not 1 <= int(found[1]) <= MAX_DISTANCE:
        raise _error(near, "has no distance", f"Give one from 1 to {MAX_DISTANCE}, as in NEAR/5.")
    return int(found[1])


def _error(token: _Token, cause: str, fix: str) -> Refusal:
    return Refusal(f"{token.text[:40]} at character {token.at + 1} {cause}. {fix}")


def as_operand(word: str) -> str:
    """In quotes if it would otherwise be taken for an operator."""
    is_operator = word.upper() in _OPERATORS or _PROXIMITY.fullmatch(word.upper())
    return f'"{word}"' if is_operator else word
