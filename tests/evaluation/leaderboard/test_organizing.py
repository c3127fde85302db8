"""Choosing measures, leaving topics out, queueing unjudged documents, and who may do each."""

import pytest

from assessments.models import QueueItem
from campaigns.lifecycle import configure_campaign
from evaluation.leaderboard.measures import choose_measures
from evaluation.releases.publishing import publish
from evaluation.scores.queue_unjudged import queue_unjudged
from poolhouse_core.measures import catalogue
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from tests.evaluation.leaderboard.reading import BOARD, body_of, csv_of, table_of, text_of
from tests.samples import add_qrels, add_run

MEASURES, TOPICS = "/c/rivers/settings/measures/", f"{BOARD}topics/"


def queued():
    return sorted(QueueItem.objects.exclude(state="judged").values_list("topic__key", "document"))


@pytest.mark.parametrize(
    ("posted", "measures"),
    [
        ({"names": "RR, P.5,10 AP(rel=2, judged_only=True)"}, "AP P@2 RR P_5 P_10 AP(rel=2,"),
        ({"names": "map P_2", "add": "Bpref"}, "AP P@2 Bpref"),
        ({"first": "P@2"}, "P@2 AP"),
        ({"earlier": "P@2"}, "P@2 AP"),
        ({"remove": "AP"}, "P@2"),
        ({"reset": ""}, ""),
    ],
)
def test_the_organizer_picks_the_measures(contest, as_organizer, posted, measures):
    assert as_organizer.post(MEASURES, posted).status_code == 302
    contest.refresh_from_db()
    assert [name.split()[0] for name in contest.measures] == measures.split()


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("nDGC@5", "nearest are nDCG@5"),
        ("Fallout", "collection's size"),
        ("P.1,2,3 " + " ".join(f"R@{k}" for k in range(1, 30)), "holds 30"),
    ],
)
def test_a_bad_choice_of_measures_changes_nothing(contest, as_organizer, names, message):
    assert message in text_of(as_organizer.post(MEASURES, {"names": names}))
    contest.refresh_from_db()
    assert contest.measures == ["AP", "P@2"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_measure_of_the_catalogue_can_rank_the_leaderboard(contest, as_organizer):
    configure_campaign(campaign=contest, collection_size=100)
    for family in catalogue():
        choose_measures(campaign=contest, names=[family.example])
        assert len(table_of(as_organizer.get(BOARD))) == 3, family.example
        assert len(csv_of(as_organizer.get(TOPICS, {"format": "csv"}))) == 4, family.example


def test_topics_are_listed_hardest_first_with_what_was_found(contest, as_organizer):
    add_qrels(contest, "2 0 missed 1\n2 0 also-missed 1\n")
    assert table_of(as_organizer.get(TOPICS))[:2] == [
        ["2 title of topic 2", "0.3333", "0.3333", "4", "3", "75%", "1"],
        ["10 title of topic 10", "0.5000", "1.0000", "2", "1", "50%", "1"],
    ]
    rows = csv_of(as_organizer.get(TOPICS, {"sort": "-topic", "format": "csv"}))
    assert [row["topic"] for row in rows] == ["10", "3", "2", "1"]


def test_a_topic_is_left_out_only_with_a_reason_and_can_come_back(contest, as_organizer):
    def post(**fields):
        return text_of(as_organizer.post(f"{TOPICS}exclude/", fields, follow=True))

    assert "Say why topic 10 is excluded" in post(topic="10", reason=" ")
    assert "There is no topic 010" in post(topic="010", reason="Ambiguous")
    assert "Ambiguous" in post(topic="10", reason="Ambiguous")
    assert table_of(as_organizer.get(BOARD))[0][1:4] == ["close", "North", "1.0000"]
    assert b"10 0" not in body_of(as_organizer.get("/c/rivers/export/qrels/"))
    assert (
        csv_of(as_organizer.get(TOPICS, {"format": "csv"}))[-1]["excluded because"] == "Ambiguous"
    )
    assert "Ambiguous" not in post(topic="10", restore="on")
    assert table_of(as_organizer.get(BOARD))[1][1:4] == ["close", "North", "0.8750 †"]


def test_one_action_queues_just_the_unjudged_top_of_a_run(contest, as_organizer):
    late = add_run(contest, "late", {"1": "a x y z", "2": "b w", "unknown": "x"})
    as_organizer.post(f"{BOARD}queue/", {"run": late.pk, "depth": 3})
    assert queued() == [("1", "x"), ("1", "y"), ("2", "w")]
    again = queue_unjudged(campaign=contest, run_ids=[late.pk], depth=4)
    assert again.summary == "Queued 1 unjudged pair from the top 4 of late."
    build_pool(campaign=contest, depth=1)
    assert len(queued()) == 4


def test_a_fully_judged_top_queues_nothing(contest):
    first = contest.runs.get(name="first")
    report = queue_unjudged(campaign=contest, run_ids=[first.pk], depth=10)
    assert (report.summary, queued()) == ("The top 10 of first is fully judged.", [])


def test_queueing_refuses_a_run_from_elsewhere_and_a_bad_depth(contest, outsider):
    theirs = add_run(outsider.memberships.get().campaign, "theirs", {"1": "x"})
    with pytest.raises(Refusal, match="on the leaderboard"):
        queue_unjudged(campaign=contest, run_ids=[theirs.pk], depth=10)
    with pytest.raises(Refusal, match="depth must be"):
        queue_unjudged(campaign=contest, run_ids=[contest.runs.first().pk], depth=0)


def test_publishing_opens_the_scores_alone(contest, as_visitor, as_assessor, as_outsider):
    export = "/c/rivers/export/{}/".format
    scores = [BOARD, f"{BOARD}?format=csv", TOPICS, export("leaderboard"), export("topic-scores")]
    private = [
        *(BOARD + end for end in ("releases/", "releases/changes/", "queue/", "topics/exclude/")),
        *map(export, ["qrels", "collection", "releases", "judgments", "pool"]),
        MEASURES,
        "/c/rivers/settings/publishing/",
    ]

    def answers(addresses):
        return {
            (
                client.post(address)
                if address.endswith(("queue/", "exclude/"))
                else client.get(address)
            ).status_code
            for client in (as_visitor, as_assessor, as_outsider)
            for address in addresses
        }

    assert answers(scores + private) == {302, 404}
    publish(campaign=contest)
    assert (answers(scores), answers(private)) == ({200}, {302, 404})
    assert as_visitor.get(TOPICS, {"measure": "P@1"}).status_code == 400
