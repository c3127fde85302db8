"""Telling the user when a run and the qrels do not have the same topics or documents."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from poolhouse_core.formats.problems import quoted
from poolhouse_core.ids.near_misses import near_misses
from poolhouse_core.ids.passages import likely_separator
from poolhouse_core.refusal import Refusal
from poolhouse_core.scorer.judgments import SAMPLE, Judgments, looks_padded
from poolhouse_core.scorer.run import RunInput

SKIPPED_TOPICS = {
    "zero": "Each is scored as an empty ranking.",
    "leave out": "They are left out of the means.",
    "refuse": "Pass -c to score them as 0, or --compat 9 to leave them out.",
}


def of_topics(
    run: RunInput, judgments: Judgments, answered: NDArray[np.bool_], policy: str
) -> list[str]:
    if answered.all():
        return []
    hint = _hint("topic", near_misses(judgments.topics, run.pairs.topics))
    if not answered.any():
        raise Refusal(
            f"{run.source} has no topic in common with the qrels: it has "
            f"{_some(run.pairs.topics)}, and they have {_some(judgments.topics)}. "
            + (hint or "Check that the two belong together.")
        )
    skipped = [judgments.topics[number] for number in np.flatnonzero(~answered).tolist()]
    message = (
        f"{run.source} has nothing for {len(skipped):,} of the {len(answered):,} judged topics "
        f"({_some(skipped)}). {SKIPPED_TOPICS[policy]} {hint}"
    ).strip()
    if policy == "refuse":
        raise Refusal(message)
    return [message]


def of_documents(run: RunInput, judgments: Judgments, has_hits: bool) -> list[str]:
    """Comparing spellings is slow, so it is done on a sample, and only where there is a sign."""
    if has_hits and looks_padded(run.pairs.document) == judgments.looks_padded:
        return []
    theirs = run.pairs.document.head(SAMPLE)
    topic = judgments.topic_numbers(run.pairs.topics)[run.pairs.topic]
    ours = judgments.document.filter(np.isin(judgments.topic, topic[:SAMPLE]))
    hint = _hint("document", near_misses(ours.to_list(), theirs.to_list()))
    if has_hits or len(judgments.listed.find(topic, run.pairs.document)[0]):
        return [f"{run.source}: {hint}"] if hint else []
    if separator := likely_separator(theirs.to_list(), set(ours).intersection):
        hint = f"Its ids look like passages of those documents: pass --passages '{separator}'."
    return [
        f"{run.source} returns no document that the qrels list: it has "
        f"{_some(theirs.to_list())}, and they have {_some(judgments.document.head(4).to_list())}. "
        + (hint or "Check that both use the ids of one collection.")
    ]


def _hint(kind: str, misses: dict[str, str]) -> str:
    for theirs, ours in misses.items():
        return (
            f"The run's {kind} {quoted(theirs)} looks like {quoted(ours)} in the qrels, but ids "
            "must match exactly: write them the same way in both."
        )
    return ""


def _some(ids: Sequence[str]) -> str:
    return ", ".join([*map(quoted, ids[:3]), *["..."] * (len(ids) > 3)]) or "none"


def of_strata(judgments: Judgments, estimates: list[str]) -> list[str]:
    if not estimates or judgments.strata is not None:
        return []
    return [
        f"The qrels have no strata, so {estimates[0]} takes each topic as sampled at one rate. "
        "Sampled qrels have five columns: topic iteration document stratum grade."
    ]
