"""The program under the common limit of 1,024 open files."""

import re
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import requests
from django.core.files.uploadedfile import SimpleUploadedFile

from poolhouse.ops.open_files import raise_open_file_limit
from poolhouse.web.forms import input_file
from tests.cast import PASSWORD
from tests.program import ROOT

LIMITED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (1024, int(sys.argv[1])))
from poolhouse.cli import main
main(sys.argv[2:])
"""
SET_UP = """
from campaigns.lifecycle import create_campaign
from tests.cast import account
create_campaign(name="Rivers", organizer=account("organizer"))
"""


@contextmanager
def limited_server(program, hard_limit):
    with subprocess.Popen(
        [sys.executable, "-c", LIMITED, str(hard_limit), "serve", "--port", "0"],
        env=program.environment,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address, port = re.search(r"(http://\S+:(\d+))", process.stdout.readline()).groups()
            yield SimpleNamespace(address=address, port=int(port), log=process.stderr)
        finally:
            process.terminate()


def connect(stack, server, count):
    raise_open_file_limit()
    address = ("127.0.0.1", server.port)
    return [stack.enter_context(socket.create_connection(address)) for _ in range(count)]


def test_more_files_than_may_be_open_are_uploaded_to_a_server_full_of_connections(poolhouse):
    poolhouse("manage", "shell", "-v0", "-c", SET_UP)
    # Together they are too large for Django to keep them in memory.
    files = [("files", (f"d{number}.txt", f"river {number} " * 400)) for number in range(1100)]
    with limited_server(poolhouse, 1024) as server, ExitStack() as stack:
        browser = stack.enter_context(requests.Session())

        def post(path, data, **more):
            headers = {"X-CSRFToken": browser.cookies["csrftoken"]}
            return browser.post(server.address + path, data, headers=headers, **more)

        browser.get(f"{server.address}/sign-in/")
        post("/sign-in/", {"username": "organizer", "password": PASSWORD})
        # The server holds each unfinished upload in a file.
        head = b"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 999999\r\n\r\n"
        for sender in connect(stack, server, 100):
            sender.sendall(head + b"x" * 600_000)
        connect(stack, server, 900)
        assert "reached the connection limit" in server.log.readline()
        preview = post("/c/rivers/upload/documents/", {}, files=files)
    assert preview.status_code == 200
    assert "1,100 files" in preview.text


def test_the_server_raises_its_soft_limit_to_take_more_connections(poolhouse):
    with limited_server(poolhouse, 4096) as server, ExitStack() as stack:
        connect(stack, server, 900)
        assert requests.get(f"{server.address}/health/", timeout=60).ok


def test_a_command_raises_its_soft_limit_to_import_many_archives(poolhouse, tmp_path):
    poolhouse("create", "rivers")
    (folder := tmp_path / "archives").mkdir()
    for number in range(1100):
        with zipfile.ZipFile(folder / f"{number}.zip", "w") as archive:
            archive.writestr(f"d{number}.txt", "river")
    command = [sys.executable, "-c", LIMITED, "4096", "import", "rivers", "documents", folder]
    summary = subprocess.check_output(command, env=poolhouse.environment, cwd=ROOT, text=True)
    assert summary == "Stored 1,100 documents.\n"


def test_a_large_upload_can_be_read_again_and_is_deleted_with_its_request(rf, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    request = rf.post("/", {"file": SimpleUploadedFile("run.txt", b"one\ntwo\n")})
    upload = request.FILES["file"]
    assert (upload.read(2), upload.read(), upload.read()) == (b"on", b"e\ntwo\n", b"")
    assert list(upload) == [b"one\n", b"two\n"]
    assert input_file(upload).read() == b"one\ntwo\n"
    request.close()
    assert not Path(upload.temporary_file_path()).exists()
