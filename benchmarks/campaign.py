"""Importing, pooling and rescoring, beside trectools and pytrec_eval.

    python -m benchmarks.campaign

It uses the real campaigns in ../shared/data, and a generated one of TREC-8's size.
"""

import statistics
import sys
import time
from collections.abc import Callable

from benchmarks import real
from benchmarks.generate import Track, generate
from benchmarks.site import Person, scratch_installation
from benchmarks.timing import print_table, time_process

POOLHOUSE = [sys.executable, "-m", "poolhouse"]
TRECTOOLS = """
import sys
from trectools import TrecPoolMaker, TrecRun
runs = [TrecRun(path) for path in sys.argv[1:]]
pool = TrecPoolMaker().make_pool(runs, strategy="topX", topX=100)
print(pool.get_total_pool_size())
"""
OURS = ["AP", "P@10", "R@1000", "nDCG@10", "RR"]
THEIRS = ["map", "P_10", "recall_1000", "ndcg_cut_10", "recip_rank"]


def median_ms(work: Callable[[], object], before: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def import_and_pool(program, name: str, track: Track) -> list[object]:
    program("create", name)
    steps = [
        ["import", name, "runs", *track.runs, "--teams", track.teams],
        ["pool", name, "--depth", 100],
    ]
    ours = [time_process([*POOLHOUSE, *step], repeats=1) for step in steps]
    peer = time_process([sys.executable, "-c", TRECTOOLS, *track.runs], repeats=1)
    program("import", name, "qrels", track.qrels)
    seconds = sum(step.seconds for step in ours)
    return [
        name,
        f"{ours[0].seconds:.1f} + {ours[1].seconds:.1f} s",
        f"{max(step.megabytes for step in ours):.0f} MB",
        f"{peer.seconds:.1f} s, {peer.megabytes:.0f} MB",
        f"{peer.seconds / seconds:.1f}x",
    ]


def rescore(port: int, name: str, track: Track) -> list[object]:
    import pytrec_eval

    from assessments.judgments.record import judge
    from campaigns.lifecycle import find_campaign
    from evaluation.scores.campaign import live_scores
    from evaluation.scores.gather import gather
    from poolhouse_core.measures import parse_measures

    campaign, measures = find_campaign(name), parse_measures(OURS)
    organizer = Person(campaign, f"organizer-{name}", "organizer", port)
    topics = list(campaign.topics.all())
    turns = iter(range(10**6))

    def judge_one() -> None:
        topic = topics[next(turns) % len(topics)]
        pair = topic.official_grades.filter(grade=0).first()
        judge(
            campaign=campaign,
            user=organizer.user,
            topic_id=topic.pk,
            document=pair.document,
            grade=1,
        )

    def after_a_judgment() -> None:
        scores = live_scores(campaign, measures)
        for measure in measures:
            scores.summary(measure)

    scores = live_scores(campaign, measures)

    def every_topic() -> None:
        rankings = gather(scores.runset, scores.qrels, scores.topics, grades=scores.grades)
        for measure in measures:
            measure.per_topic(rankings)

    runs = []
    for path in track.runs:
        with path.open() as lines:
            runs.append(pytrec_eval.parse_run(lines))
    qrels = pytrec_eval.parse_qrel(track.qrels.read_text().splitlines())

    def with_pytrec_eval() -> None:
        evaluator = pytrec_eval.RelevanceEvaluator(qrels, THEIRS)
        for run in runs:
            evaluator.evaluate(run)

    peer = median_ms(with_pytrec_eval, lambda: None, repeats=3)
    runs.clear()
    live, whole = median_ms(after_a_judgment, judge_one), median_ms(every_topic, lambda: None)
    organizer.ask("leaderboard/")
    page = median_ms(lambda: organizer.ask("leaderboard/"), judge_one)
    return [
        name,
        f"{peer:,.0f} ms",
        f"{live:.1f} ms, {peer / live:.0f}x",
        f"{whole:.1f} ms, {peer / whole:.0f}x",
        f"{page:.0f} ms",
    ]


def main() -> None:
    with scratch_installation() as program:
        tracks = {name: real.real_track(name, program.folder) for name in real.NAMES}
        tracks["trec8-size"] = generate(program.folder / "track")
        print_table(
            ["Campaign", "Import + pool", "Peak memory", "trectools: read and pool", "Ratio"],
            (import_and_pool(program, *each) for each in tracks.items()),
        )
        port = program.serve().port
        print_table(
            ["Campaign", "pytrec_eval", "After a judgment", "Every topic anew", "Leaderboard page"],
            (rescore(port, *each) for each in tracks.items()),
        )


if __name__ == "__main__":
    main()
