"""The test collection as one zip file, which trec_eval and BEIR-style loaders read."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence

import polars as pl
from django.template.loader import render_to_string

from assessments.judgments.qrels import trec_lines
from assessments.models import EarlierText
from campaigns.documents.fields import FieldSettings, readable_fields
from campaigns.documents.stored import document_count, stored_documents
from campaigns.models import Campaign, Document, DocumentContent
from campaigns.people.access import May
from evaluation.models import Release
from evaluation.releases.runs import release_ids
from evaluation.releases.store import checksum, collection_size_at, qrels_at
from evaluation.reports.estimates import sampled_qrels_lines
from evaluation.scores.context import ScoreContext
from pooling.retrieval.corpus import texts_of

DOCUMENTS_PER_QUERY = 500


def archive_chunks(scoring: ScoreContext) -> Iterator[bytes]:
    """The documents go in only for a reader who may read their text."""
    campaign, release = scoring.access.campaign, scoring.release
    qrels = qrels_at(campaign, release).sort("topic", "document")
    documents = document_count(campaign) if scoring.access.allows(May.READ_TEXT) else 0
    facts = {
        "campaign": campaign,
        "scoring": scoring,
        "threshold": release.threshold if release else campaign.threshold,
        "checksum": checksum(qrels),
        "documents": documents,
        "topics": qrels["topic"].n_unique(),
        "lines": qrels.height,
        "grades": [grade for grade in scoring.wording["grades"] if grade[0] in qrels["grade"]],
        "collection_size": collection_size_at(campaign, release),
        "excluded": list(scoring.excluded.items()),
    }
    # A negative grade means "not judged", which BEIR's format cannot express.
    graded = qrels.filter(pl.col("grade") >= 0).select("topic", "document", "grade")
    graded.columns = ["query-id", "corpus-id", "score"]
    files: dict[str, Iterable[str]] = {
        "README.txt": [render_to_string("leaderboard/collection_readme.txt", facts)],
        "qrels.txt": trec_lines(qrels),
        "qrels/test.tsv": [graded.write_csv(separator="\t")],
        "queries.jsonl": _queries(scoring, set(qrels["topic"].unique())),
    }
    if scoring.sample:
        files["sampled-qrels.txt"] = sampled_qrels_lines(scoring)
    if documents:
        files["corpus.jsonl"] = _corpus(campaign, release, readable_fields(scoring.access))
    return _zipped(scoring.file_stem("collection"), files)


def _queries(scoring: ScoreContext, judged: set[str]) -> Iterator[str]:
    for key, (title, description, narrative) in scoring.wording["topics"].items():
        if key in judged:
            more: dict[str, object] = {"description": description, "narrative": narrative}
            if scoring.access.allows(May.ORGANIZE):
                weight = {"weight": scoring.weights[key]} if key in scoring.weights else {}
                more = {**scoring.segments.get(key, {}), **more, **weight}
            yield _line(_id=key, text=title or description, metadata=more)


def _corpus(campaign: Campaign, release: Release | None, fields: FieldSettings) -> Iterator[str]:
    """In a release's own ids, and with the text that its judged documents had then."""
    ids = release_ids(campaign, release)
    in_order = stored_documents(campaign).order_by("key")
    chunk = list(in_order[:DOCUMENTS_PER_QUERY])
    while chunk:
        documents = _as_released(release, chunk)
        bodies = pl.DataFrame(
            [(each.key, "", each.text, each.is_html) for each in documents],
            schema=["id", "title", "text", "is_html"],
            orient="row",
        )
        yield "".join(
            _line(
                _id=ids.get(each.key, each.key),
                title=each.title,
                text=text.removeprefix("\n"),
                metadata=fields.shown_of(each)
                | ({"url": url} if (url := fields.url_of(each)) else {}),
            )
            for each, text in zip(documents, texts_of(bodies)["text"], strict=True)
        )
        chunk = list(in_order.filter(key__gt=chunk[-1].key)[:DOCUMENTS_PER_QUERY])


def _as_released(release: Release | None, documents: list[Document]) -> Sequence[DocumentContent]:
    if release is None:
        return documents
    replaced = EarlierText.objects.filter(
        campaign=release.campaign_id,
        key__in=[each.key for each in documents],
        replaced__gt=release.created,
    )
    earliest = {each.key: each for each in replaced.order_by("-pk")}
    return [earliest.get(each.key, each) for each in documents]


def _line(**fields: object) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


class _Pipe(io.RawIOBase):
    """Not seekable, so zipfile writes sequentially and the archive can be streamed."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.chunks.append(bytes(data))
        return len(data)

    def drain(self) -> list[bytes]:
        chunks, self.chunks = self.chunks, []
        return chunks


def _zipped(folder: str, files: dict[str, Iterable[str]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, texts in files.items():
            with archive.open(f"{folder}/{name}", "w", force_zip64=True) as member:
                for text in texts:
                    member.write(text.encode())
                    yield from pipe.drain()
    yield from pipe.drain()
