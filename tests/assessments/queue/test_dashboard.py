import pytest

from assessments.judgments.manage_sources import opt_model
from assessments.judgments.record import judge
from assessments.queue.dashboard import assessor_rows, topic_rows
from assessments.queue.plan import set_plan
from assessments.queue.progress import summary
from poolhouse_core.figures import duration
from tests.assessments.judging import Desk, label, pool


def test_topics_are_forecast_and_flagged_once_there_is_enough_to_go_on(campaign):
    for key, graded, relevant in [
        ("none", 12, 0),
        ("third", 12, 4),
        ("many", 12, 5),
        ("new", 3, 3),
    ]:
        grades = {f"{key}-d{number}": int(number < relevant) for number in range(graded)}
        label(pool(campaign, key, 24), grades)
    assert [
        (row.summary.left, row.summary.seconds_left, row.relevant_expected, row.flag)
        for row in topic_rows(campaign, 10)
    ] == [
        (12, 120, 0, "None found"),
        (12, 120, 8, ""),
        (12, 120, 10, "Over a third relevant"),
        (21, 210, None, ""),
    ]


def test_an_assessors_row_counts_their_last_word_on_each_pair(campaign, assessor):
    pool(campaign, "a", 6)
    desk = Desk(campaign, assessor)
    assert summary(campaign).median_seconds is None
    revised = desk.press(0, seconds=2)
    for kind, seconds in [(1, 4), (0, 9), ("cannot:Blank", 50)]:
        desk.press(kind, seconds=seconds)
    desk.press(1, revised)
    desk.press("undo", desk.press(0))
    row = assessor_rows(campaign)[0]
    assert (row.judged, row.median_seconds, row.mix([0, 1, None])) == (4, 6.5, [0.25, 0.5, 0.25])
    total = summary(campaign)
    assert (total.judged, total.left, total.unjudgeable, total.seconds_left) == (3, 2, 1, 13)


@pytest.mark.parametrize(
    ("seconds", "said"),
    [
        (None, "–"),
        (0, "0 min"),
        (5, "1 min"),
        (3590, "1 h"),
        (8000, "2 h 15 min"),
        (4e6, "1,111 h"),
    ],
)
def test_durations_are_rounded(seconds, said):
    assert duration(seconds) == said


@pytest.mark.parametrize("other", ["overlap", "model"])
def test_each_pair_counts_once_towards_the_relevant_documents_expected(campaign, assessor, other):
    topic = pool(campaign, "expected", 20)
    if other == "overlap":
        set_plan(campaign=campaign, overlap=2)
    else:
        label(topic, {f"expected-d{number}": 1 for number in range(20)}, "model", "labeller")
        opt_model(campaign=campaign, name="labeller", opted_in=True)
    for number in range(10):
        pair = {"topic_id": topic.pk, "document": f"expected-d{number}"}
        judge(campaign=campaign, user=assessor, grade=number % 2, **pair)
    [row] = topic_rows(campaign, None)
    assert (row.relevant, row.relevant_expected) == (5, 10)
