from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from campaigns.lifecycle import configure_campaign
from campaigns.models import Application, Role
from campaigns.people.teams import team_named
from campaigns.rules import read_valid_ids, set_deadline, set_phase, set_valid_ids
from evaluation.releases.publishing import publish
from poolhouse_core.refusal import Refusal
from pooling.runs import participation
from pooling.runs.participation import submit_run, withdraw_own_run
from pooling.runs.run_import import DETAILS
from tests.cast import PASSWORD, account, client_of
from tests.forms import PageForm
from tests.poolhouse.web.test_api import Caller
from tests.samples import add_run, add_topics, file, run_text


@pytest.fixture
def team(campaign):
    add_topics(campaign, "1", "2")
    return team_named(campaign, "North")


@pytest.fixture
def as_participant(campaign, team):
    return client_of(account("participant", campaign, Role.PARTICIPANT, team))


def submit(team, tag, rankings=None, **arguments):
    text = run_text(tag, rankings or {"1": "a b", "2": "a"})
    return submit_run(team=team, file=file(f"{tag}.txt", text), **arguments)


def active(campaign):
    return list(campaign.runs.filter(withdrawn=False).values_list("name", "line_count"))


def test_a_team_submits_and_reads_the_report_at_once(campaign, as_participant):
    upload = SimpleUploadedFile("mine.txt", run_text("mine", {"1": "a"}).encode())
    form = {"file": upload, "kind": "manual", "priority": 2, "description": "By hand"}
    page = as_participant.post("/c/rivers/team/", form, follow=True)
    assert "No results for 1 topic (2)" in page.text
    stored = campaign.runs.values_list("team__name", "kind", "priority", "description").get()
    assert stored == ("North", "manual", 2, "By hand")


def test_a_team_has_only_so_many_runs_and_may_replace_one(campaign, team):
    configure_campaign(campaign=campaign, runs_per_team=1)
    first = submit(team, "one")
    with pytest.raises(Refusal, match="A team may have 1 run"):
        submit(team, "two")
    submit(team, "one", {"1": "z"}, replacing=first)
    assert active(campaign) == [("one", 1)]


def test_a_withdrawn_run_gives_up_its_name_and_its_priority(campaign, team, as_participant):
    for _ in range(2):
        withdraw_own_run(run=submit(team, "one", priority=1))
    submit(team, "one", priority=2)
    assert [run.name for run in campaign.runs.all()] == [
        "one (version 1)",
        "one (version 2)",
        "one",
    ]
    assert 'name="priority" value="1"' in as_participant.get("/c/rivers/team/").text


def test_a_refusal_heads_the_page_and_a_full_team_gets_no_form(campaign, team, as_participant):
    upload = SimpleUploadedFile("mine.txt", run_text("mine", {"1": "a a"}).encode())
    form = {"file": upload, "kind": "manual", "priority": 1}
    page = as_participant.post("/c/rivers/team/", form).text
    assert page.index("was not accepted") < page.index("mine.txt, line 2") < page.index("<h1")
    configure_campaign(campaign=campaign, runs_per_team=1)
    submit(team, "one")
    page = as_participant.get("/c/rivers/team/").text
    assert "A team may have 1 run" in page
    assert 'type="file"' not in page


def test_a_replacement_with_errors_leaves_the_run_in_place(campaign, team):
    first = submit(team, "one")
    with pytest.raises(Refusal, match="line 2"):
        submit(team, "one", {"1": "a a"}, replacing=first)
    assert active(campaign) == [("one", 3)]


def test_a_replacement_for_a_replaced_run_keeps_what_was_typed(campaign, team, as_participant):
    first = submit(team, "one")
    theirs = submit(team, "one", {"1": "z"}, replacing=first)

    def send(**more):
        upload = SimpleUploadedFile("mine.txt", run_text("one", {"1": "x y"}).encode())
        form = {"file": upload, "kind": "manual", "priority": 1, "description": "Long typed"}
        return as_participant.post(f"/c/rivers/team/runs/{first.pk}/", form | more).text

    page = send()
    assert "one (version 1) has been replaced or withdrawn" in page
    assert "Long typed</textarea>" in page
    assert "choose it again" in page
    assert f'<option value="{theirs.pk}">one</option>' in page
    assert active(campaign) == [("one", 1)]
    send(instead=theirs.pk)
    assert (active(campaign), campaign.runs.last().description) == ([("one", 2)], "Long typed")
    send(instead="new")
    assert active(campaign) == [("one", 2), ("mine", 2)]


def test_of_two_replacements_at_once_the_later_is_refused(campaign, team, monkeypatch):
    first = submit(team, "one")

    def let_a_teammate_in(*arguments):
        monkeypatch.undo()
        submit(team, "theirs", replacing=campaign.runs.get())
        return participation.read_one_run(*arguments)

    monkeypatch.setattr(participation, "read_one_run", let_a_teammate_in)
    with pytest.raises(Refusal, match="one has been replaced or withdrawn"):
        submit(team, "mine", replacing=first)
    assert active(campaign) == [("theirs", 3)]


def test_the_api_carries_over_what_a_replacement_leaves_out(campaign, team):
    call = Caller(account("participant", campaign, Role.PARTICIPANT, team))

    def send(status=201, **form):
        return call.upload("/rivers/runs", run_text("one", {"1": "a"}), status, **form)

    first = send(description="By hand", kind="manual", priority=3)
    second = send(replaces=first["id"], priority=1)
    assert [second[name] for name in DETAILS] == ["By hand", "manual", 1]
    refusal = str(send(400, replaces=first["id"]))
    assert "has been replaced or withdrawn" in refusal
    assert f"one (id {second['id']})" in refusal
    third = send(replaces=second["id"], description="")
    assert [third[name] for name in DETAILS] == ["", "manual", 1]


