"""The answer so far, as the page, the API and the command give it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from assessments.models import QueueItem
from campaigns.storage.database import in_chunks
from evaluation.deciding.batches import batches_of, samples_of
from evaluation.deciding.bias import DESCRIBED, ModelBias, model_bias
from evaluation.deciding.question import Question
from evaluation.deciding.wording import sentence
from poolhouse_core.deciding.evidence import Flags
from poolhouse_core.deciding.sample import NextBatch, Sample
from poolhouse_core.deciding.verdicts import Gap, alpha_after, conclude
from poolhouse_core.report import counted
from poolhouse_core.statistics.comparison import Verdict

State = QueueItem.State


@dataclass(frozen=True)
class EstimatedScore:
    __pydantic_config__ = DESCRIBED

    run: str
    """The run's name."""
    estimate: float
    """The run's mean score, if people judged everything."""
    ci_low: float
    """The low end of its interval."""
    ci_high: float
    """The high end."""


@dataclass(frozen=True)
class EstimatedGap:
    __pydantic_config__ = DESCRIBED

    run_a: str
    """The first run's name."""
    run_b: str
    """The second run's name."""
    difference: float
    """The estimate of run_a's mean minus run_b's."""
    ci_low: float
    """The low end of the interval on these topics, which allows for the judging left undone."""
    ci_high: float
    """The high end."""
    other_topics_low: float | None
    """The low end of one that also allows for the choice of topics. Null with one topic."""
    other_topics_high: float | None
    """The high end."""
    more: int
    """About how many judgments a further batch needs; 0 if none would help."""
    verdict: Verdict
    """It allows for the judging left undone and for the choice of topics."""
    sentence: str
    """The verdict and the next step, in plain words."""


class Unjudged(NamedTuple):
    """Counts of the drawn pairs that have no grade."""

    waiting: int
    without_text: int
    skipped: int


@dataclass(frozen=True, kw_only=True)
class Decision:
    __pydantic_config__ = DESCRIBED

    measure: str
    """The measure's name."""
    model: str | None
    """The model whose labels were used, if any."""
    scores: list[EstimatedScore]
    """One for each run."""
    gaps: list[EstimatedGap]
    """One for each two runs."""
    judgments: int
    """The sample's size: how many pairs its batches have queued."""
    judged: int
    """Pairs in the sample that have a grade."""
    known: int
    """Other pairs that the runs rank and that have a grade."""
    waiting: int
    """Pairs in the sample that wait for an assessor or for their text."""
    left: int
    """Pairs that a further batch could draw."""
    more: int
    """The size to give the next batch; 0 while pairs wait, or if none would help."""
    confidence: float
    """The level of the gaps' intervals. It rises with each batch, and with more runs."""
    notes: list[str]
    """What widens the intervals, and what to do about it."""
    bias: ModelBias | None
    """Null until some pair has both a grade and a label."""


def decide(question: Question) -> Decision:
    evidence, batches = question.evidence, batches_of(question)
    samples = samples_of(evidence, batches)
    sample = samples[-1] if samples else Sample.empty(evidence)
    result = conclude(evidence, samples, other_topics=True)
    unjudged = _unjudged(question, sample.drawn & ~evidence.judged)
    waiting = unjudged.waiting + unjudged.without_text
    names = [run.name for run in question.runs]
    return Decision(
        measure=question.measure.name,
        model=question.model.name if question.model else None,
        scores=[
            EstimatedScore(name, score.value, *score.these_topics)
            for name, score in zip(names, result.scores, strict=True)
        ],
        gaps=[_named(gap, names, question.measure.name, waiting) for gap in result.gaps],
        judgments=sum(batch.size for batch in batches),
        judged=int((evidence.judged & sample.drawn).sum()),
        known=int((evidence.judged & evidence.ranked & ~sample.drawn).sum()),
        waiting=waiting,
        left=int(NextBatch(evidence, sample).left.sum()),
        more=0 if waiting else result.more,
        confidence=1 - alpha_after(result.batches, len(result.gaps)),
        notes=_notes(question, sample, unjudged),
        bias=model_bias(question, result),
    )


def _named(gap: Gap, names: list[str], measure: str, waiting: int) -> EstimatedGap:
    a, b, estimate = names[gap.a], names[gap.b], gap.estimate
    low, high = estimate.other_topics or (None, None)
    words = sentence(gap, a, b, measure, waiting)
    more = 0 if waiting else gap.more
    return EstimatedGap(
        a, b, estimate.value, *estimate.these_topics, low, high, more, gap.verdict, words
    )


def _unjudged(question: Question, flags: Flags) -> Unjudged:
    pairs = set(question.evidence.pairs.filter(flags).rows())
    items = QueueItem.objects.filter(topic__campaign=question.campaign)
    states = Counter(
        state
        for chunk in in_chunks(sorted({document for _, document in pairs}))
        for *pair, state in items.filter(document__in=chunk).values_list(
            "topic__key", "document", "state"
        )
        if tuple(pair) in pairs
    )
    waiting = states[State.OPEN] + states[State.TAKEN] + states[State.COPY]
    without_text = states[State.HELD_BACK]
    return Unjudged(waiting, without_text, len(pairs) - waiting - without_text)


def _notes(question: Question, sample: Sample, unjudged: Unjudged) -> list[str]:
    evidence, notes = question.evidence, []
    if unjudged.without_text:
        notes.append(
            f"No text is stored for {counted(unjudged.without_text, 'drawn pair')}. Import the "
            "documents, or tick “Queue documents that have no text” under Progress, Assignments."
        )
    if unjudged.skipped:
        notes.append(
            f"Nobody could judge {counted(unjudged.skipped, 'drawn pair')}. The intervals allow "
            "for any grade there, so giving one would narrow them."
        )
    counts = evidence.ranked & (evidence.shares[evidence.topic] > 0)
    if sample.batches and (late := (counts & ~evidence.judged & (sample.probability == 0)).sum()):
        notes.append(
            f"Since the last draw, {counted(int(late), 'more unjudged pair')} came to count. The "
            "intervals allow for any grade there until you add a batch."
        )
    if question.model and (unlabelled := np.isnan(evidence.label[counts]).sum()):
        notes.append(
            f"{question.model} has no label for {unlabelled:,} of the {counts.sum():,} pairs that "
            "these runs rank. Pooling and labelling those may narrow the intervals."
        )
    return notes
