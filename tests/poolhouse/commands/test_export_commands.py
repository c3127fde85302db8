import hashlib
import json
import zipfile
from io import BytesIO

import pytest
from click.testing import CliRunner

from assessments.judgments.manage_sources import opt_model
from evaluation.releases.store import published_release
from poolhouse.cli import main
from pooling.pools.build import build_pool
from tests.samples import add_qrels, add_run


@pytest.fixture
def run(transactional_db, campaign):
    add_run(campaign, "=1+1", {"1": "a b", "2": "b a"})
    add_run(campaign, "y", {"1": "b a", "2": "b c"})
    add_qrels(campaign, "1 0 a 1\n2 0 a 1\n")

    def invoke(line, fails=False):
        command, *rest = line.split()
        result = CliRunner().invoke(main, [command, "Rivers", *rest], catch_exceptions=False)
        assert result.exit_code == fails, result.output
        return result

    return invoke


def test_notes_on_the_scores_go_to_standard_error(campaign, run):
    assert run("export leaderboard -m AP").stderr == ""
    build_pool(campaign=campaign, depth=2)
    add_qrels(campaign, "1 0 b 0\n", model="labeller")
    opt_model(campaign=campaign, name="labeller", opted_in=True)
    result = run("export leaderboard -m AP -m num_ret")
    assert result.stdout == "run,team,AP,num_ret\n'=1+1,,0.75,4\ny,,0.25,4\n"
    assert "Note: Provisional: 2 of 5 pooled pairs" in result.stderr
    assert "Note: These scores rest on model labels: 1 of the 3 grades" in result.stderr


def test_the_leaderboard_takes_the_pages_filters_and_formats(run):
    rows = json.loads(run("export leaderboard -m AP --topics 2 --format json").stdout)
    assert rows == [{"run": "=1+1", "team": "", "AP": 0.5}, {"run": "y", "team": "", "AP": 0}]
    assert run("export leaderboard --type manual -m AP").stdout == "run,team,AP\n"
    assert run("export leaderboard --format latex").stdout.startswith("\\documentclass")


def test_tables_come_as_json_too(run):
    assert [row["grade"] for row in json.loads(run("export judgments --format json").stdout)] == [
        1,
        1,
    ]
    assert json.loads(run("export agreement --format json").stdout) == []
    assert json.loads(run("export topic-scores --format json").stdout)[0]["median AP"] == 0.25


def test_a_release_is_made_exported_compared_and_published(campaign, run):
    made = run("release v1").stdout
    run("exclude 2 --reason Ambiguous")
    assert run("export qrels").stdout == "1 0 a 1\n"
    assert hashlib.sha256(run("export qrels --release v1").stdout_bytes).hexdigest() in made
    archive = zipfile.ZipFile(BytesIO(run("export collection --release v1").stdout_bytes))
    assert archive.read("rivers-v1-collection/qrels.txt") == b"1 0 a 1\n2 0 a 1\n"
    assert run("release --compare v1 live").stdout.splitlines()[2] == "y,,0.25,0.5,0.25,2,2"
    run("publish --release v1")
    run("publish --qrels")
    assert json.loads(run("release --format json").stdout)[0]["published"] is True
    run("publish --release live")
    assert published_release(campaign) is None


def test_a_runs_unjudged_top_is_queued(run):
    assert run("queue y --depth 1").stdout == "Queued 2 unjudged pairs from the top 1 of y.\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export scores", "Choose from: topics,"),
        ("export qrels -m AP", "takes no measures"),
        ("export pool --release v1", "takes no release"),
        ("export qrels --format json", "comes as txt or quepid or workbench, not json"),
        ("export qrels --release v9", "No release is called v9"),
        ("export leaderboard -m Accuracy", "needs the number of documents"),
        ("publish --release v9", "No release is called v9"),
        ("exclude 2", "Say why"),
    ],
)
def test_a_bad_request_is_refused_with_no_output(run, line, message):
    result = run(line, fails=True)
    assert message in result.stderr
    assert result.stdout == ""
