"""Errors for the user, and messages that name an option."""

from string import Formatter
from typing import LiteralString, NamedTuple


class Option(NamedTuple):
    """A flag on the command line, and a form's field on a page."""

    name: str
    # "Pass ", "pass " or "". A page needs another verb.
    verb: str
    value: str

    def __str__(self) -> str:
        return f"{self.verb}--{self.name}" + (f" '{self.value}'" if self.value else "")


class Message(str):
    """As a string, it has its options' flags. Extend it with `message`: + loses the parts."""

    parts: list[str | Option]


def message(template: LiteralString, *values: object) -> str:
    """`{--form}` and `{Pass --form}` are options, and `{}` is the next value, left as it is.

    `{--columns=}` takes the next value as its own, which the command line shows in quotes.
    """
    parts: list[str | Option] = []
    unused = iter(values)
    for text, field, _, _ in Formatter().parse(template):
        parts.append(text)
        if field:
            verb, name = field.removesuffix("=").split("--")
            parts.append(Option(name, verb, str(next(unused)) if field.endswith("=") else ""))
        elif field is not None:
            parts += parts_of(next(unused))
    result = Message("".join(map(str, parts)))
    result.parts = parts
    return result


def parts_of(text: object) -> list[str | Option]:
    return text.parts if isinstance(text, Message) else [str(text)]


def options_in(text: str) -> set[str]:
    return {part.name for part in parts_of(text) if isinstance(part, Option)}


class Refusal(ValueError):
    """A request that cannot be met. Its text is for the user: the cause, then the fix."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines
