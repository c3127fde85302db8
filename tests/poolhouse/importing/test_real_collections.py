from collections import Counter

import pytest

from campaigns.documents.stored import document_count, stored_documents
from campaigns.id_mappings import open_mismatches
from poolhouse.importing.collection import import_collection
from poolhouse.importing.parts import import_part
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from tests.poolhouse.importing.steps import grades, titles
from tests.poolhouse_core.formats.test_real_runs_and_qrels import QRELS, TREC_QRELS
from tests.poolhouse_core.formats.texts.test_real_texts import DOCUMENTS, TOPICS

HEAT = "what problems of heat conduction"
# Topics, documents and judgments; a topic with its words; one of its documents with its grade.
COLLECTIONS = {
    "vaswani": (93, 11429, 2083, "1", "MEASUREMENT OF", "1239", 1),
    "cranfield/original": (225, 1400, 1837, "3", HEAT, "5", 2),
    "cranfield/trec-xml": (225, 1400, 1837, "3", HEAT, "5", 1),
    "cacm": (64, 3204, 796, "7", "I am interested in distributed", "1198", 1),
    "beir-dbpedia": (50, 5000, 3709, "INEX_LD-2010019", "gallo roman", "<dbpedia:Art_in_Paris>", 1),
}


@pytest.mark.parametrize("name", COLLECTIONS)
def test_a_collection_imports_whole(campaign, shared_data, name):
    *counts, topic, words, document, grade = COLLECTIONS[name]
    files = [shared_data / name]
    if name.startswith(("cranfield", "cacm")):
        with pytest.raises(Refusal, match="--map-ids"):
            import_collection(campaign=campaign, files=files)
        import_collection(campaign=campaign, files=files, ids="map")
    else:
        import_collection(campaign=campaign, files=files)
    judged = grades(campaign)
    assert [campaign.topics.count(), document_count(campaign), len(judged)] == counts
    assert titles(campaign)[topic].startswith(words)
    assert (judged[topic, document], open_mismatches(campaign)) == (grade, [])
    if name != "beir-dbpedia":
        stored = set(stored_documents(campaign).values_list("key", flat=True))
        assert {document for _, document in judged} <= stored


def samples(rows):
    return [row for row in rows if row[0].startswith("formats/")]


@pytest.mark.parametrize("row", samples(TOPICS), ids=lambda row: row[0])
def test_sample_topics_are_stored(campaign, shared_data, row):
    path, _, count, _, _, id, title = row
    import_part(campaign=campaign, what="topics", files=[shared_data / path])
    assert campaign.topics.count() == count
    assert titles(campaign)[id].startswith(title)


@pytest.mark.parametrize("row", samples(DOCUMENTS), ids=lambda row: row[0])
def test_sample_documents_are_stored(campaign, shared_data, row):
    path, _, count, id, _, text = row
    import_part(campaign=campaign, what="documents", files=[shared_data / path])
    assert document_count(campaign) == count
    assert stored_documents(campaign).get(key=id).text.startswith(text)


@pytest.mark.parametrize(("path", "count"), samples(TREC_QRELS.items()))
def test_sample_qrels_are_stored(campaign, shared_data, path, count):
    import_part(campaign=campaign, what="qrels", files=[shared_data / path])
    topic, _, document, grade = (shared_data / path).read_text().split()[:4]
    judged = grades(campaign)
    assert (len(judged), judged[topic, document]) == (count, int(grade))


def test_prels_and_subtopics_are_stored(campaign, shared_data):
    prels = "formats/qrels/prels.web.1-50.txt"
    import_part(campaign=campaign, what="qrels", files=[shared_data / prels])
    assert Counter(grades(campaign).values()) == QRELS[prels][3]
    files = [shared_data / "formats/qrels/qrels.web.201-250.ndeval.txt"]
    with pytest.raises(Refusal, match="--form subtopics"):
        import_part(campaign=campaign, what="qrels", files=files)
    import_part(campaign=campaign, what="qrels", files=files, options=ReadOptions(form="subtopics"))
    assert len(grades(campaign)) == 13118 + 14474
