import csv
import io
import itertools

import numpy as np
import pytest
from scipy import stats

from assessments.judgments.import_qrels import import_qrels
from campaigns.lifecycle import create_campaign
from campaigns.topics import import_topics
from evaluation.releases.store import make_release
from poolhouse.importing.collection import import_collection
from poolhouse_core.formats.files import InputFile
from poolhouse_core.statistics.paired_tests import randomization_test, t_test, tukey_hsd
from pooling.runs.importing import import_runs

FIRST, SECOND = np.array([0]), np.array([1])
LOG = "query,count,device\nsofa,80,phone\nlamp,10,phone\ndesk,10,laptop\n"


def file(name, text):
    return [InputFile.of(name, text.encode())]


@pytest.fixture
def shop(campaign):
    """`head` finds the frequent query's document, and `tail` the other two."""
    import_topics(campaign=campaign, files=file("log.csv", LOG))
    queries = ["sofa", "lamp", "desk"]
    qrels = "".join(f"{q} 0 good 1\n{q} 0 bad 0\n" for q in queries)
    import_qrels(campaign=campaign, files=file("qrels", qrels))
    for name, found in {"head": ["sofa"], "tail": ["lamp", "desk"]}.items():
        lines = "".join(f"{q} Q0 {'good' if q in found else 'bad'} 1 1 {name}\n" for q in queries)
        import_runs(campaign=campaign, files=file(name, lines))
    return f"{campaign.get_absolute_url()}leaderboard/"


def mean_ap(client, address, **query):
    text = b"".join(client.get(address, {"format": "csv", **query}).streaming_content).decode()
    return {row["run"]: round(float(row["AP"]), 4) for row in csv.DictReader(io.StringIO(text))}


def test_scores_are_unweighted_unless_asked(shop, as_organizer):
    assert mean_ap(as_organizer, shop) == {"tail": 0.6667, "head": 0.3333}
    assert mean_ap(as_organizer, shop, weighted=1) == {"head": 0.8, "tail": 0.2}


def test_a_segment_keeps_its_own_topics(shop, as_organizer):
    phones = {"segment": "device=phone"}
    assert mean_ap(as_organizer, shop, **phones) == {"head": 0.5, "tail": 0.5}
    assert mean_ap(as_organizer, shop, weighted=1, **phones) == {"head": 0.8889, "tail": 0.1111}
    assert "There is no segment device=tv" in as_organizer.get(shop, {"segment": "device=tv"}).text


@pytest.mark.parametrize("page", ["", "compare/", "compare/?weighted=1"])
def test_pages_say_when_the_weights_change_the_winner(shop, campaign, as_organizer, page):
    note = "head when topics count by their weights, but tail when they count equally"
    assert note in as_organizer.get(shop + page).text
    campaign.topics.filter(key="sofa").update(weight=11)
    assert "change the winner" not in as_organizer.get(shop + page).text


def test_a_release_keeps_its_weights(shop, campaign, as_organizer):
    make_release(campaign=campaign, name="v1")
    import_topics(campaign=campaign, files=file("log.csv", "query,count\nsofa,20\nlamp,0\n"))
    assert mean_ap(as_organizer, shop, weighted=1) == {"head": 0.6667, "tail": 0.3333}
    assert mean_ap(as_organizer, shop, weighted=1, release="v1") == {"head": 0.8, "tail": 0.2}


def test_compare_tests_the_weighted_difference(shop, as_organizer):
    reply = as_organizer.get(f"{shop}compare/", {"weighted": 1, "format": "csv"})
    [row] = csv.DictReader(io.StringIO(b"".join(reply.streaming_content).decode()))
    assert (row["run_a"], float(row["difference"])) == ("head", pytest.approx(0.6))
    # One topic has most of the weight.
    assert (row["verdict"], row["ci_low"], row["effect_size"]) == ("no_difference", "", "")


@pytest.fixture
def sample():
    random = np.random.default_rng(3)
    weights = random.integers(1, 9, 10).astype(float)
    return random.random((2, 10)) + np.array([[0.2], [0]]), weights / weights.mean()


@pytest.mark.parametrize("noise", [0.1, 10])
def test_the_t_test_is_weighted_least_squares_with_the_larger_error(sample, noise):
    values, weights = sample
    values[:, weights.argmax()] *= noise
    design, gaps = np.sqrt(weights)[:, None], np.sqrt(weights) * (values[0] - values[1])
    solver = np.linalg.pinv(design)
    [mean], leverage = solver @ gaps, np.diag(design @ solver)
    residuals = gaps - design[:, 0] * mean
    error = np.sqrt(solver @ np.diag(residuals**2 / (1 - leverage)) @ solver.T).item()
    error = max(error, stats.tstd(values[0] - values[1]) * np.linalg.norm(weights) / 10)
    t = stats.t(weights.sum() ** 2 / (weights @ weights) - 1)
    expected = [2 * t.sf(abs(mean) / error), *(mean + error * np.array(t.interval(0.95)))]
    assert np.ravel(t_test(values, FIRST, SECOND, 0.05, weights)) == pytest.approx(expected)


def test_the_randomized_tests_equal_trying_every_swap(sample):
    values, weights = sample
    gaps = weights * (values[0] - values[1])
    sums = np.abs(np.array(list(itertools.product([1, -1], repeat=10))) @ gaps)
    expected = (sums >= abs(gaps.sum()) - 1e-12).mean()
    arguments = values, FIRST, SECOND, 0.05, 20_000, 0, weights
    p_value, low, _ = np.ravel(randomization_test(*arguments))
    assert p_value == pytest.approx(expected)
    assert tukey_hsd(*arguments).p_value[0] == pytest.approx(expected, abs=0.015)
    for shift, is_inside in (low + 1e-6, True), (low - 1e-6, False):
        shifted = values - np.array([[shift], [0]])
        assert (randomization_test(shifted, *arguments[1:]).p_value[0] > 0.05) == is_inside


@pytest.mark.parametrize("skew", [0.5, 1, 2])
def test_a_few_heavy_queries_do_not_make_chance_significant(skew):
    values = np.random.default_rng(1).random((8000, 50))
    weights = 1 / np.arange(1, 51) ** skew
    pairs = np.arange(4000), np.arange(4000, 8000)
    assert (t_test(values, *pairs, 0.05, weights / weights.mean()).p_value < 0.05).mean() < 0.06


def test_the_organizers_collection_comes_back_with_its_weights_and_each_grade_once(
    shop, campaign, as_organizer
):
    archive = as_organizer.get(f"{campaign.get_absolute_url()}export/collection/")
    copy = create_campaign(name="Copy")
    files = [InputFile.of("all.zip", b"".join(archive.streaming_content))]
    assert "Added 6 judgments" in import_collection(campaign=copy, files=files).summary
    assert copy.topics.values_list("weight", "segments").get(key="sofa") == (
        80,
        {"device": ["phone"]},
    )
