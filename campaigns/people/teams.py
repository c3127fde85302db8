"""Teams, and applications to take part."""

from collections.abc import Iterable

from django.db.models import QuerySet

from campaigns.models import Application, Campaign, Membership, Role, Team, User
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal

MAX_PENDING = 2000


def team_named(campaign: Campaign, name: str) -> Team:
    """Creates the team if it is new."""
    known = find_team(campaign.teams.all(), name)
    return known or campaign.teams.get_or_create(name=_tidy(name))[0]


def find_team(teams: Iterable[Team], name: str) -> Team | None:
    """Ignores case, but prefers an exact match."""
    name = _tidy(name)
    alike = [team for team in teams if team.name.casefold() == name.casefold()]
    return min(alike, key=lambda team: team.name != name, default=None)


def waiting_applications(campaign: Campaign) -> QuerySet[Application]:
    return campaign.applications.filter(declined=False)


def apply_to_take_part(*, campaign: Campaign, user: User, team_name: str, message: str) -> None:
    with writing(campaign):
        if waiting_applications(campaign).count() >= MAX_PENDING:
            raise Refusal("Too many requests are waiting. Ask an organizer for an invitation.")
        asked = {"team_name": _tidy(team_name), "message": message, "declined": False}
        Application.objects.update_or_create(campaign=campaign, user=user, defaults=asked)


def approve(*, application: Application, team_name: str) -> None:
    """`team_name` is the one that the organizer saw. An applicant can change theirs."""
    campaign = application.campaign
    with writing(campaign):
        if not waiting_applications(campaign).filter(pk=application.pk, team_name=team_name):
            raise Refusal(
                f"{application.user} has changed the request since you loaded the page, so it was "
                "not approved. Read it again under People."
            )
        Membership.objects.update_or_create(
            campaign=campaign,
            user=application.user,
            role=Role.PARTICIPANT,
            defaults={"team": team_named(campaign, team_name)},
        )
        application.delete()


def decline(*, application: Application) -> None:
    """The application is kept, so that the applicant is told."""
    Application.objects.filter(pk=application.pk).update(declined=True)


def _tidy(name: str) -> str:
    return " ".join(name.split())[:200]
