"""How time and memory grow at ten times TREC-8's size.

    python -m benchmarks.scale [--postgres URL]

Each size gets a new installation. The leaderboard is timed from a cold process, and as a page
straight after a judgment.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.campaign import POOLHOUSE, median_ms
from benchmarks.generate import generate
from benchmarks.site import Person, scratch_installation
from benchmarks.timing import print_table, time_process

SIZES = {
    "129 runs x 50 topics": {},
    "1,290 runs x 50 topics": {"runs": 1290},
    "129 runs x 500 topics": {"topics": 500},
    "1 run x 7,000 topics": {
        "runs": 1,
        "topics": 7000,
        "pool_depth": 10,
        "collection_size": 8_800_000,
    },
}


def measure(postgres: str | None, name: str) -> list[object]:
    with scratch_installation(postgres) as program:
        from assessments.judgments.record import judge
        from campaigns.lifecycle import find_campaign

        track = generate(program.folder / "track", **SIZES[name])
        program("create", "c")
        steps = [
            ["import", "c", "runs", track.runs[0].parent, "--teams", track.teams],
            ["pool", "c", "--depth", SIZES[name].get("pool_depth", 100)],
            ["import", "c", "qrels", track.qrels],
            ["export", "c", "leaderboard"],
        ]
        timings = [time_process([*POOLHOUSE, *step], repeats=1) for step in steps]
        campaign = find_campaign("c")
        organizer = Person(campaign, "organizer", "organizer", program.serve().port)
        topic = campaign.topics.first()

        def judge_one() -> None:
            document = topic.official_grades.filter(grade=0).first().document
            judge(
                campaign=campaign,
                user=organizer.user,
                topic_id=topic.pk,
                document=document,
                grade=1,
            )

        organizer.ask("leaderboard/")
        page = median_ms(lambda: organizer.ask("leaderboard/"), judge_one, repeats=5)
        pairs = len(track.qrels.read_text().splitlines())
    cells = [f"{timing.seconds:.1f} s, {timing.megabytes:,.0f} MB" for timing in timings]
    return [name, f"{pairs:,}", *cells, f"{page:.0f} ms"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL", help="a server on which to make a database")
    postgres = parser.parse_args().postgres
    # Django is set up once a process.
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        print_table(
            ["Size", "Pairs", "Import runs", "Pool", "Import qrels", "Cold leaderboard", "Page"],
            pool.map(partial(measure, postgres), SIZES),
        )
