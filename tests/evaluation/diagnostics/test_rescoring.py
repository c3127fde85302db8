import csv
from collections import defaultdict

import numpy as np
import polars as pl
import pytest
import pytrec_eval

from evaluation.diagnostics.depths import apparent_depth, by_depth, dense_topics
from evaluation.diagnostics.rescoring import Rescorer, leave_one_team_out, under_other_labels
from poolhouse_core.formats.files import find_files
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_runs
from poolhouse_core.measures import parse_measure
from pooling.runs.runset import RunSet

AP = parse_measure("AP")


def grades(**given):
    return pl.DataFrame({"topic": "1", "document": list(given), "grade": list(given.values())})


def one_topic(*rankings, sets=(), **given):
    """Each letter of a ranking is a document."""
    frames = [
        pl.DataFrame({"topic": "1", "document": list(each), "score": -np.arange(len(each) + 0.0)})
        for each in rankings
    ]
    runset = RunSet.from_frames((frame, at not in sets) for at, frame in enumerate(frames))
    return Rescorer(runset, grades(**given), ["1"])


def unique_counts(rescorer, teams, depths):
    left_out = leave_one_team_out(rescorer, parse_measure("SetR"), teams, depths)
    return {team.team: team.unique_relevant for team in left_out}


def test_a_document_is_unique_to_a_team_however_many_of_its_runs_pooled_it():
    rescorer = one_topic("abc", "axc", "cba", a=1, b=1, c=1, x=0)
    assert unique_counts(rescorer, "PPQ", 2) == {"P": 1, "Q": 1}


def test_a_run_that_was_not_pooled_covers_for_nobody():
    rescorer = one_topic("ab", "ac", a=1, b=1, c=1)
    assert unique_counts(rescorer, "PQ", np.array([2, 0])) == {"P": 2, "Q": 0}


def test_a_set_is_pooled_whole_and_has_no_rank_in_ap():
    rescorer = one_topic("ab", "xyza", sets=[1], a=1, x=1, y=1, z=1)
    assert unique_counts(rescorer, "PQ", 1) == {"P": 0, "Q": 3}
    assert [len(team.runs) for team in leave_one_team_out(rescorer, AP, "PQ", 1)] == [1, 0]


def test_a_shallower_pool_can_reverse_the_order():
    rescorer = one_topic("axy", "zbc", a=1, b=1, c=1, x=0, y=0, z=0)
    rows = by_depth(rescorer, AP, np.array([3, 3]))
    assert [(row.depth, row.judged, row.new_relevant) for row in rows] == [
        (1, 2, 1),
        (2, 4, 1),
        (3, 6, 1),
    ]
    assert [row.similarity.kendall_tau for row in rows] == [-1, -1, 1]
    assert dense_topics(rescorer) == [0]


def test_other_labels_count_only_where_both_have_a_grade():
    rescorer = one_topic("cab", "bac", a=1, b=0, c=1)
    result = under_other_labels(rescorer, AP, grades(b=1, c=0, unknown=1))
    assert (result.pairs, result.differing, result.similarity.kendall_tau) == (2, 2, -1)
    assert under_other_labels(rescorer, AP, grades(unknown=1)) is None


def nested(frame, column):
    topics = frame.group_by("topic").agg("document", column).iter_rows()
    return {topic: dict(zip(keys, values, strict=True)) for topic, keys, values in topics}


def load(folder):
    with (folder / "runs.csv").open() as file:
        listed = list(csv.DictReader(file))
    paths = [next(folder.rglob(row["file"].rpartition("/")[2])) for row in listed]
    runs = [read_runs(next(iter(find_files([path]))))[0].frame for path in paths]
    [qrels] = (read_qrels(file).frame for file in find_files([folder / "qrels.txt"]))
    runset = RunSet.from_frames((frame, True) for frame in runs)
    topics = sorted(set(qrels["topic"]) & set(runset.topics))
    return runs, [row["team"] for row in listed], Rescorer(runset, qrels, topics)


def test_leaving_teams_out_of_robust03_equals_a_recomputation_with_pytrec_eval(shared_data):
    frames, teams, rescorer = load(shared_data / "robust03")
    runs, qrels = [nested(frame, "score") for frame in frames], nested(rescorer.qrels, "grade")
    finders = defaultdict(set)
    for run, team in zip(runs, teams, strict=True):
        for topic, scores in run.items():
            for _, document in sorted(zip(scores.values(), scores, strict=True))[-100:]:
                if qrels.get(topic, {}).get(document, 0) > 0:
                    finders[topic, document].add(team)

    def mean_ap(evaluator, run):
        return sum(topic["map"] for topic in evaluator.evaluate(run).values()) / 100

    results = leave_one_team_out(rescorer, AP, teams, 100)
    most = max(result.unique_relevant for result in results)
    assert sum(len(result.runs) for result in results) == 17
    for result in results:
        unique = {pair for pair, found_by in finders.items() if found_by == {result.team}}
        kept = {t: {d: g for d, g in qrels[t].items() if (t, d) not in unique} for t in qrels}
        evaluator = pytrec_eval.RelevanceEvaluator(kept, {"map"})
        assert result.unique_relevant == len(unique)
        for run in result.runs:
            score = mean_ap(evaluator, runs[run.run])
            # pytrec_eval compares scores as float32, which reorders a few near ties.
            assert run.score_without == pytest.approx(score, abs=1e-6)
            if run.places_lost or len(unique) == most:
                assert run.rank_without == 1 + sum(mean_ap(evaluator, r) > score for r in runs)


def test_the_depth_of_the_deep_learning_tracks_pool_shows_in_its_qrels(shared_data):
    assert apparent_depth(load(shared_data / "dl19-passage")[2]) == 10
