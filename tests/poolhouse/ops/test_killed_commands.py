"""What a killed restore, backup or upgrade leaves is removed, and what a running one has is not."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.program import ROOT, ForkedProgram

# Runs a command as far as its first call of one function.
PAUSED = """
import sys
from unittest.mock import patch
from poolhouse.cli import main
from poolhouse.ops.startup import start_django
start_django()
with patch(sys.argv[1], lambda *_: input("paused\\n")):
    main(sys.argv[2:])
"""


@contextmanager
def killed_afterwards(program, function, *arguments):
    with subprocess.Popen(
        [sys.executable, "-c", PAUSED, function, *arguments],
        env=program.environment,
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout.readline() == "paused\n"
            yield
        finally:
            process.kill()


def databases_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.name for path in files if path.read_bytes().startswith(b"SQLite format")}


@pytest.fixture(scope="module")
def source(copy_of_empty):
    program = ForkedProgram(copy_of_empty())
    program("create", "rivers")
    return program


def test_the_next_command_removes_the_copy_of_a_killed_restore(source, poolhouse, tmp_path):
    source("backup", tmp_path / "monday")
    pause_at = "poolhouse.ops.backup.stored_models"
    with killed_afterwards(poolhouse, pause_at, "restore", tmp_path / "monday"):
        poolhouse("list")
        assert databases_in(poolhouse.folder) == {"poolhouse.sqlite3", "backup"}
    poolhouse("list")
    assert databases_in(poolhouse.folder) == {"poolhouse.sqlite3"}


def test_the_next_backup_removes_the_draft_of_a_killed_one(source, tmp_path):
    (tmp_path / ".poolhouse-notes").mkdir()
    pause_at = "poolhouse.ops.backup.describe_contents"
    with killed_afterwards(source, pause_at, "backup", tmp_path / "monday"):
        source("backup", tmp_path / "tuesday")
        assert databases_in(tmp_path) == {"backup", "tuesday"}
    source("backup", tmp_path / "wednesday")
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {".poolhouse-notes", "tuesday", "wednesday"}


def test_the_next_upgrade_removes_the_partial_copy_of_a_killed_one(poolhouse):
    poolhouse("manage", "migrate", "sessions", "zero")
    with killed_afterwards(poolhouse, "pathlib.Path.replace", "list"):
        assert len(databases_in(poolhouse.folder)) == 2
    poolhouse("list")
    (copy,) = poolhouse.folder.glob("before-upgrade-*.sqlite3")
    assert databases_in(poolhouse.folder) == {"poolhouse.sqlite3", copy.name}
