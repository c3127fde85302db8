"""Ids that differ only in how they are written. They are pointed out, never matched unasked."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl

# Both polars and `re` use these two patterns.
PADDING = re.compile(r"(^|[^0-9])0+([0-9])")
PREFIX = re.compile(r"^([^\W\d_]+[-_.: ]?)([0-9])")
NUMBER = re.compile(r"[0-9]+")

SHAPES_KEPT = 6
CASES: list[Callable[[str], str]] = [str, str.upper, str.lower]


def normalized(ids: Collection[str] | pl.Series) -> pl.DataFrame:
    """Each id, then without its case, then without zero padding or ".0", then without a prefix."""
    id = pl.Series("id", ids if isinstance(ids, pl.Series) else list(ids), pl.String)
    folded = id.str.to_lowercase().str.replace_all("ß", "ss", literal=True)
    unpadded = folded.str.strip_suffix(".0").str.replace_all(PADDING.pattern, "${1}${2}")
    unprefixed = unpadded.str.replace(PREFIX.pattern, "${2}")
    return pl.DataFrame({"id": id, "folded": folded, "unpadded": unpadded, "bare": unprefixed})


def near_misses(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """From each id that only they have to the one of ours that it nearly matches.

    The two differ in case, zero padding, a final ".0" or a prefix of letters that only one of
    them has. The mapping is one to one, and never leads to an id that they use as well.
    """
    ours, theirs = set(ours), set(theirs)
    if theirs <= ours or ours <= theirs:
        return {}
    unmatched, unused = normalized(theirs - ours), normalized(ours - theirs)
    found: dict[str, str] = {}
    for their_key, our_key in (
        ("folded", "folded"),
        ("unpadded", "unpadded"),
        ("bare", "unpadded"),
        ("unpadded", "bare"),
    ):
        if set(unused[our_key].to_list()).isdisjoint(unmatched[their_key].to_list()):
            continue
        matches = unmatched.filter(unmatched[their_key].is_unique()).join(
            unused.filter(unused[our_key].is_unique()), left_on=their_key, right_on=our_key
        )
        found.update(matches["id", "id_right"].rows())
        unmatched = unmatched.filter(~unmatched["id"].is_in(matches["id"].implode()))
        unused = unused.filter(~unused["id"].is_in(matches["id_right"].implode()))
    return dict(sorted(found.items()))


class Speller:
    """Writes ids as a sample of stored ids is written, to look up near misses in a database."""

    def __init__(self, sample: Collection[str]) -> None:
        shapes = Counter(NUMBER.sub(lambda number: "0" * len(number[0]), id) for id in sample)
        # Each shape's text around its numbers, and their widths.
        self._shapes = [
            (NUMBER.split(shape), [*map(len, NUMBER.findall(shape))])
            for shape, _ in shapes.most_common(SHAPES_KEPT)
        ]

    def spellings(self, ids: Collection[str]) -> set[str]:
        found = set()
        for id, _, unpadded, bare in normalized(ids).iter_rows():
            found |= {id.lower(), id.upper(), unpadded, unpadded.upper(), bare}
            numbers = NUMBER.findall(unpadded)
            for texts, widths in self._shapes:
                if len(widths) == len(numbers):
                    for written in (numbers, [*map(str.zfill, numbers, widths)]):
                        found.add("".join(map(str.__add__, texts, [*written, ""])))
        return found.difference(ids)


class NearMissFilter:
    """Passes the wanted ids and all their near misses, so that a mapping can still be offered."""

    def __init__(self, wanted: pl.Series) -> None:
        self._hashes = np.unique(_hashes(wanted))

    def passes(self, ids: pl.Series) -> pl.Series:
        hashes = _hashes(ids)
        places = np.searchsorted(self._hashes, hashes).clip(max=len(self._hashes) - 1)
        return pl.Series(self._hashes[places] == hashes)


def _hashes(ids: pl.Series) -> np.ndarray:
    return normalized(ids)["bare"].hash().to_numpy()


@dataclass(frozen=True)
class SpellingRule:
    """The rule behind some near misses, for the ids that have no known counterpart.

    Without it a run would end up in two spellings, and miss later qrels and documents.
    """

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
            rest = PADDING.sub(r"\1\2", rest)
        if self.widths and len(NUMBER.findall(rest)) == len(self.widths):
            widths = iter(self.widths)
            rest = NUMBER.sub(lambda number: number[0].zfill(next(widths)), rest)
        return new + rest


def extended(misses: Mapping[str, str], unmatched: Collection[str]) -> dict[str, str]:
    """The misses and, if one rule explains them all, what it makes of the other unmatched ids."""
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
    return found[1] if found else ""
