from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import pytrec_eval

from poolhouse_core.deciding.prediction import predicted_gains
from poolhouse_core.deciding.replay import Replay
from poolhouse_core.deciding.sample import NextBatch, Sample
from poolhouse_core.deciding.verdicts import alpha_after, conclude
from poolhouse_core.deciding.weights import weighting_of
from poolhouse_core.measures import parse_measure
from poolhouse_core.refusal import Refusal

RANDOM = np.random.default_rng(1)
TOPICS = [f"t{number}" for number in range(20)]
QRELS = {
    topic: {f"d{n}": int(RANDOM.binomial(3, ease)) for n in range(25)}
    for topic, ease in zip(TOPICS, RANDOM.uniform(0.05, 0.6, 20), strict=True)
}


def noisy_run(noise):
    """It also ranks documents that the qrels lack."""
    return {
        topic: {f"d{n}": grades.get(f"d{n}", 0) + RANDOM.normal(0, noise) for n in range(30)}
        for topic, grades in QRELS.items()
    }


GOOD, POOR, MIDDLING = noisy_run(1), noisy_run(4), noisy_run(2)


def frame(values, column):
    rows = [(topic, *each) for topic, row in values.items() for each in row.items()]
    return pl.DataFrame(rows, ["topic", "document", column], orient="row")


def replay_of(measure, runs=(GOOD, POOR), qrels=QRELS):
    position = pl.col("score").rank("ordinal", descending=True).over("topic")
    ranked = [frame(run, "score").with_columns(position=position) for run in runs]
    return Replay.of(weighting_of(parse_measure(measure), 1), ranked, frame(qrels, "grade"))


def labelled(replay, labels):
    return replace(replay, evidence=replace(replay.evidence, label=1.0 * labels))


def judged(replay, flags):
    return replace(replay.evidence, gain=np.where(flags, replay.answers, np.nan))


def true_gap(replay):
    return replay.judge(replay.draw(10**6, 0)).gaps[0].estimate.value


@pytest.mark.parametrize(("ours", "theirs"), [("P@5", "P_5"), ("nDCG@10", "ndcg_cut_10")])
def test_with_everything_judged_the_scores_are_trec_evals(ours, theirs):
    replay = replay_of(ours, (GOOD, POOR, MIDDLING))
    result = replay.judge(replay.draw(10**6, 0))
    for run, score in zip((GOOD, POOR, MIDDLING), result.scores, strict=True):
        per_topic = pytrec_eval.RelevanceEvaluator(QRELS, [theirs]).evaluate(run)
        mean = np.mean([values[theirs] for values in per_topic.values()])
        assert (score.value, *score.these_topics) == pytest.approx([mean] * 3)
    assert [(gap.a, gap.b, gap.verdict) for gap in result.gaps] == [
        *((0, 1, "a_better"), (0, 2, "a_better"), (1, 2, "b_better"))
    ]


@pytest.mark.parametrize(
    ("measure", "gap"),
    [
        ("DCG@2", 2 + 0.63093 - 1),
        ("DCG(dcg=exp-log2)@2", 3 + 0.63093 - 1),
        ("P(rel=2)@2", 0.5),
        ("RBP(p=0.5)", 0.5 * (1 + 0.5 * 0.5) - 0.5 * 0.5),
        ("RBP(p=0.5,rel=1)", 0.25),
    ],
)
def test_each_measures_weights(measure, gap):
    runs = {"1": {"a": 2, "b": 1}}, {"1": {"b": 2, "c": 1}}
    replay = replay_of(measure, runs, {"1": {"a": 2, "b": 1, "c": -1}})
    assert true_gap(replay) == pytest.approx(gap, abs=1e-5)


@pytest.mark.parametrize("name", ["AP", "nDCG", "P(judged_only=True)@5", "P@2000000000"])
def test_other_measures_are_refused(name):
    with pytest.raises(Refusal, match="sample"):
        weighting_of(parse_measure(name), 1)


def test_two_batches_draw_each_pair_as_often_as_they_say():
    replay = replay_of("DCG@10")
    samples = [replay.draw(60, seed, replay.draw(40, seed)) for seed in range(1000)]
    assert {int(sample.drawn.sum()) for sample in samples} == {100}
    seen = np.mean([sample.drawn for sample in samples], axis=0)
    said = np.mean([sample.probability for sample in samples], axis=0)
    assert np.abs(seen - said).max() < 0.06


