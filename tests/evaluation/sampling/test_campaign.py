"""A sampled campaign, from the draw to a release."""

import csv
import io

import pytest
from django.urls import reverse

import poolhouse
from assessments.judgments.import_qrels import import_qrels
from assessments.judgments.manage_sources import withdraw_source
from assessments.planning.sample import take_sample
from campaigns.lifecycle import delete_campaign
from campaigns.models import Campaign
from evaluation.leaderboard.measures import choose_measures, leaderboard_measures
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from evaluation.scores.campaign import live_scores
from evaluation.scores.context import as_organizer as command_line
from poolhouse import evaluate
from poolhouse.exports import ExportOptions, export
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.measures import parse_measures
from poolhouse_core.refusal import Refusal
from pooling.models import PoolEntry
from pooling.pools.build import build_pool
from pooling.sampling.store import rename_in_sample
from tests.assessments.judging import Desk, label
from tests.samples import add_documents, add_qrels, add_run, add_topics, run_text

DOCUMENTS = [f"d{rank}" for rank in range(1, 23)]
TOP, DEEP = set(DOCUMENTS[:2]), set(DOCUMENTS[2:])
RANKING = {"1": " ".join(DOCUMENTS)}


@pytest.fixture
def topic(campaign):
    add_topics(campaign, "1")
    add_documents(campaign, *DOCUMENTS)
    add_run(campaign, "first", RANKING)
    return campaign.topics.get()


def sample(campaign, rate="20%", **choices):
    """Draws the top two, and some of the twenty below. Returns those of the twenty."""
    take_sample(campaign=campaign, strata=f"2:100%, 22:{rate}", **{"seed": 5} | choices)
    return sorted(set(PoolEntry.objects.values_list("document", flat=True)) - TOP)


def judge(topic, relevant=(), others=()):
    label(topic, dict.fromkeys(others, 0) | dict.fromkeys(relevant, 1))


def text(campaign, what, **options):
    return "".join(export(command_line(campaign), what, ExportOptions(**options)).chunks)


def first_row(campaign, what, **options):
    return next(csv.DictReader(io.StringIO(text(campaign, what, **options))))


def relevant(campaign, **options):
    """The estimate, on which the topic's table and the leaderboard must agree."""
    estimate = float(first_row(campaign, "estimates", **options)["relevant"])
    row = first_row(campaign, "leaderboard", measures=["infNumRel"], **options)
    assert float(row["infNumRel"]) == estimate
    return estimate


@pytest.fixture
def judged(campaign, topic):
    """Both of the top two are relevant, and one of the four drawn from below."""
    drawn = sample(campaign)
    judge(topic, [*TOP, drawn[0]], drawn[1:])
    return drawn


def test_the_draw_is_stored_and_every_pair_says_that_it_was_sampled(campaign, topic):
    assert len(sample(campaign)) == 4
    assert set(PoolEntry.objects.values_list("reason", flat=True)) == {"sample"}
    assert campaign.samples.values_list("seed", "strata").get() == (5, "2:100%, 22:20%")


def test_the_estimate_follows_each_judgment(campaign, topic):
    drawn = sample(campaign)
    judge(topic, TOP)
    assert first_row(campaign, "estimates")["relevant"] == ""
    judge(topic, drawn[:1], drawn[1:2])
    assert relevant(campaign) == 2 + 20 / 2
    judge(topic, others=drawn[2:])
    assert relevant(campaign) == 2 + 20 / 4


def test_what_cannot_be_judged_is_taken_to_be_like_the_rest(campaign, topic, assessor):
    drawn = sample(campaign)
    desk = Desk(campaign, assessor)
    for _ in range(6):
        desk.press({drawn[0]: 1, drawn[1]: "cannot"}.get(desk.batch[0], 0), note="A scan.")
    assert relevant(campaign) == pytest.approx(20 / 3)


def test_a_grade_that_was_not_drawn_does_not_speak_for_its_stratum(campaign, topic, judged):
    judge(topic, DEEP.difference(judged))
    assert relevant(campaign) == 7


def test_a_grade_from_outside_the_pool_counts_once(campaign, topic, judged):
    judge(topic, ["found-by-search"])
    assert relevant(campaign) == 8
    assert "1 0 found-by-search 0 1\n" in text(campaign, "sampled-qrels")


def test_grades_from_before_the_draw_count_once_and_the_rest_is_sampled(campaign, topic):
    known = DOCUMENTS[2:12]
    judge(topic, known)
    drawn = sorted(set(sample(campaign)).difference(known))
    assert len(drawn) == 2
    judge(topic, drawn[:1], [*TOP, drawn[1]])
    assert relevant(campaign) == 10 + 10 / 2


def test_a_judged_collection_can_be_sampled_as_if_it_were_not(campaign, topic):
    judge(topic, DOCUMENTS)
    sample(campaign, uses_earlier_grades=False)
    row = first_row(campaign, "estimates")
    assert (row["judged"], row["relevant"]) == ("6", "22.0")


def test_a_higher_rate_adds_to_the_sample_and_both_rounds_estimate_together(
    campaign, topic, judged
):
    more = sample(campaign, "50%")
    assert set(judged) < set(more)
    assert relevant(campaign) == 7
    judge(topic, others=set(more).difference(judged))
    assert relevant(campaign) == 2 + 20 / 10


def test_a_pair_that_leaves_the_pool_and_returns_is_still_part_of_the_sample(campaign, judged):
    take_sample(campaign=campaign, strata="2:100%", seed=5)
    assert relevant(campaign) == 3
    assert sample(campaign) == judged
    assert relevant(campaign) == 7


