"""What an import would do, from a quick look at its files. It stores nothing."""

import time
from dataclasses import dataclass, field, replace

from assessments.ids.proposals import propose_for_upload
from assessments.judgments.qrels_checks import QrelsFile, check_scale
from campaigns.models import Campaign
from poolhouse.importing.collection import in_collection, options_for, plan_collection
from poolhouse.importing.file_preview import SECONDS, FilePreview, read_for_preview, sample_files
from poolhouse_core.formats.collection import part_of
from poolhouse_core.formats.files import InputFile, some_files
from poolhouse_core.formats.kinds import describe_wrong_kind, wrong_kind
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.teams import is_team_table
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Outcome
from pooling.runs.naming import names_to_update

FILES_SHOWN = 12


@dataclass
class Section:
    what: str
    file_count: int
    previews: list[FilePreview]

    @property
    def unread(self) -> int:
        return self.file_count - len(self.previews)

    @property
    def sample(self) -> FilePreview | None:
        return next((each for each in self.previews if not each.errors), None)

    @property
    def refused(self) -> bool:
        """A run with errors is only left out."""
        if self.what == "runs":
            return bool(self.previews) and not (self.sample or self.unread)
        return any(each.errors for each in self.previews)


@dataclass
class ImportPreview:
    sections: list[Section] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # Ids that do not match, about which the user must decide.
    mismatches: list[str] = field(default_factory=list)
    # Only the start of an archive was unpacked, which may itself have caused an error.
    cut: bool = False
    # What the files seem to hold, if that is not what they were uploaded as.
    other_kinds: list[str] = field(default_factory=list)
    # The stored runs that have the names of these.
    same_names: list[str] = field(default_factory=list)

    @property
    def refused(self) -> bool:
        faulty = bool(self.errors) or any(section.refused for section in self.sections)
        return bool(self.other_kinds) or (faulty and not self.cut)


def preview_import(
    campaign: Campaign, what: str, items: list[InputFile], options: ReadOptions, split: str = ""
) -> ImportPreview:
    preview = ImportPreview()
    try:
        parts = _parts(what, items, split, preview)
    except Refusal as refusal:
        return replace(preview, errors=[*refusal.lines])
    if what != "collection" and (wrong := wrong_kind(what, parts[what], options)):
        file, kinds = wrong
        return replace(
            preview, errors=[describe_wrong_kind(what, file, kinds)], other_kinds=kinds[:2]
        )
    if what == "runs":
        parts["runs"] = _without_team_tables(parts["runs"], options, preview)
    for kind, files in parts.items():
        own = options_for(kind, options) if what == "collection" else options
        previews: list[FilePreview] = []
        deadline = time.monotonic() + SECONDS
        for file in files[:FILES_SHOWN]:
            if len(previews) < 3 or time.monotonic() < deadline:
                previews.append(read_for_preview(kind, file, own))
        for each in previews if what == "collection" else ():
            each.notes, each.errors = (
                in_collection(kind, each.notes),
                in_collection(kind, each.errors),
            )
        preview.sections.append(Section(kind, len(files), previews))
        if kind == "qrels" and campaign.grades_named:
            _check_grades(campaign, previews)
    if what == "runs":
        previews = preview.sections[0].previews
        runs = [(each.file, tags) for each in previews for tags in each.tags]
        stored = dict(campaign.runs.values_list("name", "file_name"))
        preview.same_names = [*filter(None, names_to_update(runs, stored))]
    if not preview.refused:
        preview.mismatches = _mismatches(campaign, preview.sections)
    return preview


def _parts(
    what: str, items: list[InputFile], split: str, preview: ImportPreview
) -> dict[str, list[InputFile]]:
    found, notes = sample_files(items), preview.notes
    preview.cut = found.cut
    files = [file for group in found.groups for file in group]
    if not found.whole:
        notes.append("This is a large upload, so only its start is shown. All of it is imported.")
    if not files:
        some_files([], what)
    if what == "collection":
        plan = plan_collection(files, split if found.whole else "")
        notes += plan.notes
        return plan.parts
    chosen = [part_of(what, group, split if found.whole else "") for group in found.groups]
    notes += [note for _, run_notes in chosen for note in run_notes]
    unopened = items[len(found.groups) :]
    return {what: [file for group, _ in chosen for file in group] + unopened}


def _without_team_tables(
    files: list[InputFile], options: ReadOptions, preview: ImportPreview
) -> list[InputFile]:
    tables = [file for file in files[:FILES_SHOWN] if is_team_table(file, options)]
    preview.notes += [f"{file.name} says which team made each run." for file in tables]
    return [file for file in files if file not in tables]


def _check_grades(campaign: Campaign, previews: list[FilePreview]) -> None:
    scale = list(campaign.grades.values_list("value", flat=True))
    for each in previews:
        try:
            for frame in each.frames:
                check_scale(QrelsFile(each.file, frame, Outcome("")), scale)
        except Refusal as refusal:
            each.errors = [*refusal.lines]


def _mismatches(campaign: Campaign, sections: list[Section]) -> list[str]:
    """One for each kind of id in each part."""
    parts = {
        section.what: [frame for each in section.previews for frame in each.frames]
        for section in sections
    }
    found: dict[tuple[str, str], str] = {}
    for proposal, whose in propose_for_upload(campaign, parts):
        if proposal and (proposal.what, whose) not in found:
            found[proposal.what, whose] = proposal.describe(whose)
    return list(found.values())
