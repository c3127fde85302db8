"""Sampling robust03 again and again, where the whole pool's grades are known."""

import numpy as np
import polars as pl
import pytest

from evaluation.reports.estimates import Estimates
from evaluation.scores.gather import gather, gather_sampled, per_run_and_topic
from poolhouse_core.formats.files import find_files
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_runs
from poolhouse_core.measures import parse_measures
from pooling.runs.runset import RunSet
from pooling.sampling.design import PAIR, USUAL_STRATA, Design, draw, population
from pooling.sampling.qrels import sampled_qrels

SEEDS = 60
RELEVANT = 3323


class Robust:
    def __init__(self, folder):
        runs = [run for file in find_files([folder / "runs"]) for run in read_runs(file)]
        self.runset = RunSet.from_frames((run.frame, True) for run in runs)
        self.topics = list(self.runset.topics)
        self.pool = population(self.runset.topics, 100)
        [file] = find_files([folder / "qrels.txt"])
        nist = read_qrels(file).frame.with_columns(pl.col("topic").cast(str))
        self.qrels = self.pool.join(nist, on=PAIR, how="left").select(
            *PAIR, pl.col("grade").fill_null(0)
        )

    def sampled(self, strata, seed):
        return sampled_qrels(draw(self.pool, Design.of(strata, seed)), self.qrels)

    def estimates(self, strata, seed):
        """Topics, the total and the runs' recall, each as rows of value, low and high."""
        found = Estimates(self.sampled(strata, seed), 1)
        names = [str(place) for place in range(len(self.runset))]
        recalls = sorted(found.recalls(self.runset, names, 100))
        return [
            np.array([row[-3:] for row in rows]) for rows in (found.topics, [found.total], recalls)
        ]


@pytest.fixture(scope="module")
def robust(shared_data):
    return Robust(shared_data / "robust03")


@pytest.mark.parametrize("strata", [USUAL_STRATA, "5:50%, 100:2%"])
def test_the_estimates_are_unbiased_and_their_intervals_cover(robust, strata):
    truths = [each[:, 0] for each in robust.estimates("100:100%", 0)]
    assert truths[1] == RELEVANT
    draws = [robust.estimates(strata, seed) for seed in range(SEEDS)]
    # Sixty seeds give only sixty totals, so their coverage is known less exactly.
    for truth, found, least in zip(
        truths, zip(*draws, strict=True), (0.95, 0.88, 0.92), strict=True
    ):
        value, low, high = np.array(found).transpose(2, 0, 1)
        errors = (value - truth).mean(axis=1)
        assert abs(errors.mean()) < 3 * errors.std() / np.sqrt(SEEDS)
        assert ((low <= truth) & (truth <= high)).mean() >= least
        # Nor is an interval twice as wide as the estimates' own spread calls for.
        assert (high - low).mean() < 2 * 3.92 * value.std(axis=0).mean()


def test_with_every_rate_at_100_percent_the_estimates_are_exact(robust):
    sampled = robust.sampled("10:100%, 30:100%, 100:100%", 0)
    with_strata = gather_sampled(robust.runset, sampled, robust.topics, 1)
    plain = gather(robust.runset, robust.qrels, robust.topics)
    for names in ("xinfAP", "AP"), ("infNDCG", "nDCG"):
        estimate, exact = parse_measures(names)
        np.testing.assert_allclose(
            per_run_and_topic(estimate, with_strata, robust.runset),
            per_run_and_topic(exact, plain, robust.runset),
            atol=1e-12,
        )
