import json

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

import poolhouse
from campaigns.id_mappings import MAP
from campaigns.models import BlobPart
from campaigns.rules import read_valid_ids
from poolhouse.importing.parts import import_part
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.kinds import kinds_of
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from tests.forms import PageForm
from tests.poolhouse.importing.steps import bring, grades, scores, titles
from tests.poolhouse.web.test_api import Caller

pytestmark = pytest.mark.django_db(transaction=True)

CHUNKS = "cup Q0 b#1 1 4 r\ncup Q0 b#2 2 3 r\ncup Q0 a#7 3 2 r\n"
RATINGS = "query,docid,rating\ncup,a,0.8\ncup,b,0.2\n"
CASE = {
    "case_name": "Cups",
    "queries": [{"query_text": "cup", "ratings": [{"doc_id": "a", "rating": 1.0}]}],
    "try": {"search_endpoint": {"basic_auth_credential": "user:hush"}},
}


def upload(client, what, name, data):
    files = [SimpleUploadedFile(name, data)]
    return client.post(f"/c/rivers/upload/{what}/", {"files": files}).url


def exported(poolhouse, *arguments):
    return poolhouse("export", "c", *arguments)


def test_a_book_brings_its_judges_scale_and_documents(campaign):
    judgements = [
        {"rating": 2.0, "user_email": "ann@example.org", "explanation": "It is tin."},
        {"rating": None, "unrateable": True, "user_email": "bo@example.org"},
        {"rating": None, "judge_later": True, "user_email": "cy@example.org"},
    ]
    pair = {"query_text": "tin cup", "doc_id": "a", "document_fields": {"title": "Cup"}}
    book = {
        "scale_with_labels": {"0": "Bad", "1": "Fair", "2": "Good"},
        "query_doc_pairs": [pair | {"judgements": judgements}],
    }
    report = bring(campaign, "qrels", json.dumps(book))
    assert "The scale is now the file's: 0 Bad, 1 Fair, 2 Good." in report.notes
    assert "Stored 1 document." in report.notes
    assert (titles(campaign), grades(campaign)) == ({"tin_cup": "tin cup"}, {("tin_cup", "a"): 2})
    rows = campaign.topics.get().judgments.values_list("source__name", "verdict", "note")
    assert sorted(rows) == [
        ("ann@example.org", "graded", "It is tin."),
        ("bo@example.org", "cannot_judge", ""),
    ]
    assert bring(campaign, "qrels", json.dumps(book)).summary.startswith("Added 0 judgments.")


@pytest.mark.parametrize("what", ["qrels", "topics"])
def test_a_cases_credentials_are_neither_shown_nor_kept(campaign, as_organizer, what):
    page = upload(as_organizer, what, "case.json", json.dumps(CASE).encode())
    assert "hush" not in as_organizer.get(page).text
    assert "hush" not in as_organizer.post(page, {"import": 1}, follow=True).text
    assert (titles(campaign), BlobPart.objects.count()) == ({"cup": "cup"}, 0)
    assert "hush" not in str([list(model.objects.values()) for model in apps.get_models()])


def test_the_upload_page_asks_about_fractions(campaign, as_organizer):
    page = upload(as_organizer, "qrels", "q.csv", RATINGS.encode())
    assert "“Fractional ratings” to round" in as_organizer.get(page).text
    as_organizer.post(page, {"import": 1, "fractions": "round"})
    assert grades(campaign) == {("cup", "a"): 1, ("cup", "b"): 0}


def test_the_upload_page_samples_a_log(campaign, as_organizer):
    page = upload(as_organizer, "topics", "log.csv", b"query,count\ncup,1\npan,9\n")
    as_organizer.post(page, {"import": 1, "sample": 1, "by": "top"})
    assert list(campaign.topics.values_list("key", "weight")) == [("pan", 9)]


def test_passages_of_judged_documents_are_offered_as_a_mapping(campaign):
    bring(campaign, "qrels", "cup 0 a 1\ncup 0 b 0\n")
    assert "look like passages" in " ".join(bring(campaign, "runs", CHUNKS).notes)
    assert scores(campaign) == {"r": 0}
    bring(campaign, "qrels", "cup 0 c 0\n", ids=MAP)
    assert scores(campaign) == {"r": 0.5}


def test_a_query_is_offered_as_the_topic_that_has_it(campaign):
    bring(campaign, "topics", "7\ttin cup\n")
    with pytest.raises(Refusal, match="tin_cup"):
        bring(campaign, "qrels", "query,docid,rating\ntin cup,a,1\n")
    bring(campaign, "qrels", "query,docid,rating\ntin cup,a,1\n", ids=MAP)
    assert (titles(campaign), grades(campaign)) == ({"7": "tin cup"}, {("7", "a"): 1})


@pytest.mark.parametrize("what", ["topics", "qrels"])
def test_a_second_id_for_a_query_is_pointed_out(campaign, what):
    bring(campaign, "topics", "query\ntin cup\n")
    report = bring(campaign, what, "qid,query,docid,rating\n7,tin cup,a,1\n")
    assert "count apart: 7 (as tin_cup)." in " ".join(report.notes)


