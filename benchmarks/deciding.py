"""How well a few judgments decide between two runs, against ppi_py's PPI++ on whole topics.

    python -m benchmarks.deciding [variance] [coverage] [stopping] [speed] [--data FOLDER]

The folder holds `qrels.txt`, `runs/` and perhaps `model-labels/`; by default it is dl19-passage.
The qrels stand in for the assessors, and the true gap is the scorer's on the whole qrels. Pairs of
runs are taken at random from those whose top tens differ in at least 200 places.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.generate import generate
from benchmarks.real import DATA
from benchmarks.site import scratch_installation
from benchmarks.timing import print_table
from evaluation.scores.gather import gather, per_run_and_topic
from poolhouse_core.deciding.replay import Replay
from poolhouse_core.deciding.weights import weighting_of
from poolhouse_core.formats.files import find_files
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_runs
from poolhouse_core.measures import parse_measure
from poolhouse_core.ranking import rank
from pooling.runs.runset import RunSet

JUDGMENTS, LEAST_DIFFERENT = 100, 200
MEASURES = "DCG@10", "P@10", "P(rel=2)@10", "nDCG@10", "RBP(p=0.8)", "RBP(p=0.8,rel=2)"
NONE, RANDOM, PARTIAL = "none", "random", "favouring one run"


def read_grades(path: Path) -> pl.DataFrame:
    return read_qrels(next(iter(find_files([path])))).frame.cast({"topic": pl.String})


class Track:
    def __init__(self, folder: Path, couples: int, seeds: int) -> None:
        frames = [read_runs(file)[0].frame for file in find_files([folder / "runs"])]
        self.runs = [rank(frame).filter(pl.col("position") <= 100) for frame in frames]
        self.qrels = read_grades(folder / "qrels.txt")
        self.models = {path.stem: read_grades(path) for path in sorted(folder.glob("model-*/*"))}
        self.label_sets = [*self.models, RANDOM, PARTIAL, NONE]
        runset = RunSet.from_frames((frame, True) for frame in frames)
        rankings = gather(runset, self.qrels, sorted(self.qrels["topic"].unique()))
        self.means = cache(
            lambda name: per_run_and_topic(parse_measure(name), rankings, runset).mean(axis=1)
        )
        self.random, self.seeds = np.random.default_rng(0), seeds
        tops = [
            set(run.filter(pl.col("position") <= 10)["topic", "document"].rows())
            for run in self.runs
        ]
        self.all_couples = list(combinations(range(len(tops)), 2))
        different = [
            (a, b) for a, b in self.all_couples if len(tops[a] ^ tops[b]) >= LEAST_DIFFERENT
        ]
        self.couples = self.random.permutation(different)[:couples].tolist()

    def replay(self, measure: str, labels: str, a: int, b: int) -> Replay:
        weighting = weighting_of(parse_measure(measure), 1)
        runs = [self.runs[a], self.runs[b]]
        replay = Replay.of(weighting, runs, self.qrels, self.models.get(labels))
        evidence = replay.evidence
        if labels == RANDOM:
            evidence = replace(
                evidence, label=1.0 * self.random.integers(0, 4, len(evidence.topic))
            )
        if labels == PARTIAL:
            # Right, except that what the second run ranks higher gets the top grade.
            favoured = evidence.weights[1] > evidence.weights[0]
            evidence = replace(
                evidence, label=np.where(favoured, evidence.levels[-1], replay.answers)
            )
        return replace(replay, evidence=evidence)

    def trials(self, measure: str, labels: str) -> Iterator[tuple[float, bool]]:
        """Each estimate's error, and whether its interval holds the true gap."""
        for number, (a, b) in enumerate(self.couples):
            replay = self.replay(measure, labels, a, b)
            truth = self.means(measure)[a] - self.means(measure)[b]
            for seed in range(number * self.seeds, (number + 1) * self.seeds):
                estimate = replay.judge(replay.draw(JUDGMENTS, seed)).gaps[0].estimate
                low, high = estimate.these_topics
                yield estimate.value - truth, low - 1e-6 <= truth <= high + 1e-6

    def ppi_errors(self, labels: str) -> Iterator[float]:
        """People judge as many whole topics as the budget buys, leaving out pairs of no weight."""
        from ppi_py import ppi_mean_pointestimate

        for a, b in self.couples:
            replay = self.replay("DCG@10", labels, a, b)
            evidence = replay.evidence
            weights = evidence.weights[0] - evidence.weights[1]
            true = evidence.by_topic(weights * replay.answers)
            labelled = evidence.by_topic(weights * np.nan_to_num(evidence.label))
            count = round(JUDGMENTS / evidence.by_topic(1.0 * (weights != 0)).mean())
            for _ in range(self.seeds):
                judged, rest = np.split(self.random.permutation(len(true)), [count])
                estimate = ppi_mean_pointestimate(true[judged], labelled[judged], labelled[rest])
                yield float(np.squeeze(estimate)) - true.mean()


