"""A small campaign whose figures can be worked out on paper.

Topic 1 has nine relevant documents, which `ours` returns at ranks 1-5, 8, 11, 14 and 17.
Topic 2 has three, of which it finds one, second. Topic 10 has none.
"""

import csv
import io

from django.urls import reverse

from campaigns.lifecycle import configure_campaign
from tests.samples import add_qrels, add_run, add_topics

RELEVANT_RANKS = (1, 2, 3, 4, 5, 8, 11, 14, 17)
RANKING = [f"doc-{rank}" for rank in range(1, 21)]
QRELS = "".join(
    [
        *(f"1 0 doc-{rank} {int(rank in RELEVANT_RANKS)}\n" for rank in range(1, 18) if rank != 6),
        "2 0 hit 2\n2 0 lost-common 1\n2 0 lost-rare 2\n2 0 dud 0\n2 0 pooled-only -1\n",
        "10 0 noise 0\n",
    ]
)


def fill(campaign):
    """Returns the run called `ours`."""
    add_topics(campaign, "1", "2", "10", "77")
    ours = {"1": " ".join(RANKING), "2": "dud hit pooled-only", "10": "noise more", "77": "early"}
    run = add_run(campaign, "ours", ours)
    add_run(campaign, "rival-strong", {"1": "doc-1", "2": "hit lost-common"})
    add_run(campaign, "rival-weak", {"1": "doc-7 doc-9", "2": "dud"})
    add_qrels(campaign, QRELS)
    configure_campaign(campaign=campaign, collection_size=1000)
    return run


def address(name, run, *arguments):
    return reverse(name, args=[run.campaign.slug, run.pk, *arguments])


def fetch(client, name, run, *arguments, **query):
    return client.get(address(name, run, *arguments), query)


def table(client, name, run, which, **query):
    """A table's CSV, as a dict a row."""
    response = fetch(client, name, run, table=which, format="csv", **query)
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


def column(rows, name):
    return [round(float(row[name]), 4) for row in rows]
