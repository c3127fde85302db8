import re

import pytest

from campaigns.models import Role
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from tests.cast import account, client_of
from tests.samples import add_qrels, add_run

PAGE = "/c/rivers/leaderboard/"


class OpenPage:
    def __init__(self, client):
        self.client, self.headers = client, {}
        self.poll()

    def poll(self):
        """The run's MAP."""
        self.text = self.client.get(PAGE, headers=self.headers).text
        self.headers = {"Poolhouse-Seen": re.search(r'data-version="(\w+)"', self.text)[1]}
        return re.search(r"<td>(\d\.\d{4})</td>", self.text)[1]


@pytest.fixture
def colleague(campaign):
    add_run(campaign, "secret-name", {"1": "a b"}, team="secret-team")
    add_qrels(campaign, "1 0 b 1\n")
    return client_of(account("colleague", campaign, Role.ORGANIZER))


def test_a_poll_takes_a_colleagues_fresh_table_and_then_catches_up(
    campaign, as_organizer, colleague, monkeypatch
):
    first, second = OpenPage(as_organizer), OpenPage(colleague)
    add_qrels(campaign, "1 0 c 1\n")
    assert first.poll() == "0.2500"
    add_qrels(campaign, "1 0 a 1\n")
    assert (second.poll(), second.poll()) == ("0.2500", "0.6667")
    add_qrels(campaign, "1 0 d 1\n")
    monkeypatch.setattr("poolhouse.web.leaderboard.sharing.FRESH_SECONDS", 0)
    assert first.poll() == "0.5000"


def test_a_page_that_is_loaded_has_the_latest_scores(campaign, as_organizer, colleague):
    OpenPage(as_organizer)
    add_qrels(campaign, "1 0 c 1\n")
    assert "<td>0.2500</td>" in OpenPage(colleague).text


def test_the_public_never_gets_an_organizers_table(campaign, colleague, as_visitor):
    publish(campaign=campaign, anonymous=True)
    assert "secret-name" in OpenPage(colleague).text
    assert "secret-" not in as_visitor.get(PAGE, headers={"Poolhouse-Seen": "old"}).text


def test_a_new_release_is_offered_though_the_scores_are_the_same(campaign, colleague):
    colleague.get(PAGE)
    make_release(campaign=campaign, name="first-release")
    assert "first-release" in colleague.get(PAGE).text