def test_the_api_describes_every_field_of_a_run(as_organizer):
    schema = as_organizer.get("/api/openapi.json").json()
    routes = schema["paths"]["/api/campaigns/{slug}/runs"]
    form = routes["post"]["requestBody"]["content"]["multipart/form-data"]["schema"]
    shapes = [form, *(schema["components"]["schemas"][name] for name in ("RunOut", "RunChange"))]
    fields = [item for shape in shapes for item in shape["properties"].items()]
    one_run = schema["paths"]["/api/campaigns/{slug}/runs/{run_id}"]["get"]
    fields += [(each["name"], each) for each in one_run["parameters"]]
    assert [name for name, field in fields if not field.get("description")] == []


def test_the_depth_limit_and_the_valid_ids_are_checked_by_line(campaign, team):
    configure_campaign(campaign=campaign, depth_limit=2)
    set_valid_ids(campaign=campaign, ids=read_valid_ids(file("ids", "a\r\n b\r\n\r\nc\r\n")))
    with pytest.raises(Refusal, match="line 3: Topic '1' has more than 2 documents"):
        submit(team, "deep", {"1": "a b c"})
    with pytest.raises(Refusal, match="line 2: Document 'A' is not in the collection"):
        submit(team, "stray", {"1": "b A"})
    submit(team, "good", {"1": "c b"})
    assert active(campaign) == [("good", 2)]


def test_a_deadline_is_read_in_its_zone(campaign):
    local = datetime.fromisoformat("2030-07-01 23:59")
    set_deadline(campaign=campaign, local_time=local, time_zone="Etc/GMT+12")
    campaign.refresh_from_db()
    assert campaign.deadline == datetime(2030, 7, 2, 11, 59, 59, tzinfo=UTC)
    assert campaign.deadline_text == "1 July 2030, 23:59 (anywhere on Earth)"


def test_nothing_changes_after_the_deadline(campaign, team):
    run = submit(team, "one")
    configure_campaign(campaign=campaign, deadline=timezone.now() - timedelta(seconds=1))
    with pytest.raises(Refusal, match="Submissions closed on"):
        submit(team, "two")
    with pytest.raises(Refusal, match="Submissions closed on"):
        withdraw_own_run(run=run)
    assert active(campaign) == [("one", 3)]


def test_a_team_cannot_add_topics_or_documents_through_a_sheet(campaign, team):
    sheet = "query,rank,url,title\n1,1,http://example.org/a,A\nnew,1,http://example.org/b,B\n"
    submit_run(team=team, file=file("sheet.csv", sheet))
    assert (campaign.topics.count(), campaign.document_batches.count()) == (2, 0)


def test_a_team_reaches_no_other_teams_run(campaign, as_participant):
    theirs = add_run(campaign, "their-secret", {"1": "a"}, team="South")
    assert "their-secret" not in as_participant.get("/c/rivers/team/").text
    assert as_participant.get(f"/c/rivers/team/runs/{theirs.pk}/").status_code == 404
    assert as_participant.post(f"/c/rivers/team/runs/{theirs.pk}/withdraw/").status_code == 404


def test_signing_up_gives_nothing_until_an_organizer_approves(campaign, as_organizer):
    visitor = Client()
    form = {"username": "new", "password1": PASSWORD, "password2": PASSWORD, "team_name": "East"}
    visitor.post("/c/rivers/apply/", form)
    assert not Application.objects.exists()
    configure_campaign(campaign=campaign, open_sign_up=True)
    visitor.post("/c/rivers/apply/", form)
    assert visitor.get("/c/rivers/team/").status_code == 404
    PageForm(as_organizer, "/c/rivers/people/", "Approve").send()
    assert "East" in visitor.get("/c/rivers/team/").text


def test_an_applicant_is_told_the_answer_and_a_teams_name_has_no_case(campaign, team, as_organizer):
    configure_campaign(campaign=campaign, open_sign_up=True)
    applicant = client_of(account("applicant"))
    applicant.post("/c/rivers/apply/", {"team_name": "NORTH"})
    answer = f"/c/rivers/applications/{Application.objects.get().pk}/"
    assert "is waiting for an organizer" in applicant.get("/").text
    assert "1 request to take part is waiting" in as_organizer.get("/c/rivers/").text
    assert "would see that team's runs" in as_organizer.get("/c/rivers/people/").text
    as_organizer.post(answer)
    assert "was declined" in applicant.get("/").text
    assert "Requests to take part" not in as_organizer.get("/c/rivers/people/").text
    applicant.post("/c/rivers/apply/", {"team_name": "north"})
    PageForm(as_organizer, "/c/rivers/people/", "Approve").send()
    assert campaign.teams.get().members.get().user.username == "applicant"


def test_a_shared_tasks_scores_are_public_in_the_last_phase_only(campaign):
    publish(campaign=campaign, qrels=True)
    set_phase(campaign=campaign, phase="submissions")
    assert (campaign.scores_public, campaign.qrels_public) == (False, False)
    with pytest.raises(Refusal, match="private in the submissions phase"):
        publish(campaign=campaign)
    set_phase(campaign=campaign, phase="judging")
    publish(campaign=campaign)
    assert campaign.phase == "published"
    publish(campaign=campaign, scores=False)
    assert campaign.phase == "judging"
