"""Importing a standard collection through the ir_datasets package."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import zstandard

from campaigns.id_mappings import ASK
from campaigns.models import Campaign
from poolhouse.importing.collection import import_collection
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched

# The fields that a document's `default_text()` repeats, or holds without their markup.
TEXT_FIELDS = ("text", "body", "abstract", "headings", "passages", "spans", "marked_up_doc")
TITLE_FIELDS = ("title", "headline", "document_title")
Fields = dict[str, Any]


def import_dataset(
    *,
    campaign: Campaign,
    dataset_id: str,
    documents: bool = True,
    ids: str = ASK,
    progress: Progress = unwatched,
    **settings: Any,
) -> Report:
    """Its parts pass through files, so that the same readers and checks apply as to any other."""
    dataset = _load(dataset_id)
    parts = {
        "queries.jsonl": dataset.has_queries() and _json_lines(dataset.queries_iter, _topic),
        "qrels.txt": dataset.has_qrels() and _qrels_lines(dataset),
        "corpus.jsonl": documents
        and dataset.has_docs()
        and _json_lines(dataset.docs_iter, _document),
    }
    with tempfile.TemporaryDirectory(prefix="poolhouse-") as folder:
        files = [
            _written(Path(folder, name), f"{dataset_id}/{name}", lines, progress)
            for name, lines in parts.items()
            if lines
        ]
        if not files:
            raise Refusal(f"{dataset_id} has no topics or qrels. Choose one of its subsets.")
        # Diversity tracks grade a pair once for each subtopic.
        options = ReadOptions(form="subtopics")
        return import_collection(
            campaign=campaign, files=files, options=options, ids=ids, progress=progress, **settings
        )


def _load(dataset_id: str) -> Any:
    try:
        import ir_datasets
    except ImportError:
        raise Refusal(
            "This needs the ir_datasets package. Install it with "
            "`pip install 'poolhouse[ir-datasets]'`."
        ) from None
    try:
        return ir_datasets.load(dataset_id)
    except KeyError:
        nearest = ", ".join(get_close_matches(dataset_id, list(ir_datasets.registry)))
        fix = f"The nearest are {nearest}." if nearest else "They are listed at ir-datasets.com."
        raise Refusal(f"ir_datasets has no dataset called {dataset_id}. {fix}") from None


def _written(path: Path, name: str, lines: Iterable[str], progress: Progress) -> InputFile:
    packer = zstandard.ZstdCompressor(level=1)
    try:
        with zstandard.open(path, "w", cctx=packer, encoding="utf-8") as file:
            for count, line in enumerate(lines):
                if count % 5000 == 0:
                    progress(f"Fetched {counted(count, 'line')} of {name}")
                file.write(line)
    # Its downloads and parsers fail in ways of their own, such as for a corpus under licence.
    except Exception as error:
        fix = "Check the network, and that you have any files that it asked for above."
        raise Refusal(f"ir_datasets could not supply {name}: {error}. {fix}") from error
    return InputFile.at(path, name)


def _qrels_lines(dataset: Any) -> Iterator[str]:
    for qrel in dataset.qrels_iter():
        yield f"{qrel.query_id} 0 {qrel.doc_id} {qrel.relevance}\n"


def _json_lines(records: Any, convert: Callable[[Fields, str | None], Fields]) -> Iterator[str]:
    for record in records():
        # A crawled page is bytes, which the record knows how to read.
        fields = {k: v for k, v in record._asdict().items() if not isinstance(v, bytes)}
        text = record.default_text() if hasattr(record, "default_text") else None
        yield json.dumps(convert(fields, text), default=str) + "\n"


def _topic(fields: Fields, text: str | None) -> Fields:
    # In TREC CAsT 2022, the system's turns have a response and no question.
    text = text or fields.get("response")
    if not text or ((title := fields.get("title")) and text.startswith(title)):
        return fields
    # A question in a conversation makes sense only as it was rewritten.
    rewritten = fields.pop("manual_rewritten_utterance", None)
    others = {name: value for name, value in fields.items() if name != "text" or value != text}
    topic = {"title": text} | ({"description": rewritten} if rewritten else {})
    return topic | {name: value for name, value in others.items() if name not in topic}


def _document(fields: Fields, text: str | None) -> Fields:
    title_field = next((name for name in TITLE_FIELDS if name in fields), "")
    if text is not None:
        # The title is shown above the text, and indexed with it.
        title = fields.get(title_field)
        if title and text.startswith(title) and text != fields.get("text"):
            text = text.removeprefix(title)
        return {name: fields[name] for name in fields if name not in TEXT_FIELDS} | {"text": text}
    if "text" in fields:
        return fields
    # Such as a clinical trial, whose text is all its fields.
    names = [name for name in fields if name not in ("doc_id", "url", title_field)]
    parts = [fields.pop(name) for name in names if isinstance(fields[name], str)]
    return fields | {"text": "\n\n".join(filter(None, map(str.strip, parts)))}
