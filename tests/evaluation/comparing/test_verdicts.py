"""No interface names a winner that unjudged documents or a model's labels could overturn."""

import csv

import pytest
from click.testing import CliRunner

import poolhouse
from assessments.judgments.manage_sources import opt_model
from benchmarks.verdicts import Campaign
from campaigns.people.accounts import create_token
from evaluation.scores.queue_unjudged import queue_unjudged
from poolhouse.cli import main
from poolhouse_core.measures import catalogue, parse_measure
from pooling.pools.build import build_pool
from tests.evaluation.comparing.contest import PAGES, download, words
from tests.evaluation.leaderboard.reading import csv_of, text_of
from tests.samples import add_qrels, add_run, add_topics, run_text

TOPICS = [str(topic) for topic in range(1, 9)]
OLD = dict.fromkeys(TOPICS, "a1 a2 a3 a4 a5 a6 a7 a8 a9 a10")
NEW = dict.fromkeys(TOPICS, "b1 b2 b3 b4 b5 b6 b7 b8 a1 a10")


def graded(rankings, relevant):
    """Of each ranking, the first few documents are relevant: one more in the odd topics."""
    return {
        topic: {key: int(rank < relevant + int(topic) % 2) for rank, key in enumerate(keys.split())}
        for topic, keys in rankings.items()
    }


def lines(qrels):
    return "".join(f"{t} 0 {key} {grade}\n" for t in qrels for key, grade in qrels[t].items())


OLD_JUDGED = graded(OLD, 4)
NEW_JUDGED = graded(dict.fromkeys(TOPICS, "b1 b2 b3 b4 b5 b6 b7 b8"), 7)
BOTH_JUDGED = {topic: OLD_JUDGED[topic] | NEW_JUDGED[topic] for topic in TOPICS}


def compared(qrels, measure="P@10", **rankings):
    runs = {
        name: {topic: keys.split() for topic, keys in run.items()}
        for name, run in (rankings or {"old": OLD, "new": NEW}).items()
    }
    return poolhouse.compare(qrels, runs, measure, collection_size=100)


@pytest.fixture
def pair(campaign):
    add_topics(campaign, *TOPICS)
    old, new = add_run(campaign, "old", OLD), add_run(campaign, "new", NEW)
    add_qrels(campaign, lines(OLD_JUDGED))
    return {"run": [old.pk, new.pk], "measure": "P@10"}


@pytest.mark.parametrize("measure", ["P@10", "nDCG@10", "AP", "R@100", "SetF", "GMAP", "FP"])
def test_a_run_that_is_not_judged_does_not_lose(measure):
    [before], [after] = compared(OLD_JUDGED, measure), compared(BOTH_JUDGED, measure)
    assert (before.significant, before.verdict) == (True, "needs_judging")
    assert (before.judged_a, before.judged_b) == pytest.approx((1, 0.2))
    assert (after.verdict, after.judged_b) == ("b_better", 1)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_measure_gets_a_verdict():
    names = [each.example for each in catalogue() if not each.example.startswith("False")]
    verdicts = {row.measure: row.verdict for row in compared(OLD_JUDGED, names)}
    assert len(verdicts) == len(names)
    assert verdicts["Judged@10"] == "a_better"
    assert verdicts["G"] == verdicts["Bpref"] == verdicts["ERR@20"] == "needs_judging"


def test_a_run_that_wins_with_unjudged_documents_against_it_has_won():
    new = dict.fromkeys(TOPICS, "b1 b2 b3 b4 b5 b6 b7 b8 u1 u2")
    assert compared(BOTH_JUDGED, old=OLD, new=new)[0].verdict == "b_better"


def test_a_tie_needs_judging_too():
    new = dict.fromkeys(TOPICS, "a1 a2 a3 a4 a5 u1 u2 u3 u4 u5")
    [row] = compared(OLD_JUDGED, old=OLD, new=new)
    assert (row.difference, row.verdict) == (0, "needs_judging")
    assert compared(OLD_JUDGED, old=OLD, same=OLD)[0].verdict == "no_difference"


def test_deep_ranks_count_only_where_the_other_run_is_judged_that_deep():
    old = {topic: f"{OLD[topic]} {' '.join(f'x{n}' for n in range(10))}" for topic in TOPICS}
    new = {t: f"a10 {OLD[t][:-4]} {' '.join(f'y{n}' for n in range(10))}" for t in TOPICS}
    [row] = compared(OLD_JUDGED, "AP", old=old, new=new)
    assert (row.verdict, row.judging_depth) == ("a_better", 10)
    deeper = {topic: OLD_JUDGED[topic] | {f"x{n}": 0 for n in range(10)} for topic in TOPICS}
    [row] = compared(deeper, "AP", old=old, new=new)
    assert (row.verdict, row.judging_depth) == ("needs_judging", 20)


