"""Nothing done to a campaign changes what a release says about a run."""

import json
import zipfile
from io import BytesIO

import pytest

from assessments.ids.answer import map_ids
from assessments.judgments.rescale import change_scale
from assessments.planning.sample import take_sample
from campaigns.documents.importing import import_documents
from campaigns.lifecycle import configure_campaign
from campaigns.scale import ScaleStep
from campaigns.topics import import_topics
from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from poolhouse.importing.parts import import_part
from pooling.pools.build import build_pool
from pooling.runs.editing import update_run
from tests.evaluation.leaderboard.reading import BOARD, body_of, csv_of, text_of
from tests.samples import add_documents, add_qrels, add_run, add_topics, file


def tied(campaign, name, *documents, ids=""):
    lines = "".join(f"1 Q0 {document} 0 1.0 {name}\n" for document in documents)
    import_part(campaign=campaign, what="runs", files=[file(name, lines)], ids=ids)


def pad_ids(campaign):
    files = [file("documents.tsv", "0009\tNine\n0010\tTen\n")]
    import_part(campaign=campaign, what="documents", files=files, ids="map")


def column(client, name="AP", **query):
    return {row["run"]: row[name] for row in csv_of(client.get(BOARD, {"format": "csv", **query}))}


def archive(client):
    response = client.get("/c/rivers/export/collection/", {"release": "v1"})
    files = zipfile.ZipFile(BytesIO(body_of(response)))
    return {name.split("/", 1)[1]: files.read(name).decode() for name in files.namelist()}


@pytest.fixture
def release(campaign):
    """The tie puts 9 above 10, and would put 0010 above 0009."""
    add_topics(campaign, "1")
    tied(campaign, "tied", "9", "10")
    add_qrels(campaign, "1 0 9 1\n")
    return make_release(campaign=campaign, name="v1")


def test_mapped_ids_change_no_score_and_later_runs_score_in_either_spelling(
    release, campaign, as_organizer
):
    tied(campaign, "before", "9", "10")
    pad_ids(campaign)
    tied(campaign, "old", "9", "10")
    tied(campaign, "new", "0009", "0010")
    at_release = dict.fromkeys(["tied", "before", "old", "new"], "1.0")
    assert column(as_organizer, release="v1") == at_release
    assert column(as_organizer) == {"tied": "0.5", "before": "0.5", "new": "0.5", "old": "0.0"}
    map_ids(campaign=campaign)
    assert column(as_organizer, release="v1") == at_release


def test_the_archives_qrels_and_corpus_join_on_the_text_that_was_judged(
    release, campaign, as_organizer
):
    pad_ids(campaign)
    import_documents(campaign=campaign, files=[file("new.tsv", "0009\tOther\n")], replace=True)
    files = archive(as_organizer)
    corpus = [json.loads(line) for line in files["corpus.jsonl"].splitlines()]
    assert files["qrels.txt"] == "1 0 9 1\n"
    assert [(each["_id"], each["text"]) for each in corpus] == [("9", "Nine"), ("10", "Ten")]


def test_a_running_server_needs_no_restart_after_a_mapping(release, campaign, as_organizer):
    update_run(run=campaign.runs.get(), withdrawn=True)
    tied(campaign, "new", "0009", "0010")
    assert column(as_organizer, release="v1") == {"new": "0.0"}
    pad_ids(campaign)
    assert column(as_organizer, release="v1") == {"new": "1.0"}


def test_pooling_again_changes_no_label(campaign, as_organizer):
    for name in "first", "second":
        add_run(campaign, name, {"1": "a b"}, team="North")
    build_pool(campaign=campaign, depth=2)
    add_qrels(campaign, "1 0 a 1\n")
    make_release(campaign=campaign, name="v1")
    add_run(campaign, "late", {"1": "b a"})
    build_pool(campaign=campaign, depth=1, runs_per_team=1)
    pooled = {"first": "True", "second": "True", "late": "False"}
    assert column(as_organizer, "pooled", release="v1") == pooled
    assert column(as_organizer, "pooled") == {"first": "True", "second": "False", "late": "True"}


@pytest.mark.parametrize(("sampled_first", "measure"), [(True, "xinfAP"), (False, "AP")])
def test_drawing_or_dropping_a_sample_switches_no_measure(
    campaign, as_visitor, sampled_first, measure
):
    def repool(sampled):
        if sampled:
            take_sample(campaign=campaign, strata="2:100%", seed=1)
        else:
            build_pool(campaign=campaign, depth=2)

    run = add_run(campaign, "x", {"1": "a b", "2": "a b"})
    add_run(campaign, "y", {"1": "b a", "2": "a b"})
    repool(sampled_first)
    add_qrels(campaign, "1 0 a 1\n2 0 b 1\n")
    publish(campaign=campaign, release=make_release(campaign=campaign, name="v1"))
    pages = "", f"compare/?measure={measure}", "compare/", "topics/", f"runs/{run.pk}/"
    before = [text_of(as_visitor.get(BOARD + page)) for page in pages]
    repool(not sampled_first)
    assert [text_of(as_visitor.get(BOARD + page)) for page in pages] == before
    assert as_visitor.get(BOARD + pages[1]).status_code == 200


def test_wording_names_and_size_are_the_releases_own(release, campaign, as_organizer):
    add_documents(campaign, "9")
    before = archive(as_organizer)
    import_topics(campaign=campaign, files=[file("topics.tsv", "1\tReworded\n")], replace=True)
    change_scale(campaign=campaign, steps=[ScaleStep(0, "No"), ScaleStep(1, "Yes")], threshold=1)
    configure_campaign(campaign=campaign, collection_size=50)
    assert archive(as_organizer) == before
    assert "title of topic 1" in before["queries.jsonl"]
