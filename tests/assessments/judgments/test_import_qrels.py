import pytest

from assessments.judgments.derive import derive_topics
from assessments.judgments.import_qrels import import_qrels
from assessments.judgments.qrels import official_qrels
from assessments.judgments.sources import source_qrels
from assessments.models import Judgment, OfficialGrade
from campaigns.models import Role
from campaigns.scale import ScaleStep, name_grades
from campaigns.topics import ensure_topics
from evaluation.scores.campaign import live_scores
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from tests.assessments.imported import bring, official, scale
from tests.cast import account

GOOD = InputFile.of("good.txt", b"1 0 a 3\n")


def assert_untouched(campaign):
    assert not Judgment.objects.exists()
    assert not campaign.sources.exists()
    assert not campaign.topics.exists()
    assert scale(campaign) == [0, 1]


def test_qrels_become_official_and_bring_their_topics_and_grades(campaign):
    report = bring(campaign, "1 0 a 2\n1 0 b 0\n7 0 a -1\n")
    assert official(campaign) == {("1", "a"): 2, ("1", "b"): 0, ("7", "a"): -1}
    assert scale(campaign) == [-1, 0, 1, 2]
    assert report.summary == "Added 3 judgments. Official grades: 3 new, 0 changed."
    assert "Grade 2 was not on the scale (0, 1): line 1." in report.outcomes[0].notes
    assert report.notes[0].startswith("The scale gained -1, 2.")
    assert report.notes[1].startswith("Added 2 topics without text: 1, 7.")


def test_the_same_file_again_adds_nothing(campaign):
    bring(campaign, "1 0 a 1\n1 0 b 0\n")
    report = bring(campaign, "1 0 a 1\n1 0 b 0\n", name="elsewhere/qrels.txt")
    assert report.summary == "Added 0 judgments. Official grades: 0 new, 0 changed."
    assert Judgment.objects.count() == 2


def test_a_revised_file_adds_only_its_changes_and_keeps_the_old_grades(campaign):
    bring(campaign, "1 0 a 1\n1 0 b 0\n1 0 c 0\n")
    report = bring(campaign, "1 0 a 0\n1 0 b 0\n1 0 d 1\n")
    assert report.summary == "Added 2 judgments. Official grades: 1 new, 1 changed."
    [outcome] = report.outcomes
    assert outcome.result == "2 judgments added, 1 in place of an earlier grade; 1 already there"
    assert "graded 1 other pair, and those grades stay" in outcome.notes[0]
    history = Judgment.objects.filter(document="a").order_by("pk")
    assert [judgment.grade for judgment in history] == [1, 0]


def test_of_two_files_that_differ_the_last_counts_and_the_report_says_so(campaign):
    report = import_qrels(campaign=campaign, files=[GOOD, InputFile.of("late.txt", b"1 0 a 0\n")])
    assert official(campaign) == {("1", "a"): 0}
    assert report.notes[-1].startswith("For 1 pair a grade given here is not the official one")


def test_one_bad_file_keeps_the_good_ones_out_too(campaign):
    with pytest.raises(Refusal, match=r"bad\.txt, line 2"):
        import_qrels(
            campaign=campaign, files=[GOOD, InputFile.of("bad.txt", b"1 0 a 1\n1 0 b x\n")]
        )
    assert_untouched(campaign)


