"""A judgment is of a text: identical texts share it, and a replaced text does not inherit it."""

import pytest

from assessments.judgments.changed_texts import keep_grades, outdated_grades
from assessments.judgments.export import judgment_rows
from assessments.judgments.record import judge
from assessments.queue.progress import summary
from campaigns.documents.importing import import_documents
from campaigns.people.accounts import create_token
from pooling.pools.entries import change_pool
from tests.assessments.judging import Desk, label, pool, qrels, store
from tests.samples import add_qrels, add_run, file


@pytest.fixture
def copies(campaign):
    """A and B both read "Access denied"."""
    store(campaign, dict.fromkeys("AB", "Access denied"))
    return pool(campaign, "1", ["A", "B"], with_text=False)


def grade(topic, user, document, value):
    judge(campaign=topic.campaign, user=user, topic_id=topic.pk, document=document, grade=value)


def replace(campaign, key, text):
    files = [file("new.tsv", f"{key}\t{text}\n")]
    return import_documents(campaign=campaign, files=files, replace=True)


def test_a_copy_that_gets_its_real_text_loses_the_grade_and_is_queued(copies, campaign, assessor):
    grade(copies, assessor, "A", 0)
    assert qrels(campaign) == {"A": 0, "B": 0}
    replace(campaign, "B", "The real text")
    assert qrels(campaign) == {"A": 0}
    assert Desk(campaign, assessor).batch == ["B"]


def test_a_copy_keeps_the_grade_of_its_text_when_the_original_changes(copies, campaign, assessor):
    grade(copies, assessor, "A", 0)
    replace(campaign, "A", "The real text")
    assert qrels(campaign) == {"A": 0, "B": 0}
    # Judging A again replaces the judgment that B shared.
    assert Desk(campaign, assessor).finish(1) == ["A", "B"]


def test_a_copy_outside_the_pool_follows_a_correction(copies, campaign, assessor):
    grade(copies, assessor, "A", 1)
    change_pool(campaign, drop=[(copies.pk, "B")])
    assert qrels(campaign) == {"A": 1, "B": 1}
    grade(copies, assessor, "A", 0)
    assert qrels(campaign) == {"A": 0, "B": 0}


def test_a_copys_own_imported_grade_comes_first(copies, campaign, assessor):
    grade(copies, assessor, "A", 1)
    label(copies, {"B": 0})
    assert qrels(campaign) == {"A": 1, "B": 0}
    grade(copies, assessor, "A", 0)
    assert qrels(campaign) == {"A": 0, "B": 0}


def test_the_export_names_a_copys_original(copies, campaign, assessor):
    grade(copies, assessor, "A", 0)
    grade(copies, assessor, "A", 1)
    rows = [(row[1], row[2], row[-1]) for row in list(judgment_rows(campaign))[1:]]
    assert rows == [("A", 0, ""), ("A", 1, ""), ("B", 1, "A")]


def test_a_replaced_text_is_kept_flagged_and_judged_again(
    campaign, assessor, second_assessor, as_organizer, as_assessor
):
    topic = pool(campaign, "1", ["A"])
    run = add_run(campaign, "x", {"1": "A"})
    grade(topic, assessor, "A", 1)
    report = replace(campaign, "A", "Something else")
    assert report.notes[-1].startswith("The grades of 1 pair are for an earlier text.")
    assert (qrels(campaign), summary(campaign).left) == ({"A": 1}, 1)
    for page, flag in {
        "leaderboard/": "1 of the 1 grade is for a text that has since been replaced.",
        f"leaderboard/runs/{run.pk}/topic/?topic=1": "text changed",
        "progress/": "See the changed texts",
        "progress/changed/text/?id=A": "The text of A.",
        "export/leaderboard/": "Rests on grades for replaced texts.",
    }.items():
        assert flag in as_organizer.get(f"/c/rivers/{page}").getvalue().decode()
    assert "Text has changed" in as_assessor.get("/c/rivers/judge/review/").text
    assert Desk(campaign, second_assessor).finish(0) == ["A"]
    assert qrels(campaign) == {"A": 0}
    assert "replaced" not in as_organizer.get("/c/rivers/leaderboard/").text


def test_an_imported_grade_outside_the_pool_is_queued_until_it_is_kept(campaign, as_organizer):
    store(campaign, {"A": "First"})
    add_qrels(campaign, "1 0 A 1\n")
    replace(campaign, "A", "Second")
    assert summary(campaign).left == 1
    as_organizer.post("/c/rivers/progress/changed/")
    assert (qrels(campaign), summary(campaign).pooled) == ({"A": 1}, 0)
    replace(campaign, "A", "Third")
    assert summary(campaign).left == 1
    replace(campaign, "A", "First")
    assert (summary(campaign).left, keep_grades(campaign=campaign).summary[:21]) == (
        0,
        "Kept the grades of 0 ",
    )


def test_a_grade_from_a_desk_that_showed_the_old_text_is_for_that_text(campaign, assessor):
    pool(campaign, "1", ["A"])
    desk = Desk(campaign, assessor)
    shown, edition = desk.pairs[desk.tokens[0]].get("data-text"), desk.progress.get("data-edition")
    replace(campaign, "A", "Something else")
    desk.press(1, text=shown)
    assert outdated_grades(campaign).count() == 1
    assert (desk.batch, desk.progress.get("data-edition") == edition) == (["A"], False)


def test_the_api_sends_fields_and_keeps_those_left_out(campaign, organizer, client):
    def send(document):
        token = {"Authorization": f"Bearer {create_token(user=organizer, name='test')}"}
        address = "/api/campaigns/rivers/document"
        client.post(f"{address}s?replace=true", [document], "application/json", headers=token)
        found = client.get(address, {"id": "A"}, headers=token).json()
        return found["title"], found["text"], found["fields"]

    fields = {"price": "3", "text": "a field of that name"}
    assert send({"id": "A", "title": "T", "text": "One", "fields": fields}) == ("T", "One", fields)
    assert send({"id": "A", "text": "Two"}) == ("T", "Two", fields)
    assert send({"id": "A", "fields": {}}) == ("T", "Two", {})
