import re

import numpy as np
import pytest
from lxml import html
from scipy import stats

from assessments.judgments.manage_sources import opt_model
from evaluation.diagnostics.soundness import Answer, overall_answer
from evaluation.releases.publishing import publish
from pooling.pools.build import build_pool
from pooling.pools.entries import pool_lines
from pooling.runs.importing import import_runs
from tests.evaluation.comparing.contest import PAGES, TOPICS, download, qrels, words
from tests.samples import add_qrels, add_run

CHECKS = ["teams", "depth", "topics", "labels", "all"]


def overall(client):
    page = html.fromstring(client.get(f"{PAGES}/soundness/?table=all").text)
    return page.xpath("string(//*[@id='overall']//b)")


def test_a_team_loses_what_it_alone_pooled(runs, campaign, as_organizer):
    build_pool(campaign=campaign, depth=2)
    first, *others = download(as_organizer, "soundness", table="teams")
    assert (first["team"], first["unique_relevant"], first["run"]) == ("Otters", 2, "strong")
    assert first["score_without"] == pytest.approx(first["score"])
    assert [row["unique_relevant"] for row in others] == [0, 0]
    shallow = download(as_organizer, "soundness", table="teams", depth=1, measure="P@2")
    assert [row["change"] for row in shallow if row["run"] == "strong"] == [-0.125]


def test_runs_without_a_team_each_stand_alone(runs, campaign, as_organizer):
    campaign.runs.update(team=None)
    rows = download(as_organizer, "soundness", table="teams", depth=2)
    assert [row["team"] for row in rows] == ["strong", "=1+1", "<i>$weak$"]
    assert "3 runs have no team" in words(as_organizer, "soundness", table="teams", depth=2)


def test_without_a_pool_its_depth_is_read_from_the_qrels(runs, as_organizer):
    assert "become sparse after rank 2" in words(as_organizer, "soundness", table="teams")
    rows = download(as_organizer, "soundness", table="depth")
    assert [(row["depth"], row["judged"], row["new_relevant"]) for row in rows] == [
        (1, 7, 4),
        (2, 10, 2),
    ]


def test_a_models_labels_are_held_against_the_official_ones(runs, campaign, as_organizer):
    assert "No pair has a second opinion" in words(as_organizer, "soundness", table="labels")
    add_qrels(campaign, qrels(gold=0, silver=0, dust=1), model="contrarian")
    [row] = download(as_organizer, "soundness", table="labels")
    assert (row["source"], row["pairs"], row["grades_differing"]) == ("contrarian", 12, 12)
    assert (row["kendall_tau"], row["same_winner"]) == (-1, False)
    assert "No: the order changes." in words(as_organizer, "soundness", table="labels")


def test_few_topics_get_a_remark_and_a_large_detectable_difference(runs, as_organizer):
    assert "Fifty topics is the usual minimum" in words(as_organizer, "soundness", table="topics")
    here = download(as_organizer, "soundness", table="topics")[0]
    scores = np.array([[1, 1, 5 / 6, 1 / 4], [3 / 4, 1 / 4, 5 / 6, 1 / 2], [1 / 6, 0, 1 / 6, 0]])
    spread = np.median((scores - np.roll(scores, 1, axis=0)).std(axis=1, ddof=1))
    shift = here["detectable_for_typical_pair"] / spread * 2
    assert stats.nct.sf(stats.t.ppf(0.975, 3), 3, shift) == pytest.approx(0.8)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("measure", ["AP", "GMAP", "Bpref", "NumRelRet", "FalseAlarmRate", "SetF"])
@pytest.mark.parametrize("judged", ["1 0 a 0\n", "1 0 elsewhere 1\n2 0 a 1\n"])
def test_every_check_copes_with_next_to_no_judgments(campaign, as_organizer, measure, judged):
    add_run(campaign, "one", {"1": "a b"})
    add_run(campaign, "two", {"1": "a c"})
    add_qrels(campaign, judged)
    add_qrels(campaign, "1 0 a 1\n", model="model")
    pages = [("soundness", {"table": name}) for name in CHECKS] + [("compare", {})]
    for path, query in pages:
        response = as_organizer.get(f"{PAGES}/{path}/", query | {"measure": measure})
        assert response.status_code == 200
        assert not re.search(r"\bnan\b", response.text)


