"""SIGKILL at random moments of judging, importing and pooling. Linux only.

    python -m benchmarks.faults [--postgres URL] [--kills 50]

Four assessors judge without pause. Before each kill a background job starts, in a campaign of its
own, and the kill falls anywhere in the time that such a job took undisturbed. The run fails if an
acknowledged judgment is missing or doubled, if half an import ever shows, or if a job neither
finishes nor reports its failure.
"""

import argparse
import os
import random
import signal
import threading
import time
from collections import Counter
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import poolhouse
from benchmarks.generate import generate
from benchmarks.site import (
    Assessor,
    import_job,
    lost_and_doubled,
    scratch_installation,
    store_filler,
)
from benchmarks.timing import print_table

DOCUMENTS, RUNS, POOL_DEPTH = 40_000, 12, 200
KINDS = ("runs", "documents", "qrels", "pool")


class Trial:
    """One job, and the counts that its campaign may show before and after it."""

    def __init__(self, number: int, kind: str, track, corpus: Path) -> None:

        from assessments.planning.pool import make_pool
        from campaigns.jobs.running import draft_job
        from campaigns.lifecycle import create_campaign
        from pooling.runs.importing import import_runs

        self.kind, self.campaign = kind, create_campaign(name=f"trial {number}")
        pairs = len(track.qrels.read_text().splitlines())
        if kind == "pool":
            import_runs(campaign=self.campaign, files=track.runs)
            self.whole = sum(map(len, poolhouse.pool(track.runs, POOL_DEPTH).values()))
            asked = {"action": make_pool, "arguments": {"depth": POOL_DEPTH}}
            self.job = draft_job(campaign=self.campaign, user=None, title=kind, **asked)
        else:
            paths, self.whole = {
                "runs": (track.runs, RUNS),
                "documents": ([corpus], DOCUMENTS),
                "qrels": ([track.qrels], pairs),
            }[kind]
            self.job = import_job(self.campaign, kind, paths)

    def state(self) -> str:
        self.job.refresh_from_db()
        return self.job.state

    def start(self) -> None:
        from campaigns.jobs.running import start_job

        start_job(self.job)
        self.wait_while("waiting")

    def wait_while(self, state: str) -> float:
        began = time.monotonic()
        while self.state() == state:
            time.sleep(0.01)
        return time.monotonic() - began

    def check(self) -> None:
        from assessments.models import Judgment
        from campaigns.documents.stored import stored_documents
        from pooling.models import PoolEntry

        done = self.state() == "done"
        shown = {
            "runs": self.campaign.runs,
            "documents": stored_documents(self.campaign),
            "qrels": Judgment.objects.filter(topic__campaign=self.campaign),
            "pool": PoolEntry.objects.filter(topic__campaign=self.campaign),
        }[self.kind].count()
        # A pool grows topic by topic on purpose, so that judging need not wait for it.
        if shown != self.whole and (done or (shown and self.kind != "pool")):
            raise SystemExit(f"{self.campaign} shows {shown} of {self.whole} {self.kind}.")


def worker_of(server) -> int | None:
    for children in Path(f"/proc/{server.process.pid}/task").glob("*/children"):
        with suppress(OSError):
            for pid in children.read_text().split():
                if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    return int(pid)
    return None


def keep_judging(assessor: Assessor, finished: threading.Event) -> None:
    while not finished.is_set() or assessor.unsent:
        with suppress(OSError, HTTPException):
            assessor.judge(random.randint(0, 1))
        time.sleep(0.1)


def main(postgres: str | None, kills: int) -> None:
    draw = random.Random(8)
    with scratch_installation(postgres) as program:
        from campaigns.lifecycle import create_campaign
        from pooling.pools.entries import NewEntry, change_pool

        track = generate(program.folder / "track", runs=RUNS, pool_depth=POOL_DEPTH)
        corpus = program.folder / "corpus.tsv"
        corpus.write_text(
            "".join(f"d{n}\tPassage {n} is about rivers.\n" for n in range(DOCUMENTS))
        )
        campaign = create_campaign(name="judging")
        keys = [f"d{number}" for number in range(4000)]
        store_filler(campaign, keys, words=30)
        for key in "12345678":
            topic = campaign.topics.create(key=key, title="river floods")
            change_pool(campaign, add=[NewEntry(topic.pk, each, "depth") for each in keys])

        server = program.serve()
        team = [Assessor(campaign, f"assessor-{number}", server.port) for number in range(4)]
        finished = threading.Event()
        threads = [
            threading.Thread(target=keep_judging, args=(each, finished), daemon=True)
            for each in team
        ]
        for thread in threads:
            thread.start()
        seconds = {}
        for number, kind in enumerate(KINDS, kills):
            (undisturbed := Trial(number, kind, track, corpus)).start()
            seconds[kind] = undisturbed.wait_while("running")
        trials, victims = [], Counter()
        for number in range(kills):
            trials.append(trial := Trial(number, KINDS[number % len(KINDS)], track, corpus))
            trial.start()
            time.sleep(draw.uniform(0, seconds[trial.kind]))
            if draw.random() < 0.5 and (worker := worker_of(server)):
                os.kill(worker, signal.SIGKILL)
                victims["worker"] += 1
            else:
                server.process.kill()
                server.process.wait()
                victims["server"] += 1
                server = program.serve(server.port)
            trial.check()

        deadline = time.monotonic() + 300
        while time.monotonic() < deadline and any(
            t.state() in ("waiting", "running") for t in trials
        ):
            time.sleep(1)
        finished.set()
        for thread in threads:
            thread.join()
        for trial in trials:
            trial.check()
        states = Counter(trial.state() for trial in trials)
        lost, doubled = lost_and_doubled(campaign, team)
        stuck = states["waiting"] + states["running"]
        figures = {
            "Database": "PostgreSQL" if postgres else "SQLite",
            "Kills: server / worker": f"{victims['server']} / {victims['worker']}",
            "Judgments acknowledged": f"{sum(len(assessor.saved) for assessor in team):,}",
            "Lost / doubled": f"{lost} / {doubled}",
            "Jobs interrupted": sum(trial.job.attempts > 1 for trial in trials),
            "Jobs finished / failed / stuck": f"{states['done']} / {states['failed']} / {stuck}",
        }
        print_table(list(figures), [list(figures.values())])
        for trial in trials:
            if trial.state() == "failed":
                print(f"{trial.kind}, attempt {trial.job.attempts}: {trial.job.report['outcomes']}")
        if lost or doubled or stuck:
            raise SystemExit(1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL", help="a server on which to make a database")
    parser.add_argument("--kills", type=int, default=50)
    main(**vars(parser.parse_args()))
