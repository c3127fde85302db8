"""Tagged text as TREC writes it.

XML parsers reject most of it: there is no root, tags stay unclosed and `&` is bare. This scanner
reads that and well-formed XML alike, and never expands an entity that a file declares.
"""

import html
import re
from collections.abc import Collection, Iterator
from html.entities import html5
from typing import NamedTuple

from poolhouse_core.formats.entries.source import TextSource

_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*)(?:\s[^<>]*|/)?>")
_ATTRIBUTE = re.compile(r"""\s([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);")
_FEDERAL_REGISTER_ENTITIES = {"hyph": "-", "blank": " "}
_LONGEST_TAG = 2**14
_INLINE = frozenset({"a", "b", "em", "font", "i", "span", "strong", "sub", "sup", "u"})
_FORMATTING = _INLINE | {"br", "div", "li", "ol", "p", "ul"}


class Record(NamedTuple):
    line: int
    attributes: dict[str, str]
    body: str


def records(source: TextSource, tag: str) -> Iterator[Record]:
    """Each `<tag>`, up to its end tag or else the next `<tag>`, unless it is commented out."""
    boundary = re.compile(rf"<(/?){tag}(?:\s[^<>]*)?>|<!--|-->", re.IGNORECASE)
    text, line, opening, searched = "", 1, "", 0
    commented = ever_closed = False
    for block in source.blocks():
        text += block
        start = 0
        for found in boundary.finditer(text, searched):
            searched = found.end()
            if found[1] is None or commented:
                commented = not opening and found[0] != "-->"
                continue
            if opening:
                yield Record(line, _attributes(opening), text[start : found.start()])
            line += opening.count("\n") + text.count("\n", start, found.start())
            opening, start = "" if found[1] else found[0], found.end()
            ever_closed = ever_closed or not opening
        text = text[start:]
        searched = max(searched - start, len(text) - _LONGEST_TAG)
        source.check_length(line, len(text))
    if commented or (opening and ever_closed):
        cause = "A comment is never closed." if commented else f"The last <{tag}> has no </{tag}>."
        raise source.error(line, cause, "Close it. If the file was cut short, fetch it again.")
    if opening:
        yield Record(line, _attributes(opening), text)


def elements(
    body: str, *, wanted: Collection[str] = (), unclosed: bool = False
) -> Iterator[tuple[str, str]]:
    """The (lower-case name, plain text) of each element; text between them is named "".

    An element that wraps a `wanted` one is opened up. With `unclosed`, an element without an end
    tag runs to the next tag; without it, such a tag is only formatting.
    """
    body = without_comments(body)
    tags = [tag for tag in _TAG.finditer(body) if tag[2].lower() not in _FORMATTING]
    ends: dict[int, int] = {}
    next_end: dict[str, int] = {}
    next_wanted = len(tags)
    wrappers = set()
    for index in reversed(range(len(tags))):
        name = tags[index][2].lower()
        if tags[index][1]:
            next_end[name] = index
            continue
        if name in next_end and not tags[index][0].endswith("/>"):
            ends[index] = next_end.pop(name)
            if next_wanted < ends[index] and name not in wanted:
                wrappers.add(index)
        if name in wanted:
            next_wanted = index

    position = 0
    for index, tag in enumerate(tags):
        if tag[1] or tag.start() < position or index in wrappers:
            continue
        if index in ends:
            end, after = tags[ends[index]].span()
        elif unclosed:
            end = after = tags[index + 1].start() if index + 1 < len(tags) else len(body)
        else:
            continue
        if between := body[position : tag.start()].strip():
            yield "", plain(between)
        yield tag[2].lower(), plain(body[tag.end() : end])
        position = after
    if rest := body[position:].strip():
        yield "", plain(rest)


def without_comments(text: str) -> str:
    """Comments go, and CDATA becomes escaped text. Lines keep their numbers."""
    if "<!" not in text:
        return text
    return _COMMENT_OR_CDATA.sub(
        lambda found: html.escape(found[1]) if found[1] else "\n" * found[0].count("\n"), text
    )


def plain(text: str) -> str:
    if "<" in text:
        text = _TAG.sub(lambda tag: "" if tag[2].lower() in _INLINE else "\n", text)
        text = re.sub(r"\n\s*\n", "\n\n", text)
    return _unescaped(text).strip()


def _unescaped(text: str) -> str:
    # html.unescape alone would also rewrite "&copy=1" in a URL.
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(entity[0])
    return _FEDERAL_REGISTER_ENTITIES.get(name) or html5.get(f"{name};", entity[0])


def _attributes(tag: str) -> dict[str, str]:
    return {name.lower(): _unescaped("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}
