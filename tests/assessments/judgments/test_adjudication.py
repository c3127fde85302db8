import pytest

from assessments.agreement.disagreements import disagreements
from assessments.judgments.adjudicate import adjudicate
from assessments.judgments.record import judge
from assessments.models import Judgment
from campaigns.models import Role
from poolhouse_core.refusal import Refusal
from tests.assessments.imported import bring, grade_in_turn, official
from tests.assessments.judging import pool, store
from tests.cast import account, client_of

PROGRESS = "/c/rivers/progress/"
QUEUE = f"{PROGRESS}adjudication/"
ADJUDICATIONS = Judgment.objects.filter(purpose="adjudication").order_by("pk")


@pytest.fixture
def topic(campaign):
    """People differ on d0, d2 and d3; on d2 both find it relevant."""
    grade_in_turn(campaign, "11201", assessor="first")
    grade_in_turn(campaign, "0112.", assessor="second")
    return campaign.topics.get()


def address(topic, document):
    return f"{QUEUE}pair/?topic={topic.pk}&document={document}"


def listed(client, **filters):
    return [row["document"] for row in client.get(QUEUE, filters).context["rows"]]


def test_the_queue_holds_what_people_differ_on_and_no_model_adds_to_it(topic, as_organizer):
    grade_in_turn(topic.campaign, "00000", model="small")
    assert listed(as_organizer) == ["d0", "d2", "d3"]
    assert listed(as_organizer, relevance=1) == ["d0", "d3"]
    assert listed(as_organizer, within=topic.pk + 1) == []
    assert listed(as_organizer, within="x", page="y") == ["d0", "d2", "d3"]


def test_a_ruling_is_official_and_leads_on_within_the_filter(topic, as_organizer):
    reply = as_organizer.post(address(topic, "d0") + "&relevance=1", {"grade": 2, "note": "Why"})
    assert reply.url == address(topic, "d3") + "&relevance=1"
    assert official(topic.campaign)["1", "d0"] == 2
    assert (listed(as_organizer), listed(as_organizer, settled=1)) == (["d2", "d3"], ["d0"])
    history = topic.judgments.filter(document="d0").order_by("pk")
    assert list(history.values_list("grade", "note")) == [(1, ""), (0, ""), (2, "Why")]


def test_a_ruling_lands_on_its_pair_though_the_queue_has_changed(topic, as_organizer):
    as_organizer.get(address(topic, "d2"))
    bring(topic.campaign, "1 0 d0 1\n1 0 d2 2\n", assessor="second")
    as_organizer.post(address(topic, "d2"), {"grade": 0})
    assert list(ADJUDICATIONS.values_list("document", "grade")) == [("d2", 0)]
    assert listed(as_organizer, settled=1) == ["d2"]


def test_the_queue_goes_round_and_ends_at_the_list(topic, as_organizer):
    following = [as_organizer.post(address(topic, d), {"grade": 1}).url for d in ("d3", "d0", "d2")]
    assert following == [address(topic, "d0"), address(topic, "d2"), QUEUE]
    assert "Every disagreement is adjudicated" in as_organizer.get(QUEUE).text


def test_a_ruling_can_be_repeated_revised_and_withdrawn(topic, as_organizer):
    for sent, grade in [({"grade": 2}, 2), ({"grade": 1}, 1), ({"withdraw": 1}, 0)]:
        for _ in range(2):
            as_organizer.post(address(topic, "d0"), sent)
        assert official(topic.campaign)["1", "d0"] == grade
    assert [adjudication.grade for adjudication in ADJUDICATIONS.all()] == [2, 1, None]
    assert "d0" in listed(as_organizer)


def test_a_colleagues_unseen_ruling_is_not_overwritten(topic, as_organizer):
    colleague = client_of(account("colleague", topic.campaign, Role.ORGANIZER))
    seen = as_organizer.get(address(topic, "d0")).context["seen"]
    colleague.post(address(topic, "d0"), {"grade": 2, "seen": seen})
    reply = as_organizer.post(address(topic, "d0"), {"grade": 1, "seen": seen, "note": "Mine"})
    assert "colleague adjudicated this pair" in reply.text
    assert "Mine</textarea>" in reply.text
    assert official(topic.campaign)["1", "d0"] == 2
    as_organizer.post(address(topic, "d0"), {"grade": 1, "seen": reply.context["seen"]})
    assert official(topic.campaign)["1", "d0"] == 1


def test_a_ruling_stands_but_is_flagged_when_someone_judges_afterwards(topic, organizer):
    adjudicate(user=organizer, topic=topic, document="d0", grade=2)
    bring(topic.campaign, "1 0 d0 0\n", assessor="third")
    assert official(topic.campaign)["1", "d0"] == 2
    assert disagreements(topic.campaign).filter("judged_since")["document"].to_list() == ["d0"]


@pytest.mark.parametrize("sent", [{}, {"grade": 9}, {"grade": -1}, {"grade": 1, "note": "\0"}])
def test_a_ruling_that_makes_no_sense_is_shown_as_an_error(topic, as_organizer, sent):
    assert as_organizer.post(address(topic, "d0"), sent).context["form"].errors
    assert not ADJUDICATIONS.exists()


def test_a_pair_that_nobody_judged_cannot_be_ruled_on(topic, organizer, as_organizer):
    assert as_organizer.get(address(topic, "other")).status_code == 404
    with pytest.raises(Refusal, match="Nobody has judged"):
        adjudicate(user=organizer, topic=topic, document="other", grade=1)


def test_only_this_campaigns_organizers_get_in(topic, as_assessor, as_outsider, as_visitor):
    grade_in_turn(topic.campaign, "1", model="small")
    model = f"sources/{topic.campaign.sources.get(kind='model').pk}"
    pair = address(topic, "d0").removeprefix(PROGRESS)
    pages = ["agreement/", "agreement.csv", "adjudication/", pair, "sources/", f"{model}/qrels"]
    for client, status in [(as_assessor, 404), (as_outsider, 404), (as_visitor, 302)]:
        assert {client.get(PROGRESS + page).status_code for page in pages} == {status}
    for page in (pair, f"{model}/opt/", f"{model}/withdraw/"):
        sent = {"grade": 1, "opt": "in"}
        assert as_assessor.post(PROGRESS + page, sent).status_code == 404
        assert as_outsider.post(f"/c/elsewhere/progress/{page}", sent).status_code == 404
    assert not ADJUDICATIONS.exists()


def test_a_ruling_reaches_a_copy_which_is_never_queued_itself(campaign, organizer, assessor):
    store(campaign, {"a": "The same words.", "b": "The same words."})
    topic = pool(campaign, "1", ["a", "b"], with_text=False)
    for user, grade in [(assessor, 1), (organizer, 0)]:
        judge(campaign=campaign, user=user, topic_id=topic.pk, document="a", grade=grade)
    assert official(campaign) == {("1", "a"): 0, ("1", "b"): 0}
    adjudicate(user=organizer, topic=topic, document="a", grade=1)
    assert official(campaign) == {("1", "a"): 1, ("1", "b"): 1}
    assert disagreements(campaign).select("document", "adjudication").rows() == [("a", 1)]