@pytest.mark.parametrize("path", ["", "?table=teams&format=csv", "depths/"])
def test_only_organizers_see_the_checks(runs, campaign, as_organizer, as_assessor, path):
    publish(campaign=campaign, qrels=True, rankings=True)
    assert as_organizer.get(f"{PAGES}/soundness/{path}").status_code == 200
    assert as_assessor.get(f"{PAGES}/soundness/{path}").status_code == 404


def test_a_deeper_pool_that_nobody_has_judged_changes_no_answer(
    shared_data, campaign, as_organizer
):
    folder = shared_data / "robust03"
    import_runs(campaign=campaign, files=[folder / "runs"])
    build_pool(campaign=campaign, depth=2)
    pooled = {tuple(line.split()) for line in "".join(pool_lines(campaign)).splitlines()}
    lines = (folder / "qrels.txt").read_text().splitlines(keepends=True)
    add_qrels(campaign, "".join(line for line in lines if tuple(line.split()[:3:2]) in pooled))
    before = download(as_organizer, "soundness", table="teams")
    assert "Not yet: a new system" in words(as_organizer, "soundness", table="teams")
    build_pool(campaign=campaign, depth=10)
    page = words(as_organizer, "soundness", table="teams")
    assert "Not yet: a new system" in page
    assert "The pool reaches depth 10 but is judged only to depth 2" in page
    assert download(as_organizer, "soundness", table="teams") == before


@pytest.mark.parametrize("judged", ["1 0 gold 1\n", "1 0 gold 1\n2 0 gold 1\n"])
def test_a_few_judgments_support_no_yes(campaign, as_organizer, judged):
    for name in "x", "y":
        add_run(campaign, name, dict.fromkeys("12345678", f"gold {name}"))
    build_pool(campaign=campaign, depth=2)
    add_qrels(campaign, judged)
    page = words(as_organizer, "soundness", table="teams")
    assert "Needs judging" in page
    assert "Yes" not in page
    assert overall(as_organizer).startswith("Needs judging")


def test_a_models_labels_support_no_yes(campaign, as_organizer):
    for name in "x", "y":
        add_run(campaign, name, dict.fromkeys(TOPICS, "gold dust"))
    add_qrels(campaign, qrels(gold=1, dust=0), model="labeller")
    opt_model(campaign=campaign, name="labeller", opted_in=True)
    assert "Needs judging: too many grades" in words(as_organizer, "soundness", table="teams")
    add_qrels(campaign, qrels(gold=1, dust=0))
    assert "Yes, on the whole." in words(as_organizer, "soundness", table="teams")


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        ("yes yes yes not_applicable", "yes"),
        ("yes mostly yes yes", "mostly"),
        ("too_early mostly yes yes", "too_early"),
        ("too_early mostly no yes", "no"),
        ("needs_judging too_early no yes", "needs_judging"),
    ],
)
def test_the_overall_answer_is_the_weakest(kinds, expected):
    answers = [Answer(kind, "") for kind in kinds.split()]
    assert overall_answer(answers, "").kind == expected
    assert overall_answer(answers, "little is judged.").kind == "needs_judging"


def test_the_overall_answer_follows_the_checks(campaign, as_organizer):
    for name, ranking in {"x": "gold dust ash", "y": "dust gold ash", "z": "gold ash dust"}.items():
        add_run(campaign, name, dict.fromkeys(TOPICS, ranking))
    build_pool(campaign=campaign, depth=3)
    add_qrels(campaign, qrels(gold=1, dust=0, ash=0))
    assert overall(as_organizer) == "Yes: no check found a problem."
    add_qrels(campaign, qrels(gold=0, dust=1, ash=0), model="contrarian")
    assert overall(as_organizer) == "Not yet: 1 check found a problem."


def test_the_page_is_sent_before_any_check_is_made(runs, as_organizer, monkeypatch):
    monkeypatch.setattr("evaluation.diagnostics.soundness.Rescorer", None)
    assert 'hx-get="/c/rivers/leaderboard/soundness/?table=all"' in words(as_organizer, "soundness")
