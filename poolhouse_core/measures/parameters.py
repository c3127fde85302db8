"""The parameters that measure names can carry, and how each is read from text."""

import math
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from poolhouse_core.measures.gains import GainTable
from poolhouse_core.refusal import Refusal

LARGEST = 2**31 - 1


@dataclass(frozen=True)
class Parameter:
    symbol: str
    expected: str
    convert: Callable[[str], Hashable]


def read_parameter(name: str, text: str, measure: str) -> Hashable:
    parameter = PARAMETERS[name]
    try:
        return parameter.convert(text.strip().strip("'\""))
    except (ValueError, KeyError):
        raise Refusal(
            f"In the measure {measure!r}, {name} must be {parameter.expected}, not {text!r}."
        ) from None


def _number(low: float = -LARGEST, high: float = LARGEST) -> Callable[[str], float]:
    def convert(text: str) -> float:
        if "_" in text or not low <= float(text) <= high:
            raise ValueError(text)
        return float(text)

    return convert


def _whole(low: int, high: int = LARGEST) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not _number(low, high)(text).is_integer():
            raise ValueError(text)
        return int(float(text))

    return convert


def _boolean(text: str) -> bool:
    return {"true": True, "false": False}[text.lower()]


def _gains(text: str) -> GainTable:
    pairs = (re.split("[:=]", pair) for pair in text.strip("{}").split(","))
    return tuple(sorted({_whole(-LARGEST)(g): _number()(gain) for g, gain in pairs}.items()))


def _levels(text: str) -> tuple[float, ...]:
    return tuple(sorted(map(_number(0, 1), text.split(","))))


def _weights(text: str) -> tuple[float, ...]:
    a, b, c, d = map(_number(), text.strip("[]").split(","))
    return a, b, c, d


PARAMETERS = {
    "cutoff": Parameter("k", "a whole number from 1 to 2,147,483,647", _whole(1)),
    "rel": Parameter("n", "the lowest relevant grade, a whole number from 0 up", _whole(0)),
    "judged_only": Parameter("", "True or False", _boolean),
    "relative": Parameter("", "True or False", _boolean),
    "recall": Parameter("x", "a number from 0 to 1", _number(0, 1)),
    "levels": Parameter("", "recall levels from 0 to 1, such as .25,.5,.75", _levels),
    "multiple": Parameter("x", "a number from 0 to 1,000,000", _number(0, 1e6)),
    "beta": Parameter("beta", "a number from 0 up", _number(0)),
    "beta_squared": Parameter("x", "a number from 0 up", _number(0)),
    "alpha": Parameter("alpha", "a number from 0 to 1", _number(0, 1)),
    "p": Parameter("p", "a number from 0 to just under 1", _number(0, math.nextafter(1, 0))),
    "top": Parameter("top", "the highest grade, from 1 to 100", _whole(1, 100)),
    "gains": Parameter("", "grades and their gains, such as {1:1,2:3} or 1=1,2=3", _gains),
    "dcg": Parameter("", "log2 or exp-log2", {"log2": "log2", "exp-log2": "exp-log2"}.__getitem__),
    "weights": Parameter("", "four numbers, such as 1,-1,0,0", _weights),
}