def test_a_list_of_relevant_documents_is_complete_unless_it_came_from_one_of_the_runs():
    clicked = {topic: ["a1", "a2", "a3", "a4"] for topic in TOPICS}
    assert compared(clicked)[0].verdict == "needs_judging"
    complete = compared({topic: [*clicked[topic], "elsewhere"] for topic in TOPICS})
    assert complete[0].verdict == "a_better"
    assert complete.notes[0].startswith("The qrels list only relevant documents.")


@pytest.mark.parametrize("flags", [[], ["-J"]])
def test_the_command_ends_each_row_with_its_verdict(tmp_path, flags):
    files = {"qrels": lines(OLD_JUDGED), "a": run_text("old", OLD), "b": run_text("new", NEW)}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = CliRunner().invoke(main, ["compare", *flags, *(str(tmp_path / f) for f in files)])
    assert list(csv.reader(result.stdout.splitlines()))[1][-1] == "needs_judging"
    assert "Needs judging: documents in the top 10" in result.stderr


def test_the_page_names_no_winner_and_offers_to_queue(pair, campaign, as_organizer):
    page = words(as_organizer, "compare", **pair)
    assert "old and new cannot be compared in P@10 yet" in page
    assert "higher than" not in page
    assert '<td class="number">100%</td><td class="number">20%</td>' in page
    assert "Queue the unjudged documents in the top 10" in page
    add_qrels(campaign, lines(NEW_JUDGED))
    page = words(as_organizer, "compare", **pair)
    assert "new scores 0.4000 higher than old in P@10" in page
    assert "Queue the unjudged" not in page


def test_the_api_calls_such_a_comparison_provisional(pair, organizer, client):
    token = {"Authorization": f"Bearer {create_token(user=organizer, name='ci')}"}
    answer = client.get("/api/campaigns/rivers/comparisons", pair, headers=token).json()
    assert (answer["provisional"], answer["items"][0]["verdict"]) == (True, "needs_judging")
    assert answer["caveats"][0].startswith("Needs judging")
    scores = client.get("/api/campaigns/rivers/scores", headers=token).json()["items"]
    assert [(row["run"], row["needs_judging"]) for row in scores] == [("old", False), ("new", True)]


def test_the_leaderboard_and_its_latex_mark_the_run(pair, as_organizer):
    board = text_of(as_organizer.get(f"{PAGES}/"))
    assert "The 1 marked ? needs judging" in board
    assert "significantly ahead" not in board
    latex = as_organizer.get(f"{PAGES}/", {"format": "latex"}).getvalue().decode()
    assert r"0.1000\rlap{$^?$}" in latex
    assert "? marks one whose comparison with the best could change" in latex


def test_a_models_labels_settle_nothing_and_are_queued(pair, campaign, as_organizer):
    add_qrels(campaign, lines(NEW_JUDGED), model="labeller")
    opt_model(campaign=campaign, name="labeller", opted_in=True)
    [row] = download(as_organizer, "compare", **pair)
    assert (row["run_a"], row["significant"], row["judged_a"]) == ("new", True, 1)
    assert list(row.items())[-2:] == [
        ("caveat", "Rests on model labels."),
        ("verdict", "needs_judging"),
    ]
    queued = queue_unjudged(campaign=campaign, run_ids=pair["run"], depth=10)
    assert queued.summary == "Queued 64 unjudged pairs from the top 10 of old, new."


def test_compare_keeps_the_leaderboards_topics(pair, as_organizer):
    board = as_organizer.get(f"{PAGES}/", {"topics": "1,3,5"}).text
    assert '<input type="hidden" name="topics" value="1,3,5">' in board
    [row] = download(as_organizer, "compare", topics="1,3,5", **pair)
    assert (row["mean_a"], row["wins"]) == (0.5, 3)
    page = words(as_organizer, "compare", topics="1,3,5", **pair)
    assert "Only <bdi>topics 1,3,5</bdi>" in page
    assert "topics=1%2C3%2C5&amp;topic=1" in page


@pytest.mark.parametrize("what", ["leaderboard", "topic-scores"])
def test_a_download_of_provisional_scores_says_so(pair, campaign, as_organizer, what):
    build_pool(campaign=campaign, depth=1)
    rows = csv_of(as_organizer.get(f"/c/rivers/export/{what}/"))
    assert rows[0]["caveat"] == "Provisional: judging is incomplete."


@pytest.mark.parametrize(
    ("track", "measure", "misleading"),
    [("dl19-passage", "nDCG@10", 655), ("dl19-passage", "AP", 651), ("robust03", "AP", 135)],
)
def test_on_real_runs_verdicts_do_not_mislead_and_still_decide(
    shared_data, track, measure, misleading
):
    counts = Campaign(shared_data / track).counts(parse_measure(measure))
    assert counts["significant_and_wrong"] == misleading
    assert counts["wrong"] <= 0.01 * counts["named"]
    assert counts["stand"] >= 0.95 * counts["judged_pairs"] > 100
