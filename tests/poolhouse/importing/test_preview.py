import gzip
import io
import random
import re
import tarfile
import zipfile
from pathlib import Path

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.documents.stored import document_count
from campaigns.models import BlobPart, Job
from poolhouse.importing import file_preview
from poolhouse.importing.wording import FIELDS, for_the_page
from poolhouse_core.refusal import message
from tests.poolhouse.importing.steps import grades, titles
from tests.samples import add_topics, run_text

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upload(campaign, as_organizer):
    def send(what, files, **fields):
        data = [
            SimpleUploadedFile(n, c.encode() if isinstance(c, str) else c) for n, c in files.items()
        ]
        return as_organizer.post(f"/c/rivers/upload/{what}/", {"files": data, **fields}).url

    return send


def confirm(client, page, **settings):
    return client.post(page, {"import": 1, **settings}, follow=True).text


def test_nothing_is_stored_before_the_import_and_no_file_after(campaign, as_organizer, upload):
    page = upload("topics", {"t.txt": "7:mañana\n8:<b>hoy</b>\n".encode("latin-1")})
    assert "Name its encoding with “Encoding”" in confirm(as_organizer, page)
    shown = as_organizer.get(page, {"encoding": "latin-1"}).text
    assert all(text in shown for text in ("2 topics", "mañana", "&lt;b&gt;hoy"))
    assert titles(campaign) == {}
    assert "Added 2 topics" in confirm(as_organizer, page, encoding="latin-1")
    assert (titles(campaign)["7"], BlobPart.objects.count()) == ("mañana", 0)
    assert as_organizer.post(page, {"import": 1}).url == "/c/rivers/topics/"


def test_grades_are_mapped_and_the_assessor_is_carried_along(campaign, as_organizer, upload):
    page = upload("qrels", {"q.csv": "qid,docno,label\n1,a,good\n1,b,poor\n"}, assessor="visitor")
    shown = as_organizer.get(page).text
    assert "“Grade mapping” good=N,poor=N" in shown
    assert 'value="visitor"' in shown
    assert "does not say which grade" in confirm(as_organizer, page, grades="good")
    confirm(as_organizer, page, grades="good=1,poor=0", assessor="visitor")
    assert grades(campaign) == {("1", "a"): 1, ("1", "b"): 0}
    assert campaign.sources.get().name == "visitor"


def test_files_that_the_import_refuses_need_no_second_upload(campaign, as_organizer, upload):
    page = upload("documents", {"d.tsv": "a\tone\na\ttwo\n"})
    assert "Say which to keep with “Repeated ids”" in confirm(as_organizer, page)
    assert "The last try was refused" in as_organizer.get(page).text
    confirm(as_organizer, page, repeats="first")
    assert document_count(campaign) == 1


def test_of_many_runs_a_few_are_shown_and_all_imported(campaign, as_organizer, upload):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a-broken", "1 Q0 a 1 high r\n")
        for number in range(30):
            archive.writestr(f"r{number}", run_text(f"r{number}", {"51": "a b"}))
    add_topics(campaign, "051")
    page = upload("runs", {"runs.zip": packed.getvalue()})
    shown = as_organizer.get(page).text
    assert all(text in shown for text in ("31 files", "will be left out", "more will", "(not 051)"))
    done = confirm(as_organizer, page, ids="map")
    assert "Added 30 runs; 1 file had errors" in done
    assert "Mapped 1 topic id in 30 runs" in done


def test_only_the_start_of_a_large_upload_is_read(campaign, as_organizer, upload, monkeypatch):
    monkeypatch.setattr(file_preview, "ARCHIVE_BYTES", 2**21)
    noise = random.Random(1)
    lines = "".join(f"d{n}\t{noise.randbytes(50).hex()}\n" for n in range(40_000)).encode()
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo("collection.tsv")
        member.size = len(lines)
        archive.addfile(member, io.BytesIO(lines))
    # The end is cut off, which only a reading of the whole would notice.
    page = upload("documents", {"c.tgz": gzip.compress(packed.getvalue(), 1)[:-5000]})
    assert "5,000 documents at its start" in as_organizer.get(page).text
    assert "cut short" in confirm(as_organizer, page)


def test_parquet_and_workbooks_are_read_from_the_draft(as_organizer, upload):
    table = pl.DataFrame({"qid": ["1"], "docno": ["needle"], "score": [0.5]})
    for write in (table.write_parquet, table.write_excel):
        write(packed := io.BytesIO())
        assert (
            "1 line for 1 topic" in as_organizer.get(upload("runs", {"r": packed.getvalue()})).text
        )


