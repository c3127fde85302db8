"""Every page, API route and command, at four shapes of campaign. It lists the slowest.

    python -m benchmarks.shapes [SHAPE]... [--top 8] [--only PATTERN] [--keep FOLDER]

The routes are those of the access test, which fails if one is missing. Each is asked for straight
after a judgment, through Django's test client, in a process that has loaded the runs. What it
writes is rolled back. No peer has such pages: the yardstick is one second.
"""

import argparse
import logging
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.generate import COLLECTION_SIZE, generate
from benchmarks.site import store_filler
from benchmarks.timing import print_table, time_process
from poolhouse.ops.startup import open_database, tune_memory
from tests.poolhouse.web.who_may import API, PAGES


@dataclass(frozen=True)
class Shape:
    runs: int
    topics: int
    depth: int
    pool_depth: int
    assessors: int = 3


SHAPES = {
    "trec8": Shape(129, 50, 1000, 100),
    "many-topics": Shape(5, 7000, 20, 10),
    "many-runs": Shape(2000, 50, 20, 10),
    "many-people": Shape(10, 50, 100, 20, assessors=1000),
}
JUDGMENTS_PER_ASSESSOR = 100
# What pages load after themselves, and the variants that do the most work.
MORE_PAGES = """
    ~leaderboard/?columns=all
    ~leaderboard/soundness/?table=all
    ~leaderboard/compare/?run={run}&run={own_run}
    ~leaderboard/runs/{run}/charts/cutoffs/
    ~leaderboard/runs/{run}/charts/topics/
"""
DOWNLOADS = "/export/|csv|/report/"
SET_UP = """
    create c
    configure c --collection-size {size}
    import c topics {files}/topics.tsv
    import c runs {files}/runs --teams {files}/runs.csv
    pool c --depth {depth}
    import c qrels {files}/qrels.txt
"""
# The rest, apart from the services (serve, worker, demo), Django's own (manage), and those that
# wait for an endpoint (fetch, label), which have benchmarks of their own.
COMMANDS = """
    list
    ids c
    changed c
    invite c --role assessor
    account assessor-0 token
    rules c --phase judging
    run c run001 --priority 2
    exclude c 402 --reason unclear
    assign c --split
    discount c assessor-1
    model c labeller in
    queue c run000 run001 --depth {depth}
    decide c run002 run003 --model labeller
    fields c
    connect
    sample c --preview
    baseline c bm25
    release c first
    publish c
    report c run000 --out {data}/reports
    export c leaderboard
    export c qrels
    export c pool
    export c judgments
    export c labels
    export c agreement
    eval -c {files}/qrels.txt {files}/runs
    compare --baseline run000 {files}/qrels.txt {files}/runs
    simulate --strategy maxmean --depth {depth} --budget 10 {files}/qrels.txt {files}/runs
    backup {data}/backup
    delete c --confirm c
    restore {data}/backup
"""


@dataclass(order=True)
class Visit:
    seconds: float
    what: str
    # Of the reply, or of the command's peak memory.
    megabytes: float = field(compare=False)


def run_commands(table: str, only: str, folder: Path, shape: Shape) -> Iterator[Visit]:
    places = {"files": folder / "files", "data": folder / "data"}
    for line in filter(re.compile(only).search, map(str.strip, table.strip().splitlines())):
        words = [
            word.format(size=COLLECTION_SIZE, depth=shape.pool_depth, **places)
            for word in line.split()
        ]
        # A restore needs an installation of its own.
        data = folder / "data" / ("restored" if words[0] == "restore" else "")
        command = ["env", f"POOLHOUSE_DATA={data}", sys.executable, "-m", "poolhouse", *words]
        timing = time_process(command, repeats=1)
        yield Visit(timing.seconds, re.split(r" \S*\{| --", line)[0], timing.megabytes)


def write_files(files: Path, shape: Shape) -> None:
    sizes = {name: getattr(shape, name) for name in ("runs", "topics", "depth", "pool_depth")}
    track = generate(files, **sizes)
    # A title matches the few documents that have its number in their ids.
    topics = (f"{401 + number}\tcase {number}\n" for number in range(shape.topics))
    (files / "topics.tsv").write_text("".join(topics))
    # A fifth of the pool is left to judge.
    lines = track.qrels.read_text().splitlines(keepends=True)
    track.qrels.write_text("".join(line for number, line in enumerate(lines) if number % 5))


