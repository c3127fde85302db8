import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessments.models import Claim
from assessments.queue.dashboard import SetPairScore, answers, assessor_rows, scores
from assessments.queue.set_pairs import draw_set_pairs, remove_set_pairs
from tests.assessments.judging import Desk, label, pool, qrels, store


def upload(client, page, text):
    data = {"do": "upload", "file": SimpleUploadedFile("known.qrels", text.encode())}
    return client.post(f"/c/rivers/progress/{page}/", data, follow=True).text


def test_everyone_trains_on_the_same_pairs_first_outside_the_qrels(
    campaign, assessor, second_assessor
):
    pool(campaign, "a", 6)
    pool(campaign, "b", 6)
    assert draw_set_pairs(campaign=campaign, purpose="training", each=2) == 4
    rounds = []
    for person in (assessor, second_assessor):
        desk = Desk(campaign, person)
        assert "Training round: 4 left" in desk.html
        rounds.append([desk.press(1) for _ in range(4)])
        desk.leave()
    assert rounds[0] == rounds[1]
    assert qrels(campaign) == {}
    assert [s.answered for s in scores(campaign, answers(campaign, "training")).values()] == [4, 4]
    assert len(Desk(campaign, assessor).finish(0)) == 12
    assert set(qrels(campaign).values()) == {0}


def test_a_training_judgment_sent_after_the_round_ended_is_still_training(campaign, assessor):
    pool(campaign, "a", 2)
    draw_set_pairs(campaign=campaign, purpose="training", each=2)
    desk = Desk(campaign, assessor)
    remove_set_pairs(campaign=campaign, purpose="training")
    desk.press(1)
    assert qrels(campaign) == {}


def test_check_items_are_scored_and_change_no_grade(campaign, assessor):
    known = {"a-d0": 1, "a-d1": 0, "a-d2": 0}
    label(pool(campaign, "a", 8), known)
    draw_set_pairs(campaign=campaign, purpose="check", each=3)
    assert len(Desk(campaign, assessor).finish(0)) == 8
    assert qrels(campaign).items() >= known.items()
    row = assessor_rows(campaign)[0]
    assert (row.judged, row.checks) == (5, SetPairScore(answered=3, known=3, exact=2, same_side=2))


def test_a_check_item_answered_after_its_release_changes_no_grade(campaign, assessor):
    label(pool(campaign, "a", 2), {"a-d0": 1})
    draw_set_pairs(campaign=campaign, purpose="check", each=1)
    desk = Desk(campaign, assessor)
    Claim.objects.filter(purpose="check").delete()
    desk.press(0, "a-d0")
    assert qrels(campaign) == {"a-d0": 1}


def test_a_check_item_that_the_pool_needs_is_judged_once_for_both(campaign, assessor, as_organizer):
    pool(campaign, "a", 1)
    store(campaign, {"outside": "Not pooled."})
    assert "Added 2 pairs" in upload(as_organizer, "checks", "a 0 a-d0 1\na 0 outside 0\n")
    assert sorted(Desk(campaign, assessor).finish(1)) == ["a-d0", "outside"]
    assert qrels(campaign) == {"a-d0": 1}
    assert assessor_rows(campaign)[0].checks == SetPairScore(
        answered=2, known=2, exact=1, same_side=1
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [("b 0 a-d1 1", "has no topic"), ("a 0 a-d1 4", "Grade 4"), ("a 0 x 1", "no text for")],
)
def test_a_bad_line_is_named_and_nothing_is_added(campaign, as_organizer, line, cause):
    pool(campaign, "a", 2)
    page = upload(as_organizer, "training", f"a 0 a-d0 1\n{line}\n")
    assert "known.qrels, line 2" in page
    assert cause in page
    assert not campaign.set_pairs.exists()
