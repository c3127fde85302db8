import hashlib
import io
import json
import zipfile

import pytest

from campaigns.lifecycle import delete_campaign
from campaigns.models import BlobPart
from campaigns.scale import set_threshold
from evaluation.leaderboard.topics import exclude_topic
from evaluation.models import Release
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release, qrels_at
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from tests.evaluation.leaderboard.reading import BOARD, body_of, csv_of, table_of, text_of
from tests.samples import add_qrels, add_run

RELEASES, QRELS = f"{BOARD}releases/", "/c/rivers/export/qrels/"


@pytest.fixture
def release(contest):
    return make_release(campaign=contest, name="v1")


def judge_on(campaign):
    """Changes everything that scores rest on."""
    add_qrels(campaign, "1 0 b 2\n2 0 secret 2\n2 0 u 2\n99 0 secret 1\n")
    set_threshold(campaign=campaign, threshold=2)
    exclude_topic(campaign=campaign, key="3", reason="secret reason")


def test_a_release_is_made_on_its_page_with_the_checksum_of_its_file(contest, as_organizer):
    page = as_organizer.post(RELEASES, {"name": " Round  1 ", "note": "First"}, follow=True)
    qrels = as_organizer.get(QRELS, {"release": "Round 1"})
    assert "rivers-round-1-qrels.txt" in qrels["Content-Disposition"]
    assert hashlib.sha256(body_of(qrels)).hexdigest() in page.text
    assert "8 grades in 4 topics; 4 relevant (grade 1 or higher)." in text_of(page)


@pytest.mark.parametrize(
    ("name", "message"),
    [("V1", "already a release"), ("Live", "as they are now"), (" ", "1 to 60"), ("x" * 61, "60")],
)
def test_a_release_needs_a_name_of_its_own(contest, release, name, message):
    with pytest.raises(Refusal, match=message):
        make_release(campaign=contest, name=name)
    assert contest.releases.count() == 1


def test_nothing_is_released_before_the_first_judgment(campaign):
    with pytest.raises(Refusal, match="no qrels"):
        make_release(campaign=campaign, name="v1")


def test_a_release_cannot_be_changed_and_notices_damage(contest, release):
    with pytest.raises(TypeError):
        release.save()
    release.checksum = "0" * 64
    with pytest.raises(Refusal, match="no longer matches its checksum"):
        qrels_at(contest, release)


def test_a_release_keeps_its_grades_topics_and_threshold(contest, release, as_organizer):
    before = table_of(as_organizer.get(BOARD))
    judge_on(contest)
    page = as_organizer.get(BOARD, {"release": "v1"})
    assert table_of(page) == before != table_of(as_organizer.get(BOARD))
    assert "Release v1" in text_of(page)
    assert "hx-get" not in page.text


def test_a_late_run_is_scored_at_a_release(contest, release, as_organizer):
    judge_on(contest)
    add_run(contest, "late", {"3": "a"})
    rows = csv_of(as_organizer.get(BOARD, {"release": "v1", "format": "csv"}))
    assert {row["run"]: row["AP"] for row in rows}["late"] == "0.25"


def test_with_a_release_published_later_judging_changes_nothing_public(
    contest, release, as_visitor
):
    publish(campaign=contest, release=release, qrels=True, rankings=True, text=True)
    first, second = contest.runs.values_list("pk", flat=True)[:2]
    addresses = [
        *(BOARD + end for end in ("", "?format=json", "?format=latex", "topics/")),
        *(f"{BOARD}runs/{first}/{end}" for end in ("", "topic/?topic=2")),
        f"{BOARD}compare/?run={first}&run={second}",
        *(f"/c/rivers/export/{what}/" for what in ("qrels", "leaderboard", "topic-scores")),
    ]

    def everything():
        responses = [as_visitor.get(address) for address in addresses]
        assert {response.status_code for response in responses} == {200}
        archive = zipfile.ZipFile(
            io.BytesIO(body_of(as_visitor.get("/c/rivers/export/collection/")))
        )
        return [each.getvalue() for each in responses], list(map(archive.read, archive.namelist()))

    before = everything()
    judge_on(contest)
    make_release(campaign=contest, name="v2")
    assert everything() == before
    for address in addresses:
        for name in ("live", "LIVE", "v2", "none"):
            joint = "&" if "?" in address else "?"
            assert as_visitor.get(f"{address}{joint}release={name}").status_code == 404


def test_a_release_remembers_that_it_was_provisional(contest, as_organizer):
    build_pool(campaign=contest, depth=2)
    make_release(campaign=contest, name="early")
    add_qrels(contest, "".join(f"{topic} 0 u 0\n" for topic in (1, 2, 3, 10)))
    assert "(67%) were judged" in text_of(as_organizer.get(BOARD, {"release": "early"}))


def test_the_publishing_page_chooses_a_release_or_live(contest, release, as_organizer, as_visitor):
    judge_on(contest)
    page, choices = "/c/rivers/settings/publishing/", {"scores": "on", "qrels": "on"}
    as_organizer.post(page, choices | {"release": "v1", "anonymous": "on"})
    assert b"secret" not in body_of(as_visitor.get(QRELS))
    assert "North" not in as_visitor.get(BOARD).text
    assert '<option value="v1" selected>' in as_organizer.get(page).text
    as_organizer.post(page, choices)
    assert b"secret" in body_of(as_visitor.get(QRELS))
    assert as_visitor.get(BOARD, {"release": "v1"}).status_code == 404


def test_two_releases_are_compared_by_grades_and_ranks(contest, release, as_organizer):
    add_qrels(contest, "".join(f"{t} 0 a 0\n{t} 0 u 1\n" for t in (1, 2, 3)))
    exclude_topic(campaign=contest, key="10", reason="Ambiguous")
    make_release(campaign=contest, name="v2")
    query = {"before": "v1", "after": "v2"}
    page = as_organizer.get(f"{RELEASES}changes/", query)
    assert "3 grades added, 3 changed and 2 removed. Topics removed: 10." in text_of(page)
    assert "rankings is -0.8165" in text_of(page)
    assert table_of(page)[0] == ["last", "0.2500", "0.5000", "+0.2500", "3", "1"]
    grades = as_organizer.get(f"{RELEASES}changes/", query | {"format": "json", "table": "grades"})
    assert json.loads(body_of(grades))[:2] == [
        {"topic": "1", "document": "a", "before": 1, "after": 0},
        {"topic": "1", "document": "u", "before": None, "after": 1},
    ]


def test_a_published_release_goes_with_its_campaign(contest, release):
    publish(campaign=contest, release=release)
    delete_campaign(campaign=contest, confirmation="Rivers")
    assert not Release.objects.exists()
    assert not BlobPart.objects.exists()
