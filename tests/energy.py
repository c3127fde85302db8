"""A collection small enough to work out by hand."""

from campaigns.documents.importing import store_documents
from campaigns.topics import store_topics
from poolhouse_core.formats.documents import frame_of
from poolhouse_core.formats.records import DocumentRecord, TopicRecord
from pooling.runs.store import load_runs

TEXTS = {
    "roof": "Solar panels on the roof. The panels face south.",
    "farm": "A solar farm and a wind farm share one field by the old road.",
    "mill": "The wind turns the mill.",
    "dam": "Water behind the dam.",
}


def add_texts(campaign, replace=False, **texts):
    records = [DocumentRecord(key, text=text) for key, text in texts.items()]
    store_documents(campaign=campaign, frames=[("texts", frame_of(records))], replace=replace)


def write_topics(campaign, *topics):
    store_topics(campaign=campaign, records=[TopicRecord(*topic) for topic in topics])


def stock(campaign):
    add_texts(campaign, **TEXTS)
    write_topics(campaign, ("1", "solar panel", "Water power will do."), ("2", "wind"))
    return campaign


def rankings(campaign, name):
    runs, runset = load_runs(campaign)
    place = [run.name for run in runs].index(name)
    found = {key: t.documents.gather(t.ranking(place)) for key, t in runset.topics.items()}
    return {key: " ".join(documents) for key, documents in found.items() if len(documents)}
