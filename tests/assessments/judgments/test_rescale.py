"""Changing the scale never changes what an earlier judgment says."""

import pytest
from lxml import html

from assessments.judgments.import_qrels import import_qrels
from assessments.judgments.rescale import change_scale
from campaigns.scale import ScaleStep, set_threshold
from poolhouse_core.refusal import Refusal
from tests.assessments.judging import Desk, pool, qrels
from tests.samples import add_qrels, file

THREE = [ScaleStep(0, "Not relevant"), ScaleStep(1, "Related"), ScaleStep(2, "Relevant")]


def save(client, steps, threshold, **answers):
    rows = {f"form-{n}-{k}": v for n, step in enumerate(steps) for k, v in step._asdict().items()}
    counts = {"form-TOTAL_FORMS": len(steps), "form-INITIAL_FORMS": 2}
    return client.post(
        "/c/rivers/settings/scale/", rows | counts | {"threshold": threshold} | answers
    )


@pytest.fixture
def desk(campaign, assessor):
    """With one pair judged "Relevant", which is 1, and one still on it."""
    pool(campaign, "1", ["A", "B"])
    desk = Desk(campaign, assessor)
    desk.press(1, "A")
    return desk


def test_renumbering_relevant_asks_first_and_then_regrades(desk, campaign, as_organizer):
    question = " ".join(save(as_organizer, THREE, 2).text.split())
    assert "1 judgment with grade 1, <bdi>Relevant</bdi>" in question
    assert "there will be 1; if every grade keeps its number, 0." in question
    assert '<option value="2" selected>2, Relevant (counts as relevant)' in question
    assert (campaign.grades.count(), qrels(campaign)) == (2, {"A": 1})
    assert save(as_organizer, THREE, 2, **{"grade-1": 2}).status_code == 302
    assert qrels(campaign) == {"A": 2}


def test_the_page_shows_the_judgments_per_grade(desk, as_organizer):
    assert table_of_uses(as_organizer) == [
        ["0, Not relevant", "0", "0", "Not relevant"],
        ["1, Relevant", "1", "1", "Relevant"],
    ]


def table_of_uses(client):
    page = html.fromstring(client.get("/c/rivers/settings/scale/").text)
    return [
        [cell.text_content() for cell in row]
        for row in page.xpath("//table[@class='compact']/tbody/tr")
    ]


def test_an_open_desks_button_keeps_its_meaning(desk, campaign):
    revision = desk.progress.get("data-edition").partition("-")[0]
    change_scale(campaign=campaign, steps=THREE, threshold=2, regrade={1: 2})
    desk.press(1, "B", revision=revision)
    assert qrels(campaign) == {"A": 2, "B": 2}


@pytest.mark.parametrize(
    "steps",
    [
        [ScaleStep(0, "No"), ScaleStep(2, "Yes")],
        [ScaleStep(0, "No"), ScaleStep(1, "Partly"), ScaleStep(2, "Fully")],
    ],
)
def test_a_grade_in_use_is_neither_dropped_nor_redefined_unasked(desk, campaign, steps):
    with pytest.raises(Refusal, match=r"Grade 1 \(Relevant\) has 1 judgment"):
        change_scale(campaign=campaign, steps=steps, threshold=2)
    report = change_scale(campaign=campaign, steps=steps, threshold=2, regrade={1: 0})
    assert report.summary.endswith("Relevant pairs in the qrels went from 1 to 0.")


def test_naming_imported_grades_and_rewording_ask_nothing(campaign):
    add_qrels(campaign, "1 0 A 1\n1 0 B 2\n")
    change_scale(campaign=campaign, steps=THREE, threshold=2)
    change_scale(campaign=campaign, steps=[*THREE[:2], ScaleStep(2, "On topic")], threshold=2)
    assert qrels(campaign) == {"A": 1, "B": 2}


def test_regrading_keeps_the_order_of_imports(campaign):
    for name, grade in {"older": 1, "corrected": 0}.items():
        import_qrels(campaign=campaign, files=[file(name, f"1 0 A {grade}\n")])
    change_scale(campaign=campaign, steps=THREE, threshold=2, regrade={1: 2})
    assert qrels(campaign) == {"A": 0}


def test_below_the_threshold_grade_one_is_not_called_relevant(campaign):
    add_qrels(campaign, "1 0 A 1\n1 0 B 2\n")
    set_threshold(campaign=campaign, threshold=2)
    assert list(map(str, campaign.grades.all())) == ["Not relevant", "Grade 1", "Grade 2"]
    set_threshold(campaign=campaign, threshold=1)
    steps = [ScaleStep(*row) for row in campaign.grades.values_list("value", "name")]
    assert steps[1].name == "Relevant"
    change_scale(campaign=campaign, steps=steps, threshold=2)
    assert campaign.grades.get(value=1).name == "Grade 1"


def test_the_command_asks_for_regrade(poolhouse, tmp_path):
    (tmp_path / "qrels").write_text("1 0 A 1\n")
    poolhouse("create", "c")
    poolhouse("import", "c", "qrels", tmp_path / "qrels")
    scale = "configure", "c", "--threshold=2", *(f"--grade={s.value}={s.name}" for s in THREE)
    assert "as in --regrade 1=2." in poolhouse.attempt(*scale).stderr
    poolhouse(*scale, "--regrade", "1=2")
    assert poolhouse("export", "c", "qrels") == "1 0 A 2\n"
