import csv
import hashlib
import io
import json
import zipfile

import pytest
import pytrec_eval

from campaigns.documents.importing import import_documents
from campaigns.models import Role
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from tests.cast import account, client_of
from tests.evaluation.leaderboard.reading import body_of
from tests.samples import add_documents, add_qrels, file


def unzipped(client):
    archive = zipfile.ZipFile(io.BytesIO(body_of(client.get("/c/rivers/export/collection/"))))
    return {name.partition("/")[2]: archive.read(name).decode() for name in archive.namelist()}


def test_the_archive_holds_the_qrels_in_trec_and_beir_form(contest, as_organizer):
    add_qrels(contest, '1 0 say"so 2\n1 0 =1+1 1\n1 0 skipped -1\n')
    files = unzipped(as_organizer)
    graded = {"a": 1, "b": 0, 'say"so': 2, "=1+1": 1}
    assert pytrec_eval.parse_qrel(files["qrels.txt"].splitlines())["1"] == graded | {"skipped": -1}
    header, *rows = csv.reader(files["qrels/test.tsv"].splitlines(), delimiter="\t")
    assert header == ["query-id", "corpus-id", "score"]
    assert {document: int(grade) for topic, document, grade in rows if topic == "1"} == graded
    queries = [json.loads(line) for line in files["queries.jsonl"].splitlines()]
    assert {query["_id"] for query in queries} == {topic for topic, _, _ in rows}
    assert queries[0]["text"] == "title of topic 1"
    assert hashlib.sha256(files["qrels.txt"].encode()).hexdigest() in files["README.txt"]
    assert "trec_eval -c -l1 qrels.txt" in files["README.txt"]


def test_every_document_is_there_once_without_markup(contest, as_organizer):
    add_documents(contest, *(f"d{number}" for number in range(1200)))
    page = {"id": "a", "title": "Eels", "html": "<p>Fish &amp; <b>chips</b></p>"}
    import_documents(campaign=contest, files=[file("page.jsonl", json.dumps(page))])
    corpus = [json.loads(line) for line in unzipped(as_organizer)["corpus.jsonl"].splitlines()]
    assert len(corpus) == len({document["_id"] for document in corpus}) == 1201
    assert (corpus[0]["title"], corpus[0]["text"].strip()) == ("Eels", "Fish & chips")


@pytest.mark.parametrize("text", [False, True])
def test_the_public_gets_the_documents_only_if_their_text_is_published(contest, as_visitor, text):
    add_documents(contest, "a")
    publish(campaign=contest, qrels=True, text=text)
    assert ("The text of document a" in "".join(unzipped(as_visitor).values())) is text


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("text", [False, True])
def test_descriptions_and_narratives_go_with_the_text(contest, as_visitor, text, released):
    contest.topics.update(description="Floods of 1953", narrative="Not dams")
    contest.topics.filter(key="2").update(title="")
    release = make_release(campaign=contest, name="v1") if released else None
    publish(campaign=contest, release=release, qrels=True, rankings=True, text=text)
    files = unzipped(as_visitor)
    everything = "".join(files.values())
    assert ("Floods" in everything, "Not dams" in everything) == (text, text)
    assert "title of topic 1" in files["queries.jsonl"]
    assert ("titles only" in files["README.txt"]) is not text


def test_a_team_gets_the_topics_whole_as_it_does_elsewhere(contest):
    contest.topics.update(narrative="Not dams")
    publish(campaign=contest, qrels=True)
    member = account("member")
    contest.memberships.create(user=member, role=Role.PARTICIPANT, team=contest.teams.first())
    assert "Not dams" in unzipped(client_of(member))["queries.jsonl"]
