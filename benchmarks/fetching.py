"""The whole `poolhouse fetch` command, against a stand-in engine that takes 50 ms to answer.

    python -m benchmarks.fetching [--topics 1000] [--documents 20000]

The target is under 10 seconds for 1,000 topics. Each hit has a title, a text and three fields.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.timing import print_table, time_process
from tests.stand_ins import Request, StandIn

PROGRAM = [sys.executable, "-m", "poolhouse"]
ANSWER_SECONDS = 0.05


def hit(number: int) -> dict[str, Any]:
    fields = {
        "title": f"Product {number}",
        "description": f"All about product {number}. " * 10,
        "brand": f"Brand {number % 50}",
        "price": number % 200,
        "image": f"{number}.jpg",
    }
    return {"_id": f"p{number}", "_source": fields}


def poolhouse(*arguments: object) -> None:
    subprocess.run([*PROGRAM, *map(str, arguments)], check=True, capture_output=True)


def rows(topics: Path) -> Iterator[list[object]]:
    for depth in 10, 100:
        poolhouse("create", name := f"depth-{depth}")
        poolhouse("import", name, "topics", topics)
        command = [*PROGRAM, "fetch", name, "live", "--connection", "shop", "--depth", depth]
        for label in "First", "Again":
            took = time_process(command, repeats=1)
            figures = f"{took.seconds:.1f}", f"{took.cpu_seconds:.1f}", f"{took.megabytes:.0f}"
            yield [label, depth, *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, default=1000)
    parser.add_argument("--documents", type=int, default=20_000)
    arguments = parser.parse_args()
    hits = list(map(hit, range(arguments.documents)))

    def answer(request: Request) -> dict[str, Any]:
        time.sleep(ANSWER_SECONDS)
        return {"hits": {"hits": random.Random(request.body).sample(hits, request.json["size"])}}

    with tempfile.TemporaryDirectory() as folder, StandIn(answer) as engine:
        os.environ.update(POOLHOUSE_DATA=folder, DATABASE_URL="")
        topics = Path(folder, "topics.tsv")
        topics.write_text("".join(f"{n}\tquery {n}\n" for n in range(arguments.topics)))
        poolhouse("connect", "shop", "--kind", "opensearch", "--url", engine.url)
        print_table(["Fetch", "Depth", "Seconds", "CPU seconds", "Peak MB"], rows(topics))


if __name__ == "__main__":
    main()
