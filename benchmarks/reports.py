"""How long each report page and chart takes, at TREC-8's size and with 7,000 topics.

    python -m benchmarks.reports [trec8] [many-topics]

Requests go through Django's test client as an organizer, so everything but the network counts.
The very first one also loads the runs into memory, and the first chart imports matplotlib.
No peer serves such pages; the yardstick is the 300 ms within which a page feels prompt.
"""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.generate import COLLECTION_SIZE, generate
from benchmarks.timing import print_table

SHAPES = {
    "trec8": {"runs": 129, "topics": 50, "depth": 1000, "pool_depth": 100},
    "many-topics": {"runs": 4, "topics": 7000, "depth": 100, "pool_depth": 5},
}
BUDGET = 0.3
REPEATS = 3
# These follow a page that is already shown, so the yardstick is not theirs.
FOLLOWING = ("Check", "Chart", "File")


def load(folder: Path, name: str) -> None:
    shape = SHAPES[name]
    track = generate(folder / name, **shape)
    topics = folder / name / "topics.tsv"
    topics.write_text("".join(f"{401 + n}\tTopic {401 + n}\n" for n in range(shape["topics"])))
    for arguments in (
        ["create", name],
        ["configure", name, "--collection-size", COLLECTION_SIZE],
        ["import", name, "topics", topics],
        ["import", name, "runs", track.runs[0].parent, "--teams", track.teams],
        ["pool", name, "--depth", shape["pool_depth"]],
        ["import", name, "qrels", track.qrels],
    ):
        command = [sys.executable, "-m", "poolhouse", *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True)


def addresses(campaign: Any) -> dict[str, str]:
    from django.urls import reverse

    from poolhouse.web.leaderboard.soundness import CHECKS

    first, second = campaign.runs.values_list("pk", flat=True)[:2]
    pair = f"?run={first}&run={second}"

    def url(name: str, *arguments: object) -> str:
        return reverse(name, args=[campaign.slug, *arguments])

    return {
        "Leaderboard": url("leaderboard"),
        "Run": url("run", first),
        "Run on one topic": url("run-topic", first) + "?topic=401",
        "Moving the slider": url("run-topic", first) + "?topic=401&k=50&beta=2",
        "Compare two runs": url("compare") + pair,
        "Compare on one topic": url("compare-topic") + pair + "&topic=401",
        "By topic": url("topic-scores"),
        "Soundness": url("soundness"),
        **{f"Check: {name}": url("soundness") + f"?table={name}" for name in CHECKS},
        "Chart: 11-point curve": url("run-chart", first, "curve") + "?look=wide",
        "Chart: cut-offs": url("run-chart", first, "cutoffs") + "?look=wide",
        "Chart: AP by topic": url("run-chart", first, "topics") + "?look=wide",
        "Chart: sawtooth": url("run-topic-chart", first) + "?topic=401&look=wide",
        "Chart: curves overlaid": url("compare-curves") + pair + "&look=wide",
        "Chart: differences by topic": url("compare-differences") + pair + "&look=wide",
        "Chart: relevant by depth": url("soundness-depths") + "?look=wide",
        "Chart: 11-point curve as PDF": url("run-chart", first, "curve") + "?format=pdf",
        "File: scores by topic as CSV": url("run", first) + "?format=csv",
        "File: the report for the team": url("run-report", first),
    }


def measure(name: str) -> Iterator[list[str]]:
    from django.test import Client

    from assessments.judgments.import_qrels import import_qrels
    from campaigns.lifecycle import find_campaign
    from campaigns.models import Role, User
    from poolhouse_core.formats.files import InputFile

    campaign, client = find_campaign(name), Client(SERVER_NAME="localhost")
    user = User.objects.create_user(f"organizer-of-{name}")
    campaign.memberships.create(user=user, role=Role.ORGANIZER)
    client.force_login(user)
    numbers = itertools.count()

    def judge() -> None:
        line = f"401 0 new-{next(numbers)} 1\n"
        import_qrels(campaign=campaign, files=[InputFile.of("one.txt", line.encode())])

    def fetch(address: str, judged: bool = False) -> tuple[float, float]:
        if judged:
            judge()
        headers = {"HX-Request": "true", "HX-Target": "at-cutoff"} if "&k=" in address else {}
        start, cpu_start = time.perf_counter(), time.process_time()
        response = client.get(address, headers=headers)
        response.getvalue()
        if response.status_code != 200:
            raise RuntimeError(f"{address} answered {response.status_code}.")
        return time.perf_counter() - start, time.process_time() - cpu_start

    for page, address in addresses(campaign).items():
        first, _ = fetch(address)
        again = statistics.median(fetch(address)[0] for _ in range(REPEATS))
        fresh, cpu = statistics.median_low(fetch(address, judged=True) for _ in range(REPEATS))
        times = [f"{seconds * 1000:,.0f}" for seconds in (first, again, fresh, cpu)]
        yield [page, *times, "" if page.startswith(FOLLOWING) else f"{fresh / BUDGET:.2f}"]


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"POOLHOUSE_DATA": f"{folder}/data", "DATABASE_URL": ""}
        from poolhouse.ops.startup import open_database

        open_database()
        for name in names:
            load(Path(folder), name)
            print(
                "{runs} runs x {topics:,} topics x {depth:,} documents\n".format_map(SHAPES[name])
            )
            times = ["First visit, ms", "Again, ms", "After a judgment, ms", "Its CPU, ms"]
            print_table(["Request", *times, "Share of 300 ms"], measure(name))


if __name__ == "__main__":
    main(sys.argv[1:] or list(SHAPES))
