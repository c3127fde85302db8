"""Two servers and their workers share one campaign, and any request may go to either."""

import csv
import io
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from types import SimpleNamespace

import pytest
import pytrec_eval
import requests

from tests.assessments.judging import Desk
from tests.cast import PASSWORD
from tests.program import ROOT
from tests.samples import run_text

DOCUMENTS = [f"d{number}" for number in range(30)]
SET_UP = """
from poolhouse.startup import open_database
open_database()
from assessments.plan import set_plan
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


def test_servers_share_jobs_desks_and_scores(installation, tmp_path):
    people = subprocess.check_output(
        [sys.executable, "-c", SET_UP], env=installation.environment, cwd=ROOT, text=True
    ).split()
    for name in "xy":
        import_run(installation, tmp_path, name)
    servers = [installation.serve(), installation.serve()]
    organizer = Balanced(servers, "organizer")

    # Two workers are free to take these at once, and yet the last must be what stands.
    jobs = [organizer.post("/c/rivers/pool/", {"depth": depth}).url for depth in (20, 3, 15, 8)]
    deadline = time.monotonic() + 120
    while "depth-8 pool has" not in organizer.session.get(jobs[-1]).text:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    pairs = {(t, d) for name in "xy" for t, ranked in rankings_of(name).items() for d in ranked[:8]}
    exported = installation("export", "rivers", "pool").splitlines()
    assert {tuple(line.split()) for line in exported} == pairs

    def judge(number):
        person, reader = SimpleNamespace(pk=people[number]), Balanced(servers, "organizer")
        desk = Desk(SimpleNamespace(slug="rivers"), person, Balanced(servers, f"assessor-{number}"))
        while desk.hand:
            desk.send(act := desk.act(int(desk.hand[0][1:]) % 2))
            # As after a lost answer, it comes again, and to the other server.
            desk.send(act)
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
