import pytest
from scipy.stats import ttest_1samp

from assessments.judgments.manage_sources import opt_model
from campaigns.scale import set_threshold
from evaluation.deciding.batches import draw_sample, drawn_pairs
from evaluation.deciding.decision import decide
from evaluation.deciding.question import Question
from poolhouse_core.refusal import Refusal
from pooling.models import PoolEntry
from pooling.pools.build import build_pool
from pooling.runs.editing import update_run
from tests.evaluation.deciding.steps import judge_at_the_desk
from tests.samples import add_documents, add_qrels, add_run, add_topics

TOPICS = [str(number) for number in range(1, 11)]
OLD, NEW = "a b c d e", "v w x y z"


def grade_of(topic, document):
    return int(document in "a v w x y" or (document == "z" and int(topic) % 2))


def grades(grade_of):
    documents = f"{OLD} {NEW}".split()
    return "".join(f"{t} 0 {each} {grade_of(t, each)}\n" for t in TOPICS for each in documents)


@pytest.fixture
def ask(campaign):
    campaign.seed = 1
    add_topics(campaign, *TOPICS)
    add_documents(campaign, *OLD.split(), *NEW.split())
    add_run(campaign, "old", dict.fromkeys(TOPICS, OLD))
    add_run(campaign, "new", dict.fromkeys(TOPICS, NEW))

    def question(runs="old new", measure="P@5", **more):
        run_ids = [campaign.runs.get(name=name).pk for name in runs.split()]
        return Question.of(campaign, run_ids, measure, **more)

    return question


def pairs_of(question):
    return {row[:2] for row in drawn_pairs(question).rows}


def pooled():
    return set(PoolEntry.objects.values_list("topic__key", "document"))


def test_assessors_get_the_sample_before_the_pool_and_it_decides(campaign, assessor, ask):
    build_pool(campaign=campaign, depth=5)
    assert draw_sample(question=ask(), judgments=40) == 40
    assert [row[2:] for row in drawn_pairs(ask()).rows] == [(1, pytest.approx(0.4), None)] * 40
    assert decide(ask()).gaps[0].sentence == (
        "It is too early to decide between old and new. "
        "Judge the 40 pairs still waiting in the sample."
    )
    assert set(judge_at_the_desk(campaign, assessor, 40, grade_of)) == pairs_of(ask())
    [gap] = decide(ask()).gaps
    assert gap.other_topics_low <= gap.ci_low < -0.7 < gap.ci_high <= gap.other_topics_high < 0
    assert (gap.verdict, gap.sentence[:22]) == ("b_better", "new is better than old")
    assert len(judge_at_the_desk(campaign, assessor, 100, grade_of)) == 60


def test_asking_again_draws_nothing_and_a_larger_size_adds_a_batch(ask):
    sizes = [draw_sample(question=ask(), judgments=size) for size in (30, 30, None, 50, 500, 600)]
    assert sizes == [30, 0, 0, 20, 50, 0]
    assert {row[2:4] for row in drawn_pairs(ask()).rows} == {(1, 1), (2, 1), (3, 1)}


def test_the_sample_outlasts_a_smaller_pool(campaign, ask):
    build_pool(campaign=campaign, depth=5)
    draw_sample(question=ask(), judgments=30)
    build_pool(campaign=campaign, depth=1)
    assert pooled() == pairs_of(ask()) | {(topic, top) for topic in TOPICS for top in "av"}


def test_a_sample_belongs_to_the_rankings_and_not_to_the_runs(campaign, ask):
    draw_sample(question=ask(), judgments=30)
    update_run(run=campaign.runs.get(name="new"), withdrawn=True)
    with pytest.raises(Refusal, match="withdrawn"):
        ask()
    add_run(campaign, "again", dict.fromkeys(TOPICS, f"{NEW} deeper"))
    add_run(campaign, "changed", dict.fromkeys(TOPICS, "v w x z a"))
    assert [decide(ask(runs)).judgments for runs in ("again old", "old changed")] == [30, 0]


def test_with_all_known_it_is_the_t_test(campaign, ask):
    add_qrels(campaign, grades(grade_of))
    assert draw_sample(question=ask()) == 0
    decision, interval = decide(ask()), ttest_1samp([-0.8, -0.6] * 5, 0).confidence_interval()
    [gap] = decision.gaps
    assert (decision.known, gap.ci_low, gap.difference, gap.ci_high) == (100, -0.7, -0.7, -0.7)
    assert (gap.other_topics_low, gap.other_topics_high) == pytest.approx(tuple(interval))


