"""The most assessors whose saves keep a 95th percentile of 100 ms.

    python -m benchmarks.capacity [--against CHECKOUT] [--postgres URL] [--processes N]

It bisects over runs of `benchmarks.load --same-campaign`. Another checkout, such as a release's,
runs its own version of that benchmark with this Python, and with its default number of processes.
"""

import argparse
import os
import re
import subprocess
import sys
from bisect import bisect_right
from pathlib import Path

from benchmarks.timing import print_table

LIMIT_MS = 100
ASSESSORS = [40, 60, 80, 100, 130, 160, 200]


def capacity(checkout: Path, options: list[str]) -> list[object]:
    tried = {}

    def slowest_saves(assessors: int) -> int:
        command = ["-m", "benchmarks.load", "--same-campaign", f"--assessors={assessors}", *options]
        output = subprocess.check_output(
            [sys.executable, *command],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout)},
            text=True,
        )
        # The last such cell is the median, 95th and 99th percentile of saves.
        tried[assessors] = int(re.findall(r"\d+ / (\d+) / \d+", output)[-1])
        return tried[assessors]

    most = [0, *ASSESSORS][bisect_right(ASSESSORS, LIMIT_MS, key=slowest_saves)]
    return [checkout.name, most, ", ".join(f"{n}: {ms} ms" for n, ms in sorted(tried.items()))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    given, options = parser.parse_known_args()
    rows = [capacity(Path(__file__).parents[1], [*options, f"--processes={given.processes}"])]
    if given.against:
        rows.append(capacity(given.against.resolve(), options))
    print_table(["Checkout", "Assessors", "95th percentile, by assessors"], rows)
