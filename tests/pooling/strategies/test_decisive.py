import pytest

from evaluation.diagnostics.simulation import (
    SimulatedCampaign,
    SimulationSpec,
    read_inputs,
    simulate,
)
from poolhouse_core.formats.options import DEFAULTS
from pooling.strategies.base import spend
from pooling.strategies.decisive import Decisive, Forecaster, RelevanceModel
from tests.pooling.strategies.states import topic_of


def teach(topic, relevant="", not_relevant=""):
    for document in relevant + not_relevant:
        topic.learn(topic.candidates.ids.index(document), document in relevant)
    return topic


def test_it_learns_which_run_to_trust():
    topic = teach(topic_of("abcd", "wxyz"), relevant="wx", not_relevant="ab")
    chances = dict(
        zip(topic.candidates.ids, RelevanceModel(topic.candidates).given(topic), strict=True)
    )
    assert (chances["w"], chances["a"]) == (1, 0)
    assert chances["y"] > chances["z"] > chances["c"] > 0


def test_the_forecast_is_ap_when_the_grades_are_known(monkeypatch):
    topic = teach(topic_of("abcd", "dxa"), relevant="ad")
    monkeypatch.setattr(RelevanceModel, "given", lambda _, state: state.relevant.astype(float))
    forecast = Forecaster(topic.candidates).forecast(topic)
    assert forecast.scores == pytest.approx([(1 + 2 / 4) / 2, (1 + 2 / 3) / 2])
    b = forecast.documents.tolist().index(topic.candidates.ids.index("b"))
    with_b = [(1 + 1 + 3 / 4) / 3, (1 + 2 / 3) / 3]
    assert forecast.scores + forecast.effects[b] == pytest.approx(with_b)


def test_the_budget_goes_to_the_topic_on_which_the_runs_differ():
    same = "abcdefghijklmnopqrst"
    topics = [topic_of(same, same), topic_of(same[:10], same[10:])]
    spend(Decisive, topics, 18, assessor=lambda *_: False)
    assert 0 < topics[0].spent <= 4


def test_it_beats_maxmean_on_a_campaign_that_it_was_not_tuned_on(shared_data):
    folder = shared_data / "dl19-passage"
    inputs = read_inputs(folder / "qrels.txt", [folder / "runs"], [], DEFAULTS)
    track = SimulatedCampaign(inputs.runset, inputs.qrels, depth=100, threshold=2)
    study = SimulationSpec(["maxmean", "decisive"], 100, [50], leave_out=0)
    (maxmean, decisive), _ = simulate(track, study, inputs.teams)
    assert decisive.judged == maxmean.judged
    assert decisive.kendall_tau > maxmean.kendall_tau
    assert decisive.relevant_found > 1.1 * maxmean.relevant_found
