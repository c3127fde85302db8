"""A sampled campaign's files, live or at a release."""

from collections.abc import Iterator

import polars as pl

from assessments.official import BY_IMPORT, BY_MODEL
from campaigns.refusal import Refusal
from campaigns.report import counted
from evaluation.sampling.estimates import Estimates, RunRecall
from evaluation.tables import Table
from evaluation.viewing import Viewing
from pooling.models import Sample
from pooling.runset import NEVER
from pooling.sampling.draw import KNOWN, PAIR
from pooling.sampling.qrels import sampled_lines, sampled_qrels
from pooling.sampling.store import frame_of


def sampled_qrels_lines(viewing: Viewing) -> Iterator[str]:
    """Of the topics that the leaderboard scores, so that the file gives the same estimates."""
    frame = _frame(viewing).filter(pl.col("topic").is_in(viewing.scores.topics))
    return sampled_lines(sampled_qrels(frame, viewing.scores.qrels))


def estimates_of(viewing: Viewing) -> Estimates:
    frame = _frame(viewing).filter(~pl.col("topic").is_in(list(viewing.excluded)))
    return Estimates(sampled_qrels(frame, viewing.scores.qrels), viewing.scores.threshold)


def recall_table(viewing: Viewing, estimates: Estimates | None = None) -> Table:
    """Each run's recall at the pool's depth; where that is not known, of the whole run."""
    scores, sample = viewing.scores, _sample(viewing)
    depth = NEVER if sample.imported else sample.design.depth
    names = [run.name for run in scores.runs]
    rows = (estimates or estimates_of(viewing)).recalls(scores.runset, names, depth)
    return Table(RunRecall._fields, rows)


def out_of_turn(viewing: Viewing) -> str:
    """A warning of grades in unfinished strata that may not be a random part of them."""
    if not (viewing.sample and viewing.provisional):
        return ""
    drawn = _frame(viewing).filter("drawn", pl.col("stratum") != KNOWN)
    graded = viewing.scores.qrels.filter(pl.col("grade") >= 0)
    unfinished = pl.col("grade").is_null().any().over("topic", "stratum")
    from_elsewhere = pl.col("basis").is_in([BY_IMPORT, BY_MODEL])
    count = drawn.join(graded, on=PAIR, how="left").filter(unfinished & from_elsewhere).height
    return bool(count) * (
        f"Imports or models gave {counted(count, 'grade')} in strata that are not yet fully "
        "judged. If they favour relevant documents, the estimates are too high until the rest of "
        "the sample is judged."
    )


def _frame(viewing: Viewing) -> pl.DataFrame:
    return frame_of(_sample(viewing))


def _sample(viewing: Viewing) -> Sample:
    if viewing.sample:
        return viewing.sample
    if viewing.release:
        raise Refusal(f"Release {viewing.release} was not made from a sample, so it has no strata.")
    raise Refusal("This campaign's pool is not a sample. Draw one with `poolhouse sample`.")
