"""How long each pooling strategy takes, at TREC-8's size.

    python -m benchmarks.strategies

A simulation is the whole `poolhouse simulate` process, reading included. The live figures come from
an assessor's requests against SQLite: `choose` is the strategy's turn in a request that needs more
documents, with reading its state and pooling its choices, and `save` is any whole request.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

# As the server has it; this must come before numpy is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import polars as pl

from benchmarks.generate import Track, generate
from benchmarks.timing import print_table, time_process
from poolhouse.ops.startup import open_database
from pooling.strategies import BY_DEPTH, STRATEGIES, adaptive_names

DEPTH, BUDGET, TOPICS, PRESSES = 100, 150, 50, 300
SIMULATION_LIMIT_SECONDS, CHOICE_LIMIT_MILLISECONDS = 10, 20


def simulations(track: Track) -> Iterator[list[str]]:
    for name in STRATEGIES:
        options = ["--strategy", name, "--depth", DEPTH, "--budget", BUDGET]
        command = [sys.executable, "-m", "poolhouse", "simulate", *options, track.qrels]
        timing = time_process([*command, *track.runs], repeats=2, budget=5)
        figures = timing.seconds, timing.cpu_seconds, SIMULATION_LIMIT_SECONDS / timing.seconds
        yield [name, *(f"{each:.1f}" for each in figures), f"{timing.megabytes:.0f}"]


def live(track: Track) -> Iterator[list[str]]:
    open_database()

    from assessments.desk.actions import apply_actions
    from assessments.desk.session import PairTokens
    from assessments.planning.pool import make_pool
    from assessments.queue import adaptive
    from assessments.queue.plan import set_plan
    from campaigns.lifecycle import create_campaign
    from campaigns.models import User
    from pooling.runs.importing import import_runs

    lines = pl.read_csv(track.qrels, separator=" ", has_header=False, infer_schema=False).rows()
    grades = {(topic, document): min(int(grade), 1) for topic, _, document, grade in lines}
    user = User.objects.create_user("organizer")
    choosing: list[float] = []
    choose = adaptive._supply

    def timed(state, session):
        spent, start = sum(each.spent for each in state.states), time.perf_counter()
        choose(state, session)
        if sum(each.spent for each in state.states) > spent:
            choosing.append(time.perf_counter() - start)

    adaptive._supply = timed
    for name in [BY_DEPTH, *adaptive_names()]:
        campaign = create_campaign(name=name, organizer=user)
        import_runs(campaign=campaign, files=track.runs)
        set_plan(campaign=campaign, queue_without_text=True)
        make_pool(campaign=campaign, strategy=name, depth=DEPTH, budget=BUDGET * TOPICS)
        keys, tokens = dict(campaign.topics.values_list("pk", "key")), PairTokens(campaign, user)
        outcome = apply_actions(campaign=campaign, user=user, batch_size=12)
        saving = []
        choosing.clear()
        for _ in range(PRESSES):
            pair = outcome.batch[0].pair
            grade = grades.get((keys[pair.topic_id], pair.document), 0)
            action = {"pair": tokens.issue(pair), "do": str(grade)}
            start = time.perf_counter()
            outcome = apply_actions(campaign=campaign, user=user, actions=[action], batch_size=12)
            saving.append(time.perf_counter() - start)
        yield [name, *_spread(choosing), *_spread(saving)]


def _spread(seconds: list[float]) -> list[str]:
    return [f"{np.percentile(seconds, at) * 1000:.1f}" if seconds else "–" for at in (50, 95)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        track = generate(Path(folder), topics=TOPICS)
        title = f"Simulating {BUDGET} per topic"
        limit = f"Times under {SIMULATION_LIMIT_SECONDS} s"
        print_table([title, "Seconds", "CPU seconds", limit, "MB"], simulations(track))
        os.environ.update(POOLHOUSE_DATA=str(Path(folder, "data")), DATABASE_URL="")
        title = f"Live, ms (limit for choosing: {CHOICE_LIMIT_MILLISECONDS})"
        print_table([title, "Choose, median", "95%", "Save, median", "95%"], live(track))


if __name__ == "__main__":
    main()
