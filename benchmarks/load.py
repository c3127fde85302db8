"""Saving judgments under load, on loopback.

    python -m benchmarks.load [--postgres URL] [--processes 1] [--seconds 30]

100 assessors each judge once a second in a campaign of TREC-8's size. Ten organizers have the
leaderboard open, which asks for its table every five seconds. Meanwhile the background worker
imports 129 runs and 200,000 documents over and over, into new campaigns.
"""

import argparse
import random
import threading
import time
from collections.abc import Callable

import numpy as np

from benchmarks.generate import generate
from benchmarks.site import (
    Assessor,
    Reader,
    import_job,
    lost_and_doubled,
    scratch_installation,
    store_filler,
)
from benchmarks.timing import print_table


def repeat(work: Callable[[], object], every: float, until: float, times: list, errors: list):
    due = time.monotonic() + random.uniform(0, every)
    while due < until:
        time.sleep(max(0, due - time.monotonic()))
        start = time.monotonic()
        try:
            work()
        except Exception as error:
            errors.append(repr(error))
        times.append(time.monotonic() - start)
        due = max(due + every, time.monotonic())


def queue_imports(program, first, rounds: int, with_qrels: bool) -> None:
    """`first` is the campaign that takes the first round, or None for a new one."""
    from campaigns.lifecycle import create_campaign

    track = generate(program.folder / "later track", seed=2)
    corpus = program.folder / "corpus.tsv"
    with corpus.open("w") as lines:
        lines.writelines(f"d{n}\t{f'Passage {n} is about rivers. ' * 12}\n" for n in range(200_000))
    uploads = {"runs": track.runs, "documents": [corpus]}
    if with_qrels:
        uploads = {"qrels": [track.qrels]} | uploads
    for number in range(rounds):
        campaign = first if first and not number else create_campaign(name=f"import {number}")
        for what, paths in uploads.items():
            import_job(campaign, what, paths)


def prepare(program, *, import_rounds: int, with_qrels: bool, same_campaign: bool) -> None:
    from django.db import connection

    from campaigns.lifecycle import find_campaign
    from pooling.pools.entries import documents_without_text

    track = generate(program.folder / "track")
    program("create", "load")
    program("import", "load", "runs", *track.runs, "--teams", track.teams)
    program("pool", "load", "--depth", 100)
    # Most of the pool is judged already, so that the leaderboard has its full weight.
    lines = track.qrels.read_text().splitlines(keepends=True)
    judged = program.folder / "judged.txt"
    judged.write_text("".join(line for number, line in enumerate(lines) if number % 5))
    program("import", "load", "qrels", judged)
    campaign = find_campaign("load")
    campaign.topics.update(title="river floods")
    store_filler(campaign, documents_without_text(campaign))
    queue_imports(program, campaign if same_campaign else None, import_rounds, with_qrels)
    if connection.vendor == "postgresql":
        # PostgreSQL does this by itself within a minute of an import.
        connection.cursor().execute("ANALYZE")


def import_until(until: float) -> None:
    """One import at a time, however many workers there are."""
    from campaigns.jobs.running import start_job
    from campaigns.models import Job

    for job in Job.objects.filter(arguments__has_key="draft").order_by("pk"):
        if time.monotonic() < until:
            start_job(job)
        while time.monotonic() < until and Job.objects.get(pk=job.pk).under_way:
            time.sleep(0.25)


def measure(program, *, processes: int, seconds: int, assessors: int) -> None:
    from django.db import connection

    from campaigns.lifecycle import find_campaign
    from campaigns.models import Job

    campaign = find_campaign("load")
    port = program.serve(options=["--processes", str(processes)]).port
    # Or the first process would take every connection while the others start.
    time.sleep(3 * (processes > 1))
    team = [Assessor(campaign, f"assessor-{n}", port) for n in range(assessors)]
    readers = [Reader(campaign, f"reader-{n}", "organizer", port) for n in range(10)]
    for number, assessor in enumerate(team):
        # A desk gets six new documents at every sixth save, and real desks are not in step.
        for _ in range(1 + number % 6):
            assessor.judge(0)
    for reader in readers:
        reader.refresh()

    saves, pages, errors = [], [], []
    until = time.monotonic() + seconds
    work = [(lambda a=a: a.judge(int(random.random() < 0.1)), 1, until, saves) for a in team]
    work += [(r.refresh, 5, until, pages) for r in readers]
    threads = [threading.Thread(target=repeat, args=(*each, errors)) for each in work]
    for thread in threads:
        thread.start()
    import_until(until)
    for thread in threads:
        thread.join()

    errors += Job.objects.filter(state="failed").values_list("report", flat=True)
    lost, doubled = lost_and_doubled(campaign, team)
    saving = " / ".join(f"{1000 * each:.0f}" for each in np.quantile(saves, [0.5, 0.95, 0.99]))
    figures = {
        "Database": connection.display_name,
        "Processes": processes,
        "Imports finished": Job.objects.filter(state="done").count(),
        "Judgments": f"{len(saves):,}",
        "Errors / lost / doubled": f"{len(errors)} / {lost} / {doubled}",
        "Save, ms: median / 95th / 99th": saving,
        "Leaderboard, ms: 95th": f"{1000 * np.quantile(pages, 0.95):.0f}",
    }
    print_table(list(figures), [list(figures.values())])
    if errors or lost or doubled:
        raise SystemExit(f"The first errors: {errors[:3]}")


def main(
    postgres: str | None, processes: int, seconds: int, assessors: int, quiet: bool, **imports: bool
) -> None:
    with scratch_installation(postgres) as program:
        prepare(program, import_rounds=0 if quiet else 1 + seconds // 6, **imports)
        measure(program, processes=processes, seconds=seconds, assessors=assessors)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL", help="a server on which to make a database")
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--assessors", type=int, default=100)
    parser.add_argument("--quiet", action="store_true", help="with no import under way")
    parser.add_argument("--with-qrels", action="store_true", help="import 87,000 judgments too")
    parser.add_argument(
        "--same-campaign", action="store_true", help="import first into the one being judged"
    )
    main(**vars(parser.parse_args()))