def test_a_crash_at_the_last_step_leaves_nothing_and_a_retry_adds_all(campaign, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("assessments.judgments.import_qrels.mark_changed", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            import_qrels(campaign=campaign, files=[GOOD])
    assert_untouched(campaign)
    import_qrels(campaign=campaign, files=[GOOD])
    assert official(campaign) == {("1", "a"): 3}


@pytest.mark.parametrize("source", [{}, {"assessor": "visiting"}, {"model": "small"}])
def test_a_named_scale_refuses_other_grades_by_line_until_they_are_mapped(campaign, source):
    name_grades(campaign=campaign, steps=[ScaleStep(0, "No"), ScaleStep(1, "Yes")], threshold=1)
    with pytest.raises(Refusal, match=r"qrels.txt, line 2: Grade 5 is off .* --grades 5=1\."):
        bring(campaign, "1 0 a 0\n1 0 b 5\n", **source)
    assert_untouched(campaign)
    bring(campaign, "1 0 a 0\n1 0 b 5\n", options=ReadOptions(grade_map={"5": 1}), **source)
    assert source_qrels(campaign.sources.get()).rows() == [("1", "a", 0), ("1", "b", 1)]


def test_topic_ids_that_nearly_match_are_refused(campaign):
    ensure_topics(campaign, ["051"])
    with pytest.raises(Refusal, match=r"qrels\.txt .* 51 \(not 051\)"):
        bring(campaign, "51 0 a 3\n")
    assert (campaign.topics.count(), scale(campaign), official(campaign)) == (1, [0, 1], {})


def test_people_outrank_qrels_and_their_median_counts(campaign):
    for name, grade in {"first": 0, "second": 3, "third": 2}.items():
        bring(campaign, f"1 0 a {grade}\n", assessor=name)
    bring(campaign, "1 0 a 1\n")
    assert official(campaign) == {("1", "a"): 2}


def test_an_assessor_is_the_member_of_that_name_but_never_an_outsider(campaign, assessor, outsider):
    bring(campaign, "1 0 a 1\n", assessor=" Assessor ")
    bring(campaign, "1 0 a 1\n", assessor="outsider")
    assert dict(campaign.sources.values_list("name", "user")) == {
        "assessor": assessor.pk,
        "outsider": None,
    }


def test_a_person_who_joins_after_their_import_is_not_counted_twice(campaign):
    bring(campaign, "1 0 a 1\n", assessor="latecomer")
    account("latecomer", campaign, Role.ASSESSOR)
    bring(campaign, "1 0 a 1\n", assessor="latecomer")
    assert Judgment.objects.count() == 1


def test_a_folder_with_one_assessor_is_one_person(campaign, tmp_path):
    (tmp_path / "monday.txt").write_text("1 0 a 1\n1 0 b 0\n")
    (tmp_path / "tuesday.txt").write_text("1 0 b 0\n2 0 a 0\n")
    report = import_qrels(campaign=campaign, files=[tmp_path], assessor="visiting")
    assert report.summary.startswith("Added 3 judgments by visiting.")
    assert campaign.sources.get().kind == "person"


def test_one_persons_files_may_not_contradict_each_other(campaign):
    other = InputFile.of("other.txt", b"1 0 b 0\n1 0 a 0\n")
    with pytest.raises(Refusal, match=r"other\.txt, line 2: .* but 3 in good\.txt, line 1\."):
        import_qrels(campaign=campaign, files=[GOOD, other], assessor="visiting")
    assert_untouched(campaign)


@pytest.mark.parametrize(
    "names", [{"assessor": "a", "model": "b"}, {"assessor": " "}, {"model": "x" * 201}]
)
def test_a_source_needs_one_usable_name(campaign, names):
    with pytest.raises(Refusal, match=r"(?i)name"):
        import_qrels(campaign=campaign, files=[GOOD], **names)
    assert_untouched(campaign)


def test_document_ids_that_nearly_match_are_pointed_out_and_kept_apart(campaign):
    bring(campaign, "1 0 007 1\n")
    with pytest.raises(Refusal, match=r"7 \(not 007\)"):
        bring(campaign, "1 0 7 0\n", assessor="visiting")
    bring(campaign, "1 0 7 0\n", assessor="visiting", ids="keep")
    assert official(campaign) == {("1", "007"): 1, ("1", "7"): 0}


@pytest.mark.parametrize(
    "count_grades",
    [
        lambda campaign: official_qrels(campaign).height,
        lambda campaign: live_scores(campaign, []).qrels.height,
    ],
    ids=["qrels", "scores"],
)
def test_an_import_interrupted_between_topics_is_whole_when_read(
    campaign, monkeypatch, count_grades
):
    def stop_after_one(campaign, topic_ids):
        if OfficialGrade.objects.exists():
            raise KeyboardInterrupt
        derive_topics(campaign, topic_ids)

    assert count_grades(campaign) == 0
    with monkeypatch.context() as patch:
        patch.setattr("assessments.judgments.derive.derive_topics", stop_after_one)
        with pytest.raises(KeyboardInterrupt):
            bring(campaign, "".join(f"{t} 0 d{n} 1\n" for t in "123" for n in range(1000)))
    assert OfficialGrade.objects.count() == 1000
    assert count_grades(campaign) == 3000
