"""Asking before ids are mapped, and remembering the answer."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet

from campaigns.models import Campaign, IdMapping
from poolhouse_core.ids.topic_ids import (
    POSITION,
    IdMappingProposal,
    propose_by_query,
    propose_topic_mapping,
)
from poolhouse_core.refusal import Refusal, message

# What an import does with ids that do not match.
ASK, MAP, KEEP = "", "map", "keep"


def open_mismatches(campaign: Campaign) -> list[IdMapping]:
    """Each has a `summary` and a URL. This is one query: imports keep the list up to date."""
    return list(campaign.id_mappings.filter(state=IdMapping.State.OPEN).defer("pairs", "runs"))


def require_answer(ids: str, mismatches: Sequence[str]) -> None:
    if mismatches and ids == ASK:
        fix = message(
            "Nothing was stored. {Pass --map-ids} to accept this, or {--keep-ids} if they differ."
        )
        raise Refusal(*mismatches, fix)


class TopicMatcher:
    """Compares topic ids with the campaign's, given the renumberings that it has accepted."""

    def __init__(self, campaign: Campaign) -> None:
        self._titles = dict(campaign.topics.values_list("key", "title"))
        self.keys = list(self._titles)
        accepted = accepted_mappings(campaign).filter(why=POSITION)
        self._renumberings = [mapping.pairs for mapping in accepted.reverse()]

    def add(self, keys: Iterable[str]) -> None:
        """Topics that an import would add."""
        self.keys = list(dict.fromkeys([*self.keys, *keys]))

    def propose(self, given: Collection[str]) -> IdMappingProposal | None:
        if set(self.keys).issuperset(given):
            return None
        by_id = propose_topic_mapping(self.keys, given, self._renumberings)
        return by_id or propose_by_query(dict.fromkeys(self.keys, "") | self._titles, given)


def accepted_mappings(campaign: Campaign) -> QuerySet[IdMapping]:
    """Oldest first."""
    return campaign.id_mappings.filter(state=IdMapping.State.ACCEPTED)


def proposal_for_topic_file(
    campaign: Campaign, given: Sequence[str], eager: bool
) -> IdMappingProposal | None:
    """From a topic file's ids, in its order, to those that qrels or runs brought first.

    Stored topics that have text may be different topics, so a mapping to them is proposed only
    if `eager`, or if it was accepted before.
    """
    to_any = TopicMatcher(campaign).propose(given)
    accepted = accepted_mappings(campaign).filter(what="topic")
    if to_any and any(each.pairs.items() >= to_any.pairs.items() for each in accepted):
        return to_any
    without_text = [topic.key for topic in campaign.topics.all() if not any(topic.wording)]
    if proposal := propose_topic_mapping(given, without_text):
        return proposal.reversed()
    return to_any if eager else None


def record_accepted(
    campaign: Campaign, proposal: IdMappingProposal, whose: str, runs: Collection[int] = ()
) -> str:
    changes = proposal.changes
    given, meant = list(changes.items())[-1]
    ids = f"{len(changes):,} {proposal.what} id{'s' * (len(changes) > 1)}"
    how = " by position" * (proposal.why == POSITION)
    summary = f"Mapped {ids} in {whose}{how}: {given} is now {meant}"
    summary += ", and so on." if len(changes) > 1 else "."
    campaign.id_mappings.create(
        state=IdMapping.State.ACCEPTED,
        summary=summary,
        runs=sorted(runs),
        **vars(proposal),
    )
    return summary
