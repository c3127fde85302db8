import os
import re
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from campaigns.lifecycle import configure_campaign
from campaigns.models import LogEntry, Role
from campaigns.people.accounts import create_token
from campaigns.people.teams import team_named
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from pooling.pools.entries import pool_lines
from tests.cast import account
from tests.program import ROOT
from tests.samples import add_documents, add_qrels, add_run, add_topics, run_text


class Caller:
    def __init__(self, user):
        token = create_token(user=user, name="test")
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def __call__(self, method, route, body=None, status=200):
        send = getattr(self.client, method)
        answer = send(f"/api/campaigns{route}", body, content_type="application/json")
        assert answer.status_code == status, answer.text
        return answer.json()

    def upload(self, route, text, status=201, **form):
        form["file"] = SimpleUploadedFile("upload.txt", text.encode())
        answer = self.client.post(f"/api/campaigns{route}", form)
        assert answer.status_code == status, answer.text
        return answer.json()


@pytest.fixture
def call(campaign, organizer):
    return Caller(organizer)


def test_a_whole_campaign_goes_through_the_api(call):
    assert call("post", "", {"name": "Lake study"}, 201)["slug"] == "lake-study"
    call("post", "/lake-study/topics", [{"id": "001", "title": "algae"}])
    call("post", "/lake-study/documents", [{"id": each, "text": f"On {each}."} for each in "abc"])
    run = call.upload("/lake-study/runs", run_text("x", {"001": "a b c"}), team="North")
    call("post", "/lake-study/pool", {"depth": 2})
    for document, grade in ("a", 0), ("b", 1):
        call(
            "post", "/lake-study/judgments", {"topic": "001", "document": document, "grade": grade}
        )

    scores = call("get", "/lake-study/scores?measure=AP&measure=P@2")
    assert scores["items"] == [
        {"id": run["id"], "run": "x", "team": "North", "scores": {"AP": 0.5, "P@2": 0.5}}
        | {"judged": pytest.approx(2 / 3), "needs_judging": False}
    ]
    assert call("get", f"/lake-study/runs/{run['id']}/scores?measure=RR")["items"] == [
        {"topic": "001", "scores": {"RR": 0.5}}
    ]
    assert call("get", "/lake-study/qrels?limit=1&offset=1") == {
        "count": 2,
        "items": [{"topic": "001", "document": "b", "grade": 1}],
    }
    assert call("get", "/lake-study/judgments")["items"][1]["source"] == "organizer"
    assert call("get", "/lake-study/document?id=c")["text"] == "On c."
    assert call("get", "/lake-study/progress")["judged"] == 2
    assert LogEntry.objects.filter(
        action="API: POST /api/campaigns/lake-study/runs", actor="organizer"
    ).exists()


def test_a_session_or_a_wrong_token_opens_nothing(campaign, as_organizer):
    assert as_organizer.get("/api/campaigns").status_code == 401
    assert Client().get("/api/campaigns", headers={"Authorization": "Bearer x"}).status_code == 401


def test_bad_input_is_answered_with_its_cause(call):
    assert "line 2" in call.upload("/rivers/runs", "1 Q0 a 1 2 r\n1 Q0 a 2 1 r\n", 400)["detail"]
    assert "nDCG" in call("get", "/rivers/scores?measure=nDGC@10", status=400)["detail"]
    call("post", "/rivers/pool", {"deep": 10}, 422)
    call("post", "", {"name": "a\0b"}, 422)
    call("get", "/rivers/topics?limit=1001", status=422)


def test_a_receipt_records_once(campaign, assessor):
    add_topics(campaign, "1")
    add_documents(campaign, "a")
    judgment = {"topic": "1", "document": "a", "grade": 1, "receipt": "first"}
    answers = [Caller(assessor)("post", "/rivers/judgments", judgment) for _ in range(2)]
    assert answers == [{"recorded": True}, {"recorded": False}]


def test_a_receipt_for_another_pair_is_refused(campaign, assessor):
    add_topics(campaign, "1")
    add_documents(campaign, "a", "b")
    call = Caller(assessor)
    judgment = {"topic": "1", "grade": 1, "receipt": "first"}
    call("post", "/rivers/judgments", judgment | {"document": "a"})
    answer = call("post", "/rivers/judgments", judgment | {"document": "b"}, 400)
    assert "receipt" in answer["detail"]


def test_a_misspelt_parameter_or_form_field_is_refused_by_name(campaign, call):
    (fault,) = call("get", "/rivers/scores?measures=AP", status=422)["detail"]
    assert fault["loc"] == ["query", "measures"]
    assert " measure," in fault["msg"]
    answer = call.upload("/rivers/runs", run_text("x", {"1": "a"}), 422, teem="North")
    assert answer["detail"][0]["loc"] == ["form", "teem"]
    assert not campaign.runs.exists()


