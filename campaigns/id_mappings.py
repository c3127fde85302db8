"""Asking before ids are mapped, and remembering the answer."""

from collections.abc import Collection, Sequence

from django.db.models import QuerySet

from campaigns.models import Campaign, IdMapping
from poolhouse_core.ids.topic_ids import POSITION, IdMappingProposal, propose_topic_mapping
from poolhouse_core.refusal import Refusal, message

# What an import does with ids that do not line up.
ASK, MAP, KEEP = "", "map", "keep"


def open_mismatches(campaign: Campaign) -> list[IdMapping]:
    """Each has a `summary` and a URL. This is one query: imports keep the list up to date."""
    return list(campaign.id_mappings.filter(state=IdMapping.State.OPEN).defer("pairs", "runs"))


def require_answer(ids: str, doubts: Sequence[str]) -> None:
    if doubts and ids == ASK:
        fix = message(
            "Nothing was stored. {Pass --map-ids} to accept this, or {--keep-ids} if they differ."
        )
        raise Refusal(*doubts, fix)


def accepted_renumberings(campaign: Campaign) -> list[dict[str, str]]:
    accepted = accepted_mappings(campaign).filter(why=POSITION)
    return [mapping.pairs for mapping in accepted.reverse()]


def accepted_mappings(campaign: Campaign) -> QuerySet[IdMapping]:
    """Oldest first."""
    return campaign.id_mappings.filter(state=IdMapping.State.ACCEPTED)


def proposal_for_topic_file(
    campaign: Campaign, given: Sequence[str], eager: bool
) -> IdMappingProposal | None:
    """From a topic file's ids, in its order, to those that qrels or runs brought first.

    Topics with words of their own may well be other topics, so only an `eager` offer leads to
    them, or one that was accepted before.
    """
    topics = {topic.key: any(topic.wording) for topic in campaign.topics.all()}
    to_any = propose_topic_mapping(list(topics), given, accepted_renumberings(campaign))
    accepted = accepted_mappings(campaign).filter(what="topic")
    if to_any and any(each.pairs.items() >= to_any.pairs.items() for each in accepted):
        return to_any
    if proposal := propose_topic_mapping(
        given, [key for key, worded in topics.items() if not worded]
    ):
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
