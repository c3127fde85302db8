from itertools import permutations

import pytest
from django.urls import reverse

from assessments.ids.answer import keep_ids, map_ids
from assessments.judgments.adjudicate import adjudicate
from assessments.judgments.record import judge
from assessments.models import Judgment, QueueItem
from campaigns.id_mappings import open_mismatches
from campaigns.models import Role
from campaigns.scale import extend_scale
from evaluation.releases.store import make_release, qrels_at
from evaluation.scores.campaign import scores_at
from poolhouse.importing.parts import import_part
from poolhouse_core.measures import parse_measure
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from pooling.pools.entries import pool_lines
from tests.cast import account
from tests.energy import rankings
from tests.poolhouse.importing.steps import bring, grades, scores, titles
from tests.samples import add_documents, add_qrels, add_run, add_topics, file, qrels_lines, run_text

GAPPED = "001\tfirst\n002\tsecond\n004\tthird\n008\tfourth\n"
BY_POSITION = "1 0 a 1\n2 0 b 1\n3 0 c 1\n4 0 d 1\n"


def relevant_by_title(campaign):
    return {titles(campaign)[topic]: document for topic, document in grades(campaign)}


@pytest.mark.parametrize("order", list(permutations(["topics", "qrels", "runs"])))
@pytest.mark.parametrize("run_ids", ["1 2 3 4", "001 002 004 008"])
def test_positions_line_up_whichever_file_comes_first(campaign, order, run_ids):
    run = run_text("r", dict(zip(run_ids.split(), "abcd", strict=True)))
    for what in order:
        bring(
            campaign, what, {"topics": GAPPED, "qrels": BY_POSITION, "runs": run}[what], ids="map"
        )
    assert relevant_by_title(campaign) == {"first": "a", "second": "b", "third": "c", "fourth": "d"}
    assert (scores(campaign), open_mismatches(campaign)) == ({"r": 1.0}, [])


def test_topics_or_qrels_that_do_not_line_up_wait_for_an_answer(campaign):
    bring(campaign, "topics", GAPPED)
    with pytest.raises(Refusal, match=r"(?s)3 \(not 004\), 4 \(not 008\).*--map-ids.*--keep-ids"):
        bring(campaign, "qrels", BY_POSITION)
    assert (len(titles(campaign)), grades(campaign)) == (4, {})
    bring(campaign, "qrels", BY_POSITION, ids="keep")
    assert (titles(campaign)["004"], titles(campaign)["4"]) == ("third", "")


def test_topics_take_the_qrels_ids_and_a_baseline_follows(campaign):
    add_topics(campaign, "051", "052")
    add_run(campaign, "bm25", {"051": "a", "052": "x b"}, details={"kind": "baseline"})
    build_pool(campaign=campaign, depth=1)
    bring(campaign, "qrels", "51 0 a 1\n52 0 b 1\n", ids="map")
    assert titles(campaign) == {"51": "title of topic 051", "52": "title of topic 052"}
    assert (scores(campaign), "".join(pool_lines(campaign))) == ({"bm25": 0.75}, "51\ta\n52\tx\n")


def test_topics_keep_the_ids_that_a_submitted_run_uses(campaign):
    add_topics(campaign, "051")
    add_run(campaign, "theirs", {"051": "a"})
    bring(campaign, "qrels", "51 0 a 1\n", ids="map")
    assert (grades(campaign), scores(campaign)) == ({("051", "a"): 1}, {"theirs": 1.0})


def test_qrels_that_are_refused_rename_no_topic(campaign):
    add_topics(campaign, "051")
    extend_scale(campaign, {2})
    campaign.grades_named = True
    campaign.save()
    with pytest.raises(Refusal, match="off the scale"):
        bring(campaign, "qrels", "51 0 a 9\n", ids="map")
    assert [*titles(campaign)] == ["051"]


def test_a_run_is_listed_until_its_mapping_is_accepted(campaign):
    add_topics(campaign, "MB001", "MB002")
    bring(campaign, "qrels", "MB001 0 a 1\nMB002 0 b 1\n")
    add_run(campaign, "right", {"MB001": "a"})
    run = add_run(campaign, "bare", {"1": "a", "2": "b"})
    [mismatch] = open_mismatches(campaign)
    assert "in the run bare only nearly match the campaign's: 1 (not MB001)" in mismatch.summary
    assert scores(campaign) == {"right": 0.5, "bare": 0.0}
    keep_ids(campaign=campaign)
    add_run(campaign, "later", {"MB002": "x"})
    assert open_mismatches(campaign) == []
    map_ids(campaign=campaign, number=mismatch.pk)
    run.refresh_from_db()
    assert (scores(campaign), run.notes) == ({"right": 0.5, "bare": 1.0, "later": 0.0}, [])


