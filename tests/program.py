"""The `poolhouse` program as users run it: real processes, on a data folder of their own."""

import os
import re
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

ROOT = Path(__file__).parents[1]


class Program:
    def __init__(self, folder, cwd=ROOT, **variables):
        self.folder, self.cwd = Path(folder), cwd
        self.environment = os.environ | {"POOLHOUSE_DATA": str(folder), "DATABASE_URL": ""}
        self.environment |= variables
        self.servers = []

    def attempt(self, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "poolhouse", *map(str, arguments)],
            env=self.environment,
            cwd=self.cwd,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def __call__(self, *arguments):
        """Standard output of a command that must succeed."""
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def serve(self, port=0, command="serve"):
        """A running server: its `process`, `address` and `port`."""
        server = Server(self, command, port)
        self.servers.append(server)
        return server

    def stop(self):
        for server in self.servers:
            server.stop()


class Server:
    def __init__(self, program, command, port):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "poolhouse", command, "--port", str(port)],
            env=program.environment,
            cwd=program.cwd,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.next_link().rstrip("/")
        self.port = int(self.address.rpartition(":")[2])

    def next_link(self):
        return re.search(r"http://\S+", self.process.stdout.readline())[0]

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.process.stdout.close()


@contextmanager
def new_postgres_database(server_url):
    """The URL of an empty database, which is dropped afterwards."""
    name = f"poolhouse_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    server = os.environ.get("TEST_POSTGRES_URL") or os.environ.get("TEST_DATABASE_URL")
    if not server:
        pytest.skip("needs a PostgreSQL server, named in TEST_POSTGRES_URL")
    with new_postgres_database(server) as url:
        yield url


@pytest.fixture(scope="session")
def empty_installation(tmp_path_factory):
    """A data folder to copy, since making the tables takes longer than most tests."""
    program = Program(tmp_path_factory.mktemp("empty"))
    program("list")
    (program.folder / "secret-key").unlink()
    return program.folder


@pytest.fixture
def poolhouse(tmp_path, empty_installation):
    program = Program(shutil.copytree(empty_installation, tmp_path / "data"))
    yield program
    program.stop()


@pytest.fixture
def installation(tmp_path, request):
    """Like `poolhouse`, but on PostgreSQL when the suite runs there."""
    folder, url = tmp_path / "installation", ""
    if os.environ.get("TEST_DATABASE_URL"):
        url = request.getfixturevalue("postgres_url")
    else:
        shutil.copytree(request.getfixturevalue("empty_installation"), folder)
    program = Program(folder, DATABASE_URL=url)
    yield program
    program.stop()