def test_the_api_takes_fractions_grades_and_passages(campaign, organizer):
    call = Caller(organizer)
    assert "fractions round" in call.upload("/rivers/qrels", RATINGS, 400)["detail"]
    call.upload("/rivers/qrels", RATINGS, 400, fractions="sometimes")
    call.upload("/rivers/qrels", RATINGS, 200, fractions="0.5", grades="0.2=0")
    assert call.upload("/rivers/runs", CHUNKS, passages="#")["line_count"] == 2
    assert scores(campaign) == {"r": 0.5}


def test_ids_with_spaces_are_judged(campaign, as_organizer):
    bring(campaign, "topics", '{"_id": "tin cup", "text": "cups"}')
    bring(campaign, "documents", '{"id": "Annual Report.pdf", "text": "On cups."}')
    bring(campaign, "runs", "qid,docid,rank\ntin cup,Annual Report.pdf,1\n")
    build_pool(campaign=campaign, depth=1)
    PageForm(as_organizer, "/c/rivers/judge/", "1Relevant").send()
    assert grades(campaign) == {("tin cup", "Annual Report.pdf"): 1}
    assert scores(campaign) == {"runs": 1}


def test_a_list_of_valid_ids_may_have_spaces():
    assert read_valid_ids(InputFile.of("ids", "a␣b\n".encode())).to_list() == ["a b"]


def test_python_takes_the_same_options(tmp_path):
    (tmp_path / "q.csv").write_text(RATINGS)
    run = {"cup": {"b#1": 4, "b#2": 3, "a#7": 2}}
    options = ReadOptions(fractions="round", passages="#")
    results = poolhouse.evaluate(tmp_path / "q.csv", run, "AP", options=options)
    assert results.means == {"AP": 0.5}


def test_exports_keep_weights_explanations_and_text(poolhouse, tmp_path):
    def bring_file(what, text, *options):
        (tmp_path / what).write_text(text)
        poolhouse("import", "c", what, tmp_path / what, *options)

    poolhouse("create", "c")
    bring_file("topics", "query,count,device\ntin cup,3,phone\n")
    bring_file("runs", "query,doc_id,rank,title\ntin cup,a b,1,Cup\n")
    bring_file("qrels", "query,docid,label,explanation\ntin cup,a b,1,It is tin\n", "--model", "m")
    assert ",It is tin," in exported(poolhouse, "judgments")
    assert json.loads(exported(poolhouse, "pool", "--format", "jsonl")) == {
        "topic": "tin_cup",
        "query": "tin cup",
        "document": "a b",
        "title": "Cup",
        "text": "",
        "url": "",
        "fields": {},
    }
    (tmp_path / "again").write_text(topics := exported(poolhouse, "topics"))
    assert json.loads(topics)["weight"] == 3
    poolhouse("create", "d")
    poolhouse("import", "d", "topics", tmp_path / "again")
    assert poolhouse("export", "d", "topics") == topics


def test_every_sample_is_previewed_and_imported(shared_data, campaign, as_organizer):
    options = ReadOptions(fractions="round")
    for path in sorted((shared_data.parent / "samples/files").iterdir()):
        sample = InputFile.of(path.name, path.read_bytes())
        kinds = kinds_of(sample, options) or ["qrels" if "judge" in path.name else "topics"]
        for what in kinds:
            page = upload(as_organizer, what, path.name, path.read_bytes())
            assert as_organizer.get(page).status_code == 200
        more = {"replace": True} if kinds[0] in ("topics", "documents") else {}
        report = import_part(
            campaign=campaign, what=kinds[0], files=[sample], options=options, ids="keep", **more
        )
        assert [error for outcome in report.outcomes for error in outcome.errors] == []


@pytest.mark.parametrize(
    "text",
    [
        "query,docid,rating\ncup,,\n",
        "query,docid,rating,judge\ncup,a,,ann\n",
        json.dumps({"case_name": "Cups", "queries": [{"query_text": "cup", "ratings": []}]}),
    ],
)
def test_a_file_with_no_ratings_yet_brings_its_queries(campaign, as_organizer, text):
    page = upload(as_organizer, "qrels", "ratings", text.encode())
    assert "0 judgments" in as_organizer.get(page).text
    assert bring(campaign, "qrels", text).summary.startswith("Added 0 judgments.")
    assert titles(campaign) == {"cup": "cup"}


def test_a_book_with_nothing_but_cannot_judge_is_imported(campaign):
    judgements = [{"rating": None, "unrateable": True, "user_email": "bo@example.org"}]
    book = {"query_doc_pairs": [{"query_text": "cup", "doc_id": "a", "judgements": judgements}]}
    assert bring(campaign, "qrels", json.dumps(book)).summary.startswith("Added 1 judgment.")
    assert grades(campaign) == {}
