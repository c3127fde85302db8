"""Importing a whole collection: its topics, qrels, runs and documents."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from campaigns.id_mappings import ASK, require_answer
from campaigns.models import Campaign
from poolhouse.importing.parts import resolve_ids, store_part
from poolhouse_core.formats.collection import sort_collection
from poolhouse_core.formats.documents import read_documents
from poolhouse_core.formats.files import InputFile, some_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.ids.topic_ids import propose_topic_mapping
from poolhouse_core.refusal import Refusal, message, options_in
from poolhouse_core.report import Outcome, Progress, Report, counted, some_of, unwatched

# Documents come last, when it is known which are needed.
ORDER = ("topics", "qrels", "runs", "documents")
_QRELS_ONLY = {"form", "columns", "sheet", "split-by-tag"}


@dataclass
class ImportPlan:
    parts: dict[str, list[InputFile]]
    teams: list[InputFile]
    notes: list[str]
    split: str


def import_collection(
    *,
    campaign: Campaign,
    files: Iterable[Path | InputFile],
    options: ReadOptions = DEFAULTS,
    split: str = "",
    ids: str = ASK,
    replace: bool = False,
    repeats: str = "",
    only: str = "",
    progress: Progress = unwatched,
) -> Report:
    """Stops at the first part that is refused. Importing again adds only what is missing."""
    progress("Looking at the files")
    plan = plan_collection(some_files(files, "a collection"), split)
    require_answer(ids, _check_before_storing(plan, options))
    settings: dict[str, dict[str, Any]] = {
        "topics": {"replace": replace},
        "runs": {"teams": plan.teams},
        "documents": {"replace": replace, "repeats": repeats, "only": only},
    }
    whole = Report("", notes=plan.notes)
    summaries: list[str] = []
    for what, some in plan.parts.items():
        own: dict[str, Any] = settings.get(what, {}) | {"options": options_for(what, options)}
        try:
            report = store_part(campaign, what, some, ids, progress, **own)
        except Refusal as refusal:
            if not summaries:
                raise
            whole.outcomes.append(Outcome(f"The {what}", errors=in_collection(what, refusal.lines)))
            summaries.append(f"Stopped at the {what}; importing again adds only what is missing.")
            break
        summaries.append(report.summary)
        for each in report.outcomes:
            each.notes, each.errors = (
                in_collection(what, each.notes),
                in_collection(what, each.errors),
            )
        whole.outcomes += report.outcomes
        whole.notes += in_collection(what, report.notes)
    whole.summary = " ".join(summaries)
    whole.notes += resolve_ids(campaign, ids, progress)
    return whole


def plan_collection(files: list[InputFile], split: str) -> ImportPlan:
    found = sort_collection(files, split)
    parts = {what: found.parts[what] for what in ORDER if found.parts[what]}
    if not parts:
        raise Refusal(
            f"No name here says what its file is: {some_of([file.basename for file in files])}. "
            "Call the files or their folders topics, documents, qrels and runs, or import each "
            "kind by itself."
        )
    return ImportPlan(parts, found.parts["teams"], found.notes, found.split)


def options_for(what: str, options: ReadOptions) -> ReadOptions:
    """The encoding is every file's. The rest is the qrels', which most often need options."""
    return options if what == "qrels" else replace(DEFAULTS, encoding=options.encoding)


def in_collection(what: str, texts: Iterable[str]) -> list[str]:
    """Adds advice to messages that name an option which, here, applies only to the qrels."""
    return [
        message("{} For that, import the {} by themselves.", text, what)
        if what != "qrels" and options_in(text) & _QRELS_ONLY
        else text
        for text in texts
    ]


def _check_before_storing(plan: ImportPlan, options: ReadOptions) -> list[str]:
    """The mismatches in topic ids. An error here stops the import before it stores anything."""
    plain = options_for("topics", options)
    what = "topics"
    try:
        topics = [t for file in plan.parts.get(what, []) for t in read_topics(file, plain).topics]
        what = "documents"
        for file in plan.parts.get(what, [])[:1]:
            next(iter(read_documents(file, plain)))
    except Refusal as refusal:
        raise Refusal(*in_collection(what, refusal.lines)) from refusal
    listed, mismatches = [topic.id for topic in topics], []
    for file in plan.parts.get("qrels", []):
        judged = set(read_qrels(file, options).frame["topic"].unique())
        if proposal := propose_topic_mapping(listed, judged):
            mismatches.append(proposal.describe(file.name))
        elif plan.split and judged < set(listed):
            # BEIR keeps every split's queries in one file, and the training set may have 500,000.
            lines = "".join(t.as_line() for t in topics if t.id in judged)
            name = plan.parts["topics"][0].name
            plan.parts["topics"] = [InputFile.of(name, lines.encode(options.encoding))]
            plan.notes.append(
                f"Of {counted(len(topics), 'topic')}, the {len(judged):,} in that split were kept."
            )
    return mismatches
