import pytest

from campaigns.models import Team
from evaluation.leaderboard.measures import choose_measures
from tests.samples import add_qrels, add_run, add_topics

TOPICS = ["1", "2", "3", "10"]


@pytest.fixture
def contest(campaign):
    """Only `a` is relevant. `close` differs from `first` on one topic, `last` on all."""
    add_topics(campaign, *TOPICS)
    add_run(campaign, "last", dict.fromkeys(TOPICS, "b u v a"))
    add_run(campaign, "first", dict.fromkeys(TOPICS, "a b"))
    add_run(campaign, "close", dict.fromkeys(TOPICS, "a b") | {"10": "b a"})
    for name, runs in {"North": ["first", "close"], "South": ["last"]}.items():
        team = Team.objects.create(campaign=campaign, name=name)
        campaign.runs.filter(name__in=runs).update(team=team)
    add_qrels(campaign, "".join(f"{topic} 0 a 1\n{topic} 0 b 0\n" for topic in TOPICS))
    choose_measures(campaign=campaign, names=["AP", "P@2"])
    return campaign
