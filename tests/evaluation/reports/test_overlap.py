import json

import pytest

import poolhouse
from assessments.judgments.import_qrels import import_qrels
from campaigns.topics import import_topics
from evaluation.reports.overlap import rank_biased_overlap
from poolhouse_core.formats.files import InputFile
from pooling.runs.importing import import_runs


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ([1, 2, 3], [1, 2, 3], 1),
        ([1, 2], [3, 4], 0),
        # Nothing agrees at rank 1, which has a weight of 0.1, and all does from then on.
        ([1, 2], [2, 1], 0.9),
        ([1, 2], [1, 3], 0.1 + 0.9 / 2),
        ([1], [1, 2, 3], 1),
        ([2], [1, 2], 0.9 / 2),
        ([], [1], 0),
    ],
)
def test_rank_biased_overlap(a, b, expected):
    assert rank_biased_overlap(a, b) == pytest.approx(expected)
    assert rank_biased_overlap(b, a) == pytest.approx(expected)


def test_compare_shows_what_changed_before_anything_is_judged(campaign, as_organizer):
    topics = InputFile.of("t.tsv", b"1\tsofa\n2\tlamp\n3\tdesk\n4\tyurt\n")
    import_topics(campaign=campaign, files=[topics])
    runs = {"old": {"1": "ab", "2": "ab", "3": "a"}, "new": {"1": "ab", "2": "ac"}}
    for name, lists in runs.items():
        lines = (f"{t} Q0 {d} 0 {-r} {name}\n" for t in lists for r, d in enumerate(lists[t]))
        import_runs(campaign=campaign, files=[InputFile.of(name, "".join(lines).encode())])
    address = f"{campaign.get_absolute_url()}leaderboard/compare/"
    page = as_organizer.get(address)
    assert page.context["overlap"].means == pytest.approx(
        {"overlap": 0.5, "rank_biased_overlap": 1.55 / 3}
    )
    assert [row.title for row in page.context["page"]] == ["desk", "lamp", "sofa", "yurt"]
    assert "new</bdi> has no results for 2 topics" in page.text
    rows = as_organizer.get(address, {"topic": "2"}).context["rows"]
    assert [[each[:2] for each in row] for row in rows] == [
        [("a", 1), ("a", 1)],
        [("b", None), ("c", None)],
    ]
    download = as_organizer.get(address, {"format": "csv"})
    assert b"".join(download.streaming_content).splitlines()[1] == b"3,desk,1,0,0,0.0,0.0"


@pytest.mark.parametrize(("last", "verdict"), [("x", "no_difference"), ("y", "needs_judging")])
def test_no_judging_could_part_two_runs_with_the_same_rankings(
    campaign, as_organizer, last, verdict
):
    qrels = {topic: {"a": 1, "b": 0} for topic in "123"}
    runs = {name: {t: ["a", end] for t in "123"} for name, end in {"old": "x", "new": last}.items()}
    assert poolhouse.compare(qrels, runs, "P@10")[0].verdict == verdict
    import_qrels(campaign=campaign, files=[InputFile.of("q.json", json.dumps(qrels).encode())])
    files = [InputFile.of(f"{name}.json", json.dumps(run).encode()) for name, run in runs.items()]
    import_runs(campaign=campaign, files=files)
    page = as_organizer.get(f"{campaign.get_absolute_url()}leaderboard/compare/?measure=P@10")
    assert page.context["focus"].verdict == verdict
