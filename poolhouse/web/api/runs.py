from datetime import datetime
from typing import Annotated, Literal

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Path, Query, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from campaigns.people.access import Access, May
from poolhouse.web.access import authorize
from poolhouse.web.api.shapes import Body, Paged
from poolhouse.web.forms import input_file
from poolhouse_core.refusal import Refusal
from pooling.models import Run
from pooling.runs.editing import update_run
from pooling.runs.importing import import_one_run
from pooling.runs.participation import describe_own_run, submit_run, withdraw_own_run

router = Router(tags=["runs"])

Kind = Literal["automatic", "manual"]
Priority = Annotated[int, Field(ge=1, le=999)]

DESCRIPTION = "How the system works."
KIND = "`manual` if a person took part, and otherwise `automatic`."
PRIORITY = "If not every run can be pooled, a team's lowest numbers go first."


class RunIn(Body):
    description: str = Field("", max_length=5000, description=DESCRIPTION)
    kind: Kind = Field("automatic", description=KIND)
    priority: Priority = Field(1, description=PRIORITY)
    team: str = Field("", description="Organizers only: the name of the team that made it.")
    passages: str = Field(
        "",
        description="Organizers only: in a run of passages, what follows the document's id, as "
        "`#` does in `d7#2`. A document then takes the rank of its best passage.",
    )
    replaces: int | None = Field(
        None,
        description="Teams only: the id of one of your runs, which is withdrawn. Its description, "
        "kind and priority carry over unless you give them.",
    )


class RunChange(Body):
    description: str | None = Field(None, max_length=5000, description=DESCRIPTION)
    kind: Kind | None = Field(None, description=KIND)
    priority: Priority | None = Field(None, description=PRIORITY)
    name: str | None = Field(None, description="Organizers only: the run's new name.")
    team: str | None = Field(None, description="Organizers only: a team's name, or empty for none.")


class RunOut(Schema):
    id: int = Field(description="Identifies the run in URLs. A replacement has a new one.")
    name: str = Field(description="The run's tag, or else its file's name. Unique in the campaign.")
    team: str | None = Field(None, alias="team.name", description="The team that made it, if any.")
    description: str = Field(description=DESCRIPTION)
    kind: str = Field(description="`automatic`, `manual`, or `baseline` for a built-in one.")
    priority: int = Field(description=PRIORITY)
    ranked: bool = Field(description="False for an unranked set, which gets set measures only.")
    withdrawn: bool = Field(description="Withdrawn or replaced, and so off the leaderboard.")
    line_count: int = Field(description="The number of results, over all topics.")
    topic_count: int = Field(description="The number of topics with results.")
    notes: list[str] = Field(description="Warnings from its upload, such as skipped topics.")
    created: datetime = Field(description="When it was uploaded.")


@router.get("/runs", response=list[RunOut])
@paginate(Paged)
def list_runs(
    request: HttpRequest,
    slug: Path[str],
    name: Annotated[str, Query(description="Only the run with this name.")] = "",
) -> QuerySet[Run]:
    """Organizers get every run, and a team gets its own."""
    runs = _visible_runs(_organizer_or_team(request, slug))
    return runs.filter(name=name) if name else runs


@router.post("/runs", response={201: RunOut})
def add_run(
    request: HttpRequest,
    slug: Path[str],
    file: Annotated[
        UploadedFile, File(description="One run in any supported format, compressed or not.")
    ],
    body: Form[RunIn],
) -> Status:
    """Upload one run. A file with errors is answered with 400 and its report."""
    access = _organizer_or_team(request, slug)
    details = body.model_dump(exclude={"team", "passages", "replaces"}, exclude_unset=True)
    if access.allows(May.ORGANIZE):
        _only_for("teams", replaces=body.replaces)
        run = import_one_run(
            campaign=access.campaign,
            file=input_file(file),
            team=body.team,
            passages=body.passages,
            **details,
        )
    else:
        _only_for("organizers", team=body.team, passages=body.passages)
        old = _visible_runs(access)
        replacing = get_object_or_404(old, pk=body.replaces) if body.replaces else None
        run = submit_run(team=access.team, file=input_file(file), replacing=replacing, **details)
    return Status(201, run)


@router.get("/runs/{int:run_id}", response=RunOut)
def get_run(request: HttpRequest, slug: Path[str], run_id: int) -> Run:
    return get_object_or_404(_visible_runs(_organizer_or_team(request, slug)), pk=run_id)


@router.patch("/runs/{int:run_id}", response=RunOut)
def change_run(request: HttpRequest, slug: Path[str], run_id: int, body: RunChange) -> Run:
    access = _organizer_or_team(request, slug)
    run = get_object_or_404(_visible_runs(access), pk=run_id)
    if access.allows(May.ORGANIZE):
        update_run(run=run, **body.model_dump(exclude_none=True))
    else:
        _only_for("organizers", name=body.name, team=body.team)
        describe_own_run(
            run=run,
            **body.model_dump(include={"description", "kind", "priority"}, exclude_none=True),
        )
    return run


@router.delete("/runs/{int:run_id}", response=RunOut)
def withdraw_run(request: HttpRequest, slug: Path[str], run_id: int) -> Run:
    """The run is kept, but leaves the leaderboard. Every judgment stays."""
    access = _organizer_or_team(request, slug)
    run = get_object_or_404(_visible_runs(access), pk=run_id)
    if access.allows(May.ORGANIZE):
        update_run(run=run, withdrawn=True)
    else:
        withdraw_own_run(run=run)
    return run


def _organizer_or_team(request: HttpRequest, slug: str) -> Access:
    try:
        return authorize(request, slug, May.ORGANIZE)
    except Http404:
        return authorize(request, slug, May.TAKE_PART)


def _visible_runs(access: Access) -> QuerySet[Run]:
    runs = access.campaign.runs.select_related("team")
    return runs if access.allows(May.ORGANIZE) else runs.filter(team=access.team)


def _only_for(whom: str, **fields: object) -> None:
    for name, value in fields.items():
        if value:
            raise Refusal(f"Only {whom} may give `{name}`. Leave it out.")
