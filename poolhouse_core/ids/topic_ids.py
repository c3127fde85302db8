"""Noticing that two files number the same topics differently."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import polars as pl

from poolhouse_core.formats.pairs import topic_id
from poolhouse_core.ids.near_misses import near_misses, normalized

SPELLING, POSITION, QUERY, PASSAGES = "spelling", "position", "query", "passages"


@dataclass(frozen=True)
class IdMappingProposal:
    """A mapping that the user may accept. It is never applied unasked."""

    what: str
    why: str
    # From the id as given to the id meant. By position it lists every topic, changed or not.
    pairs: dict[str, str]

    @property
    def changes(self) -> dict[str, str]:
        return {given: meant for given, meant in self.pairs.items() if given != meant}

    def reversed(self) -> "IdMappingProposal":
        return IdMappingProposal(
            self.what, self.why, {meant: given for given, meant in self.pairs.items()}
        )

    def describe(self, whose: str) -> str:
        # By position, the first ids often differ by padding alone, and would be poor examples.
        changes = _renumbered(self.pairs) if self.why == POSITION else list(self.changes.items())
        shown = changes if len(changes) < 4 else [*changes[:2], changes[-1]]
        examples = ", ".join(f"{given} (not {meant})" for given, meant in shown)
        if self.why == POSITION:
            return (
                f"The topic ids in {whose} do not match the campaign's: one side seems to "
                f"count the topics by their position in the topic file, as Cranfield's qrels do, "
                f"and has {examples}. Ids that both have may then mean different topics."
            )
        ids = f"{len(changes):,} {self.what} id{'s' * (len(changes) > 1)}"
        given, meant = changes[0]
        if self.why == QUERY:
            return f"The queries of the campaign's topics stand for {ids} in {whose}: {examples}."
        if self.why == PASSAGES:
            return (
                f"The ids in {whose} look like passages of the campaign's documents: {given} of "
                f"{meant}. Mapped, each document takes the rank of its best passage."
            )
        match = "match" if len(changes) > 1 else "matches"
        return f"{ids} in {whose} only nearly {match} the campaign's: {examples}."


def propose_topic_mapping(
    listed: Sequence[str], given: Collection[str], earlier: Iterable[Mapping[str, str]] = ()
) -> IdMappingProposal | None:
    """From the `given` ids to those `listed`, in the topic file's order, if they seem to be them.

    `earlier` are the mappings by position that were accepted before.
    """
    ours, theirs = set(listed), set(given)
    unmatched = theirs - ours
    if not unmatched or not ours:
        return None
    for pairs in earlier:
        if theirs <= pairs.keys() and ours.issuperset(pairs.values()):
            return IdMappingProposal("topic", POSITION, dict(pairs))
    misses = near_misses(ours, theirs)
    if unexplained := len(unmatched) - len(misses):
        # Before near misses: Cranfield's 4 nearly matches 004, and yet it is 008.
        if _are_positions(theirs, len(listed), unexplained):
            spelled = {_number(id): id for id in theirs}
            pairs = {spelled.get(place, str(place)): id for place, id in enumerate(listed, 1)}
            return _by_position(pairs) or _by_spelling(misses)
        has_gaps = len(theirs) == len(ours) > unexplained and all(map(_number, theirs))
        if has_gaps and _are_positions(ours, len(ours), unexplained):
            pairs = dict(zip(sorted(theirs, key=_number), sorted(ours, key=_number), strict=True))
            return _by_position(pairs) or _by_spelling(misses)
    return _by_spelling(misses)


def propose_by_query(titles: Mapping[str, str], given: Collection[str]) -> IdMappingProposal | None:
    """From the `given` ids that are a topic's query to that topic's id. `titles` are by id."""
    texts = {"id": pl.String, "text": pl.String}
    ours = pl.DataFrame(list(titles.items()), texts, orient="row")
    theirs = pl.DataFrame([(id, id) for id in given if id not in titles], texts, orient="row")
    ours, theirs = (
        each.with_columns(topic_id(pl.col("text"))).unique("text", keep="none")
        for each in (ours, theirs)
    )
    pairs = theirs.join(ours, on="text").filter(~pl.col("id_right").is_in(list(given)))
    found = dict(pairs.sort("id")["id", "id_right"].rows())
    return IdMappingProposal("topic", QUERY, found) if found else None


def _by_spelling(misses: dict[str, str]) -> IdMappingProposal | None:
    in_order = sorted(misses, key=lambda id: (len(id), id))
    return (
        IdMappingProposal("topic", SPELLING, {id: misses[id] for id in in_order})
        if misses
        else None
    )


def _by_position(pairs: dict[str, str]) -> IdMappingProposal | None:
    # One different id among many is a topic that was swapped for another.
    is_renumbering = len(_renumbered(pairs)) * 4 >= len(pairs)
    return IdMappingProposal("topic", POSITION, pairs) if is_renumbering else None


def _renumbered(pairs: Mapping[str, str]) -> list[tuple[str, str]]:
    """The pairs that differ in more than case and padding."""
    differ = normalized(pairs.keys())["unpadded"] != normalized(pairs.values())["unpadded"]
    return list(compress(pairs.items(), differ))


def _are_positions(ids: Collection[str], count: int, unexplained: int) -> bool:
    """All of 1 to `count`; or most of the first so many, with a tenth or more unexplained."""
    numbers = set(map(_number, ids))
    if len(numbers) < len(ids) or 0 in numbers or max(numbers) > count:
        return False
    is_dense = len(numbers) >= max(10, 0.8 * max(numbers)) and unexplained * 10 >= len(numbers)
    return is_dense or len(numbers) == count > 2


def _number(id: str) -> int:
    return int(id) if id.isascii() and id.isdecimal() and len(id) < 19 else 0
