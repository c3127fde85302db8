"""Scoring, side by side with the peers that are installed.

    python -m benchmarks.scoring [--without ranx] [--only many]

Every tool computes AP, P@10, R@1000, nDCG@10 and RR, and its MAP is checked against ours.
"""

import argparse
import gzip
import importlib.util
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks import real, scoring_dicts
from benchmarks.generate import Track, generate
from benchmarks.scoring_peers import NAMES, TREC_NAMES
from benchmarks.timing import Timing, print_table, time_process

PEERS = ("trec_eval", "pytrec_eval", "ir_measures", "ranx")
SCRIPTS = Path(sys.executable).parent
# trec_eval takes one run at a time, and version 9 cannot read it from a pipe.
LOOP = """for run; do case "$run" in
    *.gz) gzip -dc "$run" > "$0.run" && trec_eval {flags} "$0" "$0.run";;
    *) trec_eval {flags} "$0" "$run";;
esac || exit 1; done"""
# ranx breaks ties its own way.
TOLERANCE = 0.002


@dataclass(frozen=True)
class Job:
    title: str
    qrels: Path
    runs: list[Path]
    peers: Sequence[str] = PEERS[:2]
    measures: str = "usual"
    repeats: int = 3


@dataclass
class Jobs:
    folder: Path

    @cached_property
    def track(self) -> Track:
        return generate(self.folder / "track", unjudged_topics=2)

    def job(self, name: str) -> Job:
        if name not in real.NAMES:
            return getattr(self, name)()
        track = real.real_track(name, self.folder)
        return Job(name, track.qrels, track.runs, PEERS[:3])

    def many(self) -> Job:
        return Job("129 runs x 50,000 lines", self.track.qrels, self.track.runs, PEERS)

    def large(self) -> Job:
        track = generate(
            self.folder / "large", runs=1, topics=7000, pool_depth=20, collection_size=8_841_823
        )
        return Job("1 run of 7,000 topics x 1,000", track.qrels, track.runs, PEERS)

    def one(self) -> Job:
        track = self.track
        return Job("1 run of 50,000 lines", track.qrels, track.runs[:1], PEERS, repeats=10)

    def all_trec(self) -> Job:
        return Job("129 runs, all_trec", self.track.qrels, self.track.runs, measures="all_trec")

    def gzipped(self) -> Job:
        runs = [self.folder / f"{run.name}.gz" for run in self.track.runs]
        for run, copy in zip(self.track.runs, runs, strict=True):
            copy.write_bytes(gzip.compress(run.read_bytes(), compresslevel=4))
        return Job("129 runs, gzipped", self.track.qrels, runs)


def command(tool: str, job: Job) -> list[object]:
    flags = [f"-m{name}" for name in (TREC_NAMES if job.measures == "usual" else ["all_trec"])]
    if tool == "poolhouse":
        # Like the Python peers, this leaves out the topics that a run skips.
        return [SCRIPTS / "poolhouse", "eval", "--compat=9", *flags, job.qrels, *job.runs]
    if tool == "trec_eval":
        return ["sh", "-c", LOOP.format(flags=" ".join(flags)), job.qrels, *job.runs]
    if tool == "ir_measures" and len(job.runs) == 1:
        return [SCRIPTS / "ir_measures", job.qrels, *job.runs, *NAMES]
    peers = [sys.executable, "-m", "benchmarks.scoring_peers"]
    return [*peers, tool, job.measures, job.qrels, *job.runs]


def rows(job: Job, peers: Sequence[str]) -> Iterator[list[str]]:
    def row(title: str, tool: str, timing: Timing) -> list[str]:
        figures = f"{timing.seconds:.2f} {timing.cpu_seconds:.2f} {timing.megabytes:,.0f}".split()
        return [title, tool, *figures, f"{timing.seconds / ours.seconds:.1f}x"]

    ours = time_process(command("poolhouse", job), repeats=job.repeats)
    yield row(job.title, "**poolhouse**", ours)
    for peer in (peer for peer in job.peers if peer in peers):
        theirs = time_process(command(peer, job), repeats=job.repeats, budget=8)
        pairs = list(zip(_maps(ours), _maps(theirs), strict=True))
        if not pairs or any(abs(a - b) > TOLERANCE for a, b in pairs):
            raise SystemExit(f"{peer} and poolhouse disagree on MAP: {job.title}")
        yield row("", peer, theirs)


def _maps(timing: Timing) -> list[float]:
    return [float(v) for v in re.findall(r"(?m)^(?:map|AP)\s+(?:all\s+)?(\S+)$", timing.output)]


def _is_installed(peer: str) -> bool:
    return bool(shutil.which(peer) if peer == "trec_eval" else importlib.util.find_spec(peer))


def main() -> None:
    names = [*real.NAMES, "many", "large", "one", "all_trec", "gzipped"]
    parser = argparse.ArgumentParser(description="Time scoring against its peers.")
    parser.add_argument("--only", action="append", choices=[*names, "dicts"])
    parser.add_argument("--without", action="append", choices=PEERS, default=[])
    arguments = parser.parse_args()
    chosen = arguments.only or [*names, "dicts"]
    peers = [peer for peer in PEERS if peer not in arguments.without and _is_installed(peer)]
    if absent := [peer for peer in PEERS if peer not in peers]:
        print(f"Not timed: {', '.join(absent)}.\n")
    with tempfile.TemporaryDirectory() as folder:
        jobs = Jobs(Path(folder))
        print_table(
            ["Files to scores", "Tool", "Seconds", "CPU seconds", "Peak MB", "Time over ours"],
            (row for name in names if name in chosen for row in rows(jobs.job(name), peers)),
            labels=2,
        )
        if "dicts" in chosen and "pytrec_eval" in peers:
            scoring_dicts.report(jobs.track)


if __name__ == "__main__":
    main()