def test_the_schema_describes_every_field_and_the_errors(client, db):
    schema = client.get("/api/openapi.json").json()
    operations = [each for methods in schema["paths"].values() for each in methods.values()]
    fields = [field for each in objects_in(schema) for field in each.get("properties", {}).items()]
    fields += [(each["name"], each) for route in operations for each in route["parameters"]]
    assert len(fields) > 200
    assert [name for name, field in fields if not field.get("description")] == []
    assert all({"400", "401", "404", "422"} <= set(each["responses"]) for each in operations)


def objects_in(value):
    if isinstance(value, dict):
        yield value
        for each in value.values():
            yield from objects_in(each)


def test_a_team_is_bound_by_the_rules_and_sees_only_its_own_runs(campaign):
    theirs = add_run(campaign, "theirs", {"1": "a"}, team="South")
    configure_campaign(campaign=campaign, runs_per_team=1)
    call = Caller(account("participant", campaign, Role.PARTICIPANT, team_named(campaign, "North")))
    first = call.upload("/rivers/runs", run_text("mine", {"1": "a"}))
    call.upload("/rivers/runs", run_text("more", {"1": "a"}), 400)
    call.upload("/rivers/runs", run_text("more", {"1": "a"}), 404, replaces=theirs.pk)
    call.upload("/rivers/runs", run_text("more", {"1": "b"}), replaces=first["id"])
    call("patch", f"/rivers/runs/{first['id']}", {"team": "South"}, 400)
    call("delete", f"/rivers/runs/{theirs.pk}", status=404)
    assert {run["team"] for run in call("get", "/rivers/runs")["items"]} == {"North"}


def test_an_outsider_reads_the_published_release_under_numbers(campaign, outsider):
    add_run(campaign, "telling-name", {"1": "a b"}, team="North")
    add_qrels(campaign, "1 0 b 1\n")
    release = make_release(campaign=campaign, name="v1")
    publish(campaign=campaign, release=release, anonymous=True)
    add_qrels(campaign, "1 0 a 1\n")
    call = Caller(outsider)
    (row,) = call("get", "/rivers/scores?measure=map")["items"]
    assert re.fullmatch(r"Run \d{4}, Team \d{3}", f"{row['run']}, {row['team']}")
    assert row["scores"] == {"map": 0.5}
    assert "not published" in call("get", "/rivers/scores?measure=P@1", status=400)["detail"]
    call("get", "/rivers/scores?release=live", status=404)


def test_the_documented_ci_job_stops_a_worse_run(live_server, campaign, organizer, tmp_path):
    topics = [str(number) for number in range(12)]
    add_qrels(campaign, "".join(f"{topic} 0 good 1\n{topic} 0 bad 0\n" for topic in topics))
    add_run(campaign, "production", dict.fromkeys(topics, "good bad"))
    guide = (ROOT / "docs/guides/search-teams.md").read_text(encoding="utf-8")
    script = re.search(r"```python\n(.*?)```", guide, re.S)[1]
    environment = os.environ | {
        "POOLHOUSE_URL": live_server.url,
        "POOLHOUSE_CAMPAIGN": "rivers",
        "POOLHOUSE_TOKEN": create_token(user=organizer, name="ci"),
    }

    def gate(rankings):
        (tmp_path / "run").write_text(run_text("candidate", rankings))
        command = [sys.executable, "-c", script, tmp_path / "run"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert gate(dict.fromkeys(topics, "good bad") | {"3": "good bad new"}).returncode == 0
    assert "".join(pool_lines(campaign)) == ""
    worse = gate(dict.fromkeys(topics, "bad good") | {"0": "good"})
    assert (worse.returncode, worse.stderr) == (
        1,
        "The candidate is significantly worse than production.\n",
    )
    add_documents(campaign, "novel")
    for _ in range(2):
        novel = gate(dict.fromkeys(topics, "novel good"))
        assert (novel.returncode, novel.stdout.count("Judge the 12 pairs still waiting")) == (3, 1)
    add_qrels(campaign, "".join(f"{topic} 0 novel 1\n" for topic in topics), assessor="ann")
    judged = gate(dict.fromkeys(topics, "novel good"))
    assert judged.returncode == 0
    assert "is better than production, by about 0.63 in DCG@10" in judged.stdout
    assert [run.name for run in campaign.runs.filter(withdrawn=False)] == ["production"]
