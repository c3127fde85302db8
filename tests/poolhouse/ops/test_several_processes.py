"""Two servers and their workers share one campaign, and any request may go to either."""

import csv
import io
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from types import SimpleNamespace

import psycopg
import pytest
import pytrec_eval
import requests

from tests.assessments.judging import Desk
from tests.cast import PASSWORD
from tests.program import ROOT, Program
from tests.samples import run_text

DOCUMENTS = [f"d{number}" for number in range(30)]
SET_UP = """
from poolhouse.ops.startup import open_database
open_database()
from assessments.queue.plan import set_plan
from campaigns.lifecycle import create_campaign
from tests.assessments.judging import store
from tests.cast import account
campaign = create_campaign(name="Rivers", organizer=account("organizer"))
store(campaign, {f"d{number}": f"Text {number}" for number in range(30)})
set_plan(campaign=campaign, overlap=2)
for number in range(4):
    print(account(f"assessor-{number}", campaign, "assessor").pk)
"""


class Balanced:
    """One person's browser behind a proxy that takes the servers in turn."""

    def __init__(self, servers, name):
        self.session, self.addresses = requests.Session(), cycle(each.address for each in servers)
        self.get("/sign-in/")
        self.post("/sign-in/", {"username": name, "password": PASSWORD})

    def get(self, path):
        return self.session.get(next(self.addresses) + path)

    def post(self, path, data):
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.post(next(self.addresses) + path, data, headers=headers)


def rankings_of(seed):
    return {topic: random.Random(f"{seed}{topic}").sample(DOCUMENTS, 20) for topic in "123"}


def import_run(program, folder, name):
    rankings = {topic: " ".join(ranked) for topic, ranked in rankings_of(name).items()}
    (folder / name).write_text(run_text(name, rankings))
    program("import", "rivers", "runs", folder / name)


def oracle(program, names):
    qrels = pytrec_eval.parse_qrel(program("export", "rivers", "qrels").splitlines())
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"map"})
    means = {}
    for name in names:
        run = {
            topic: {document: -rank for rank, document in enumerate(ranked)}
            for topic, ranked in rankings_of(name).items()
        }
        means[name] = sum(each["map"] for each in evaluator.evaluate(run).values()) / len(qrels)
    return pytest.approx(means)


def leaderboard(reader):
    rows = csv.DictReader(io.StringIO(reader.get("/c/rivers/leaderboard/?format=csv").text))
    return {row["run"]: float(row["AP"] or "nan") for row in rows}


def set_up(program, folder):
    """Returns the assessors' ids."""
    command = [sys.executable, "-c", SET_UP]
    people = subprocess.check_output(command, env=program.environment, cwd=ROOT, text=True).split()
    for name in "xy":
        import_run(program, folder, name)
    return people


def build_pools(organizer, *depths):
    jobs = [organizer.post("/c/rivers/pool/", {"depth": depth}).url for depth in depths]
    deadline = time.monotonic() + 120
    while f"depth-{depths[-1]} pool has" not in organizer.session.get(jobs[-1]).text:
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_servers_share_jobs_desks_and_scores(installation, tmp_path):
    people = set_up(installation, tmp_path)
    servers = [installation.serve()]
    if installation.environment["DATABASE_URL"]:
        installation.environment["POOLHOUSE_DATA"] = str(tmp_path / "another machine")
    servers.append(installation.serve())
    organizer = Balanced(servers, "organizer")

    # Two workers are free to take these at once, and yet the last must be what stands.
    build_pools(organizer, 20, 3, 15, 8)
    pairs = {(t, d) for name in "xy" for t, ranked in rankings_of(name).items() for d in ranked[:8]}
    exported = installation("export", "rivers", "pool").splitlines()
    assert {tuple(line.split()) for line in exported} == pairs

    def judge(number):
        person, reader = SimpleNamespace(pk=people[number]), Balanced(servers, "organizer")
        desk = Desk(SimpleNamespace(slug="rivers"), person, Balanced(servers, f"assessor-{number}"))
        while desk.batch:
            desk.send(action := desk.action(int(desk.batch[0][1:]) % 2))
            # As after a lost answer, it comes again, and to the other server.
            desk.send(action)
            leaderboard(reader)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(judge, range(4)))
    judgments = csv.DictReader(io.StringIO(installation("export", "rivers", "judgments")))
    assert Counter((row["topic"], row["document"]) for row in judgments) == dict.fromkeys(pairs, 2)
    expected = oracle(installation, "xy")
    assert [leaderboard(organizer) for _ in servers] == [expected, expected]

    import_run(installation, tmp_path, "z")
    expected = oracle(installation, "xyz")
    assert [leaderboard(organizer) for _ in servers] == [expected, expected]


@contextmanager
def shut_out(url):
    """As if this one database's server were down."""
    name = url.rpartition("/")[2]
    with psycopg.connect(url, dbname="postgres", autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        yield
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_servers_and_workers_outlive_an_outage_of_postgresql(postgres_url, tmp_path):
    program = Program(tmp_path / "data", DATABASE_URL=postgres_url, POOLHOUSE_LOG_LEVEL="INFO")
    set_up(program, tmp_path)
    command = [sys.executable, "-m", "poolhouse", "worker"]
    worker = subprocess.Popen(command, env=program.environment, stderr=subprocess.PIPE, text=True)

    def wait_for(words):
        assert any(words in line for line in worker.stderr)

    try:
        organizer = Balanced([program.serve()], "organizer")
        wait_for("Starting worker")
        with shut_out(postgres_url):
            wait_for("Could not look for jobs: ")
            answers = [organizer.get(path) for path in ("/c/rivers/", "/api/campaigns", "/health/")]
        assert [answer.status_code for answer in answers] == [503] * 3
        assert "database is not answering" in answers[0].text
        assert "database is not answering" in answers[1].json()["detail"]
        wait_for("Starting worker")
        build_pools(organizer, 4)
    finally:
        worker.terminate()
        worker.communicate()
        program.stop()
