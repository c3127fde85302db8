"""Writes a small installation in today's stored format, as SQL.

    python -m tests.poolhouse.stored.make tests/poolhouse/stored/NAME.sql

Run it when a release changes the format, and keep the older files.
"""

import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from poolhouse.ops.startup import open_database


def fill():
    from assessments.judgments.record import judge
    from campaigns.lifecycle import create_campaign
    from campaigns.models import Role
    from campaigns.rules import read_valid_ids, set_valid_ids
    from campaigns.scale import ScaleStep, name_grades
    from evaluation.releases.publishing import publish
    from evaluation.releases.store import make_release
    from pooling.pools.build import build_pool
    from tests.cast import account
    from tests.samples import add_documents, add_qrels, add_run, add_topics, file

    campaign = create_campaign(name="rivers", organizer=account("organizer"))
    steps = [ScaleStep(0, "No"), ScaleStep(1, "Partly"), ScaleStep(2, "Fully")]
    name_grades(campaign=campaign, steps=steps, threshold=1)
    add_topics(campaign, "01", "2")
    add_documents(campaign, "a", "b", "c", "é")
    set_valid_ids(campaign=campaign, ids=read_valid_ids(file("ids", "a\nb\nc\né\n")))
    add_run(campaign, "x", {"01": "a b c", "2": "é a"}, team="North")
    add_run(campaign, "y", {"01": "é c"}, team="South")
    build_pool(campaign=campaign, depth=2)
    add_qrels(campaign, "01 0 b 1\n2 0 é 2\n")
    add_qrels(campaign, "01 0 é 2\n", model="a model")
    publish(campaign=campaign, release=make_release(campaign=campaign, name="v1"))
    assessor = account("assessor", campaign, Role.ASSESSOR)
    pair = {"topic_id": campaign.topics.get(key="01").pk, "document": "c"}
    for grade in 0, 2:
        judge(campaign=campaign, user=assessor, grade=grade, note="on second thoughts", **pair)


def sample():
    from click.testing import CliRunner

    from campaigns.lifecycle import create_campaign
    from poolhouse.commands.sample import command
    from tests.samples import add_qrels, add_run, add_topics

    campaign = create_campaign(name="sampled")
    add_topics(campaign, "1")
    add_run(campaign, "z", {"1": "a b"})
    CliRunner().invoke(command, ["sampled", "--strata", "1:100%,2:100%"], catch_exceptions=False)
    add_qrels(campaign, "1 0 a 0\n1 0 b 1\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(POOLHOUSE_DATA=folder, DATABASE_URL="")
        open_database()
        fill()
        sample()
        with closing(sqlite3.connect(Path(folder, "poolhouse.sqlite3"))) as database:
            database.execute("DELETE FROM campaigns_logentry")
            Path(sys.argv[1]).write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")
