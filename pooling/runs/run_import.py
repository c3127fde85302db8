"""One import of runs, from files to rows."""

import hashlib
import os
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from typing import Any

import polars as pl

from campaigns.documents.importing import add_new_documents
from campaigns.id_mappings import TopicMatcher
from campaigns.jobs.pausing import pause_if_busy
from campaigns.models import Campaign
from campaigns.people.teams import team_named
from campaigns.storage import blobs
from campaigns.topics import add_new_topics
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.formats.records import DocumentRecord, TopicRecord
from poolhouse_core.formats.runs import read_new_runs
from poolhouse_core.formats.teams import TeamRow
from poolhouse_core.ranking import rank
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Outcome, Progress, counted
from pooling.models import Run
from pooling.runs.editing import update_run
from pooling.runs.encoding import EncodedRun, Encoder
from pooling.runs.naming import choose_names, names_to_update, retired_name, team_of
from pooling.runs.notes import order_notes, topic_notes
from pooling.runs.store import store_rankings

READERS = min(4, os.cpu_count() or 1)
DETAILS = ("description", "kind", "priority")


@dataclass(frozen=True)
class SubmissionRules:
    """What a shared task asks of a team's run."""

    depth_limit: int | None = None
    valid_ids: pl.Series | None = None


NO_RULES = SubmissionRules()


@dataclass
class ParsedRun:
    file: InputFile
    # Which of the file's runs this is.
    part: int
    digest: str
    # As given, plus what the reader detected.
    options: ReadOptions
    tags: list[str]
    ranked: bool
    draft: EncodedRun
    notes: list[str]
    # What a table of web results holds besides the rankings.
    topics: list[TopicRecord]
    documents: list[DocumentRecord]
    file_blob: uuid.UUID = field(init=False)

    @property
    def line_count(self) -> int:
        return sum(map(len, self.draft.values()))


def parse_runs(
    file: InputFile, options: ReadOptions, encoder: Encoder, rules: SubmissionRules
) -> tuple[list[ParsedRun], bytes]:
    """The file's ranked runs, and the file compressed. It runs in threads, with no database."""
    tables = read_new_runs(file, replace(options, keep_ranks=True), rules.depth_limit)
    if rules.valid_ids is not None:
        for table in tables:
            _check_documents(file, table.frame, rules.valid_ids)
    packed = file.zstd()
    digest = hashlib.sha256(packed).hexdigest()
    parsed_runs = []
    for part, table in enumerate(tables):
        ranked = rank(table.frame.drop("line"))
        notes = [*table.notes, *order_notes(ranked)]
        parsed_runs.append(
            ParsedRun(
                file=file,
                part=part,
                digest=digest,
                options=replace(table.options, keep_ranks=options.keep_ranks),
                tags=table.tags,
                ranked=table.ranked,
                draft=encoder.draft(ranked),
                notes=notes,
                topics=table.topics,
                documents=table.documents,
            )
        )
    return parsed_runs, packed


def _check_documents(file: InputFile, frame: pl.DataFrame, valid_ids: pl.Series) -> None:
    findings = Findings(file)
    findings.add(
        frame,
        ~pl.col("document").is_in(valid_ids.implode()),
        lambda row: f"Document {quoted(row['document'])} is not in the collection.",
        "Use the collection's ids exactly.",
    )
    findings.refuse()


def details_of(run: Run | None) -> dict[str, Any]:
    """What a run's next version keeps. A file is not a built-in baseline, whatever it replaces."""
    if run is None or run.kind == Run.Kind.BASELINE:
        return {}
    return {name: getattr(run, name) for name in DETAILS}


def retire_run(run: Run) -> Run:
    """Withdraws it and frees its name. Its rankings stay, since a release may hold them."""
    taken = set(run.campaign.runs.values_list("name", flat=True))
    update_run(run=run, withdrawn=True, name=retired_name(run.name, taken))
    return run


