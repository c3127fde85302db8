"""Uploading any kind of file, with a preview before the import."""

from dataclasses import asdict
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.id_mappings import ASK, KEEP, MAP, open_mismatches
from campaigns.jobs.running import draft_job, start_job
from campaigns.models import Job
from campaigns.people.access import May
from campaigns.storage.database import writing
from poolhouse.importing import drafts
from poolhouse.importing.file_preview import FORMAT_LABELS, ROLE_LABELS, cells_of
from poolhouse.importing.preview import ImportPreview, preview_import
from poolhouse.importing.wording import FIELDS
from poolhouse.web.access import authorize
from poolhouse.web.forms import ManyFilesField, posted
from poolhouse_core.formats.headers import SKIP
from poolhouse_core.formats.options import ReadOptions, parse_columns, parse_grade_map
from poolhouse_core.query_logs import SAMPLINGS
from poolhouse_core.refusal import Refusal

READ_FIELDS = ["form", "columns", "encoding", "sheet"]
OFFERED = {
    "topics": [*READ_FIELDS, "sample", "by", "replace"],
    "documents": [*READ_FIELDS, "only", "repeats", "replace"],
    "runs": [*READ_FIELDS, "split_by_tag", "passages", "team", "replace"],
    "qrels": [*READ_FIELDS, "grades", "fractions", "split", "assessor", "model"],
    "collection": [
        "encoding",
        "form",
        "columns",
        "grades",
        "fractions",
        "split",
        "only",
        "repeats",
        "replace",
    ],
}
# Asked for beside the files, since no preview could show that they are missing.
AUTHOR_FIELDS = ("team", "assessor", "model")


def _text(hint: str) -> forms.CharField:
    return forms.CharField(required=False, max_length=2000, help_text=hint)


