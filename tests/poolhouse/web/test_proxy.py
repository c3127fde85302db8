"""A real server with an https address, and requests from 127.0.0.1 as a proxy would send them."""

import socket
import subprocess
import sys

import pytest
import requests

from tests.program import ROOT

URL = "https://judging.example.org"
FORWARDED = {"X-Forwarded-For": "192.0.2.7"}


def answers_and_log(program, proxy, *requests_sent):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, "-m", "poolhouse", "serve", "--port", str(port)],
        env=program.environment | {"POOLHOUSE_URL": URL, "POOLHOUSE_PROXY": proxy},
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert URL in process.stdout.readline()
            answers = [
                requests.get(
                    f"http://127.0.0.1:{port}{path}",
                    headers={"Host": "judging.example.org"} | headers,
                    allow_redirects=False,
                )
                for path, headers in requests_sent
            ]
        finally:
            process.terminate()
        return answers, process.communicate()[1]


def test_a_proxy_at_another_address_is_refused_and_named_once_in_the_log(poolhouse):
    headers = FORWARDED | {"X-Forwarded-Proto": "https"}
    answers, log = answers_and_log(
        poolhouse, "127.0.0.2", ("/sign-in/", headers), ("/", headers), ("/health/", headers)
    )
    assert [answer.status_code for answer in answers] == [400, 400, 200]
    assert "POOLHOUSE_PROXY" in answers[0].text
    assert not any("Strict-Transport-Security" in answer.headers for answer in answers)
    assert log.count("set POOLHOUSE_PROXY=127.0.0.1") == 1


def test_the_trusted_proxy_is_served_and_its_plain_http_is_redirected(poolhouse):
    sent = [("/sign-in/", FORWARDED | {"X-Forwarded-Proto": each}) for each in ("https", "http")]
    (secure, plain), log = answers_and_log(poolhouse, "127.0.0.1", *sent)
    assert (secure.status_code, plain.headers["Location"], log) == (200, f"{URL}/sign-in/", "")


@pytest.mark.parametrize(("headers", "status"), [(FORWARDED, 400), ({}, 301)])
def test_a_request_that_names_no_scheme_is_logged(poolhouse, headers, status):
    (answer,), log = answers_and_log(poolhouse, "127.0.0.1", ("/", headers))
    assert answer.status_code == status
    assert "no X-Forwarded-Proto" in log
    assert "192.0.2.7" not in log