def test_a_pair_judged_before_is_known_and_never_drawn():
    replay = replay_of("DCG@10")
    known = replay.evidence.weights[0] > 0
    evidence = judged(replay, known)
    sample = NextBatch(evidence, Sample.empty(evidence)).draw(30, 0)
    assert (sample.drawn.sum(), sample.probability[known].max()) == (30, 0)


def test_a_judged_pair_is_predicted_as_if_it_were_not():
    replay = labelled(replay := replay_of("DCG@10"), replay.answers > 1)
    drawn = replay.draw(30, 0).drawn
    for pair in np.flatnonzero(drawn)[:5]:
        without = judged(replay, drawn & (np.arange(len(drawn)) != pair))
        expected = predicted_gains(without)[pair]
        assert predicted_gains(judged(replay, drawn))[pair] == pytest.approx(expected)


@pytest.mark.parametrize("measure", ["DCG@10", "P@10", "nDCG@10", "RBP(p=0.8)"])
def test_labels_that_favour_one_run_leave_the_interval_right(measure):
    replay = replay_of(measure)
    truth, weights = true_gap(replay), replay.evidence.weights
    replay = labelled(replay, np.where(weights[1] > weights[0], 3, replay.answers))
    estimates = [replay.judge(replay.draw(60, seed)).gaps[0].estimate for seed in range(150)]
    assert (
        np.mean([low <= truth <= high for low, high in (e.these_topics for e in estimates)]) > 0.93
    )
    # Only a measure with no ideal has an unbiased estimate.
    bias = 0.05 if replay.evidence.weighting.of_ideal is None else 0.15
    assert np.mean([each.value for each in estimates]) == pytest.approx(truth, rel=bias)


def test_good_labels_narrow_the_interval():
    plain = replay_of("DCG@10")
    widths = [
        np.ptp(replay.judge(replay.draw(150, 0)).gaps[0].estimate.these_topics)
        for replay in (plain, labelled(plain, plain.answers))
    ]
    assert widths[1] < widths[0] * 0.6


@pytest.mark.parametrize("case", ["relevant pairs of one run skipped", "one run judged since"])
def test_the_interval_holds_when_what_is_judged_is_not_what_was_drawn(case):
    replay = replay_of("DCG@10")
    truth, of_first, held = true_gap(replay), replay.evidence.weights[0] > 0, []
    for seed in range(100):
        sample = replay.draw(60, seed)
        flags = sample.drawn & ~(of_first & (replay.answers > 1))
        flags = flags if "skipped" in case else sample.drawn | of_first
        result = conclude(judged(replay, flags), [sample], other_topics=False)
        low, high = result.gaps[0].estimate.these_topics
        held.append(low <= truth <= high)
    assert np.mean(held) > 0.93


def test_an_unjudged_batch_leaves_the_earlier_answer_standing():
    replay = replay_of("DCG@10")
    first = replay.draw(100, 0)
    samples = [first, replay.draw(100, 0, first)]
    assert conclude(judged(replay, first.drawn), samples, other_topics=False) == replay.judge(first)


def test_the_chances_of_a_wrong_winner_add_up_to_five_percent():
    assert alpha_after(1, 1) == 0.05
    assert sum(alpha_after(batch, 1) / 2 for batch in range(1, 1000)) == pytest.approx(0.04995)


@pytest.mark.parametrize("measure", ["DCG@10", "nDCG@10"])
def test_identical_runs_do_not_differ(measure):
    replay = replay_of(measure, (GOOD, GOOD))
    [gap] = replay.judge(replay.draw(5, 0), other_topics=True).gaps
    assert (gap.estimate.these_topics, gap.verdict, gap.more) == ((0, 0), "no_difference", 0)


def test_a_few_judgments_that_agree_decide_nothing():
    replay = replay_of("P@10", qrels={topic: {"d0": 0, "x": 1} for topic in TOPICS})
    assert replay.judge(replay.draw(10, 0)).gaps[0].verdict == "needs_judging"


def test_following_the_advice_ends_in_a_verdict():
    replay = replay_of("DCG@10", (POOR, MIDDLING))
    sample = replay.draw(5, 0)
    while (result := replay.judge(sample, other_topics=True)).more:
        sample = replay.draw(result.more, 0, sample)
    assert (result.gaps[0].verdict, sample.batches > 1) == ("b_better", True)
