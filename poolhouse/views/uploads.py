from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.access import May, authorize
from campaigns.database import writing
from campaigns.formats.roles import SKIP
from campaigns.id_mappings import open_mismatches
from campaigns.jobs import draft_job, start_job
from campaigns.models import Job
from campaigns.views.forms import posted
from poolhouse.importing import drafts
from poolhouse.importing.preview import Preview, preview_import
from poolhouse.importing.readings import ROLE_LABELS, cells_of
from poolhouse.views.upload_forms import CREDITS, OptionsForm, UploadForm


class Kind(NamedTuple):
    title: str
    result_page: str
    forms: str


KINDS = {
    "topics": Kind(
        "topics", "topics", "TREC SGML or XML, TSV, JSON Lines, SMART or a spreadsheet."
    ),
    "documents": Kind(
        "documents",
        "documents",
        "JSON Lines, TSV, CSV, TREC SGML, SMART, or a text or HTML file for each document.",
    ),
    "runs": Kind(
        "runs",
        "runs",
        "TREC runs (topic Q0 document rank score tag), MS MARCO, JSON or a table. To compare web "
        "search engines, one sheet of engine, query, rank, URL, title and snippet is enough.",
    ),
    "qrels": Kind(
        "qrels",
        "leaderboard",
        "TREC qrels (topic iteration document grade), BEIR, Cranfield, CACM, JSON or a table.",
    ),
    "collection": Kind(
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
        return render(request, "poolhouse/upload.html", {"form": form, "what": what, "kind": kind})
    given = form.cleaned_data
    draft = draft_job(
        campaign=access.campaign,
        user=access.user,
        title=f"Upload {kind.title}",
        action=drafts.import_draft,
        arguments={"what": what},
        uploads={name: given[name] for name in ("files", "teams") if name in given},
    )
    credits = {name: given[name] for name in CREDITS if given.get(name)}
    return redirect(reverse("preview-upload", args=[slug, what, draft.pk], query=credits))


def preview_upload(request: HttpRequest, slug: str, what: str, number: int) -> HttpResponse:
    """What was understood of a draft's files. Once they are imported, it leads to the result."""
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
        if preview.doubts and not form.cleaned_data["ids"]:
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
    return render(request, "poolhouse/preview.html", context | _columns(what, preview, form))


def _kind(what: str) -> Kind:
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


def _columns(what: str, preview: Preview, form: OptionsForm) -> dict[str, Any]:
    """The cells of the file that most needs correcting, and the role of each of its columns."""
    if what == "collection" or not (preview.sections and preview.sections[0].readings):
        return {}
    reading = max(preview.sections[0].readings, key=lambda each: bool(each.errors))
    is_table = reading.errors or reading.columns or reading.form in ("tsv", "csv", "sheet")
    cells = cells_of(reading.file, form.options) if is_table else []
    labels = {SKIP: "Not used" if reading.columns else "As detected", **ROLE_LABELS[what]}
    known = [role if role in labels else SKIP for role in reading.columns or form.options.columns]
    width = len(cells[0]) if cells else 0
    roles = [*known, *[SKIP] * width][:width]
    return {"cells": cells, "roles": roles, "role_labels": labels, "cells_of": reading.file.name}
