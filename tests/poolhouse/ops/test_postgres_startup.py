"""Starting on a PostgreSQL server that is late, or on a database that cannot be used."""

import select
import socket
import socketserver
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.program import ROOT, Program


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(self.server.target) as database:
            other = {self.request: database, database: self.request}
            while True:
                ready = select.select(other, [], [])[0][0]
                if not (data := ready.recv(2**16)):
                    return
                other[ready].sendall(data)


@pytest.fixture
def late(postgres_url):
    """The test database behind a port that refuses connections until `start()`."""
    url = urlsplit(postgres_url)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay, False) as relay:
        relay.server_bind()
        relay.daemon_threads, relay.target = True, (url.hostname, url.port or 5432)
        account = url.netloc.rpartition("@")[0]
        relay.url = url._replace(netloc=f"{account}@127.0.0.1:{relay.server_address[1]}").geturl()
        thread = threading.Thread(target=relay.serve_forever, daemon=True)
        relay.start = lambda: (relay.server_activate(), thread.start())
        yield relay
        if thread.is_alive():
            relay.shutdown()


@pytest.mark.parametrize(
    ("command", "ready"),
    [(["serve", "--port", "0"], "Poolhouse is at"), (["worker"], "Starting worker")],
)
def test_servers_and_workers_wait_for_a_late_database(late, tmp_path, command, ready):
    program = Program(tmp_path, DATABASE_URL=late.url, POOLHOUSE_LOG_LEVEL="INFO")
    with subprocess.Popen(
        [sys.executable, "-m", "poolhouse", *command],
        env=program.environment,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            assert any("Waiting for PostgreSQL" in line for line in process.stdout)
            assert "cannot be opened" in program.attempt("list").stderr
            late.start()
            assert ready in next(
                line for line in process.stdout if ready in line or "Waiting" in line
            )
        finally:
            process.terminate()


def test_a_server_does_not_wait_for_a_database_that_does_not_exist(postgres_url, tmp_path):
    result = Program(tmp_path, DATABASE_URL=f"{postgres_url}_x").attempt("serve", "--port", 0)
    assert result.stderr.startswith("Error: The database cannot be opened")
    assert '_x" does not exist' in result.stderr


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_refused_untouched(postgres_url, tmp_path, encoding):
    name = postgres_url.rpartition("/")[2]
    with psycopg.connect(postgres_url, dbname="postgres", autocommit=True) as server:
        server.execute(f"DROP DATABASE {name}")
        server.execute(f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    result = Program(tmp_path, DATABASE_URL=postgres_url).attempt("list")
    assert result.stderr.startswith(f"Error: The PostgreSQL database {name} is in {encoding}")
    assert "--encoding UTF8" in result.stderr
    with psycopg.connect(postgres_url) as database:
        assert database.execute("SELECT to_regclass('django_migrations')").fetchone() == (None,)