def test_keeping_ids_apart_can_be_taken_back(campaign, as_organizer):
    add_topics(campaign, "051")
    add_run(campaign, "r", {"51": "a"})
    [mismatch] = open_mismatches(campaign)
    answer = reverse("answer-ids", args=["rivers", mismatch.pk])
    assert 'name="reopen"' in as_organizer.post(answer, follow=True).text
    assert open_mismatches(campaign) == []
    assert 'href="/c/rivers/ids/"' in as_organizer.get("/c/rivers/").text
    as_organizer.post(answer, {"reopen": 1})
    assert open_mismatches(campaign) == [mismatch]


def test_ties_are_ordered_by_the_new_ids_and_mappings_add_up(campaign):
    add_topics(campaign, "01")
    bring(campaign, "runs", "1 Q0 09 1 5 r\n1 Q0 10 2 5 r\n", ids="map")
    bring(campaign, "documents", "9\tnine\n10\tten\n", ids="map")
    bring(campaign, "qrels", "01 0 9 1\n")
    assert scores(campaign, "P@1") == {"r": 1.0}


def test_mapping_documents_carries_the_judgments_and_the_pool(campaign):
    add_topics(campaign, "1")
    add_run(campaign, "r", {"1": "007 008 009 100"})
    build_pool(campaign=campaign, depth=3)
    bring(campaign, "qrels", "1 0 007 0\n1 0 100 1\n", name="old.txt")
    bring(campaign, "qrels", "1 0 007 1\n", name="new.txt")
    bring(campaign, "qrels", "1 0 008 0\n", assessor="visitor")
    history = list(Judgment.objects.values())
    report = bring(campaign, "documents", "".join(f"{n}\ttext {n}\n" for n in (7, 8, 9, 100)))
    assert "(not 7)" in report.notes[-1]
    assert ("1", "007") in grades(campaign)

    map_ids(campaign=campaign)
    assert grades(campaign) == {("1", "7"): 1, ("1", "8"): 0, ("1", "100"): 1}
    assert list(Judgment.objects.order_by("pk").values())[: len(history)] == history
    assert "".join(pool_lines(campaign)) == "1\t7\n1\t8\n1\t9\n"
    queued = dict(QueueItem.objects.values_list("document", "state"))
    assert queued == {"7": "judged", "8": "judged", "9": "open"}
    assert (scores(campaign), open_mismatches(campaign)) == ({"r": 0.75}, [])


def test_padded_qrels_are_noticed_against_runs_when_no_document_is_stored(campaign):
    bring(campaign, "qrels", "1 0 0046 1\n1 0 1410 1\n")
    add_run(campaign, "r", {"1": "46 1410"})
    assert scores(campaign) == {"r": 0.25}
    map_ids(campaign=campaign)
    assert scores(campaign) == {"r": 1.0}


def test_a_chance_likeness_among_missing_documents_is_no_mismatch(campaign):
    add_documents(campaign, "Apple", "Pear", "Plum")
    add_run(campaign, "r", {"1": "Pear Plum APPLE Fig Lime Date"})
    assert open_mismatches(campaign) == []


def test_only_an_organizer_answers(campaign, as_organizer, as_assessor, as_outsider):
    add_topics(campaign, "051")
    add_run(campaign, "r", {"51": "a"})
    [mismatch] = open_mismatches(campaign)
    page = mismatch.get_absolute_url()
    for client in (as_assessor, as_outsider):
        assert client.get(page).status_code == 404
        assert client.post(f"{page}{mismatch.pk}/", {"map": 1}).status_code == 404
    assert "title of topic 051" in as_organizer.get(page).text
    as_organizer.post(f"{page}{mismatch.pk}/")
    assert open_mismatches(campaign) == []


