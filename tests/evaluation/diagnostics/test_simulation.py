import csv
import io

import pytest
from click.testing import CliRunner
from django.urls import reverse

from evaluation.diagnostics import simulation
from evaluation.diagnostics.simulation import (
    SimulatedCampaign,
    SimulationSpec,
    read_inputs,
)
from poolhouse.cli import main
from poolhouse_core.formats.options import DEFAULTS
from tests.samples import add_qrels, add_run, add_topics, run_text

RUNS = {"x": {"1": "a b c"}, "y": {"1": "d e f"}, "z": {"1": "g a h"}}
# On the whole pool AP is 1/3 for x, (1/2 + 2/3) / 3 for y and 1/6 for z. No run found q.
QRELS = "1 0 a 1\n1 0 e 2\n1 0 f 1\n1 0 q 1\n1 0 b 0\n"


@pytest.fixture
def simulate(tmp_path):
    (tmp_path / "runs").mkdir()
    for tag, rankings in RUNS.items():
        (tmp_path / "runs" / tag).write_text(run_text(tag, rankings))
    (tmp_path / "qrels").write_text(QRELS)

    def invoke(*options):
        files = [str(tmp_path / "qrels"), str(tmp_path / "runs")]
        usual = ["--depth", "3", *["--strategy", "depth"] * ("--strategy" not in options)]
        return CliRunner().invoke(main, ["simulate", *usual, *map(str, options), *files])

    return invoke


def rows(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_a_pipe_gets_five_columns_and_a_row_for_each_budget(simulate):
    assert simulate("--budget", "50,3").stdout.splitlines() == [
        "strategy,budget,judged,relevant_found,kendall_tau",
        # The first ranks find only a, which puts y below both others.
        f"depth,3,3,1,{-1 / 3}",
        "depth,50,8,3,1.0",
    ]


def test_details_give_tau_ap_the_worst_drop_and_the_share_found(simulate):
    [row] = rows(simulate("--budget", 3, "--details"))
    assert (row["tau_ap"], row["worst_drop"], row["relevant_share"]) == ("0.0", "2", str(1 / 3))


def test_a_team_that_is_left_out_loses_what_it_alone_found(simulate, tmp_path):
    [row] = rows(simulate("--budget", 50, "--details"))
    # x and z have a through each other; y loses everything, and falls from first to last.
    assert float(row["left_out_map_change"]) == pytest.approx((9 / 18) / (16 / 18) - 1)
    assert row["left_out_worst_drop"] == "2"
    (tmp_path / "teams.csv").write_text("run,team\nx,north\ny,south\nz,north\n")
    [row] = rows(simulate("--budget", 50, "--details", "--teams", tmp_path / "teams.csv"))
    assert row["left_out_map_change"] == "-1.0"


def test_the_lowest_relevant_grade_can_be_raised(simulate):
    assert rows(simulate("--budget", 50, "-l", 2))[0]["relevant_found"] == "1"


def test_a_budget_within_the_warm_up_ends_there_and_says_so(simulate):
    result = simulate("--strategy", "all", "--budget", 3, "--warm-up", 2)
    assert {(row["judged"], row["relevant_found"]) for row in rows(result)} == {("3", "1")}
    assert "The warm-up takes 5 judgments per topic" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--budget", "1,000"], "not a list of budgets"),
        (["--budget", "-5"], "not a list of budgets"),
        (["--budget", ""], "Give from 1 to 30 budgets"),
        (["--budget", 5, "--strategy", "best"], "Choose from: depth"),
        (["--budget", 5, "--warm-up", 4], "warm-up must be"),
        (["--budget", 5, "-l", 3], "No document in the depth-3 pool has grade 3"),
    ],
)
def test_a_replay_that_makes_no_sense_is_refused(simulate, options, message):
    result = simulate(*options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_the_page_gives_what_the_command_does(campaign, as_organizer, as_assessor, simulate):
    add_topics(campaign, "1")
    for tag, rankings in RUNS.items():
        add_run(campaign, tag, rankings)
    add_qrels(campaign, QRELS)
    url = reverse("simulate", args=[campaign.slug])
    asked = {"strategies": "maxmean", "budgets": "3 6", "depth": 3, "warm_up": 1, "leave_out": 9}
    as_organizer.post(url, asked)
    printed = simulate("--strategy", "maxmean", "--budget", "3,6", "--warm-up", 1, "--details")
    assert len(rows(printed)) == 2
    assert as_organizer.get(url, {"format": "csv"}).getvalue().decode() == printed.stdout
    chart = reverse("simulate-chart", args=[campaign.slug, campaign.simulations.get().pk, "bias"])
    assert b"<svg" in as_organizer.get(chart).content
    assert as_assessor.get(chart).status_code == 404


@pytest.fixture(scope="module")
def robust03(shared_data):
    folder = shared_data / "robust03"
    inputs = read_inputs(folder / "qrels.txt", [folder / "runs"], [], DEFAULTS)
    return SimulatedCampaign(inputs.runset, inputs.qrels, depth=100, threshold=1), inputs.teams


@pytest.mark.parametrize(
    ("name", "taus", "shares"),
    [
        ("depth", [0.84, 0.91, 0.96, 0.97], [0.27, 0.34, 0.43, 0.50]),
        ("move-to-front", [0.90, 0.94, 0.97, 0.97], [0.33, 0.40, 0.49, 0.56]),
        ("maxmean", [0.91, 0.94, 0.99, 0.99], [0.34, 0.43, 0.54, 0.64]),
    ],
)
def test_robust03_gives_the_reference_figures(robust03, name, taus, shares):
    track, teams = robust03
    results, _ = simulation.simulate(
        track, SimulationSpec([name], 100, [35, 50, 75, 100], leave_out=0), teams
    )
    assert (track.size, track.whole.sum()) == (49_528, 3_323)
    # One swap of two runs moves tau by 0.015.
    assert [each.kendall_tau for each in results] == pytest.approx(taus, abs=0.02)
    assert [each.relevant_share for each in results] == pytest.approx(shares, abs=0.015)
