import re

import pytest
from django.urls import reverse

from assessments.desk.search import judge_find, results_for
from assessments.desk.session import DeskPair, PairTokens
from assessments.judgments.record import judge
from assessments.models import Assignment, Judgment
from campaigns.lifecycle import configure_campaign
from campaigns.topics import save_boolean_queries
from pooling.pools.build import build_pool
from tests.assessments.judging import pool, store
from tests.energy import add_texts, stock
from tests.samples import add_qrels, add_run, qrels_lines


@pytest.fixture
def topic(campaign):
    return stock(campaign).topics.get(key="1")


def search(client, topic, **query):
    return client.get(reverse("topic-search", args=[topic.campaign.slug, topic.pk]), query)


def found(page):
    return [(result.key, said) for result, said in page.context.get("rows", [])]


def reader(topic, document):
    return f"{reverse('read-find', args=[topic.campaign.slug, topic.pk])}?q=solar&id={document}"


def test_a_search_starts_from_the_title_and_marks_its_words(topic, as_assessor):
    page = search(as_assessor, topic)
    assert found(page) == [("roof", ""), ("farm", "")]
    assert "<mark>Solar</mark> <mark>panels</mark> on the roof." in page.text


def test_a_boolean_search_marks_truncated_words_and_explains_a_slip(topic, as_assessor):
    page = search(as_assessor, topic, q="win* NOT solar")
    assert "The <mark>wind</mark> turns" in page.text
    assert found(page) == [("mill", "")]
    assert "needs a word after it" in search(as_assessor, topic, q="wind AND").text
    assert "No document matches" in search(as_assessor, topic, q="uranium").text


def test_a_saved_query_without_operators_can_be_tried_as_a_boolean_one(topic, as_organizer):
    assert found(search(as_organizer, topic, q="solar wind", boolean="")) == [("farm", "")]


def test_the_pages_of_results_hold_every_match_once(topic, as_assessor):
    add_texts(topic.campaign, **{f"d{number}": "tide" for number in range(23)})
    pages = [found(search(as_assessor, topic, q="tide", page=number)) for number in (1, 2, 3)]
    assert [len(page) for page in pages] == [10, 10, 3]
    assert len({row for page in pages for row in page}) == 23


def test_a_long_document_shows_the_passage_that_matched_as_text(campaign):
    add_texts(campaign, long="Filler words. " * 200 + "The <b>tide</b> came in. " + "More. " * 200)
    [result] = results_for(campaign, ["long"], "tides")
    assert "The &lt;b&gt;<mark>tide</mark>&lt;/b&gt; came in." in result.passage
    assert "Filler" not in result.passage


def test_a_find_is_judged_once_into_the_qrels_and_marked(topic, as_assessor):
    for _ in range(2):
        reply = as_assessor.post(reader(topic, "farm"), {"do": "1", "id": "form", "note": "Just."})
    assert reply.url.endswith(f"/search/{topic.pk}/?q=solar")
    assert list(Judgment.objects.values_list("note", "found_by_search")) == [("Just.", True)]
    assert "".join(qrels_lines(topic.campaign)) == "1 0 farm 1\n"
    assert found(search(as_assessor, topic)) == [("roof", ""), ("farm", "Relevant")]


def test_cannot_judge_needs_its_reason_and_a_grade_must_be_on_the_scale(topic, as_assessor):
    for sent in ({"do": "cannot"}, {"do": "7"}, {"do": "later"}, {"do": "1", "note": "\0"}):
        assert as_assessor.post(reader(topic, "farm"), sent).url == reader(topic, "farm")
    assert as_assessor.post(reader(topic, "unknown"), {"do": "1"}).status_code == 404
    as_assessor.post(reader(topic, "farm"), {"do": "cannot:Broken"})
    assert list(Judgment.objects.values_list("verdict", "note")) == [("cannot_judge", "Broken")]


def test_changing_a_grade_from_the_desk_does_not_make_it_a_find(topic, assessor, as_assessor):
    judge(campaign=topic.campaign, user=assessor, topic_id=topic.pk, document="roof", grade=0)
    as_assessor.post(reader(topic, "roof"), {"do": "1"})
    assert list(Judgment.objects.order_by("pk").values_list("grade", "found_by_search")) == [
        (0, False),
        (1, False),
    ]


def test_runs_pools_and_other_grades_change_nothing_on_the_pages(
    topic, as_assessor, second_assessor
):
    def seen():
        pages = search(as_assessor, topic), as_assessor.get(reader(topic, "roof"))
        once_only = r'name="(csrfmiddlewaretoken|id|shown)" value="[^"]*"'
        return [re.sub(once_only, "", page.text) for page in pages]

    campaign, before = topic.campaign, seen()
    add_run(campaign, "secret", {"1": "roof"})
    build_pool(campaign=campaign, depth=10)
    add_qrels(campaign, "1 0 farm 1\n", model="oracle")
    save_boolean_queries(campaign=campaign, queries={"1": "solar AND roof"})
    judge(campaign=campaign, user=second_assessor, topic_id=topic.pk, document="roof", grade=1)
    assert seen() == before


def test_an_assessor_searches_only_their_own_topics(
    topic, as_assessor, second_assessor, as_organizer, as_outsider
):
    Assignment.objects.create(topic=topic, user=second_assessor)
    for client in (as_assessor, as_outsider):
        assert search(client, topic).status_code == 404
        assert client.post(reader(topic, "roof"), {"do": "1"}).status_code == 404
    assert search(as_organizer, topic).status_code == 200


def test_a_search_of_part_of_the_collection_says_so(topic, as_assessor):
    assert "only part of the collection" not in search(as_assessor, topic).text
    configure_campaign(campaign=topic.campaign, collection_size=5)
    assert "only part of the collection" in search(as_assessor, topic).text


def test_without_documents_there_is_nothing_to_search(campaign, as_assessor):
    assert "no documents to search" in search(as_assessor, campaign.topics.create(key="1")).text


def test_a_changed_grade_is_still_marked_as_found_by_search(campaign, assessor, as_assessor):
    topic = pool(campaign, "found", 1)
    store(campaign, {"outside": "Not in the pool."})
    judge_find(user=assessor, topic=topic, document="outside", grade=1)
    token = PairTokens(campaign, assessor).issue(DeskPair(topic.pk, "outside"))
    for kind in "0", "undo", "1":
        as_assessor.post("/c/rivers/judge/review/", {"pair": token, "do": kind})
    marks = topic.judgments.order_by("pk").values_list("grade", "found_by_search")
    assert list(marks) == [(1, True), (0, True), (None, True), (1, True)]