def test_a_gap_that_hangs_on_the_choice_of_topics_names_no_winner(campaign, ask):
    add_qrels(campaign, grades(lambda topic, each: int(each in (NEW if int(topic) > 4 else OLD))))
    [gap] = decide(ask()).gaps
    assert (gap.verdict, gap.more) == ("no_difference", 0)
    assert gap.sentence.startswith("new is ahead of old on these topics, but might not be on")


def test_topic_weights_and_the_threshold_are_read_as_they_are_now(campaign, ask):
    add_qrels(campaign, grades(lambda topic, each: 2 if (topic, each) == ("1", "a") else 1))
    campaign.topics.filter(key="1").update(weight=11)
    assert decide(ask()).gaps[0].sentence.startswith("There is no difference worth having")
    set_threshold(campaign=campaign, threshold=2)
    assert [decide(ask(weighted=each)).gaps[0].difference for each in (False, True)] == [0.02, 0.11]


def test_a_topic_may_leave_and_come_back(campaign, assessor, ask):
    campaign.topics.filter(key="1").update(excluded_because="unclear")
    draw_sample(question=ask(), judgments=45)
    campaign.topics.filter(key="1").update(excluded_because="")
    campaign.topics.filter(key="2").update(excluded_because="unclear")
    assert "10 more unjudged pairs came to count" in decide(ask()).notes[0]
    draw_sample(question=ask(), judgments=55)
    assert (decide(ask()).notes, decide(ask()).waiting) == ([], 50)
    campaign.topics.filter(key="2").update(excluded_because="")
    assert (decide(ask()).notes, decide(ask()).waiting) == ([], 55)


def test_skipped_pairs_and_missing_text_name_no_winner(campaign, assessor, ask):
    add_run(campaign, "textless", {"1": "p q"})
    draw_sample(question=ask("old textless"), judgments=100)
    judge_at_the_desk(campaign, assessor, 100, lambda *pair: "cannot:Unclear")
    decision = decide(ask("old textless"))
    [gap] = decision.gaps
    assert (gap.ci_low, gap.ci_high, gap.verdict) == (-0.04, 1, "needs_judging")
    assert [note.partition(".")[0] for note in decision.notes] == [
        *("No text is stored for 2 drawn pairs", "Nobody could judge 50 drawn pairs")
    ]


def test_labels_are_never_known_and_their_bias_is_shown(campaign, ask):
    add_qrels(campaign, grades(lambda topic, each: int(each in OLD)), model="judge")
    opt_model(campaign=campaign, name="judge", opted_in=True)
    assert (decide(ask(model="judge")).known, decide(ask(model="judge")).bias) == (0, None)
    add_qrels(campaign, grades(grade_of))
    bias = decide(ask(model="judge")).bias
    assert [(row.run, row.by_labels, row.excess) for row in bias.runs] == [
        *(("old", 1, 0.8), ("new", 0, -0.9))
    ]
    assert [(row.grade, row.pairs, row.same) for row in bias.grades] == [
        *((0, 45, 5 / 45), (1, 55, 10 / 55))
    ]
    assert bias.sentences == [
        "Taken as grades, the labels favour old over new: they shift the gap by about 1.7."
    ]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"runs": "old"}, "from 2 to 10 runs"),
        ({"runs": "old old"}, "each run once"),
        ({"measure": "AP"}, "cannot estimate AP"),
        ({"model": "absent"}, "No model called absent"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(ask, asked, cause):
    with pytest.raises(Refusal, match=cause):
        ask(**asked)


def test_a_stale_tab_adds_no_second_batch(campaign, as_organizer, ask):
    query = "&".join(f"run={run.pk}" for run in campaign.runs.all())
    address = f"/c/rivers/leaderboard/decide/?{query}&measure=AP"
    assert "so this page uses DCG@10" in as_organizer.get(address).text
    for size in 30, 20:
        page = as_organizer.post(address, {"before": 0, "judgments": size}, follow=True)
    assert "Nothing was queued" in page.text
    lines = as_organizer.get(f"{address}&format=csv").getvalue().decode().splitlines()
    assert (lines[0].lstrip("\ufeff"), len(lines)) == ("topic,document,batch,probability,grade", 31)
    assert "Earlier samples" in as_organizer.get("/c/rivers/leaderboard/decide/").text
