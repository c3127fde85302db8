"""What an earlier version stored must open, whole. See stored/make.py for what these hold."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.core import signing
from django.utils.crypto import salted_hmac

from tests.samples import run_text

STORED = Path(__file__).with_name("stored")
FORMATS = sorted(STORED.glob("format-?.sql"))
ORIGINAL_FILE = """
import zstandard
from campaigns.storage import blobs
from campaigns.rules import valid_ids
from pooling.models import Run
run = Run.objects.get(name="y")
print(zstandard.ZstdDecompressor().stream_reader(blobs.get(run.file_blob)).read().decode(), end="")
print(*sorted(valid_ids(run.campaign)))
"""


def load(dump, path):
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump.read_text(encoding="utf-8"))


def scores(program, *options):
    lines = program("export", *options).splitlines()
    return [(run, team, round(float(score), 4)) for run, team, score in csv.reader(lines[1:])]


@pytest.mark.parametrize("dump", FORMATS, ids=lambda path: path.stem)
def test_an_installation_opens_whole_and_takes_new_work(dump, poolhouse, tmp_path):
    load(dump, poolhouse.folder / "poolhouse.sqlite3")
    assert poolhouse("export", "rivers", "qrels") == "01 0 b 1\n01 0 c 2\n2 0 é 2\n"
    judgments = csv.DictReader(poolhouse("export", "rivers", "judgments").splitlines())
    assert [row["grade"] for row in judgments] == ["1", "2", "2", "0", "2"]
    board = "rivers", "leaderboard", "-m", "AP"
    assert scores(poolhouse, *board, "--release", "v1") == [("x", "North", 0.75), ("y", "South", 0)]
    assert scores(poolhouse, "sampled", "leaderboard", "-m", "xinfAP") == [("z", "", 0.5)]
    assert poolhouse("manage", "shell", "-v0", "-c", ORIGINAL_FILE) == (
        "01 Q0 é 1 999 y\n01 Q0 c 2 998 y\na b c é\n"
    )

    (tmp_path / "new").write_text(run_text("new", {"01": "c b"}))
    poolhouse("import", "rivers", "runs", tmp_path / "new")
    assert scores(poolhouse, *board) == [
        ("x", "North", 0.7917),
        ("new", "", 0.5),
        ("y", "South", 0.125),
    ]


@pytest.mark.parametrize("dump", FORMATS, ids=lambda path: path.stem)
def test_a_backup_in_that_format_restores(dump, installation, tmp_path):
    load(dump, tmp_path / "backup")
    assert installation("restore", tmp_path / "backup") == "Restored 2 campaigns and 7 judgments.\n"


@pytest.mark.parametrize("restored", [False, True])
def test_format_one_gets_its_releases_and_its_copies_right(
    restored, poolhouse, installation, tmp_path
):
    """Version 0.1.0 wrote this after changes that it handled wrongly.

    In `mapped`, a run ties 9 and 10, which were padded after release v1. In `copies`, A to D had
    one text. A was judged 1, D left the pool, B got another text, and A was corrected to 0; then
    copies were to be judged apart. E was judged 1, and an outside assessor's file gave it -1.
    """
    program, dump = installation if restored else poolhouse, STORED / "format-1-changed.sql"
    load(dump, tmp_path / "backup" if restored else program.folder / "poolhouse.sqlite3")
    if restored:
        program("restore", tmp_path / "backup")
    board = "mapped", "leaderboard", "-m", "AP"
    assert scores(program, *board, "--release", "v1") == [("tied", "", 1)]
    assert scores(program, *board) == [("tied", "", 0.5)]
    assert program("export", "copies", "qrels") == "1 0 A 0\n1 0 C 0\n1 0 D 0\n1 0 E 1\n"
    rows = csv.DictReader(program("export", "copies", "judgments").splitlines())
    assert [row["document"] + row["grade"] for row in rows if row["copied_from"]] == [
        *("B1", "C1", "D1", "C0"),
        "D0",
    ]
    assert "1=Grade 1" in program("configure", "copies")


WAITING_POOL = """
INSERT INTO campaigns_job VALUES (1, 'Build the pool', 'assessments.planning.make.make_pool',
    '{"depth": 3}', '[]', '', 'waiting', 0, '', NULL, '{}', '2027-01-01', '2027-01-01', 1, NULL);
INSERT INTO django_tasks_database_dbtaskresult VALUES (lower(hex(randomblob(16))),
    '{"args": [1], "kwargs": {}}', 0, 'campaigns.jobs.run_job', 'default', 'default', '2027-01-01',
    '2027-01-01', NULL, NULL, NULL, '', '', '[]', 'READY');
"""
UNFINISHED_WORK = """
from django.contrib.sessions.models import Session
from django.test import Client
from django_tasks_db.models import DBTaskResult
from campaigns.models import Job
for result in DBTaskResult.objects.all():
    result.task.call(Job.objects.get().pk)
print(Job.objects.get().state)
client = Client(headers={"host": "localhost"})
client.cookies["poolhouse_session"] = Session.objects.get().pk
print(client.get("/account/").status_code)
"""


def test_format_one_keeps_its_waiting_jobs_and_its_sessions(poolhouse):
    path, key = poolhouse.folder / "poolhouse.sqlite3", "a key that only this test signs with"
    load(STORED / "format-1.sql", path)
    poolhouse.environment |= {"POOLHOUSE_SECRET_KEY": key, "POOLHOUSE_BACKGROUND": "1"}
    with closing(sqlite3.connect(path)) as database, database:
        user, password = database.execute("SELECT id, password FROM campaigns_user").fetchone()
        salt = "django.contrib.auth.models.AbstractBaseUser.get_session_auth_hash"
        session = {
            "_auth_user_id": str(user),
            "_auth_user_backend": "campaigns.sessions.AccountBackend",
            "_auth_user_hash": salted_hmac(salt, password, key, algorithm="sha256").hexdigest(),
        }
        signed = signing.dumps(session, key, "django.contrib.sessions.SessionStore", compress=True)
        database.execute(
            "INSERT INTO django_session VALUES (?, ?, '2999-01-01')", ["k" * 32, signed]
        )
        database.executescript(WAITING_POOL)
    assert poolhouse("manage", "shell", "-v0", "-c", UNFINISHED_WORK) == "done\n200\n"
