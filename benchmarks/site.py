"""A scratch installation on loopback, and people who use it over HTTP as their browsers would."""

import html
import json
import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlencode

from poolhouse.ops.startup import open_database
from tests.program import Program, new_postgres_database

CSRF = "b" * 32
PAIR = re.compile(r'data-pair="([^"]+)"[^>]*?data-topic-key="([^"]+)"[^>]*?data-document="([^"]+)"')


@contextmanager
def scratch_installation(postgres: str | None = None) -> Iterator[Program]:
    """Django in this process, and the program's commands, share the installation."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="poolhouse-bench-")))
        url = stack.enter_context(new_postgres_database(postgres)) if postgres else ""
        program = Program(folder, DATABASE_URL=url)
        stack.callback(program.stop)
        os.environ.update(program.environment, POOLHOUSE_BACKGROUND="1")
        open_database()
        yield program


def store_filler(campaign, keys, words: int = 250) -> None:
    """Documents of an ordinary length, each different."""
    from campaigns.documents.importing import store_documents
    from poolhouse_core.formats.documents import frame_of
    from poolhouse_core.formats.records import DocumentRecord

    text = " ".join(["The river rose over its banks and flooded the old town."] * (words // 11))
    records = [DocumentRecord(key, text=f"{key}. {text}") for key in keys]
    store_documents(campaign=campaign, frames=[("filler", frame_of(records))])


class Person:
    def __init__(self, campaign, name: str, role: str, port: int) -> None:
        from django.conf import settings
        from django.test import Client

        from campaigns.models import User

        self.user = User.objects.create_user(name)
        campaign.memberships.create(user=self.user, role=role)
        client = Client()
        client.force_login(self.user)
        session = client.cookies[settings.SESSION_COOKIE_NAME]
        self.headers = {
            "Cookie": f"{session.key}={session.value}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Content-Type": "application/x-www-form-urlencoded",
        }
        self.home = campaign.get_absolute_url()
        self.connection = HTTPConnection("127.0.0.1", port, timeout=150)

    def ask(self, page: str, form: dict | None = None) -> tuple[HTTPResponse, str]:
        try:
            body = form and urlencode(form)
            self.connection.request("POST" if form else "GET", self.home + page, body, self.headers)
            response = self.connection.getresponse()
            text = response.read().decode()
        except Exception:
            self.connection.close()
            raise
        if response.status not in (200, 204):
            raise ConnectionError(f"{page} answered {response.status}")
        return response, text


class Reader(Person):
    def refresh(self) -> None:
        """Load the leaderboard, and from then on poll as the open page does."""
        _, text = self.ask("leaderboard/")
        if version := re.search(r'data-version="([^"]+)"', text):
            self.headers["Poolhouse-Seen"] = version[1]


class Assessor(Person):
    def __init__(self, campaign, name: str, port: int) -> None:
        super().__init__(campaign, name, "assessor", port)
        self.batch: list[str] = []
        self.by_token: dict[str, tuple[str, str]] = {}
        self.panels: set[str] = set()
        self.unsent: list[dict[str, str]] = []
        # (name, topic, document, grade) for each judgment that the server has acknowledged.
        self.saved: list[tuple[str, str, str, int]] = []

    def judge(self, grade: int) -> None:
        """Judge the document on show, or send again what was never acknowledged."""
        if self.batch and not self.unsent:
            self.unsent = [{"id": uuid.uuid4().hex, "pair": self.batch[0], "do": str(grade)}]
        self.sync()

    def sync(self) -> None:
        form = {"assessor": self.user.pk, "actions": json.dumps(self.unsent)}
        form |= {"pairs": " ".join(self.batch), "panels": " ".join(self.panels)}
        response, text = self.ask("judge/sync/", form)
        if response.headers["Desk-Received"] != str(len(self.unsent)) or "notice error" in text:
            raise RuntimeError(f"The desk refused {self.unsent}")
        for action in self.unsent:
            self.saved.append(
                (self.user.username, *self.by_token[action["pair"]], int(action["do"]))
            )
        self.unsent = []
        for token, topic, document in PAIR.findall(text):
            self.by_token[token] = html.unescape(topic), html.unescape(document)
        self.panels.update(re.findall(r'data-version="([^"]+)"', text))
        self.batch = re.search(r'data-batch="([^"]*)"', text)[1].split()


def lost_and_doubled(campaign, assessors: list[Assessor]) -> tuple[int, int]:
    from collections import Counter

    from assessments.models import Judgment

    made = Judgment.objects.filter(topic__campaign=campaign, made_here=True)
    stored = Counter(made.values_list("source__name", "topic__key", "document", "grade"))
    acknowledged = Counter(each for assessor in assessors for each in assessor.saved)
    return (acknowledged - stored).total(), (stored - acknowledged).total()


def import_job(campaign, what: str, paths):
    """The job that an upload makes, not yet started."""
    from django.core.files.base import ContentFile

    from campaigns.jobs.running import draft_job
    from poolhouse.importing.drafts import import_draft

    job = {"campaign": campaign, "user": None, "title": "Import", "action": import_draft}
    files = [ContentFile(path.read_bytes(), path.name) for path in paths]
    upload = draft_job(**job, arguments={"what": what}, uploads={"files": files})
    return draft_job(**job, arguments={"what": what, "draft": upload.pk, "options": {}})