class OptionsForm(forms.Form):
    form = forms.ChoiceField(required=False)
    columns = _text("")
    encoding = _text("If the text is not UTF-8: cp1252 (Excel's), latin-1, utf-16 or another.")
    sheet = _text("The sheet of a workbook, where several hold a table.")
    grades = _text("What grades stand for, as in yes=1,no=0. Others stay as they are.")
    fractions = _text("round, or the lowest rating of grade 1, 2 and so on, as in 0.25,0.5,0.75.")
    passages = _text("If the ids are like d7#2, type #. A document then ranks as its best passage.")
    sample = forms.IntegerField(
        required=False, min_value=1, help_text="To keep only so many of a log's queries."
    )
    by = forms.ChoiceField(required=False, choices=SAMPLINGS)
    split = _text("Which of a BEIR collection's qrels, if not test.")
    split_by_tag = forms.BooleanField(required=False, help_text="Each tag is a run of its own.")
    only = forms.ChoiceField(
        required=False,
        choices={"": "Every document", "runs": "Those that the runs return", "pool": "The pool's"},
        help_text="Judged documents are always kept, and the collection's size is recorded.",
    )
    repeats = forms.ChoiceField(
        required=False,
        choices={"": "Refuse them"} | {at: f"Keep the {at}" for at in ("first", "last", "longest")},
        help_text="Different documents with one id, as in CORD-19.",
    )
    replace = forms.BooleanField(
        required=False, help_text="Overwrite those that the campaign has under the same id."
    )
    team = _text("For runs that no table of teams lists.")
    assessor = _text("If one person judged these: who.")
    model = _text("If a model made these labels: its name.")
    ids = forms.ChoiceField(
        label="Ids that do not match",
        required=False,
        choices={MAP: FIELDS["map-ids"], KEEP: FIELDS["keep-ids"]},
        widget=forms.RadioSelect,
    )

    def __init__(self, what: str, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.fields = {name: self.fields[name] for name in [*OFFERED[what], "ids"]}
        for name, field in self.fields.items():
            field.label = FIELDS.get(name.replace("_", "-"), field.label)
        kind = "qrels" if what == "collection" else what
        choices = {name: f"{name} – {label}" for name, label in FORMAT_LABELS[kind].items()}
        self.fields["form"].choices = {"": "Detect automatically"} | choices  # type: ignore[attr-defined]
        self.fields["form"].help_text = "The format of the qrels." * (what == "collection")
        if what == "runs":
            self.fields["replace"].help_text = "Update the campaign's runs of the same names."
        roles = list(ROLE_LABELS[kind])
        self.fields["columns"].help_text = (
            f"The header for a role, as in {roles[1]}=NAME, or every column's role in order, "
            f"with - to skip one. The roles in {kind} are {', '.join(roles)}."
        )

    def clean_grades(self) -> dict[str, int]:
        try:
            return parse_grade_map(self.cleaned_data["grades"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    @property
    def options(self) -> ReadOptions:
        given = self.cleaned_data
        return ReadOptions(
            encoding=given.get("encoding") or "utf-8",
            form=given.get("form") or None,
            columns=parse_columns(given.get("columns", "")),
            grade_map=given.get("grades", {}),
            fractions=given.get("fractions", ""),
            passages=given.get("passages", ""),
            sheet=given.get("sheet") or None,
            split_by_tag=given.get("split_by_tag", False),
        )

    @property
    def settings(self) -> dict[str, Any]:
        """The import's arguments."""
        options = (*READ_FIELDS, "grades", "fractions", "passages", "split_by_tag")
        rest = {name: value for name, value in self.cleaned_data.items() if name not in options}
        return {"ids": ASK, **rest, "options": asdict(self.options)}


class UploadForm(forms.Form):
    files = ManyFilesField(help_text="One or many; gzipped files, zip and tar archives too.")  # type: ignore[assignment]
    teams = ManyFilesField(
        label="Table of teams", required=False, help_text="Optional: columns file or run, and team."
    )

    def __init__(self, what: str, **bound: Any) -> None:
        super().__init__(**bound)
        if what != "runs":
            del self.fields["teams"]
        offered = OptionsForm(what).fields
        self.fields.update({name: offered[name] for name in AUTHOR_FIELDS if name in offered})


class UploadKind(NamedTuple):
    title: str
    result_page: str
    formats: str


KINDS = {
    "topics": UploadKind(
        "topics",
        "topics",
        "TREC SGML or XML, TSV, JSON Lines, SMART, a spreadsheet or a query log.",
    ),
    "documents": UploadKind(
        "documents",
        "documents",
        "JSON Lines, TSV, CSV, TREC SGML, SMART, or a text or HTML file for each document.",
    ),
    "runs": UploadKind(
        "runs",
        "runs",
        "TREC runs (topic Q0 document rank score tag), MS MARCO, JSON or a table. To compare web "
        "search engines, one table of engine, query, rank, URL, title and snippet is enough.",
    ),
    "qrels": UploadKind(
        "qrels",
        "leaderboard",
        "TREC qrels (topic iteration document grade), BEIR, Cranfield, CACM, JSON, a table, or "
        "ratings from Quepid or OpenSearch.",
    ),
    "collection": UploadKind(
        "a collection",
        "campaign",
        "A BEIR archive, or any archive or set of files whose names say which are the topics, "
        "documents, qrels and runs.",
    ),
}


def upload(request: HttpRequest, slug: str, what: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    kind = _kind(what)
    form = UploadForm(what, **posted(request))
    if not form.is_valid():
        return render(request, "overview/upload.html", {"form": form, "what": what, "kind": kind})
    given = form.cleaned_data
    draft = draft_job(
        campaign=access.campaign,
        user=access.user,
        title=f"Upload {kind.title}",
        action=drafts.import_draft,
        arguments={"what": what},
        uploads={name: given[name] for name in ("files", "teams") if name in given},
    )
    authors = {name: given[name] for name in AUTHOR_FIELDS if given.get(name)}
    return redirect(reverse("preview-upload", args=[slug, what, draft.pk], query=authors))


def preview_upload(request: HttpRequest, slug: str, what: str, number: int) -> HttpResponse:
    """How a draft's files were read. Once they are imported, it leads to the result."""
    access = authorize(request, slug, May.ORGANIZE)
    campaign, kind = access.campaign, _kind(what)
    draft = drafts.find_draft(campaign, number)
    if not draft:
        return redirect("ids" if open_mismatches(campaign) else kind.result_page, slug)
    attempt = drafts.latest_attempt(draft)
    if attempt and attempt.under_way:
        return redirect(attempt)
    if "discard" in request.POST:
        drafts.discard_draft(draft)
        return redirect("upload", slug, what)
    if request.POST.get("instead") in KINDS:
        drafts.change_kind(draft, request.POST["instead"])
        draft.refresh_from_db()
    if draft.arguments["what"] != what:
        kept = {name: value for name in ("encoding", "sheet") if (value := request.POST.get(name))}
        return redirect(
            reverse("preview-upload", args=[slug, draft.arguments["what"], number], query=kept)
        )
    form = OptionsForm(what, _with_chosen_roles(request.POST or request.GET))
    here = f"{request.path}?{urlencode({n: v for n in form.fields if (v := form.data.get(n))})}"
    if request.method == "POST" and "import" not in request.POST:
        return redirect(here)
    is_valid = form.is_valid()
    split = form.cleaned_data.get("split", "")
    preview = preview_import(campaign, what, drafts.held_files(draft), form.options, split)
    if "import" in request.POST and is_valid and not preview.refused:
        if preview.mismatches and not form.cleaned_data["ids"]:
            form.add_error("ids", "Choose one of the two.")
        else:
            settings = form.settings
            if request.POST["import"] == "replace" and what == "runs":
                settings["replace"] = True
            with writing(campaign):  # A double click starts one import.
                job = drafts.latest_attempt(draft)
                if not job or job == attempt:
                    job = draft_job(
                        campaign=campaign,
                        user=access.user,
                        title=f"Import {kind.title}",
                        action=drafts.import_draft,
                        arguments={"draft": draft.pk, "what": what, **settings},
                        next_url=here,
                    )
            return redirect(start_job(job))
    context = {"form": form, "kind": kind, "preview": preview, "refused": _errors_of(attempt)}
    return render(request, "overview/upload_preview.html", context | _columns(what, preview, form))


def _kind(what: str) -> UploadKind:
    if what not in KINDS:
        raise Http404
    return KINDS[what]


def _errors_of(job: Job | None) -> list[str]:
    outcomes = job.report.get("outcomes", []) if job else []
    return [error for outcome in outcomes for error in outcome["errors"]][:10]


def _with_chosen_roles(data: QueryDict) -> dict[str, Any]:
    """Roles that were changed above the file's columns take the place of the Columns field."""
    chosen = ",".join(data.getlist("role"))
    return data.dict() | ({"columns": chosen} if chosen != data.get("roles_shown", "") else {})


def _columns(what: str, preview: ImportPreview, form: OptionsForm) -> dict[str, Any]:
    """The cells of the file that most needs correcting, and the role of each of its columns."""
    if what == "collection" or not (preview.sections and preview.sections[0].previews):
        return {}
    shown = max(preview.sections[0].previews, key=lambda each: bool(each.errors))
    is_table = shown.errors or shown.columns or shown.format in ("tsv", "csv", "sheet")
    cells = cells_of(shown.file, form.options) if is_table else []
    labels = {SKIP: "Not used" if shown.columns else "As detected", **ROLE_LABELS[what]}
    known = [role if role in labels else SKIP for role in shown.columns or form.options.columns]
    width = len(cells[0]) if cells else 0
    roles = [*known, *[SKIP] * width][:width]
    return {"cells": cells, "roles": roles, "role_labels": labels, "cells_of": shown.file.name}
