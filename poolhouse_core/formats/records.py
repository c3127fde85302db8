"""A topic and a document as the readers return them."""

import json
import re
from dataclasses import dataclass, field

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class TopicRecord:
    id: str
    title: str
    description: str = ""
    narrative: str = ""
    # How much it counts in weighted scores: usually how often the query was searched for.
    weight: float | None = None
    # The values that it had in the other columns of a query log, by column.
    segments: dict[str, list[str]] = field(default_factory=dict)

    @property
    def wording(self) -> tuple[str, str, str]:
        return self.title, self.description, self.narrative

    def as_line(self) -> str:
        """JSON that `read_topics` reads back."""
        names = "title", "description", "narrative"
        values: dict[str, object] = {"id": self.id, **dict(zip(names, self.wording, strict=True))}
        if self.weight is not None:
            values["weight"] = self.weight
        if self.segments:
            values["metadata"] = self.segments
        return json.dumps(values, ensure_ascii=False) + "\n"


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


def as_text(value: object) -> str:
    if value is None or value == {}:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