def test_a_misspelled_run_takes_the_qrels_spelling_and_later_runs_still_match(campaign):
    bring(campaign, "qrels", "1 0 FT-1 1\n1 0 LA-2 1\n")
    add_run(campaign, "lower", {"1": "ft-1 fr-9"})
    map_ids(campaign=campaign)
    add_run(campaign, "right", {"1": "LA-2 FT-1"})
    assert grades(campaign) == {("1", "FT-1"): 1, ("1", "LA-2"): 1}
    assert (scores(campaign), open_mismatches(campaign)) == ({"lower": 0.5, "right": 1.0}, [])


@pytest.mark.parametrize("stored", [[], ["FT-1", "LA-2"]])
def test_one_misspelled_run_is_noticed_among_right_ones(campaign, stored):
    bring(campaign, "qrels", "1 0 FT-1 1\n1 0 LA-2 1\n")
    if stored:
        add_documents(campaign, *stored)
    add_run(campaign, "right", {"1": "LA-2 FT-1"})
    add_run(campaign, "lower", {"1": "ft-1 la-2"})
    [mismatch] = open_mismatches(campaign)
    assert mismatch.summary.startswith("2 document ids in the run lower only nearly match")
    map_ids(campaign=campaign)
    assert scores(campaign) == {"right": 1.0, "lower": 1.0}


def test_a_mapping_reaches_documents_that_have_no_text(campaign):
    add_topics(campaign, "1")
    add_run(campaign, "r", {"1": "D1 D2 D3 D4"})
    bring(campaign, "documents", "1\tone\n2\ttwo\n", ids="map")
    bring(campaign, "qrels", "1 0 1 1\n1 0 4 1\n")
    assert scores(campaign) == {"r": 0.75}


def test_qrels_take_the_spelling_of_runs_that_match_the_documents(campaign):
    add_documents(campaign, "9")
    bring(campaign, "qrels", "1 0 007 1\n")
    add_run(campaign, "r", {"1": "7 9"})
    map_ids(campaign=campaign)
    assert grades(campaign) == {("1", "7"): 1}


def test_a_release_and_an_assessors_list_outlive_a_mapping(campaign, assessor, as_assessor):
    add_topics(campaign, "1")
    add_run(campaign, "r", {"1": "D1 D2"})
    topic_id = campaign.topics.get().pk
    judge(campaign=campaign, user=assessor, topic_id=topic_id, document="D2", grade=1)
    release = make_release(campaign=campaign, name="v1")
    bring(campaign, "documents", "1\tone\n2\tthe second text\n", ids="map")
    measure = parse_measure("AP")
    assert scores_at(campaign, release, [measure]).summary(measure).tolist() == [0.5]
    assert qrels_at(campaign, release)["document"].to_list() == ["D2"]
    assert "the second text" in as_assessor.get(reverse("review", args=["rivers"])).text


def pad_ids(campaign):
    files = [file("documents.tsv", "0009\tNine\n")]
    import_part(campaign=campaign, what="documents", files=files, ids="map")


def test_mapping_revives_no_withdrawn_ruling(campaign, organizer):
    add_qrels(campaign, "1 0 9 0\n")
    pair = {"topic": campaign.topics.get(), "document": "9"}
    adjudicate(user=organizer, grade=1, **pair)
    adjudicate(user=account("colleague", campaign, Role.ORGANIZER), grade=None, **pair)
    pad_ids(campaign)
    assert "".join(qrels_lines(campaign)) == "1 0 0009 0\n"


def test_mapping_lets_no_older_file_beat_the_corrected_one(campaign):
    for name, line in {"older": "1 0 9 1\n", "corrected": "1 0 0009 0\n"}.items():
        import_part(campaign=campaign, what="qrels", files=[file(name, line)], ids="keep")
    pad_ids(campaign)
    assert "".join(qrels_lines(campaign)) == "1 0 0009 0\n"


def test_without_documents_a_run_takes_the_spelling_of_qrels_that_come_later(campaign):
    add_run(campaign, "sloppy", {"1": "ft-2 ft-1"})
    files = [file("qrels", "1 0 FT-1 1\n1 0 FT-2 0\n")]
    with pytest.raises(Refusal, match="in the runs"):
        import_part(campaign=campaign, what="qrels", files=files)
    import_part(campaign=campaign, what="qrels", files=files, ids="map")
    assert "".join(qrels_lines(campaign)) == "1 0 FT-1 1\n1 0 FT-2 0\n"
    assert rankings(campaign, "sloppy") == {"1": "FT-2 FT-1"}
