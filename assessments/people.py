"""The people who judge, and the source that stands for each."""

from itertools import count

from django.db.models import QuerySet

from assessments.models import Source
from campaigns.database import writing
from campaigns.models import Campaign, Role, User


def judges(campaign: Campaign) -> QuerySet[User]:
    """Everyone who is given pairs to judge: assessors and organizers."""
    held = campaign.memberships.filter(role__in=[Role.ASSESSOR, Role.ORGANIZER])
    discounted = campaign.sources.filter(discounted=True, user__isnull=False).values("user")
    people = User.objects.filter(pk__in=held.values("user"), is_active=True).exclude(
        pk__in=discounted
    )
    return people.order_by("username")


def source_of(campaign: Campaign, user: User) -> Source:
    """Made on first use. Choosing a username never gives someone another source's judgments."""
    with writing(campaign):
        if source := campaign.sources.filter(user=user).first():
            return source
        people = campaign.sources.filter(kind=Source.Kind.PERSON)
        names = (user.username if n == 1 else f"{user.username} ({n})" for n in count(1))
        name = next(name for name in names if not people.filter(name=name).exists())
        return campaign.sources.create(kind=Source.Kind.PERSON, name=name, user=user)
