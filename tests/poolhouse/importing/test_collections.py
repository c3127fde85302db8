import json
import shutil
import sys
from types import SimpleNamespace

import pytest

from assessments.models import Judgment
from campaigns.documents.stored import stored_documents
from campaigns.id_mappings import open_mismatches
from poolhouse.importing.collection import import_collection
from poolhouse.importing.ir_datasets import import_dataset
from poolhouse.importing.parts import import_part
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from tests.poolhouse.importing.steps import bring, grades, scores, titles
from tests.samples import add_run, add_topics


def folder_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def texts(campaign):
    return dict(stored_documents(campaign).values_list("key", "text"))


def json_lines(**records):
    return "".join(json.dumps({"_id": id, "text": text}) + "\n" for id, text in records.items())


@pytest.fixture
def beir(tmp_path):
    header = "query-id\tcorpus-id\tscore\n"
    files = {
        "corpus.jsonl": json_lines(a="ice", b="fire", c="mud"),
        "queries.jsonl": json_lines(q1="cold", q2="hot"),
        "qrels/test.tsv": header + "q1\ta\t1\n",
        "qrels/train.tsv": header + "q2\tb\t1\n",
        "README.md": "About.",
    }
    return folder_of(tmp_path / "docs-and-runs", files)


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_beir_collection_brings_its_test_split(campaign, beir, tmp_path, packing):
    path = shutil.make_archive(tmp_path / "x", packing, tmp_path, beir.name) if packing else beir
    report = import_collection(campaign=campaign, files=[path])
    assert (titles(campaign), grades(campaign)) == ({"q1": "cold"}, {("q1", "a"): 1})
    assert texts(campaign) == {"a": "ice", "b": "fire", "c": "mud"}
    assert "Choose another (train) with --split" in report.notes[0]
    assert "README.md" in report.notes[1]


def test_another_split_is_chosen_by_name(campaign, beir):
    with pytest.raises(Refusal, match="choose from: test, train"):
        import_collection(campaign=campaign, files=[beir], split="dev")
    import_collection(campaign=campaign, files=[beir], split="train", only="runs")
    assert (grades(campaign), texts(campaign)) == ({("q2", "b"): 1}, {"b": "fire"})


def test_each_kind_of_import_takes_its_own_part_of_a_collection(campaign, beir):
    for what in ("topics", "documents", "qrels"):
        import_part(campaign=campaign, what=what, files=[beir])
    assert ([*titles(campaign)], sorted(texts(campaign))) == (["q1", "q2"], ["a", "b", "c"])
    assert grades(campaign) == {("q1", "a"): 1}


def test_pages_with_misleading_names_are_all_documents(campaign, tmp_path):
    names = ["topics", "relevance", "docs", "zebra"]
    folder = folder_of(tmp_path, {f"{name}.txt": f"All about {name}." for name in names})
    report = import_part(campaign=campaign, what="documents", files=[folder])
    assert sorted(texts(campaign)) == sorted(names)
    assert len(report.notes) == 1


def test_runs_and_teams_come_too(campaign, tmp_path):
    files = {
        "topics.tsv": "1\tcold\n",
        "qrels.txt": "1 0 a 1\n",
        "runs/doc2query.txt": "1 Q0 a 1 2 d2q\n",
        "all-assessors/first.txt": "1 0 a 0\n",
        "bm25-query-expansion": "1 Q0 b 1 2 bm25\n",
        "runs.csv": "file,team\nruns/doc2query.txt,North\n",
    }
    import_collection(campaign=campaign, files=[folder_of(tmp_path, files)])
    assert scores(campaign) == {"bm25": 0.0, "d2q": 1.0}
    assert campaign.runs.get(name="d2q").team.name == "North"


