import pytest
from django.db import transaction

from assessments.judgments.import_qrels import import_qrels
from assessments.judgments.manage_sources import opt_model, withdraw_source
from assessments.judgments.sources import source_qrels
from assessments.models import Judgment
from assessments.queue.assignments import assign
from assessments.queue.progress import summary
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from tests.assessments import judging
from tests.assessments.imported import bring, official, scale
from tests.assessments.judging import pool
from tests.samples import add_qrels

SOURCES = "/c/rivers/progress/sources/"


def test_a_models_labels_fill_gaps_only_while_it_is_opted_in(campaign):
    bring(campaign, "1 0 a 0\n")
    bring(campaign, "1 0 a 1\n1 0 b 1\n", model="Small")
    assert official(campaign) == {("1", "a"): 0}
    report = opt_model(campaign=campaign, name="small", opted_in=True)
    assert report.summary.endswith("Official grades: 1 new, 0 changed.")
    bring(campaign, "1 0 c 0\n", model="small")
    assert official(campaign) == {("1", "a"): 0, ("1", "b"): 1, ("1", "c"): 0}
    report = opt_model(campaign=campaign, name="small", opted_in=False)
    assert report.summary.endswith("0 new, 0 changed, 2 removed.")
    assert official(campaign) == {("1", "a"): 0}


def test_a_stray_label_never_becomes_a_button_or_an_official_grade(campaign):
    report = bring(campaign, "1 0 a 1\n1 0 b 5\n", model="small")
    assert report.outcomes[0].notes == ["Grade 5 was not on the scale (0, 1): line 2."]
    with pytest.raises(Refusal, match=r"1 label off the scale \(5\)"):
        opt_model(campaign=campaign, name="small", opted_in=True)
    bring(campaign, "1 0 b 5\n", model="small", options=ReadOptions(grade_map={"5": 1}))
    opt_model(campaign=campaign, name="small", opted_in=True)
    with pytest.raises(Refusal, match="line 1: Grade 7 is off the scale"):
        bring(campaign, "1 0 c 7\n", model="small")
    assert (scale(campaign), official(campaign)) == ([0, 1], {("1", "a"): 1, ("1", "b"): 1})


def test_an_unknown_model_is_answered_with_the_known_ones(campaign):
    bring(campaign, "1 0 a 1\n", model="small")
    with pytest.raises(Refusal, match=r"No model is called large\. There are: small\."):
        opt_model(campaign=campaign, name="large", opted_in=True)


def test_withdrawing_a_file_uncovers_the_one_before_and_keeps_the_history(campaign):
    bring(campaign, "1 0 a 0\n")
    bring(campaign, "1 0 a 1\n1 0 b 1\n", name="mistake.txt")
    for _ in range(2):
        withdraw_source(campaign=campaign, source_id=campaign.sources.get(name="mistake.txt").pk)
    assert official(campaign) == {("1", "a"): 0}
    assert Judgment.objects.count() == 5
    bring(campaign, "1 0 a 1\n1 0 b 1\n", name="mistake.txt")
    assert official(campaign) == {("1", "a"): 1, ("1", "b"): 1}


def test_a_members_grades_cannot_be_withdrawn(campaign, assessor):
    bring(campaign, "1 0 a 0\n", assessor="assessor")
    with pytest.raises(Refusal, match="has an account"):
        withdraw_source(campaign=campaign, source_id=campaign.sources.get().pk)


def test_a_sources_qrels_are_its_latest_real_grades_on_scored_topics(campaign):
    bring(campaign, "1 0 a 0\n1 0 b 1\n1 0 c 1\n2 0 a 1\n", assessor="visiting")
    source, topic = campaign.sources.get(), campaign.topics.get(key="1")
    assert source_qrels(source).height == 4
    topic.judgments.create(source=source, document="a", grade=1)
    topic.judgments.create(source=source, document="b", verdict="cannot_judge")
    topic.judgments.create(source=source, document="c", grade=0, purpose="training")
    campaign.topics.filter(key="2").update(excluded_because="Ambiguous")
    assert sorted(source_qrels(source).rows()) == [("1", "a", 1), ("1", "c", 1)]


def test_grades_that_were_rolled_back_are_not_remembered(campaign):
    bring(campaign, "1 0 a 0\n")
    source = campaign.sources.get()
    with transaction.atomic():
        bring(campaign, "1 0 a 1\n")
        assert source_qrels(source).rows() == [("1", "a", 1)]
        transaction.set_rollback(True)
    bring(campaign, "1 0 b 1\n")
    assert source_qrels(source).rows() == [("1", "a", 0), ("1", "b", 1)]


