"""Significance tests and leave-one-team-out at TREC-8's size, beside their peers.

    python -m benchmarks.statistics

Every time is for runs already in memory, and is the best of a few calls.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytrec_eval
from ranx.statistical_tests import fisher_randomization_test
from scipy.stats import ttest_rel

from benchmarks.generate import generate
from benchmarks.timing import print_table
from evaluation.diagnostics.rescoring import Rescorer, leave_one_team_out
from evaluation.scores.gather import gather
from poolhouse_core.formats.files import find_files
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_runs
from poolhouse_core.measures import parse_measure
from poolhouse_core.statistics.comparison import compare_runs
from poolhouse_core.statistics.method import Method
from poolhouse_core.statistics.unjudged import TopResults
from pooling.runs.runset import RunSet

AP = parse_measure("AP")
TEAMS, DEPTH, TRIALS = 41, 100, 10_000


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def row(job: str, ours: float, peer: str = "", theirs: float | None = None) -> list[str]:
    against = [peer, f"{theirs:.3f}", f"{theirs / ours:.0f}x"] if theirs else ["", "", ""]
    return [job, f"{ours:.3f}", *against]


def tests(per_topic: np.ndarray, tops: TopResults) -> Iterator[list[str]]:
    def ours(test: str, runs: int) -> float:
        names, method = {run: str(run) for run in range(runs)}, Method(test=test, trials=TRIALS)
        return seconds(lambda: compare_runs(AP, names, per_topic, tops, method))

    def ranx() -> None:
        # Its own `compare` tests each pair twice. This calls the compiled test once a pair.
        for first, second in combinations(np.ascontiguousarray(per_topic[:10]), 2):
            fisher_randomization_test(first, second, TRIALS)

    def scipy() -> None:
        for first, second in combinations(per_topic, 2):
            ttest_rel(first, second)

    runs = len(per_topic)
    yield row("Randomization test, 10 runs", ours("randomization", 10), "ranx", seconds(ranx))
    yield row(f"Randomization test, {runs} runs", ours("randomization", runs))
    yield row(f"Randomized Tukey HSD, {runs} runs", ours("tukey", runs))
    yield row(f"t-test, {runs} runs", ours("t", runs), "scipy, pair by pair", seconds(scipy, 1))


def leave_out(runs: list[pl.DataFrame], runset: RunSet, qrels: pl.DataFrame) -> list[str]:
    teams = [run * TEAMS // len(runs) for run in range(len(runs))]

    def ours() -> None:
        leave_one_team_out(Rescorer(runset, qrels, list(runset.topics)), AP, teams, DEPTH)

    judged, ranked = nested(qrels, "grade"), [nested(run, "score") for run in runs]

    def peer() -> None:
        # Less than the whole job: finding the unique documents and the new ranks is left out.
        for team in range(TEAMS):
            evaluator = pytrec_eval.RelevanceEvaluator(judged, {"map"})
            for run in np.flatnonzero(np.equal(teams, team)):
                evaluator.evaluate(ranked[run])

    job = f"Leave-one-team-out, {TEAMS} teams"
    return row(job, seconds(ours), "pytrec_eval, each team's own runs only", seconds(peer, 1))


def nested(frame: pl.DataFrame, column: str) -> dict[str, dict[str, float]]:
    topics = frame.group_by("topic").agg("document", column).iter_rows()
    return {topic: dict(zip(keys, values, strict=True)) for topic, keys, values in topics}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        track = generate(Path(folder))
        runs = [table.frame for file in find_files(track.runs) for table in read_runs(file)]
        [qrels] = (read_qrels(file).frame for file in find_files([track.qrels]))
    runset = RunSet.from_frames((frame, True) for frame in runs)
    per_topic = Rescorer(runset, qrels, list(runset.topics)).per_topic(AP)
    print(f"{len(runs)} runs, {len(runset.topics)} topics, AP, every pair, {TRIALS:,} trials.\n")
    top = gather(runset, qrels, list(runset.topics)).listed_down_to(DEPTH)
    tops = TopResults(top, np.arange(len(top)) % len(runs), top)
    rows = [*tests(per_topic, tops), leave_out(runs, runset, qrels)]
    print_table(["Job", "Seconds", "Peer", "Peer's seconds", "Ratio"], rows)


if __name__ == "__main__":
    main()