def test_only_an_organizer_sees_or_discards_a_draft(as_organizer, as_assessor, as_outsider, upload):
    page = upload("topics", {"t.tsv": "1\tsecret\n"})
    assert [each.get(page).status_code for each in (as_assessor, as_outsider)] == [404, 404]
    assert "secret" not in as_outsider.get(page.replace("rivers", "elsewhere"), follow=True).text
    as_organizer.post(page, {"discard": 1})
    assert (Job.objects.count(), BlobPart.objects.count()) == (0, 0)


def test_a_sheet_given_as_topics_is_offered_as_runs_and_later_as_an_update(
    campaign, as_organizer, upload
):
    sheet = "engine,query,rank,url,title\nAlpha,ice,1,a,A page\n"
    page = upload("topics", {"engines.csv": sheet})
    shown = confirm(as_organizer, page)
    assert "engines.csv seems to hold runs, not topics." in shown
    assert ("Read as runs" in shown, titles(campaign)) == (True, {})
    moved = as_organizer.post(page, {"instead": "runs"}).url
    assert as_organizer.get(page).url == moved == page.replace("topics", "runs")
    confirm(as_organizer, moved)
    assert titles(campaign) == {"ice": "ice"}

    page = upload("runs", {"engines.csv": sheet + "Alpha,mud,1,b,Another\n"})
    assert "Update the run<" in as_organizer.get(page).text
    assert "updated 1" in confirm(as_organizer, page, **{"import": "replace"})
    assert campaign.runs.get(name="Alpha").topic_count == 2


def test_a_table_of_teams_in_a_zip_or_alone_is_not_taken_for_a_run(campaign, as_organizer, upload):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("all/x.txt", run_text("x", {"1": "a"}))
        archive.writestr("all/who.csv", "file,team\nx.txt,Zürich\n".encode("cp1252"))
    page = upload("runs", {"runs.zip": packed.getvalue()})
    assert "such as Excel&#x27;s cp1252" in as_organizer.get(page).text
    assert "who.csv says which team" in as_organizer.get(page, {"encoding": "cp1252"}).text
    assert "Added 1 run." in confirm(as_organizer, page, encoding="cp1252")
    assert campaign.runs.get().team.name == "Zürich"
    confirm(as_organizer, upload("runs", {"teams.csv": "run,team\nx,Bern\n"}))
    assert campaign.runs.get().team.name == "Bern"


def test_messages_name_the_fields():
    text = message("{Pass --form} scores if so, or {pass --split-by-tag}. See {}", "a--form.txt")
    assert text == "Pass --form scores if so, or pass --split-by-tag. See a--form.txt"
    assert for_the_page(text) == (
        "Set “Format” to scores if so, or choose “Split by tag”. See a--form.txt"
    )


def test_a_file_name_that_holds_a_flag_stays_as_typed(as_organizer, upload):
    page = upload("runs", {"pass --form {}.txt": "1 a\n1 b\n"})
    assert (
        "pass --form {}.txt, line 1: The lines have neither a rank nor a score. Set “Format” to"
    ) in as_organizer.get(page).text


def test_an_id_that_holds_a_flag_stays_as_typed_in_the_report(as_organizer, upload):
    page = upload("documents", {"d.tsv": "--form\tone\n--form\ttwo\n"})
    for shown in (confirm(as_organizer, page), as_organizer.get(page).text):
        assert "Document &#x27;--form&#x27; comes again" in shown
        assert "Say which to keep with “Repeated ids”" in shown


def test_a_flag_in_a_file_name_adds_no_advice_about_options(as_organizer, upload):
    files = {"topics --form.tsv": "1\ta\n1\tb\n", "documents.jsonl": '{"key": 1, "text": "a"}'}
    shown = as_organizer.get(upload("collection", files)).text
    assert "Give each topic its own id.</p>" in shown
    assert "“Columns” id=NAME. For that, import the documents by themselves." in shown


def test_every_option_that_a_message_names_has_a_field():
    root = Path(__file__).parents[3]
    packages = ("assessments", "campaigns", "poolhouse", "poolhouse_core", "pooling")
    source = "".join(p.read_text("utf-8") for name in packages for p in (root / name).rglob("*.py"))
    named = set(re.findall(r"\{(?:[Pp]ass )?--([a-z-]+)=?\}", source))
    assert "form" in named
    assert named <= FIELDS.keys()
