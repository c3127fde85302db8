"""Drawing a batch, storing it with its probabilities, and sending it to the assessors."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from assessments.queue.urgent import make_urgent
from campaigns.storage import blobs
from campaigns.storage.database import writing
from campaigns.topics import ensure_topics
from evaluation.deciding.question import Question
from evaluation.models import DecisionBatch
from poolhouse_core.deciding.evidence import Evidence, look_up
from poolhouse_core.deciding.sample import NextBatch, Sample
from poolhouse_core.deciding.verdicts import conclude
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import Table
from pooling.pools.build import keep_in_pool
from pooling.pools.entries import NewEntry

FOR_A_DECISION = "decision"
MAX_JUDGMENTS = 1_000_000


def batches_of(question: Question) -> list[DecisionBatch]:
    return list(question.campaign.decision_batches.filter(fingerprint=question.fingerprint))


def samples_of(evidence: Evidence, batches: Sequence[DecisionBatch]) -> list[Sample]:
    """After each batch. A pair that has come to count since, as of a new topic, had no chance."""
    return [
        Sample(
            number,
            np.nan_to_num(look_up(evidence.pairs, stored, "probability")),
            look_up(evidence.pairs, stored, "drawn") == 1,
        )
        for number, stored in enumerate(map(_read, batches), 1)
    ]


def draw_sample(*, question: Question, judgments: int | None = None) -> int:
    """Bring the sample to this many judgments in all, so that asking twice draws once.

    With no number, draw only a first batch, if one is needed. Returns how many pairs it queued.
    """
    campaign, evidence, batches = question.campaign, question.evidence, batches_of(question)
    if judgments is None:
        judgments = 0 if batches else conclude(evidence, [], other_topics=True).more
    if not 0 <= judgments <= MAX_JUDGMENTS:
        raise Refusal(f"The number of judgments must be from 0 to {MAX_JUDGMENTS:,}.")
    before = samples_of(evidence, batches)[-1] if batches else Sample.empty(evidence)
    batch, wanted = NextBatch(evidence, before), judgments - sum(each.size for each in batches)
    if wanted <= 0 or not batch.left.any():
        return 0
    sample = batch.draw(wanted, campaign.seed + int(question.fingerprint[:8], 16))
    new = evidence.pairs.filter(sample.drawn & batch.left)
    blob = blobs.put_frame(campaign, _to_store(evidence, sample, batches))
    with writing(campaign):
        if batches_of(question) != batches:
            raise Refusal("Someone has just added a batch. Check the sample, and try again.")
        if not campaign.topics.exists():
            ensure_topics(campaign, question.topic_weights)
        campaign.decision_batches.create(
            fingerprint=question.fingerprint,
            run_ids=[run.pk for run in question.runs],
            measure=question.measure.name,
            size=new.height,
            sample_blob=blob,
        )
        topic_ids = dict(campaign.topics.values_list("key", "pk"))
        pairs = [(topic_ids[topic], document) for topic, document in new.rows()]
        keep_in_pool(campaign, [NewEntry(*pair, FOR_A_DECISION) for pair in pairs])
        make_urgent(pairs)
    return new.height


def drawn_pairs(question: Question) -> Table:
    """Each with the probability that the estimates use, and with its grade if it has one."""
    evidence, columns = question.evidence, ("topic", "document", "batch", "probability", "grade")
    if not (samples := samples_of(evidence, batches_of(question))):
        return Table(columns, [])
    pairs = evidence.pairs.with_columns(
        batch=1 + np.argmax([sample.drawn for sample in samples], axis=0),
        probability=samples[-1].probability,
        grade=pl.Series(look_up(evidence.pairs, question.grades, "grade"), nan_to_null=True),
    )
    return Table(columns, pairs.filter(samples[-1].drawn).cast({"grade": pl.Int32}).rows())


def _to_store(evidence: Evidence, sample: Sample, earlier: Sequence[DecisionBatch]) -> pl.DataFrame:
    frame = evidence.pairs.with_columns(probability=sample.probability, drawn=sample.drawn)
    if earlier:
        # An excluded topic keeps its draws, in case it comes back.
        frame = pl.concat([frame, _read(earlier[-1]).join(frame, evidence.pairs.columns, "anti")])
    return frame


def _read(batch: DecisionBatch) -> pl.DataFrame:
    return blobs.get_frame(batch.sample_blob)