@pytest.mark.parametrize(
    ("in_topics", "in_qrels"), [("051 052", "51 52"), ("1 2", "01 02"), ("1 2 4 8", "1 2 3 4")]
)
def test_importing_again_adds_nothing(campaign, tmp_path, in_topics, in_qrels):
    files = {
        "topics.tsv": "".join(f"{id}\ttopic {id}\n" for id in in_topics.split()),
        "qrels.txt": "".join(f"{id} 0 00{at} 1\n" for at, id in enumerate(in_qrels.split(), 1)),
        "docs.tsv": "".join(f"{id}\ttext\n" for id in "1234"),
    }
    states = []
    for _ in range(2):
        import_collection(campaign=campaign, files=[folder_of(tmp_path, files)], ids="map")
        states.append((titles(campaign), grades(campaign), Judgment.objects.count()))
    assert states[0] == states[1]
    assert [document for _, document in sorted(grades(campaign))][:2] == ["1", "2"]


def test_a_fault_at_the_start_of_any_part_stores_nothing(campaign, beir):
    (beir / "corpus.jsonl").write_text('{"_id": "a", "text": \n')
    with pytest.raises(Refusal, match=r"corpus\.jsonl, line 1"):
        import_collection(campaign=campaign, files=[beir])
    assert titles(campaign) == {}


@pytest.mark.parametrize("what", ["topics", "documents", "runs", "qrels"])
def test_an_empty_folder_is_refused(campaign, tmp_path, what):
    with pytest.raises(Refusal, match="There is no"):
        import_part(campaign=campaign, what=what, files=[tmp_path])


@pytest.mark.parametrize(("only", "kept"), [("runs", ["1", "2", "4"]), ("pool", ["1", "4"])])
def test_only_needed_documents_are_kept_and_the_size_apart(campaign, only, kept):
    corpus = "".join(f"{number}\ttext {number}\n" for number in range(1, 10))
    with pytest.raises(Refusal, match="No document is needed yet"):
        bring(campaign, "documents", corpus, only=only)
    add_topics(campaign, "t")
    add_run(campaign, "r", {"t": "1 2"})
    build_pool(campaign=campaign, depth=1)
    bring(campaign, "qrels", "t 0 004 1\n")
    bring(campaign, "documents", corpus, only=only)
    campaign.refresh_from_db()
    assert (sorted(texts(campaign)), campaign.collection_size) == (kept, 9)
    assert "004 (not 4)" in open_mismatches(campaign)[0].summary


@pytest.mark.parametrize(("repeats", "kept"), [("first", "x"), ("last", "z"), ("longest", "y y")])
def test_repeated_ids_are_refused_with_the_way_through(campaign, repeats, kept):
    rows = "cord_uid,title,abstract\na,T,x\nb,U,w\na,T,y y\na,T,z\n"
    with pytest.raises(
        Refusal, match=r"line 4: .*'a'.* on line 2.*--repeats first, last or longest"
    ):
        bring(campaign, "documents", rows, "metadata.csv")
    bring(campaign, "documents", rows, "metadata.csv", repeats=repeats)
    assert texts(campaign) == {"a": kept, "b": "w"}


def test_a_sheet_of_web_results_is_ready_to_judge(campaign, as_organizer):
    sheet = (
        "engine;query;rank;URL;title;snippet\n"
        "Alpha;best pizza;1;https://a.example/thin;Thin crust;Crisp and hot\n"
        "Beta;best pizza;1;https://a.example/thin;Thin crust;Crisp and hot\n"
    )
    report = bring(campaign, "runs", sheet, "engines.csv")
    assert "ready to judge" in report.notes[-1]
    assert "Crisp and hot" in as_organizer.get("/c/rivers/judge/", follow=True).text


@pytest.fixture
def ir_datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("IR_DATASETS_HOME", str(tmp_path / "home"))
    return pytest.importorskip("ir_datasets")


