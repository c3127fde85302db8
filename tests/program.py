"""The `poolhouse` program as users run it: real processes, on a data folder of their own."""

import multiprocessing
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

ROOT = Path(__file__).parents[1]
FORKS = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
FORKS.set_forkserver_preload(
    [
        *("click", "environ", "filelock", "numpy", "polars", "psycopg", "pytest", "zstandard"),
        *("django.db.migrations.executor", "django.template", "django.test", "pydantic.main"),
    ]
)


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

    def serve(self, port=0, command="serve", options=()):
        """A running server: its `process`, `address` and `port`."""
        server = Server(self, command, port, options)
        self.servers.append(server)
        return server

    def stop(self):
        for server in self.servers:
            server.stop()


class ForkedProgram(Program):
    """Each command is still a process of its own, but starts with the libraries imported."""

    def attempt(self, *arguments):
        arguments = list(map(str, arguments))
        with tempfile.TemporaryDirectory() as folder:
            outputs = [Path(folder, name) for name in ("stdout", "stderr")]
            process = FORKS.Process(target=_run, args=[arguments, self.environment, outputs])
            process.start()
            process.join()
            texts = [path.read_text(encoding="utf-8") for path in outputs]
        return subprocess.CompletedProcess(arguments, process.exitcode, *texts)


def _run(arguments, environment, outputs):
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv = ["poolhouse", *arguments]
    runpy.run_module("poolhouse", run_name="__main__")


class Server:
    def __init__(self, program, command, port, options):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "poolhouse", command, "--port", str(port), *options],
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
def new_postgres_database(server_url, template="template1"):
    """The URL of a new database, which is dropped afterwards."""
    name = f"poolhouse_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def postgres_server():
    server = os.environ.get("TEST_POSTGRES_URL") or os.environ.get("TEST_DATABASE_URL")
    if not server:
        pytest.skip("needs a PostgreSQL server, named in TEST_POSTGRES_URL")
    return server


@pytest.fixture(scope="session")
def postgres_template(postgres_server, tmp_path_factory):
    with new_postgres_database(postgres_server) as url:
        ForkedProgram(tmp_path_factory.mktemp("template"), DATABASE_URL=url)("list")
        yield url.rpartition("/")[2]


@pytest.fixture
def postgres_url(postgres_server, postgres_template):
    """A database with Poolhouse's tables, and nothing in them."""
    with new_postgres_database(postgres_server, postgres_template) as url:
        yield url


@pytest.fixture(scope="session")
def copy_of_empty(tmp_path_factory):
    """Gives data folders with the tables made, which takes longer than most tests."""
    program = ForkedProgram(tmp_path_factory.mktemp("empty"))
    program("list")
    (program.folder / "secret-key").unlink()

    def copy(folder=None):
        return shutil.copytree(program.folder, folder or tmp_path_factory.mktemp("copy") / "data")

    return copy


@pytest.fixture
def poolhouse(tmp_path, copy_of_empty):
    program = ForkedProgram(copy_of_empty(tmp_path / "data"))
    yield program
    program.stop()


@pytest.fixture
def installation(tmp_path, request):
    """Like `poolhouse`, but on PostgreSQL when the suite runs there."""
    folder, url = tmp_path / "installation", ""
    if os.environ.get("TEST_DATABASE_URL"):
        url = request.getfixturevalue("postgres_url")
    else:
        request.getfixturevalue("copy_of_empty")(folder)
    program = ForkedProgram(folder, DATABASE_URL=url)
    yield program
    program.stop()
