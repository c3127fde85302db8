"""A topic and a document as the readers return them."""

import re
from dataclasses import dataclass, field

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class TopicRecord:
    id: str
    title: str
    description: str = ""
    narrative: str = ""


@dataclass(frozen=True)
class DocumentRecord:
    id: str
    title: str = ""
    text: str = ""
    url: str = ""
    is_html: bool = False
    fields: dict[str, str] = field(default_factory=dict)


def storable(text: str) -> str:
    """JSON can spell a NUL or half of an emoji, and tweets often do. A database takes neither."""
    return _HALF_A_CHARACTER.sub("\ufffd", text.replace("\0", ""))