def variance(track: Track) -> None:
    squares = {
        labels: np.mean([error**2 for error, _ in track.trials("DCG@10", labels)])
        for labels in track.label_sets
    }
    rows = []
    for labels, ours in squares.items():
        row = [labels, f"{ours**0.5:.3f}", f"{(ours / squares[NONE]) ** 0.5 - 1:+.1%}", "", ""]
        if labels in track.models:
            theirs = np.mean(np.square(list(track.ppi_errors(labels))))
            row[3:] = f"{theirs**0.5:.3f}", f"{theirs / ours:.1f}x"
        rows.append(row)
    print_table(["Labels", "RMS error, DCG@10", "Against none", "PPI++", "Variance ratio"], rows)


def coverage(track: Track) -> None:
    def covered(measure: str, labels: str) -> str:
        return f"{np.mean([holds for _, holds in track.trials(measure, labels)]):.1%}"

    rows = ([name, *(covered(name, labels) for labels in track.label_sets)] for name in MEASURES)
    print_table(["Coverage", *track.label_sets], rows)


def stopping(track: Track) -> None:
    """Add the batches advised until there is a verdict. The closest runs are the hardest case."""
    means = track.means("DCG@10")
    closest = sorted(track.all_couples, key=lambda couple: abs(means[couple[0]] - means[couple[1]]))
    cases = {"random": track.couples, "closest": closest[: len(track.couples)]}
    rows = []
    for name, couples in cases.items():
        for labels in track.label_sets[0], PARTIAL:
            for other_topics in False, True:
                ends = [
                    _follow_advice(replay, means[a] - means[b], number * 1000 + seed, other_topics)
                    for number, (a, b) in enumerate(couples)
                    for replay in [track.replay("DCG@10", labels, a, b)]
                    for seed in range(track.seeds // 2)
                ]
                named, wrong, judged = np.array(ends).T
                shares = f"{named.mean():.1%}", f"{wrong.mean():.1%}"
                scope = "other too" if other_topics else "these"
                rows.append([name, labels, scope, *shares, f"{np.median(judged):.0f}"])
    header = ["Runs", "Labels", "Topics", "Winner named", "Wrong winner", "Median judgments"]
    print_table(header, rows, labels=3)


def _follow_advice(replay: Replay, truth: float, seed: int, other_topics: bool) -> tuple[int, ...]:
    sample = replay.draw(JUDGMENTS, seed)
    while (result := replay.judge(sample, other_topics=other_topics)).more:
        sample = replay.draw(result.more, seed, sample)
    sign = {"a_better": 1, "b_better": -1}.get(result.gaps[0].verdict, 0)
    return sign != 0, sign != 0 and sign * truth <= 0, sample.drawn.sum()


def speed() -> None:
    """Draw, store and queue a sample in a campaign of TREC-8's size, whose pool has labels."""
    with scratch_installation() as program:
        from campaigns.models import Campaign
        from evaluation.deciding.batches import draw_sample
        from evaluation.deciding.decision import decide
        from evaluation.deciding.question import Question
        from pooling.runs.store import load_runs

        track = generate(program.folder / "track")
        program("create", "trec8")
        program("import", "trec8", "runs", *track.runs)
        program("pool", "trec8", "--depth", 100)
        program("import", "trec8", "qrels", track.qrels, "--model", "model")
        campaign = Campaign.objects.get()
        # A server has them in memory already.
        run_ids = [run.pk for run in load_runs(campaign)[0]]
        rows = []
        for measure, count in product(("DCG@10", "nDCG@10", "RBP(p=0.8)"), (2, 10)):
            ask = partial(Question.of, campaign, run_ids[:count], measure, "model")
            start = time.perf_counter()
            draw_sample(question=ask(), judgments=JUDGMENTS)
            drawn = time.perf_counter()
            decide(ask())
            seconds = drawn - start, time.perf_counter() - drawn
            rows.append([measure, count, *(f"{each:.2f} s" for each in seconds)])
        print_table(["Measure", "Runs", "Draw", "Estimate"], rows)


def main() -> None:
    parts = {"variance": variance, "coverage": coverage, "stopping": stopping}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=[*parts, "speed"])
    parser.add_argument("--data", type=Path, default=DATA / "dl19-passage")
    parser.add_argument("--pairs", type=int, default=100, help="pairs of runs")
    parser.add_argument("--seeds", type=int, default=10, help="samples for each pair of runs")
    given = parser.parse_args()
    track = Track(given.data, given.pairs, given.seeds)
    for name in given.parts:
        speed() if name == "speed" else parts[name](track)


if __name__ == "__main__":
    main()
