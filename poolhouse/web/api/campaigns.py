from datetime import datetime

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from campaigns.lifecycle import create_campaign
from campaigns.models import Campaign
from campaigns.people.access import May
from poolhouse.web.access import authorize, signed_in_user
from poolhouse.web.api.shapes import Body, Paged

router = Router(tags=["campaigns"])


class CampaignIn(Body):
    name: str = Field(description="1 to 100 characters, different from every other campaign's.")
    guidelines: str = Field("", description="What assessors see while they judge.")


class GradeOut(Schema):
    value: int = Field(description="Its number in the qrels.")
    name: str = Field(description="The label on its button.")
    definition: str = Field(description="When assessors should give it.")


class CampaignOut(Schema):
    slug: str
    name: str = Field(description="The display name.")
    phase: str = Field(description="ongoing, set-up, submissions, judging or published.")
    scores_public: bool = Field(description="Whether anyone may read the scores.")
    grades: list[GradeOut] = Field(description="The scale, lowest first.")
    threshold: int = Field(description="The lowest grade that counts as relevant.")
    deadline: datetime | None = Field(description="The last moment at which teams may submit.")
    runs_per_team: int | None = Field(description="The most runs that a team may have.")
    depth_limit: int | None = Field(
        description="The most documents that a team's run may return per topic."
    )


@router.get("/campaigns", response=list[CampaignOut])
@paginate(Paged)
def list_campaigns(request: HttpRequest) -> QuerySet[Campaign]:
    """Your campaigns, and published ones."""
    mine = signed_in_user(request).memberships.values("campaign")
    return Campaign.objects.filter(Q(pk__in=mine) | Q(scores_public=True)).prefetch_related(
        "grades"
    )


@router.post("/campaigns", response={201: CampaignOut})
def add_campaign(request: HttpRequest, body: CampaignIn) -> Status:
    """For the installation's owner, and anyone who already organizes a campaign."""
    user = signed_in_user(request)
    if not user.may_create_campaigns:
        raise Http404
    return Status(201, create_campaign(organizer=user, **body.model_dump()))


@router.get("/campaigns/{slug}", response=CampaignOut)
def get_campaign(request: HttpRequest, slug: str) -> Campaign:
    return authorize(request, slug, May.VISIT).campaign
