"""Creating, finding, changing and deleting campaigns."""

from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.text import slugify

from campaigns.models import Campaign, Grade, Membership, Role, User
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of


def check_name(name: str, renaming: Campaign | None = None) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= 100:
        raise Refusal("A campaign's name needs 1 to 100 characters.")
    others = Campaign.objects.exclude(pk=renaming.pk) if renaming else Campaign.objects.all()
    if others.filter(name__iexact=name).exists():
        raise Refusal(f"There is already a campaign called {name}. Choose another name.")
    return name


@transaction.atomic
def create_campaign(*, name: str, organizer: User | None = None, guidelines: str = "") -> Campaign:
    name = check_name(name)
    stem = slugify(name, allow_unicode=True)[:100] or "campaign"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Campaign.objects.filter(slug=slug).exists())
    campaign = Campaign.objects.create(name=name, slug=slug, guidelines=guidelines)
    Grade.objects.create(campaign=campaign, value=0, name="Not relevant")
    Grade.objects.create(campaign=campaign, value=1, name="Relevant")
    for user in [organizer] if organizer else User.objects.filter(is_superuser=True):
        Membership.objects.create(campaign=campaign, user=user, role=Role.ORGANIZER)
    return campaign


def adopt_on_sign_in(user: User, **signal: Any) -> None:
    """Make a superuser the organizer of campaigns with none, as made on the command line."""
    if user.is_superuser:
        for campaign in Campaign.objects.exclude(memberships__role=Role.ORGANIZER):
            Membership.objects.get_or_create(campaign=campaign, user=user, role=Role.ORGANIZER)


def find_campaign(name: str) -> Campaign:
    matches = list(Campaign.objects.filter(Q(name__iexact=name) | Q(slug=name)))
    if matches:
        return min(matches, key=lambda campaign: campaign.name.lower() != name.lower())
    names = list(Campaign.objects.values_list("name", flat=True))
    known = f"There are: {some_of(names)}. " if names else ""
    raise Refusal(f"No campaign is called {name}. {known}Make one with `poolhouse create NAME`.")


def delete_campaign(*, campaign: Campaign, confirmation: str) -> None:
    if confirmation.strip() != campaign.name:
        raise Refusal(f"Nothing was deleted. To confirm, type the name: {campaign.name}")
    with writing(campaign):
        campaign.delete()


def configure_campaign(*, campaign: Campaign, **changes: Any) -> None:
    """Save just these fields. The URL stays when the name changes, so links keep working."""
    with writing(campaign):
        if "name" in changes:
            changes["name"] = check_name(changes["name"], renaming=campaign)
        for field, value in changes.items():
            setattr(campaign, field, value)
        campaign.save(update_fields=list(changes))
