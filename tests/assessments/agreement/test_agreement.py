import csv

import pytest

from assessments.judgments.export import agreement_lines, judgment_lines
from assessments.judgments.import_qrels import import_qrels
from tests.assessments.imported import bring, grade_in_turn

AGREEMENT = "/c/rivers/progress/agreement/"


def exported(campaign):
    rows = csv.DictReader(agreement_lines(campaign))
    return {(row["assessor_a"], row["assessor_b"], row["round"]): row for row in rows}


@pytest.fixture
def two_people(campaign):
    grade_in_turn(campaign, "11001", assessor="first")
    grade_in_turn(campaign, "1000.", assessor="second")


def test_without_judgments_the_export_is_its_header_and_the_page_says_why(campaign, as_organizer):
    [header] = agreement_lines(campaign)
    assert header.startswith("assessor_a,assessor_b,pairs,cohen_kappa,")
    assert "No pair has a grade from two sources" in as_organizer.get(AGREEMENT).text


def test_two_people_are_compared_on_the_pairs_that_both_graded(campaign, two_people):
    [row] = exported(campaign).values()
    figures = [row[name] for name in ("pairs", "cohen_kappa", "same_grade", "overlap")]
    assert figures == ["4", "0.5", "0.75", "0.5"]


def test_an_undefined_kappa_is_an_empty_cell(campaign):
    for name in ("first", "second"):
        grade_in_turn(campaign, "00", assessor=name)
    [row] = exported(campaign).values()
    assert (row["cohen_kappa"], row["same_grade"]) == ("", "1.0")


def test_copies_checks_cannot_judge_and_training_stay_out(campaign, two_people, as_organizer):
    judgments = campaign.topics.get().judgments
    for source in campaign.sources.all():
        judgments.create(source=source, document="copy", grade=1, copied_from="d0")
        judgments.create(source=source, document="known", grade=1, purpose="check")
        judgments.create(source=source, document="d0", grade=0, purpose="training")
    judgments.create(source=source, document="d3", verdict="cannot_judge")
    assert {key[2]: row["pairs"] for key, row in exported(campaign).items()} == {
        "real": "3",
        "training": "1",
    }
    assert "on the 1 pair that" in as_organizer.get(AGREEMENT, {"round": "training"}).text


def test_a_model_is_compared_with_each_person_and_with_their_official_grade(campaign, two_people):
    grade_in_turn(campaign, "100011", model="small")
    rows = exported(campaign)
    assert {key[:2]: (row["pairs"], row["same_grade"]) for key, row in rows.items()} == {
        ("first", "second"): ("4", "0.75"),
        ("first", "small"): ("5", "0.8"),
        ("second", "small"): ("4", "1.0"),
        ("People's official grade", "small"): ("5", "1.0"),
    }
    assert rows["first", "second", "real"]["group_judgments"] == "8"


def test_the_page_shows_the_confusion_of_the_chosen_two(campaign, two_people, as_organizer):
    grade_in_turn(campaign, "1502", model="small")
    a, b = (campaign.sources.get(name=name).pk for name in ("second", "small"))
    graded, binary = as_organizer.get(AGREEMENT, {"a": a, "b": b}).context["confusions"]
    assert graded.rows == [
        ("0 Not relevant", [1, 0, 1, 1], 3),
        ("1 Relevant", [0, 1, 0, 0], 1),
        ("2 (off the scale)", [0, 0, 0, 0], 0),
        ("5 (off the scale)", [0, 0, 0, 0], 0),
    ]
    assert binary.rows == [("Not relevant", [1, 2], 3), ("Relevant", [0, 1], 1)]


def test_the_judgments_export_keeps_revisions_and_keeps_notes_text(campaign):
    bring(campaign, "1 0 a -1\n", assessor="visiting")
    campaign.topics.get().judgments.create(
        source=campaign.sources.get(), document="a", grade=1, seconds=2.5, note='=1,"x"\ny'
    )
    shown = ["topic", "document", "grade", "source", "kind", "purpose", "seconds", "note"]
    assert [[row[name] for name in shown] for row in csv.DictReader(judgment_lines(campaign))] == [
        ["1", "a", "-1", "visiting", "person", "real", "", ""],
        ["1", "a", "1", "visiting", "person", "real", "2.5", '\'=1,"x"\ny'],
    ]


def test_the_eight_real_assessors_have_their_published_agreement(campaign, shared_data):
    for file in (shared_data / "dl19-passage" / "assessors-all-eight").iterdir():
        import_qrels(campaign=campaign, files=[file], assessor=file.stem)
    rows = exported(campaign)
    row = rows["assessor-1", "assessor-2", "real"]
    assert (len(rows), row["pairs"], row["group_pairs"]) == (28, "188", "188")
    assert round(float(row["cohen_kappa"]), 4) == 0.3291
    assert round(float(row["group_alpha_ordinal"]), 4) == 0.4534


def test_real_model_labels_are_compared_with_the_human_qrels(campaign, shared_data):
    folder = shared_data / "llm-labels"
    import_qrels(campaign=campaign, files=[folder / "nist-human.txt"])
    import_qrels(campaign=campaign, files=[folder / "willia-umbrela1.txt"], model="umbrela")
    row = exported(campaign)["nist-human.txt", "umbrela", "real"]
    # As scikit-learn's cohen_kappa_score gives it.
    assert (row["pairs"], round(float(row["cohen_kappa"]), 4)) == ("4423", 0.2863)
