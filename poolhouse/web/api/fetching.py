from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Path, Router, Schema, Status
from ninja.pagination import paginate

from campaigns.models import Connection
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.api.runs import RunOut
from poolhouse.web.api.shapes import Body, Paged
from pooling.retrieval.engine import LONGEST_PATH, MOST_DEPTH
from pooling.retrieval.fetching import completed_arguments, fetch_one_run

router = Router(tags=["runs"])


class ConnectionOut(Schema):
    name: str = Field(description="What the administrator called it.")
    kind: str = Field(description="The search engine's kind, or `chat` for a language model.")
    address: str = Field(description="Its URL, without parameters or a password.")


class FetchIn(Body):
    name: str = Field(description="The run's name. Fetching it again adds NAME-2, and so on.")
    connection: str = Field("", description="The name of a connection to a search engine.")
    request: str = Field("", description="JSON, or URL parameters, with `{{query}}` in it.")
    depth: int | None = Field(
        None, ge=1, le=MOST_DEPTH, description="Hits per topic. By default the request's, or 100."
    )
    hits: str = Field("", max_length=LONGEST_PATH, description="JMESPath to a reply's hits.")
    id: str = Field("", max_length=LONGEST_PATH, description="JMESPath to a hit's id.")
    fields: str = Field("", max_length=LONGEST_PATH, description="JMESPath to a hit's fields.")


@router.get("/connections", response=list[ConnectionOut])
@paginate(Paged)
def list_connections(request: HttpRequest, slug: Path[str]) -> QuerySet[Connection]:
    """For organizers. The installation's administrator adds them."""
    authorize(request, slug, May.ORGANIZE)
    return Connection.objects.all()


@router.post("/runs/fetch", response={201: RunOut})
def fetch_run(request: HttpRequest, slug: Path[str], body: FetchIn) -> Status:
    """Search for each topic's title, and answer once the run and its documents are stored.

    If a run was fetched under this name before, whatever is left out stays as it was.
    """
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    arguments = completed_arguments(campaign, **body.model_dump())
    return Status(201, fetch_one_run(campaign=campaign, **arguments))
