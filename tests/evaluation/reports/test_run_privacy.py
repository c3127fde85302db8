"""Publishing opens the scores alone. Qrels, rankings and text are separate choices."""

import re

import pytest
from django.urls import reverse

from campaigns.lifecycle import configure_campaign
from evaluation.models import Publication
from evaluation.releases.store import make_release
from pooling.models import Run
from pooling.runs.editing import update_run
from tests.evaluation.reports.sample import address, fetch, table
from tests.samples import add_documents, add_qrels, add_run

VIEWS = [["run"], ["run-report"], ["run-topic"], ["run-topic-chart"], ["run-chart", "curve"]]
TABLES = ["measures", "ranking", "cutoff", "sawtooth", "missed"]
SECRETS = {
    "returned id": "pooled-only",
    "missed id": "lost-rare",
    "grade": "Grade 2",
    "cut-off": "true positives",
    "text": "The text of document hit",
    "need": "Floods of 1953",
}


def test_nothing_opens_before_publishing(run, as_visitor, as_assessor, as_outsider, as_organizer):
    for name, *arguments in VIEWS:
        readers = as_organizer, as_visitor, as_assessor, as_outsider
        codes = [fetch(reader, name, run, *arguments, topic=2).status_code for reader in readers]
        assert codes == [200, 302, 404, 404]


def test_a_run_cannot_be_read_through_another_campaign(run, as_outsider, outsider):
    elsewhere = outsider.memberships.first().campaign
    add_run(elsewhere, "theirs", {"2": "a"})
    add_qrels(elsewhere, "2 0 a 1\n")
    for name, *arguments in VIEWS:
        url = address(name, run, *arguments).replace("rivers", elsewhere.slug)
        assert as_outsider.get(url, {"topic": 2}).status_code == 404


@pytest.mark.parametrize(
    ("opened", "seen", "tables"),
    [
        ([], [], ["measures"]),
        (["text"], ["need"], ["measures"]),
        (["rankings"], ["returned id"], ["measures", "ranking"]),
        (["qrels", "text"], ["grade", "cut-off", "need"], TABLES[:4]),
        (["qrels", "rankings"], ["returned id", "missed id", "grade", "cut-off"], TABLES),
        (["qrels", "rankings", "text"], list(SECRETS), TABLES),
    ],
)
def test_a_visitor_sees_what_is_published(as_visitor, campaign, run, opened, seen, tables):
    add_documents(campaign, "hit")
    campaign.topics.update(description="Floods of 1953")
    choices = {f"{part}_public": True for part in ["scores", *opened]}
    configure_campaign(campaign=campaign, **choices)

    text = fetch(as_visitor, "run", run).text + fetch(as_visitor, "run-topic", run, topic=2).text
    slid = {"HX-Request": "true", "HX-Target": "at-cutoff"}
    text += as_visitor.get(address("run-topic", run), {"topic": 2}, headers=slid).text
    files = {
        name: fetch(as_visitor, "run-topic", run, topic=2, table=name, format="csv")
        for name in TABLES
    }
    assert [name for name, response in files.items() if response.status_code == 200] == tables
    text += "".join(response.getvalue().decode() for response in files.values())
    assert [name for name, secret in SECRETS.items() if secret in text] == seen
    chart = fetch(as_visitor, "run-topic-chart", run, topic=2)
    assert (chart.status_code == 200) == ("qrels" in opened)


def test_public_rankings_give_no_hint_of_the_grades(as_visitor, campaign, run):
    configure_campaign(campaign=campaign, scores_public=True, rankings_public=True)
    assert list(table(as_visitor, "run-topic", run, "ranking", topic=2)[0]) == ["rank", "document"]
    assert "pooled-only" in fetch(as_visitor, "run-topic", run, topic=2, show="relevant").text
    assert "early" not in fetch(as_visitor, "run-topic", run, topic=77).text


def test_a_visitor_reads_the_published_release_only(as_visitor, campaign, run):
    Publication.objects.create(campaign=campaign, release=make_release(campaign=campaign, name="1"))
    configure_campaign(campaign=campaign, scores_public=True, qrels_public=True)
    add_qrels(campaign, "2 0 dud 1\n", assessor="late")
    assert table(as_visitor, "run-topic", run, "ranking", topic=2)[0]["grade"] == "0"
    assert fetch(as_visitor, "run", run, release="live").status_code == 404


def test_an_anonymous_team_stays_so_in_charts_and_file_names(
    as_visitor, as_organizer, campaign, run
):
    update_run(run=run, name="acme-run", team="acme", description="Made by acme.")
    configure_campaign(
        campaign=campaign, scores_public=True, qrels_public=True, teams_anonymous=True
    )
    board = as_visitor.get(reverse("leaderboard", args=[campaign.slug])).text
    by_id = {pk: Run(pk=pk, campaign=campaign) for pk in re.findall(r'id="run-(\d+)"', board)}
    assert len(by_id) == campaign.runs.count()
    assert not campaign.runs.filter(pk__in=by_id).exists()
    for name, *arguments in VIEWS:
        response = fetch(as_organizer, name, run, *arguments, topic=2)
        assert "acme" in f"{response.headers} {response.getvalue()}"
        assert fetch(as_visitor, name, run, *arguments, topic=2).status_code == 404
        for stand_in in by_id.values():
            response = fetch(as_visitor, name, stand_in, *arguments, topic=2)
            assert response.status_code == 200
            assert "acme" not in f"{response.headers} {response.getvalue()}"
