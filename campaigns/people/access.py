"""Who may do what in a campaign."""

from dataclasses import dataclass
from enum import Enum, auto

from django.contrib.auth.models import AnonymousUser
from django.shortcuts import get_object_or_404

from campaigns.models import Campaign, Phase, Role, Team, User
from campaigns.storage.sql import select

ROLES = "SELECT role, team_id FROM campaigns_membership WHERE campaign_id = %s AND user_id = %s"


class SignInRequired(Exception):
    pass


class May(Enum):
    VISIT = auto()
    ORGANIZE = auto()
    JUDGE = auto()
    TAKE_PART = auto()
    READ_TOPICS = auto()
    SUBMIT = auto()
    READ_SCORES = auto()
    READ_QRELS = auto()
    READ_RANKINGS = auto()
    READ_TEXT = auto()


@dataclass(frozen=True)
class Access:
    campaign: Campaign
    visitor: User | AnonymousUser
    roles: frozenset[str]
    team_id: int | None

    @property
    def user(self) -> User:
        if not isinstance(self.visitor, User):
            raise SignInRequired
        return self.visitor

    @property
    def team(self) -> Team:
        return get_object_or_404(self.campaign.teams, pk=self.team_id)

    def allows(self, action: May) -> bool:
        campaign, phase = self.campaign, self.campaign.phase
        in_team = self.team_id is not None
        # These are about one's own team, which an organizer need not have.
        if action is May.TAKE_PART:
            return in_team
        if action is May.SUBMIT:
            return in_team and campaign.takes_runs
        if Role.ORGANIZER in self.roles:
            return True
        published = campaign.scores_public and phase in (Phase.ONGOING, Phase.PUBLISHED)
        return {
            May.VISIT: bool(self.roles) or published,
            May.JUDGE: Role.ASSESSOR in self.roles and phase in (Phase.ONGOING, Phase.JUDGING),
            May.READ_TOPICS: in_team and phase != Phase.SET_UP,
            May.READ_SCORES: published,
            May.READ_QRELS: published and campaign.qrels_public,
            May.READ_RANKINGS: published and campaign.rankings_public,
            May.READ_TEXT: published and campaign.text_public,
        }.get(action, False)

    @property
    def may(self) -> dict[str, bool]:
        """For templates: `{% if may.organize %}`."""
        return {action.name.lower(): self.allows(action) for action in May}


def access_for(campaign: Campaign, visitor: User | AnonymousUser) -> Access:
    held = dict(select(ROLES, campaign.pk, visitor.pk)) if isinstance(visitor, User) else {}
    return Access(campaign, visitor, frozenset(held), held.get(Role.PARTICIPANT))
