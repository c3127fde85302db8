"""A baseline's settings, which are stored with its run."""

import math
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, ClassVar

from campaigns.language.analyzer import Analyzer
from poolhouse_core.refusal import Refusal

TOPIC_FIELDS = ("title", "description", "narrative")
TERM_FREQUENCIES = ("raw", "relative", "log")
# From the least specific to the most.
TERM_KINDS = ("words", "words+phrases", "phrases")
SCORINGS = ("sum", "cosine")
MAX_DEPTH = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    method: ClassVar[str]
    language: str = "english"
    stem: bool = True

    def __post_init__(self) -> None:
        Analyzer(self.language)

    @property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.language, self.stem)

    def as_dict(self) -> dict[str, Any]:
        return {"method": self.method, **asdict(self)}

    @property
    def run_name(self) -> str:
        """Different settings give different names."""
        language = [self.language] * (self.language != Settings.language)
        return "-".join(
            [self.method, *self._name_parts(), *language, *["nostem"] * (not self.stem)]
        )

    def _name_parts(self) -> list[str]:
        return []


@dataclass(frozen=True, kw_only=True)
class Boolean(Settings):
    method = "boolean"


@dataclass(frozen=True, kw_only=True)
class Ranked(Settings):
    stop: bool = True
    fields: tuple[str, ...] = ("title",)
    depth: int = 1000

    def __post_init__(self) -> None:
        super().__post_init__()
        for field in self.fields or ("",):
            _check_choice("topic field", field, TOPIC_FIELDS)
        object.__setattr__(self, "fields", tuple(f for f in TOPIC_FIELDS if f in self.fields))
        _check_range("depth", self.depth, 1, MAX_DEPTH)

    @property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.language, self.stem, self.stop)

    def _name_parts(self) -> list[str]:
        return [
            "+".join(self.fields),
            *self._non_default(depth="top"),
            *["nostop"] * (not self.stop),
        ]

    def _non_default(self, **prefixes: str) -> list[str]:
        """Those of these settings that differ from the default, each after its prefix."""
        return [
            prefix + str(value).removesuffix(".0")
            for name, prefix in prefixes.items()
            if (value := getattr(self, name)) != getattr(type(self), name)
        ]


@dataclass(frozen=True, kw_only=True)
class BM25(Ranked):
    method = "bm25"
    k1: float = 1.2
    b: float = 0.75

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_range("k1", self.k1, 0, 1000)
        _check_range("b", self.b, 0, 1)

    def _name_parts(self) -> list[str]:
        return super()._name_parts() + self._non_default(k1="k", b="b")


@dataclass(frozen=True, kw_only=True)
class TfIdf(Ranked):
    method = "tfidf"
    tf: str = "log"
    threshold: float = 0.0
    terms: str = "words"
    scoring: str = "sum"

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_choice("term frequency", self.tf, TERM_FREQUENCIES)
        _check_choice("kind of term", self.terms, TERM_KINDS)
        _check_choice("scoring", self.scoring, SCORINGS)
        _check_range("threshold", self.threshold, 0)

    def _name_parts(self) -> list[str]:
        changed = self._non_default(tf="", scoring="", terms="", threshold="above")
        return super()._name_parts() + changed


def settings_from(recorded: Mapping[str, Any]) -> Settings:
    """The reverse of `as_dict`. Whatever else a run recorded is ignored."""
    methods = {kind.method: kind for kind in (TfIdf, BM25, Boolean)}
    method = recorded.get("method", "")
    _check_choice("baseline", method, methods)
    known = {field.name for field in fields(methods[method])}
    return methods[method](**{name: recorded[name] for name in known & recorded.keys()})


def _check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise Refusal(f"{value!r} is not a {what}. Choose from {', '.join(choices)}.")


def _check_range(name: str, value: float, low: float, high: float = math.inf) -> None:
    if not (math.isfinite(value) and low <= value <= high):
        wanted = f"{low} or more" if high == math.inf else f"from {low} to {high:,}"
        raise Refusal(f"{name} is {value}. Give a number {wanted}.")