def test_a_registered_dataset_is_imported(campaign, ir_datasets, tmp_path):
    files = {"d": "a\tice\nb\tfire\n", "q": "1\tcold\n", "j": "1 1 a 1\n1 2 a 2\n1 1 b 0\n"}
    documents, topics, qrels = (str(folder_of(tmp_path, files) / name) for name in files)
    dataset = ir_datasets.create_dataset(docs_tsv=documents, queries_tsv=topics, qrels_trec=qrels)
    ir_datasets.registry.register("poolhouse-tests/tiny", dataset)
    with pytest.raises(Refusal, match="The nearest are poolhouse-tests/tiny"):
        import_dataset(campaign=campaign, dataset_id="poolhouse-tests/tin")
    import_dataset(campaign=campaign, dataset_id="poolhouse-tests/tiny")
    assert (titles(campaign), texts(campaign)) == ({"1": "cold"}, {"a": "ice", "b": "fire"})
    assert grades(campaign) == {("1", "a"): 2, ("1", "b"): 0}


def test_a_dataset_whose_files_are_missing_is_refused(campaign, ir_datasets, tmp_path):
    dataset = ir_datasets.create_dataset(docs_tsv=str(tmp_path / "absent.tsv"))
    ir_datasets.registry.register("poolhouse-tests/absent", dataset)
    with pytest.raises(Refusal, match="could not supply poolhouse-tests/absent/corpus"):
        import_dataset(campaign=campaign, dataset_id="poolhouse-tests/absent")


def test_without_the_extra_the_message_says_how_to_get_it(campaign, monkeypatch):
    monkeypatch.setitem(sys.modules, "ir_datasets", None)
    with pytest.raises(Refusal, match=r"poolhouse\[ir-datasets\]"):
        import_dataset(campaign=campaign, dataset_id="any")


def import_records(campaign, ir_datasets, monkeypatch, documents=(), queries=()):
    """The package's own record classes, with invented content."""
    dataset = SimpleNamespace(
        has_docs=lambda: bool(documents),
        has_queries=lambda: bool(queries),
        has_qrels=lambda: False,
        docs_iter=lambda: iter(documents),
        queries_iter=lambda: iter(queries),
    )
    monkeypatch.setattr(ir_datasets, "load", lambda _: dataset)
    import_dataset(campaign=campaign, dataset_id="invented")


def test_a_datasets_documents_keep_all_their_text(campaign, ir_datasets, monkeypatch):
    from ir_datasets.datasets import beir, clinicaltrials, cord19, pmc

    section = cord19.Cord19FullTextSection("Methods", "We swam.")
    documents = [
        cord19.Cord19FullTextDoc("cord", "Floods", "10.1/x", "2020", "In short.", (section,)),
        pmc.PmcDoc("pmc", "Rivers", "Deltas", "In brief.", "At length."),
        clinicaltrials.ClinicalTrialsDoc("trial", "Mud", "", "A summary.", "Details.", "Adults."),
        beir.BeirTitleDoc("beir", "Ice melts.", "Ice"),
    ]
    import_records(campaign, ir_datasets, monkeypatch, documents)
    stored = stored_documents(campaign).order_by("key")
    assert [(each.title, each.text, json.loads(each.fields)) for each in stored] == [
        ("Ice", "Ice melts.", {}),
        ("Floods", "In short. Methods We swam.", {"doi": "10.1/x", "date": "2020"}),
        ("Deltas", "In brief. At length.", {"journal": "Rivers"}),
        ("Mud", "A summary.\n\nDetails.\n\nAdults.", {}),
    ]


def test_a_datasets_topics_keep_their_questions(campaign, ir_datasets, monkeypatch):
    from ir_datasets.datasets import beir, trec_cast

    queries = [
        trec_cast.Cast2019Query("1_1", "Is it deep?", 1, 1, "Rivers", "About rivers."),
        trec_cast.Cast2020Query(
            "2_1", "Is it long?", "Is Nile long?", "Is the Nile long?", "", 2, 1
        ),
        trec_cast.Cast2022Query("3_2", "3_1", "System", None, None, "It is.", [], 3, 2),
        beir.BeirCovidQuery("4", "Why floods?", "floods", "Any cause."),
    ]
    import_records(campaign, ir_datasets, monkeypatch, queries=queries)
    assert [topic.wording for topic in campaign.topics.all()] == [
        ("Is it deep?", "About rivers.", ""),
        ("Is it long?", "Is the Nile long?", ""),
        ("It is.", "", ""),
        ("Why floods?", "", "Any cause."),
    ]
