import random

import numpy as np

from assessments.judgments.manage_sources import withdraw_source
from assessments.judgments.qrels import official_qrels
from assessments.judgments.record import judge
from campaigns.lifecycle import configure_campaign
from evaluation.leaderboard.topics import exclude_topic, restore_topic
from evaluation.scores.campaign import live_scores
from evaluation.scores.gather import gather, per_run_and_topic
from poolhouse_core.measures import catalogue, parse_measures
from tests.samples import add_qrels, add_run, add_topics

CUT = ["Judged@3", "Unjudged@2", "Bpref@4", "infAP@4", "P(judged_only=True)@2", "AP(rel=0)@5"]


def test_scores_kept_through_any_changes_equal_scores_made_afresh(campaign, assessor):
    draw = random.Random(5)
    topics, documents = ["1", "2", "3"], [f"d{number}" for number in range(10)]
    measures = parse_measures([*(family.example for family in catalogue()), *CUT])
    configure_campaign(campaign=campaign, collection_size=1000)
    add_topics(campaign, *topics)
    for name in "xyz":
        add_run(campaign, name, {t: " ".join(draw.sample(documents[1:], 7)) for t in topics})
    topic_ids = list(campaign.topics.values_list("pk", flat=True))

    def judge_one():
        grade = draw.choice([0, 0, 0, 1, None])
        pair = {"topic_id": draw.choice(topic_ids), "document": draw.choice(documents)}
        judge(campaign=campaign, user=assessor, grade=grade, note="why", **pair)

    def import_some():
        lines = [f"1 0 {each} {draw.randint(-1, 2)}\n" for each in draw.sample(documents, 3)]
        add_qrels(
            campaign, "".join(lines + [f"2 0 other{n} 0\n" for n in range(draw.choice([0, 600]))])
        )

    def withdraw():
        if source := campaign.sources.filter(kind="import").last():
            withdraw_source(campaign=campaign, source_id=source.pk)

    changes = [
        *[judge_one] * 12,
        *(import_some, import_some, withdraw),
        lambda: exclude_topic(campaign=campaign, key="1", reason="For now"),
        lambda: restore_topic(campaign=campaign, key="1"),
    ]
    for _ in range(60):
        for change in draw.choices(changes, k=draw.randint(1, 3)):
            change()
        asked = draw.sample(measures, draw.choice([2, 30]))
        scores, qrels = live_scores(campaign, asked), official_qrels(campaign)
        assert sorted(scores.qrels.rows()) == sorted(qrels.rows())
        fresh = gather(scores.runset, qrels, scores.topics, collection_size=1000)
        for measure in asked if scores.topics else []:
            expected = per_run_and_topic(measure, fresh, scores.runset)
            np.testing.assert_array_equal(scores.per_topic[measure], expected, measure.name)