def test_a_late_run_moves_no_stratum_until_the_sample_is_drawn_again(campaign, judged):
    before = text(campaign, "sampled-qrels")
    add_run(campaign, "late", {"1": "new d22"})
    assert text(campaign, "sampled-qrels") == before
    assert {"new", "d22", *judged} == set(sample(campaign))
    assert "1 0 new 1 -1\n" in text(campaign, "sampled-qrels")


def test_renamed_documents_keep_their_place_in_the_sample(campaign, topic, judged):
    rename_in_sample(campaign, {each: each.upper() for each in DEEP.difference(judged)})
    assert text(campaign, "sampled-qrels").count(" 0 D") == 16
    assert relevant(campaign) == 7


def test_the_exported_strata_give_the_leaderboards_estimates(campaign, judged, tmp_path):
    (tmp_path / "qrels").write_text(lines := text(campaign, "sampled-qrels"))
    (tmp_path / "run").write_text(run_text("first", RANKING))
    assert sorted(line.split(maxsplit=3)[3] for line in lines.splitlines()) == (
        ["1 1"] * 2 + ["2 -1"] * 16 + ["2 0"] * 3 + ["2 1"]
    )
    row = first_row(campaign, "leaderboard")
    assert list(row)[2:5] == ["xinfAP", "infNDCG", "AP"]
    means = poolhouse.evaluate(tmp_path / "qrels", tmp_path / "run", ["xinfAP", "infNDCG"]).means
    assert means == {name: float(row[name]) for name in means}


def test_a_release_keeps_its_sample_whatever_becomes_of_the_pool(campaign, topic, judged):
    make_release(campaign=campaign, name="v1")
    at_release = text(campaign, "leaderboard")
    judge(topic, sample(campaign, "100%"))
    assert (relevant(campaign), relevant(campaign, release="v1")) == (22, 7)
    build_pool(campaign=campaign, depth=22)
    assert list(first_row(campaign, "leaderboard"))[2] == "AP"
    assert text(campaign, "leaderboard", release="v1") == at_release
    with pytest.raises(Refusal, match="not a sample"):
        text(campaign, "sampled-qrels")
    delete_campaign(campaign=campaign, confirmation=campaign.name)
    assert not Campaign.objects.exists()


def test_estimates_lead_unless_the_organizers_place_one_themselves(campaign, judged):
    choose_measures(campaign=campaign, names=["P@5"])
    assert list(map(str, leaderboard_measures(campaign, None))) == ["xinfAP", "infNDCG", "P@5"]
    choose_measures(campaign=campaign, names=["P@5", "infNDCG"])
    assert list(map(str, leaderboard_measures(campaign, None))) == ["P@5", "infNDCG"]


def test_publishing_opens_the_estimated_scores_and_nothing_else(campaign, judged, as_outsider):
    publish(campaign=campaign)
    assert "xinfAP" in as_outsider.get(reverse("leaderboard", args=[campaign.slug])).text
    closed = [reverse("sampling", args=[campaign.slug])]
    for what in "sampled-qrels", "estimates", "recall":
        closed.append(reverse("export", args=[campaign.slug, what]))
    assert [as_outsider.get(url).status_code for url in closed] == [404] * 4


def test_the_page_refuses_unclear_strata_and_draws_nothing(campaign, topic, as_organizer):
    url = reverse("sampling", args=[campaign.slug])
    assert "write 100:20%" in as_organizer.post(url, {"strata": "100:20", "seed": 1}).text
    assert not campaign.samples.exists()


def test_the_reports_of_a_sampled_campaign_lead_with_the_estimate(campaign, judged, as_organizer):
    run = add_run(campaign, "second", {"1": " ".join(reversed(DOCUMENTS))})
    pages = [("run", run.pk), ("compare",), ("compare-topic",), ("topic-scores",)]
    for name, *more in pages:
        assert "xinfAP" in as_organizer.get(reverse(name, args=[campaign.slug, *more])).text


def test_imported_grades_in_an_unfinished_stratum_get_a_warning(campaign, topic, as_organizer):
    url, drawn = reverse("sampling", args=[campaign.slug]), sample(campaign)
    judge(topic, [*TOP, drawn[0]])
    assert "Imports or models gave 1 grade in" in as_organizer.get(url).text
    again = take_sample(campaign=campaign, strata="2:1, 22:.2", seed=5, uses_earlier_grades=False)
    assert "cover part of the sample and miss 3 pairs" in again.notes[0]
    judge(topic, others=drawn[1:])
    assert "Imports or models gave" not in as_organizer.get(url).text


def test_imported_strata_give_the_estimates_of_the_file(campaign, as_organizer, tmp_path):
    strata = {
        "a": "top 1",
        "b": "top 0",
        "c": "rest 1",
        "d": "rest -1",
        "e": "rest -1",
        "f": "rest 0",
    }
    (tmp_path / "qrels").write_text("".join(f"1 0 {key} {rest}\n" for key, rest in strata.items()))
    add_run(campaign, "x", {"1": "d a c b e"})
    import_qrels(campaign=campaign, files=[tmp_path / "qrels"], options=ReadOptions(form="strata"))
    measures = parse_measures(["xinfAP", "infNDCG"])

    def estimates():
        scores = live_scores(campaign, measures)
        return [float(scores.summary(measure)[0]) for measure in measures]

    from_file = evaluate(tmp_path / "qrels", {"1": list("dacbe")}, measures).means
    assert estimates() == pytest.approx(list(from_file.values()))
    assert "came with imported qrels" in as_organizer.get("/c/rivers/pool/sampling/").text
    withdraw_source(campaign=campaign, source_id=campaign.sources.get().pk)
    add_qrels(campaign, "1 0 a 1\n1 0 c 1\n")
    assert estimates()[0] == pytest.approx((1 / 2 + 2 / 3) / 2)
