import gzip
import io
import json
import subprocess
import sys
import zipfile
from http.client import HTTPConnection

import pytest
import zstandard
from django.db import connection

from assessments.models import Judgment
from poolhouse.web import throttle
from tests.assessments.judging import Desk, pool
from tests.program import ROOT, Program
from tests.samples import run_text

# Seconds of processor time, which a busy machine does not use up, and bytes of heap.
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from poolhouse.cli import main
main()
"""


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in members:
            writer.writestr(name, content)
    return archive.getvalue()


def nested(content, times):
    return nested(zipped([("inner.zip", content)]), times - 1) if times else content


RUN = run_text("r", {"1": " ".join(map(str, range(20_000)))}).encode()
HOSTILE = {
    "POOLHOUSE_MAX_LINE_BYTES": lambda: gzip.compress(RUN) + gzip.compress(b"x" * 2**24) * 256,
    "POOLHOUSE_MAX_FILE_BYTES": lambda: (
        zstandard.compress(RUN) + zstandard.compress((b"#" * 1023 + b"\n") * 2**14) * 256
    ),
    "POOLHOUSE_MAX_ARCHIVE_MEMBERS": lambda: zipped((f"{n}", b"") for n in range(100_001)),
    "POOLHOUSE_MAX_ARCHIVE_NESTING": lambda: nested(b"1 Q0 a 1 1 r\n", 50),
    "nest": lambda: b'{"1":' * 200_000 + b"1" + b"}" * 200_000,
}


@pytest.fixture(scope="module")
def program(copy_of_empty):
    program = Program(copy_of_empty(), POLARS_MAX_THREADS="2")
    program("create", "rivers")
    return program


@pytest.mark.parametrize("limit", HOSTILE)
def test_a_file_past_a_limit_is_refused_in_little_time_and_memory(program, tmp_path, limit):
    (tmp_path / "run").write_bytes(HOSTILE[limit]())
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, "import", "rivers", "runs", tmp_path / "run"],
        env=program.environment,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert limit in result.stderr


def test_the_server_refuses_a_huge_upload_before_it_is_sent(poolhouse):
    client = HTTPConnection("127.0.0.1", poolhouse.serve().port, timeout=60)
    client.request("POST", "/new/", headers={"Content-Length": str(5 * 2**30)})
    assert client.getresponse().status == 413


def test_an_upload_past_the_limit_names_it(campaign, as_organizer, settings):
    settings.MAX_UPLOAD_BYTES = 100
    answer = as_organizer.post("/c/rivers/topics/new/", {"key": "1", "title": "x" * 200})
    assert (answer.status_code, campaign.topics.count()) == (413, 0)
    assert "POOLHOUSE_MAX_UPLOAD_BYTES" in answer.text


def test_too_many_requests_stop_one_account_until_the_next_minute(
    as_organizer, as_assessor, settings, monkeypatch
):
    settings.REQUESTS_A_MINUTE = 2
    monkeypatch.setattr(throttle, "time", lambda: 6045)
    answers = [as_organizer.get("/") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "15"
    assert as_assessor.get("/").status_code == 200
    monkeypatch.setattr(throttle, "time", lambda: 6060)
    assert as_organizer.get("/").status_code == 200


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(transactional_db, campaign, assessor):
    pool(campaign, "1", 3)
    desk = Desk(campaign, assessor)
    desk.press(1)
    action = desk.action(0, note="long " * 1900)
    fill, free = {
        "sqlite": (["VACUUM", "PRAGMA max_page_count = 1"], ["PRAGMA max_page_count = 1000000"]),
        "postgresql": (
            [
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql "
                "AS 'BEGIN RAISE disk_full; END'",
                "CREATE TRIGGER no_room BEFORE INSERT ON assessments_judgment "
                "EXECUTE FUNCTION no_room()",
            ],
            ["DROP FUNCTION no_room CASCADE"],
        ),
    }[connection.vendor]
    try:
        for statement in fill:
            connection.cursor().execute(statement)
        answer = desk.client.post(
            desk.url, {"assessor": assessor.pk, "actions": json.dumps([action])}
        )
    finally:
        connection.cursor().execute(*free)
    assert answer.status_code == 507
    assert "disk is full" in answer.text
    desk.send(action)
    assert list(Judgment.objects.order_by("pk").values_list("grade", flat=True)) == [1, 0]
