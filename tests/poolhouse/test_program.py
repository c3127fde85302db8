"""The program as a whole: its commands, its server and its package."""

import os
import subprocess
import sys
import zipfile

import pytest
import requests
from django.core.management import call_command

from poolhouse.ops.installation import wal_is_safe
from tests.program import ROOT, Program
from tests.samples import run_text


def test_an_organizer_runs_a_campaign_from_the_command_line(installation, tmp_path):
    (tmp_path / "x.txt").write_text(run_text("x", {"1": "a b"}))
    (tmp_path / "y.txt").write_text(run_text("y", {"1": "b c"}))
    (tmp_path / "qrels").write_text("1 0 a 1\n1 0 b 2\n")
    installation("create", "River study")
    grades = ["--grade", "0=No", "--grade", "1=Partly", "--grade", "2=Fully:All of it"]
    installation("configure", "river-study", *grades, "--threshold", 2, "-m", "RR")
    installation("import", "River study", "runs", tmp_path / "x.txt", tmp_path / "y.txt")
    installation("pool", "River study", "--depth", 1)
    installation("import", "River study", "qrels", tmp_path / "qrels")
    installation("run", "River study", "y", "--rename", "=best", "--team", "North")
    assert installation("export", "River study", "pool") == "1\ta\n1\tb\n"
    assert installation("export", "River study", "leaderboard") == (
        "run,team,RR\n'=best,North,1.0\nx,,0.5\n"
    )
    installation("delete", "River study", "--confirm", "River study")
    assert installation("list") == ""


def test_a_refusal_is_a_message_and_a_failing_exit(poolhouse):
    result = poolhouse.attempt("pool", "nowhere", "--depth", 5)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == (
        "Error: No campaign is called nowhere. Make one with `poolhouse create NAME`.\n"
    )


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("POOLHOUSE_URL", "judging.example.org", "must start with https:// or http://."),
        ("DATABASE_URL", "mysql://here/db", "must start with postgres:// or postgresql://."),
        ("POOLHOUSE_MAX_BODY_BYTES", "32M", "must be a whole number, such as 33554432."),
    ],
)
def test_a_mistaken_setting_is_named(tmp_path, variable, value, message):
    result = Program(tmp_path, **{variable: value}).attempt("list")
    assert result.stderr == f"Error: {variable} {message}\n"


def test_a_command_is_logged_only_if_it_changed_something(poolhouse):
    poolhouse("create", "rivers")
    poolhouse("rules", "rivers")
    poolhouse("rules", "rivers", "--sign-up")
    details = "print(*LogEntry.objects.values_list('detail', flat=True))"
    assert poolhouse("manage", "shell", "-v0", "-c", details) == "rules rivers --sign-up\n"


def test_the_server_is_safe_by_default_and_stops_when_asked(installation):
    server = installation.serve()
    assert server.address.startswith("http://127.0.0.1:")
    page = requests.get(f"{server.address}/no-such-page/")
    assert "Page not found" in page.text
    assert "no such route" in requests.get(f"{server.address}/api/nothing").json()["detail"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert requests.get(f"{server.address}/health/").json() == {"status": "ok"}
    assert requests.get(server.address, headers={"Host": "elsewhere.example"}).status_code == 400
    assert "Cannot listen" in installation.attempt("serve", "--port", server.port).stderr
    server.process.terminate()
    assert server.process.wait() == 0


def test_behind_a_tls_proxy_the_deployment_check_is_clean(poolhouse):
    poolhouse.environment["POOLHOUSE_URL"] = "https://judging.example.org"
    assert "no issues (0 silenced)" in poolhouse(
        "manage", "check", "--deploy", "--fail-level", "WARNING"
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds what the wheel installs."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


USERS_SCRIPT = """
import pooling
import poolhouse

qrels, runs = {"1": {"a": 1, "b": 0}}, {"x": {"1": {"a": 1, "b": 2}}, "y": {"1": {"a": 2}}}
print(poolhouse.__file__, pooling.MINE)
print(poolhouse.evaluate(qrels, runs["x"], ["AP"]).means["AP"], poolhouse.pool(runs, 1))
for name in poolhouse.__all__:
    getattr(poolhouse, name)
"""


def test_the_wheel_works_beside_a_users_own_evaluation_and_pooling_modules(installed, tmp_path):
    (tmp_path / "evaluation.py").write_text(USERS_SCRIPT)
    (tmp_path / "pooling.py").write_text("MINE = 'mine'")
    environment = os.environ | {"PYTHONPATH": str(installed)}
    output = subprocess.check_output(
        [sys.executable, "evaluation.py"], cwd=tmp_path, env=environment, text=True
    )
    assert output == f"{installed / 'poolhouse' / '__init__.py'} mine\n0.5 {{'1': ['a', 'b']}}\n"


def test_the_wheel_serves_the_demo_and_leaves_real_data_alone(installed, tmp_path):
    assert not (installed / "templates").exists()
    program = Program(tmp_path / "real", cwd=installed, DATABASE_URL="postgres://nowhere")
    try:
        address = program.serve(command="demo").address
        assert "model-labelled" in requests.get(address).text
        assert requests.get(f"{address}/static/poolhouse/site.css").ok
    finally:
        program.stop()
    assert not program.folder.exists()


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize(
    ("version", "safe"),
    [
        ("3.40.1", False),
        ("3.44.6", True),
        ("3.45.1", False),
        ("3.50.7", True),
        ("3.51.2", False),
        ("3.51.3", True),
    ],
)
def test_write_ahead_logging_is_used_only_where_it_loses_nothing(version, safe):
    assert wal_is_safe(tuple(map(int, version.split(".")))) is safe


def test_a_mistyped_command_gets_a_suggestion(poolhouse):
    result = poolhouse.attempt("improt", "rivers")
    assert result.returncode == 2
    assert result.stderr.endswith("No such command 'improt'. Did you mean 'import'?\n")


def test_publishing_prints_a_link_to_pass_on(poolhouse):
    poolhouse.environment["POOLHOUSE_URL"] = "https://judging.example.org"
    poolhouse("create", "rivers")
    assert poolhouse("publish", "rivers").endswith(" https://judging.example.org/c/rivers/\n")


def test_the_list_of_commands_has_whole_summaries(poolhouse):
    assert "or deactivate or activate an account." in " ".join(poolhouse("--help").split())
