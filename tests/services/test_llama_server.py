"""Needs a running llama-server, whose base address is in TEST_CHAT_URL."""

import os

import pytest

from assessments.labelling.label import label_pairs
from assessments.labelling.listing import label_rows
from campaigns.connections.managing import save_connection
from tests.assessments.labelling.chats import TEXTS, pooled


def test_a_real_server_labels_and_its_failures_are_listed(campaign):
    if not (url := os.environ.get("TEST_CHAT_URL")):
        pytest.fail("Give a llama-server's address, with /v1, in TEST_CHAT_URL.", pytrace=False)
    pooled(campaign, TEXTS | {"long": " ".join(map(str, range(50_000)))})
    save_connection(name="llama", kind="chat", url=url)
    label_pairs(campaign=campaign, connection="llama", model="smol", characters=1_000_000)
    names, *rows = label_rows(campaign)
    labels = {row[4]: dict(zip(names, row, strict=True)) for row in rows}
    assert "exceeds the available context size" in labels.pop("long")["failure"]
    # A tiny model may ramble until it is cut off.
    assert {each["failure"] for each in labels.values()} <= {"", "The reply was cut off."}
    assert {each["grade"] for each in labels.values() if not each["failure"]} in ({0}, {1}, {0, 1})
    assert all(each["prompt_tokens"] > 50 for each in labels.values())
