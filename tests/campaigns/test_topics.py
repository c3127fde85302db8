import pytest

from campaigns.topics import ensure_topics, import_topics, topic_lines
from poolhouse_core.refusal import Refusal
from tests.samples import file


def bring(campaign, text, **arguments):
    return import_topics(campaign=campaign, files=[file("topics.tsv", text)], **arguments)


def titles(campaign):
    return dict(campaign.topics.values_list("key", "title"))


def test_ids_are_strings_and_a_near_miss_is_pointed_out(campaign):
    bring(campaign, "001\triver mouths\n")
    report = bring(campaign, "1\tdelta farming\n")
    assert titles(campaign) == {"001": "river mouths", "1": "delta farming"}
    assert "1 (not 001)" in report.notes[0]


def test_new_words_for_a_topic_need_replace(campaign):
    bring(campaign, "1\told words\n")
    with pytest.raises(Refusal, match="--replace"):
        bring(campaign, "2\tmore words\n1\tnew words\n")
    assert titles(campaign) == {"1": "old words"}
    bring(campaign, "1\tnew words\n", replace=True)
    assert titles(campaign) == {"1": "new words"}


def test_a_topic_without_words_is_filled_in(campaign):
    ensure_topics(campaign, ["1"])
    bring(campaign, "1\triver mouths\n")
    assert "".join(topic_lines(campaign)) == (
        '{"id": "1", "title": "river mouths", "description": "", "narrative": ""}\n'
    )


def test_an_organizer_writes_and_edits_a_topic(campaign, as_organizer):
    as_organizer.post("/c/rivers/topics/new/", {"key": "7", "title": "weirs"})
    address = f"/c/rivers/topics/{campaign.topics.get().pk}/"
    as_organizer.post(address, {"key": "8", "title": "fish ladders"})
    assert titles(campaign) == {"7": "fish ladders"}
    again = as_organizer.post("/c/rivers/topics/new/", {"key": "7", "title": "dams"})
    assert "There is already a topic 7" in again.text
