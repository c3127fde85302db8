"""A pool or a sample takes effect whole or not at all."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection

from assessments.judgments import derive
from assessments.planning.sample import take_sample
from assessments.queue.progress import summary
from pooling.models import Pool, PoolEntry
from pooling.pools.build import build_pool
from pooling.sampling.store import current_sample
from tests.samples import add_run

TOPICS = [str(number) for number in range(120)]


@pytest.fixture
def run(campaign):
    return add_run(campaign, "x", dict.fromkeys(TOPICS, "a b c d e f"))


def stored(campaign):
    pool = Pool.objects.get(campaign=campaign)
    return pool.strategy, pool.depth, PoolEntry.objects.count(), summary(campaign).pooled


@pytest.mark.parametrize(
    "build",
    [partial(build_pool, depth=6), partial(take_sample, strata="6:100%", seed=2)],
    ids=["pool", "sample"],
)
def test_a_build_that_dies_part_way_leaves_the_sample_as_it_was(run, campaign, monkeypatch, build):
    take_sample(campaign=campaign, strata="2:100%", seed=1)
    sample, calls = current_sample(campaign), iter([derive._store_items])
    monkeypatch.setattr(derive, "_store_items", lambda *items: next(calls)(*items))
    with pytest.raises(StopIteration):
        build(campaign=campaign)
    assert (stored(campaign), current_sample(campaign)) == (("sample", 2, 240, 240), sample)


@pytest.mark.django_db(transaction=True)
def test_of_two_builds_at_once_one_stands(run, campaign):
    def build(depth):
        try:
            build_pool(campaign=campaign, depth=depth)
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads:
        list(threads.map(build, [2, 6]))
    assert stored(campaign) in [("depth", 2, 240, 240), ("depth", 6, 720, 720)]