def test_more_judgments_than_one_read_holds_all_arrive(campaign, monkeypatch):
    monkeypatch.setattr("assessments.judgments.latest.WINDOW", 2)
    bring(campaign, "".join(f"1 0 {document} 1\n" for document in "abcde"))
    assert "".join(source_qrels(campaign.sources.get())["document"]) == "abcde"


def test_an_organizer_opts_a_model_in_and_downloads_its_labels(
    campaign, as_organizer, django_capture_on_commit_callbacks
):
    bring(campaign, "1 0 a 1\n", model="<b>small</b>")
    model = campaign.sources.get()
    assert "&lt;b&gt;small" in as_organizer.get(SOURCES).text
    with django_capture_on_commit_callbacks(execute=True):
        as_organizer.post(f"{SOURCES}{model.pk}/opt/", {"opt": "in"})
    assert official(campaign) == {("1", "a"): 1}
    assert as_organizer.get(f"{SOURCES}{model.pk}/qrels").getvalue() == b"1 0 a 1\n"


def test_real_model_labels_are_reported_by_line_where_off_the_scale(campaign, shared_data):
    labels = shared_data / "llm-labels" / "RMITIR-llama70B.txt"
    import_qrels(campaign=campaign, files=[labels.with_name("nist-human.txt")])
    report = import_qrels(campaign=campaign, files=[labels], model="llama")
    lines = enumerate(labels.read_text().splitlines(), 1)
    first, second = (number for number, line in lines if line.endswith(" 5"))
    assert report.outcomes[0].notes == [
        f"Grade 5 was not on the scale (0, 1, 2, 3): lines {first}, {second}."
    ]
    assert scale(campaign) == [0, 1, 2, 3]
    assert report.summary == "Added 4,423 judgments by llama. Official grades: 0 new, 0 changed."


def test_imports_leave_the_judging_queue_until_withdrawn_and_models_never_do(campaign):
    pool(campaign, "1", ["a", "b", "c"])
    bring(campaign, "1 0 a 1\n")
    bring(campaign, "1 0 b 1\n", model="small")
    opt_model(campaign=campaign, name="small", opted_in=True)
    assert summary(campaign).left == 2
    withdraw_source(campaign=campaign, source_id=campaign.sources.get(kind="import").pk)
    assert summary(campaign).left == 3


def test_a_model_is_imported_compared_and_opted_in_on_the_command_line(poolhouse, tmp_path):
    (tmp_path / "people.txt").write_text("1 0 a 1\n")
    (tmp_path / "labels.txt").write_text("1 0 a 0\n1 0 b 1\n")
    poolhouse("create", "rivers")
    poolhouse("import", "rivers", "qrels", tmp_path / "people.txt", "--assessor", "visiting")
    poolhouse("import", "rivers", "qrels", tmp_path / "labels.txt", "--model", "small")
    assert "\nvisiting,small,1," in poolhouse("export", "rivers", "agreement")
    poolhouse("model", "rivers", "small", "in")
    assert poolhouse("export", "rivers", "qrels") == "1 0 a 1\n1 0 b 1\n"


def test_a_discounted_assessors_pairs_go_to_others_until_they_count_again(
    campaign, assessor, second_assessor, as_organizer
):
    topic = judging.pool(campaign, "1", ["A", "B", "C"])
    assign(campaign=campaign, user=assessor, topic_keys=["1"])
    careless = judging.Desk(campaign, assessor)
    careless.press(1, "A")
    careless.press(1, "B")
    address = f"/c/rivers/progress/sources/{topic.judgments.first().source_id}/discount/"
    as_organizer.post(address)
    assert judging.qrels(campaign) == {}
    assert judging.Desk(campaign, assessor).batch == []
    desk = judging.Desk(campaign, second_assessor)
    assert sorted(desk.batch) == ["A", "B", "C"]
    desk.press(0, "A")
    as_organizer.post(address, {"undo": "1"})
    assert judging.qrels(campaign) == {"A": 0, "B": 1}


def test_a_negative_grade_in_a_revised_file_takes_no_grade_away(campaign):
    add_qrels(campaign, "1 0 A 1\n")
    add_qrels(campaign, "1 0 A -1\n1 0 B -1\n")
    assert judging.qrels(campaign) == {"A": 1, "B": -1}