def add_people(shape: Shape) -> None:
    """Assessors who judge overlapping pairs, their documents, a model, and an organizer."""
    from assessments.judgments.bulk import mark_changed, record_grades
    from assessments.judgments.import_qrels import import_qrels
    from assessments.judgments.sources import source_of
    from campaigns.lifecycle import find_campaign
    from campaigns.models import Role, User
    from campaigns.storage.database import writing
    from poolhouse_core.formats.files import InputFile
    from pooling.models import PoolEntry

    campaign, random = find_campaign("c"), np.random.default_rng(1)
    entries = PoolEntry.objects.order_by("pk").values_list("topic", "document")
    pool = pl.DataFrame(list(entries), ["topic", "document"], orient="row")
    store_filler(campaign, pool["document"].unique(), words=50)
    judged = pool.head(max(pool.height // 2, shape.assessors))
    with writing(campaign):
        for number in range(shape.assessors):
            user = User.objects.create(username=f"assessor-{number}")
            campaign.memberships.create(user=user, role=Role.ASSESSOR)
            pairs = judged.head(shape.assessors * 100).sample(JUDGMENTS_PER_ASSESSOR, seed=number)
            grades = random.integers(2, size=pairs.height)
            record_grades(source_of(campaign, user), pairs.with_columns(grade=grades))
        mark_changed(judged)
    labels = InputFile.of("labels.txt", f"401 0 {pool['document'][0]} 1\n".encode())
    import_qrels(campaign=campaign, files=[labels], model="labeller")
    organizer = User.objects.create(username="organizer", is_superuser=True)
    campaign.memberships.create(user=organizer, role=Role.ORGANIZER)
    team = campaign.runs.get(name="run000").team
    campaign.memberships.create(user=organizer, role=Role.PARTICIPANT, team=team)


def requests_of(campaign) -> Iterator[tuple[str, str, str]]:
    """Each route's method, address and body."""
    from pooling.models import PoolEntry

    topic = campaign.topics.get(key="401")
    document = PoolEntry.objects.filter(topic=topic).first().document
    things = dict.fromkeys(["application", "invitation", "draft", "picture"], 0) | {
        "invitation_link": "/join/none/",
        "topic": topic.pk,
        "run": campaign.runs.get(name="run001").pk,
        "own_run": campaign.runs.get(name="run000").pk,
        "member": campaign.memberships.first().pk,
        "person": campaign.sources.filter(kind="person").first().pk,
        "model": campaign.sources.get(kind="model").pk,
    }
    pages = [line.split()[-1] for line in (PAGES + MORE_PAGES).splitlines() if line]
    routes = [["GET", address.replace("~", "/c/c/")] for address in pages]
    routes += [line.replace("~", "/api/campaigns/c").split()[2:] for line in API.splitlines()[1:]]
    for method, address, *body in routes:
        address = address.replace("topic=1", "topic=401").replace("first-document", document)
        text = "".join(body).replace('"1"', '"401"').replace("third", document)
        text = text.replace("[1,2]", str([things["run"], things["own_run"]]))
        yield method, address.format(**things), text


def visit_routes(only: str, files: Path) -> Iterator[Visit]:
    from django.db import transaction
    from django.test import Client

    from assessments.judgments.record import judge
    from campaigns.lifecycle import find_campaign
    from campaigns.models import User
    from campaigns.people.accounts import create_token

    campaign, user = find_campaign("c"), User.objects.get(username="organizer")
    token = create_token(user=user, name="benchmark")
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    client.force_login(user)
    for address in "leaderboard/", "leaderboard/chart/":
        client.get(f"/c/c/{address}")
    topic, grades = campaign.topics.get(key="401"), count()
    document = topic.official_grades.last().document
    for method, address, body in requests_of(campaign):
        if not re.search(only, address):
            continue
        pair = {"topic_id": topic.pk, "document": document}
        judge(campaign=campaign, user=user, grade=next(grades) % 2, **pair)
        start = time.perf_counter()
        if method == "GET":
            response = client.get(address)
        else:
            with transaction.atomic():
                response = send(client, method, address, body, files)
                transaction.set_rollback(True)
        size = len(response.getvalue()) / 2**20
        yield Visit(time.perf_counter() - start, f"{method} {address} {response.status_code}", size)


def send(client, method: str, address: str, body: str, files: Path):
    from django.core.files.uploadedfile import SimpleUploadedFile

    if body != "FILE":
        return client.generic(method, address, body, "application/json")
    path = files / ("qrels.txt" if address.endswith("qrels") else "runs/run000.txt")
    return client.post(address, {"file": SimpleUploadedFile("again.txt", path.read_bytes())})


def measure(name: str, folder: Path, top: int, only: str) -> None:
    shape, commands = SHAPES[name], []
    os.environ.update(
        POOLHOUSE_DATA=str(folder / "data"), DATABASE_URL="", POOLHOUSE_MAX_REQUESTS_A_MINUTE="9999"
    )
    shutil.rmtree(folder / "data", ignore_errors=True)
    if is_new := not (folder / "prepared").exists():
        write_files(folder / "files", shape)
        commands += run_commands(SET_UP, "", folder, shape)
    else:
        shutil.copytree(folder / "prepared", folder / "data")
    tune_memory()
    open_database()
    # Routes that take only a POST answer 405.
    logging.disable(logging.WARNING)
    from django.db import connection

    if is_new:
        add_people(shape)
        connection.close()
        shutil.copytree(folder / "data", folder / "prepared")
    routes = list(visit_routes(only, folder / "files"))
    connection.close()
    commands += run_commands(COMMANDS, only, folder, shape)
    print(f"{name}: {shape}\n")
    for noun, size, visits in ("routes", "Reply", routes), ("commands", "Memory", commands):
        slow = sum(visit.seconds > 1 for visit in visits)
        print_table(
            [f"{len(visits)} {noun}, {slow} over a second", "Seconds", f"{size}, MB"],
            (
                [visit.what, f"{visit.seconds:.2f}", f"{visit.megabytes:,.1f}"]
                for visit in sorted(visits, reverse=True)[:top]
            ),
        )
    pages = [visit for visit in routes if not re.search(DOWNLOADS, visit.what)]
    if largest := max(pages, key=lambda visit: visit.megabytes, default=None):
        print(f"The largest page: {largest.what}, {largest.megabytes:.1f} MB\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--top", type=int, default=8, help="how many to list")
    parser.add_argument("--only", default="", help="the addresses and commands that match this")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the campaigns")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.shapes or SHAPES:
            folder = (given.keep or Path(scratch)).absolute() / name
            # Django is set up once a process.
            process = multiprocessing.get_context("spawn").Process(
                target=measure, args=[name, folder, given.top, given.only]
            )
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(process.exitcode)
