"""The rule behind some near misses, so that ids with no known counterpart follow it too.

Or a run would end up in two spellings, and miss the qrels and documents that come later.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import product

from campaigns.formats.id_spellings import NUMBER
from campaigns.formats.near_misses import PADDING, PREFIX

CASES: list[Callable[[str], str]] = [str, str.upper, str.lower]


@dataclass(frozen=True)
class Rule:
    case: Callable[[str], str]
    # The prefix that goes, and the one that comes.
    prefixes: tuple[str, str]
    # Of each number in an id. None leaves the numbers alone, and () takes their padding off.
    widths: tuple[int, ...] | None
    suffix: str

    def __call__(self, id: str) -> str:
        old, new = self.prefixes
        if old != new and (_prefix(id) != old or not id[len(old) :][:1].isdecimal()):
            return id
        rest = self.case(id.removeprefix(old).removesuffix(self.suffix))
        if self.widths is not None:
            rest = PADDING.sub("", rest)
        if self.widths and len(NUMBER.findall(rest)) == len(self.widths):
            widths = iter(self.widths)
            rest = NUMBER.sub(lambda number: number[0].zfill(next(widths)), rest)
        return new + rest


def extended(misses: Mapping[str, str], strangers: Collection[str]) -> dict[str, str]:
    """The misses and, if one rule explains them all, what it makes of the other strangers."""
    if not (misses and (rule := _rule_of(misses))):
        return dict(misses)
    found, used = dict(misses), {*misses.values(), *strangers}
    for given in sorted(set(strangers) - misses.keys()):
        if (meant := rule(given)) and meant not in used:
            found[given] = meant
            used.add(meant)
    return found


def _rule_of(misses: Mapping[str, str]) -> Rule | None:
    """The one that changes least."""
    given, meant = next(iter(misses.items()))
    prefixes = [("", ""), (_prefix(given), _prefix(meant))]
    widths = [None, (), tuple(map(len, NUMBER.findall(meant)))]
    # A change of case is tried before one of prefix, which would suit just one kind of id.
    for change, case, width, suffix in product(prefixes, CASES, widths, ["", ".0"]):
        rule = Rule(case, change, width, suffix)
        if all(rule(id) == misses[id] for id in misses):
            return rule
    return None


def _prefix(id: str) -> str:
    found = PREFIX.match(id)
    return found[0] if found else ""
