"""A document's body as text between trusted markup, so that marking words cannot break a tag."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import nh3

_INLINE = {"b", "i", "em", "strong", "u", "s", "sub", "sup", "code", "q", "cite", "bdi", "br"}
_RUBY = {"ruby", "rt", "rp"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "pre", "blockquote", "hr", "ul", "ol", "li", "dl", "dt", "dd"}
_TABLES = {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
_SECTIONS = {"div", "article", "aside", "section", "header", "footer", "nav", "main", "figcaption"}
_SPANS = {str(number) for number in range(2, 30)}
# No link, image, style or id survives, so nothing loads and nothing can pose as part of the page.
_CLEANER = nh3.Cleaner(
    tags=_INLINE | _RUBY | _HEADINGS | _BLOCKS | _TABLES | _SECTIONS,
    clean_content_tags={"script", "style", "title", "template", "noscript", "svg", "select"},
    attributes={"*": set()},
    tag_attribute_values={cell: {"colspan": _SPANS, "rowspan": _SPANS} for cell in ("td", "th")},
    link_rel=None,
)
_TAG = re.compile(r"<(/?)(\w+)([^<>]*)>")
# A browser skips the layout of paragraphs out of view, so very long ones are split.
_CHUNK = re.compile(r".{1,6000}\Z|.{1,6000}\n|.{1,6000}[.。!?]|.{1,6000}\s|.{1,6000}", re.DOTALL)

# In characters. A longer body is shown in parts.
LONGEST_WHOLE, PART = 2_500_000, 500_000
# Before a tag, or at a space outside one.
_PART_END = re.compile(r"<|\s(?![^<>]*>)")


class Piece(NamedTuple):
    text: str
    markup_before: str = ""
    starts_block: bool = True


def split_into_parts(body: str, is_html: bool) -> list[str]:
    if is_html and len(body) > LONGEST_WHOLE:
        # Most of a huge page may be scripts and pictures, and a part must not start inside one.
        body = _CLEANER.clean(body)
    if len(body) <= LONGEST_WHOLE:
        return [body]
    cuts = [
        end.start() if (end := _PART_END.search(body, at, at + 1000)) else at
        for at in range(PART, len(body), PART)
    ]
    return [body[start:end] for start, end in pairwise([0, *cuts, len(body)])]


def plain_pieces(text: str) -> list[Piece]:
    paragraphs = re.split(r"\n\s*\n", text.replace("\r\n", "\n").strip())
    chunks = [chunk for each in paragraphs for chunk in _CHUNK.findall(each)]
    pieces = [
        Piece(chunk, '</p><p dir="auto">' if number else '<p dir="auto">')
        for number, chunk in enumerate(chunks)
    ]
    return [*pieces, Piece("", "</p>")] if pieces else []


def html_pieces(source: str) -> list[Piece]:
    return list(_between_tags(_CLEANER.clean(source)))


def _between_tags(clean: str) -> Iterator[Piece]:
    markup, block, start = "", True, 0
    for tag in _TAG.finditer(clean):
        if text := clean[start : tag.start()]:
            yield Piece(html.unescape(text), markup, block)
            markup, block = "", False
        markup += _restyled(*tag.groups())
        block |= tag[2] not in _INLINE and tag[2] not in _RUBY
        start = tag.end()
    yield Piece(html.unescape(clean[start:]), markup, block)


def _restyled(closing: str, name: str, attributes: str) -> str:
    """A document's headings and landmarks must not join the outline of the page around it.

    Nor may it hold a div: where a browser reads malformed markup differently from the cleaner, a
    stray closing tag would end the page's own.
    """
    if name in _HEADINGS:
        name, attributes = "section", ' class="subhead"'
    elif name in _SECTIONS:
        name = "section"
    elif name == "th":
        name, attributes = "td", f'{attributes} class="subhead"'
    if closing:
        return f"</{name}>"
    return f"<{name}{attributes}>" if name in _INLINE else f'<{name}{attributes} dir="auto">'
