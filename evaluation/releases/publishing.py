"""What everyone but the organizers may read."""

from campaigns.lifecycle import configure_campaign
from campaigns.models import Campaign
from campaigns.rules import follow_publishing
from campaigns.storage.database import writing
from evaluation.models import Publication, Release
from poolhouse_core.refusal import Refusal


def publish(
    *,
    campaign: Campaign,
    scores: bool = True,
    release: Release | None = None,
    qrels: bool = False,
    rankings: bool = False,
    text: bool = False,
    anonymous: bool | None = None,
) -> None:
    """Without a release, the public follows the judging live. `anonymous` stays unless given."""
    if not scores and not campaign.scores_public and (qrels or rankings or text):
        raise Refusal("The rest can be published only with the scores. Choose the scores too.")
    if anonymous:
        # This stays even if the rest is refused, so that no later step can show the names.
        configure_campaign(campaign=campaign, teams_anonymous=True)
    with writing(campaign):
        campaign.refresh_from_db(fields=["phase"])
        follow_publishing(campaign, public=scores)
        Publication.objects.filter(campaign=campaign).delete()
        if release:
            Publication.objects.create(campaign=campaign, release=release)
        configure_campaign(
            campaign=campaign,
            scores_public=scores,
            qrels_public=scores and qrels,
            rankings_public=scores and rankings,
            text_public=scores and text,
            **({} if anonymous is None else {"teams_anonymous": anonymous}),
        )
