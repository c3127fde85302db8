"""Reading a replay's qrels, labels and runs, with the scorer's checks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from poolhouse_core.deciding.evidence import check_run_count, look_up
from poolhouse_core.deciding.replay import Replay
from poolhouse_core.deciding.weights import weighting_of
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.measures import Measure
from poolhouse_core.ranking import positions
from poolhouse_core.scorer import Scorer, ScoringRules, find_runs, read_judgments
from poolhouse_core.scorer.judgments import Judgments
from poolhouse_core.scorer.run import RunInput, distinct_names


def read_replay(
    qrels: Path,
    paths: Sequence[Path],
    labels: Path | None,
    measure: Measure,
    threshold: int,
    options: ReadOptions,
) -> tuple[Replay, list[str], list[str]]:
    """Also the runs' names, and notes."""
    weighting = weighting_of(measure, threshold)
    judgments = read_judgments(qrels, options)
    labelled = read_judgments(labels, options) if labels else None
    runs = [run for load in find_runs(paths, options) for run in load()]
    check_run_count(len(runs))
    # Scoring refuses a run with no order or no judged topic, and warns of ids that do not match.
    scorer = Scorer(judgments, [measure], ScoringRules(threshold=threshold))
    notes = [note for run in runs for note in (*run.notes, *scorer.score(run).warnings)]
    notes += judgments.notes + (labelled.notes if labelled else [])
    grades, by_model = _grades(judgments), _grades(labelled) if labelled else None
    replay = Replay.of(weighting, list(map(_ranked, runs)), grades, by_model)
    ranked = replay.evidence.ranked
    of_all = f"of the {ranked.sum():,} pairs that {measure} reads"
    if unlisted := np.isnan(look_up(replay.evidence.pairs, grades, "grade"))[ranked].sum():
        notes.append(f"The qrels lack {unlisted:,} {of_all}. Those count as not relevant.")
    if labels and (unlabelled := np.isnan(replay.evidence.label[ranked]).sum()):
        notes.append(f"The labels lack {unlabelled:,} {of_all}.")
    return replay, distinct_names([run.names for run in runs]), notes


def _grades(judgments: Judgments) -> pl.DataFrame:
    topic = pl.Series(judgments.topics).gather(judgments.topic)
    return pl.DataFrame({"topic": topic, "document": judgments.document, "grade": judgments.grade})


def _ranked(run: RunInput) -> pl.DataFrame:
    pairs = run.pairs
    topic = pl.Series(pairs.topics, dtype=pl.String).gather(pairs.topic)
    position = positions(pairs.topic, pairs.value, pairs.document)
    return pl.DataFrame({"topic": topic, "document": pairs.document, "position": position})
