"""Tiny inputs, written inline."""

import io

from PIL import Image

from assessments.judgments.import_qrels import import_qrels
from assessments.judgments.qrels import official_qrels, trec_lines
from campaigns.documents.importing import import_documents
from campaigns.topics import import_topics
from poolhouse_core.formats.files import InputFile
from pooling.runs.importing import import_runs


def file(name, text):
    return InputFile.of(name, text.encode())


def run_text(tag, rankings):
    """From {"1": "a b c"}: topic 1 ranks a, then b, then c."""
    return "".join(
        f"{topic} Q0 {document} {rank} {1000 - rank} {tag}\n"
        for topic, documents in rankings.items()
        for rank, document in enumerate(documents.split(), 1)
    )


def add_run(campaign, tag, rankings, **arguments):
    files = [file(f"{tag}.txt", run_text(tag, rankings))]
    import_runs(campaign=campaign, files=files, **arguments)
    return campaign.runs.get(name=tag)


def add_topics(campaign, *keys):
    text = "".join(f"{key}\ttitle of topic {key}\n" for key in keys)
    import_topics(campaign=campaign, files=[file("topics.tsv", text)])


def add_documents(campaign, *keys):
    text = "".join(f"{key}\tThe text of document {key}.\n" for key in keys)
    import_documents(campaign=campaign, files=[file("documents.tsv", text)])


def add_qrels(campaign, text, **arguments):
    import_qrels(campaign=campaign, files=[file("qrels.txt", text)], **arguments)


def qrels_lines(campaign):
    return trec_lines(official_qrels(campaign))


def picture(colour="teal", form="PNG", size=(8, 8)):
    content = io.BytesIO()
    Image.new("RGB", size, colour).save(content, form)
    return content.getvalue()