class RunImport:
    def __init__(
        self,
        campaign: Campaign,
        options: ReadOptions,
        *,
        rules: SubmissionRules = NO_RULES,
        skip_copies: bool = True,
        replace: bool = False,
    ) -> None:
        self.campaign, self.options = campaign, options
        self._rules, self._skip_copies = rules, skip_copies
        self._replace = replace
        self.encoder = Encoder()
        self.parsed_runs: list[ParsedRun] = []
        self.outcomes: list[Outcome] = []
        self.notes: list[str] = []
        # The stored runs whose files came again.
        self.copies: list[tuple[Run, InputFile]] = []
        # The names that stored runs had already.
        self.same_names: list[str] = []
        self._file_blobs: list[uuid.UUID] = []
        self._rankings_blobs: list[uuid.UUID] = []

    def read(self, files: Sequence[InputFile], progress: Progress) -> None:
        accepted: list[list[ParsedRun]] = []
        readers = ThreadPoolExecutor(READERS)

        def originals() -> Iterator[bytes]:
            results = readers.map(self._read_one, files)
            for done, result in enumerate(results, 1):
                progress(f"Read {done:,} of {counted(len(files), 'file')}", done / len(files))
                if isinstance(result, Outcome):
                    self.outcomes.append(result)
                elif not (self._skip_copies and self._already_stored(result[0])):
                    accepted.append(result[0])
                    yield result[1]

        try:
            self._file_blobs = blobs.put_many(self.campaign, originals())
        finally:
            # If storing fails, as on a full disk, the remaining files need no reading.
            readers.shutdown(cancel_futures=True)
        for parsed_runs, key in zip(accepted, self._file_blobs, strict=True):
            for parsed in parsed_runs:
                parsed.file_blob = key
                self.parsed_runs.append(parsed)

    def store(self, commit: Callable[[], list[Run]]) -> list[Run]:
        """Encode what was read, and call `commit` in the transaction that stores it."""

        def commit_with(keys: list[uuid.UUID]) -> list[Run]:
            self._rankings_blobs = keys
            self._store_web_results()
            return commit()

        if not self.parsed_runs:
            return []
        try:
            drafts = [parsed.draft for parsed in self.parsed_runs]
            return store_rankings(self.campaign, self.encoder, drafts, commit_with)
        except BaseException:
            blobs.discard(self._file_blobs)
            raise

    def create_runs(
        self, team_rows: Sequence[TeamRow], default_team: str, details: Mapping[str, Any]
    ) -> list[Run]:
        campaign = self.campaign
        topics = TopicMatcher(campaign)
        names = self._names()
        team_called = cache(partial(team_named, campaign))
        runs = []
        for parsed, (name, why, earlier), key in zip(
            self.parsed_runs, names, self._rankings_blobs, strict=True
        ):
            notes = [why] * bool(why) + parsed.notes
            notes += topic_notes(parsed.draft, topics)
            team = team_of(team_rows, parsed.file, {name, *parsed.tags}) or default_team.strip()
            if earlier and earlier.team and not team:
                team = earlier.team.name
            if team_rows and not team:
                notes.append("The table of teams does not list this run, so it has no team.")
            run = Run(
                campaign=campaign,
                name=name,
                team=team_called(team) if team else None,
                ranked=parsed.ranked,
                line_count=parsed.line_count,
                topic_count=len(parsed.draft),
                notes=notes,
                rankings_blob=key,
                file_name=parsed.file.basename,
                file_digest=parsed.digest,
                file_blob=parsed.file_blob,
                file_part=parsed.part,
                read_options=asdict(parsed.options),
                **(details_of(earlier) | dict(details)),
            )
            runs.append(run)
            size = f"{counted(run.line_count, 'line')} for {counted(run.topic_count, 'topic')}"
            if earlier:
                size += f"; the earlier run is withdrawn, as {earlier.name}"
            self.outcomes.append(Outcome(name, size, notes))
        return Run.objects.bulk_create(runs)

    def _names(self) -> list[tuple[str, str, Run | None]]:
        """Each new run's name, a note on it, and the run that it replaces, now withdrawn."""
        files = [(parsed.file, parsed.tags) for parsed in self.parsed_runs]
        stored = dict(self.campaign.runs.values_list("name", "file_name"))
        updates = names_to_update(files, stored)
        self.same_names = [*filter(None, updates)]
        if not self._replace:
            updates = [""] * len(files)
        others = [file for file, name in zip(files, updates, strict=True) if not name]
        free = iter(choose_names(others, stored))
        return [
            (name, "", retire_run(self.campaign.runs.get(name=name)))
            if name
            else (*next(free), None)
            for name in updates
        ]

    def _read_one(self, file: InputFile) -> tuple[list[ParsedRun], bytes] | Outcome:
        pause_if_busy()
        try:
            return parse_runs(file, self.options, self.encoder, self._rules)
        except Refusal as refusal:
            # Not the refusal itself, whose traceback would keep the file's rows in memory.
            return Outcome(file.name, errors=[*refusal.lines])

    def _already_stored(self, parsed_runs: list[ParsedRun]) -> bool:
        file, digest = parsed_runs[0].file, parsed_runs[0].digest
        copies = self.campaign.runs.filter(file_digest=digest, file_name=file.basename)
        same = [run for run in copies if ReadOptions(**run.read_options) == parsed_runs[0].options]
        # Going back to an earlier version of a run is an update too.
        same = [run for run in same if not (self._replace and run.withdrawn)]
        for run in same:
            self.copies.append((run, file))
            state = "already here, but withdrawn" if run.withdrawn else "already here"
            self.outcomes.append(Outcome(run.name, f"{state}; {file.name} is the same file"))
        return bool(same)

    def _store_web_results(self) -> None:
        runs = self.parsed_runs
        self.notes += add_new_topics(self.campaign, (t for run in runs for t in run.topics))
        documents = [document for run in runs for document in run.documents]
        self.notes += add_new_documents(self.campaign, runs[0].file.name, documents)
