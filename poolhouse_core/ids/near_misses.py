"""Ids that differ only in how they are written. They are pointed out, never matched unasked."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl

PADDING = re.compile(r"(?<!\d)0+(?=\d)")
PREFIX = re.compile(r"^[^\W\d_]+[-_.: ]?(?=\d)")

NUMBER = re.compile(r"[0-9]+")
SHAPES_KEPT = 6

CASES: list[Callable[[str], str]] = [str, str.upper, str.lower]


def unpadded(id: str) -> str:
    return PADDING.sub("", id.casefold().removesuffix(".0"))


def unprefixed(id: str) -> str:
    return PREFIX.sub("", unpadded(id))


def _by_spelling(ids: Collection[str], spell: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for id in ids:
        groups[spell(id)].append(id)
    return groups


def near_misses(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """Each id that only they have, with the id of ours that it plainly stands for.

    The two differ in case, zero padding, a final ".0" or a prefix of letters that only one of
    them has. The mapping is one to one, and never leads to an id that they use as well.
    """
    ours, theirs = set(ours), set(theirs)
    unmatched, unused = theirs - ours, ours - theirs
    found: dict[str, str] = {}
    for their_spelling, our_spelling in (
        (str.casefold, str.casefold),
        (unpadded, unpadded),
        (unprefixed, unpadded),
        (unpadded, unprefixed),
    ):
        if not unmatched or not unused:
            break
        candidates = _by_spelling(unused, our_spelling)
        for spelling, group in _by_spelling(unmatched, their_spelling).items():
            if len(group) == len(matches := candidates.get(spelling, [])) == 1:
                found[group[0]] = matches[0]
        unmatched -= found.keys()
        unused -= set(found.values())
    return dict(sorted(found.items()))


# Finding an id's near misses among more ids than fit in memory.


class Speller:
    """Writes an id in the ways that a sample of other ids is written, to look those up."""

    def __init__(self, sample: Collection[str]) -> None:
        shapes = Counter(NUMBER.sub(lambda number: "0" * len(number[0]), id) for id in sample)
        # Each shape's text around its numbers, and their widths.
        self._shapes = [
            (NUMBER.split(shape), [*map(len, NUMBER.findall(shape))])
            for shape, _ in shapes.most_common(SHAPES_KEPT)
        ]

    def spellings(self, id: str) -> set[str]:
        found = {id.lower(), id.upper(), unpadded(id), unpadded(id).upper(), unprefixed(id)}
        numbers = NUMBER.findall(unpadded(id))
        for texts, widths in self._shapes:
            if len(widths) == len(numbers):
                for written in (numbers, [*map(str.zfill, numbers, widths)]):
                    found.add("".join(map(str.__add__, texts, [*written, ""])))
        return found - {id}


class NearMissFilter:
    """Passes the wanted ids and all their near misses, so that a mapping can still be offered."""

    def __init__(self, wanted: pl.Series) -> None:
        self._stems = np.unique(_stems(wanted))

    def passes(self, ids: pl.Series) -> pl.Series:
        stems = _stems(ids)
        places = np.searchsorted(self._stems, stems).clip(max=len(self._stems) - 1)
        return pl.Series(self._stems[places] == stems)


def _stems(ids: pl.Series) -> np.ndarray:
    """One hash for all ids that differ in case, zero padding, a final ".0" or a prefix."""
    stems = ids.str.to_lowercase().str.strip_suffix(".0")
    stems = stems.str.replace(r"^\p{L}+[-_.:]?([0-9])", "${1}")
    return stems.str.replace_all(r"(^|[^0-9])0+([0-9])", "${1}${2}").hash().to_numpy()


# The rule behind some near misses, so that ids with no known counterpart follow it too.
# Or a run would end up in two spellings, and miss the qrels and documents that come later.


@dataclass(frozen=True)
class SpellingRule:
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


def extended(misses: Mapping[str, str], unmatched: Collection[str]) -> dict[str, str]:
    """The misses and, if one rule explains them all, what it makes of the other strangers."""
    if not (misses and (rule := _rule_of(misses))):
        return dict(misses)
    found, used = dict(misses), {*misses.values(), *unmatched}
    for given in sorted(set(unmatched) - misses.keys()):
        if (meant := rule(given)) and meant not in used:
            found[given] = meant
            used.add(meant)
    return found


def _rule_of(misses: Mapping[str, str]) -> SpellingRule | None:
    """The one that changes least."""
    given, meant = next(iter(misses.items()))
    prefixes = [("", ""), (_prefix(given), _prefix(meant))]
    widths = [None, (), tuple(map(len, NUMBER.findall(meant)))]
    # A change of case is tried before one of prefix, which would suit just one kind of id.
    for change, case, width, suffix in product(prefixes, CASES, widths, ["", ".0"]):
        rule = SpellingRule(case, change, width, suffix)
        if all(rule(id) == misses[id] for id in misses):
            return rule
    return None


def _prefix(id: str) -> str:
    found = PREFIX.match(id)
    return found[0] if found else ""
