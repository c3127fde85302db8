"""Importing a large corpus while someone else writes: python -m benchmarks.corpus [DOCUMENTS]"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
from filelock import FileLock

from benchmarks.timing import print_table, time_process

POOLHOUSE = [sys.executable, "-m", "poolhouse"]
WORDS_A_DOCUMENT = 56  # As in MS MARCO's passages.
# The least that any importer does: parse each line and insert it, in one transaction.
PLAIN_SCRIPT = """
import json, sqlite3, sys
with sqlite3.connect(sys.argv[2]) as database:
    database.execute("CREATE TABLE document (id UNIQUE, title, text)")
    rows = (tuple(json.loads(line).values()) for line in open(sys.argv[1]))
    database.executemany("INSERT INTO document VALUES (?, ?, ?)", rows)
"""


def texts(count: int) -> Iterator[str]:
    random = np.random.default_rng(1)
    words = [f"w{number:x}" for number in random.integers(2**20, size=100_000)]
    for start in random.integers(len(words) - WORDS_A_DOCUMENT, size=count):
        yield " ".join(words[start : start + WORDS_A_DOCUMENT])


def write_corpus(path: Path, numbers: np.ndarray) -> Path:
    with path.open("w") as file:
        for number, text in zip(numbers.tolist(), texts(len(numbers)), strict=True):
            print(json.dumps({"_id": f"d{number:08}", "title": text[:30], "text": text}), file=file)
    return path


def write_folder(path: Path, count: int) -> Path:
    path.mkdir()
    for number, text in enumerate(texts(count)):
        (path / f"d{number}.txt").write_text(text)
    return path


def measure(folder: Path, corpus: Path, count: int, run: Path | None = None) -> list[str]:
    """The import's time and memory, and how long another process waits to write meanwhile."""
    with tempfile.TemporaryDirectory(dir=folder) as data:
        os.environ.update(POOLHOUSE_DATA=data, DATABASE_URL="")
        for command in [["create", "c"]] + ([["import", "c", "runs", str(run)]] if run else []):
            subprocess.run([*POOLHOUSE, *command], check=True, capture_output=True)
        arguments = ["import", "c", "documents", corpus, *(["--only", "runs"] if run else [])]
        waits = []
        path = Path(data, "poolhouse.sqlite3")
        # It takes the two lock files as a server does.
        next_lock, writer_lock = (
            FileLock(f"{path}-{name}.lock", poll_interval=0.001) for name in ("next", "writer")
        )
        with ThreadPoolExecutor() as thread, closing(sqlite3.connect(path, timeout=120)) as other:
            importing = thread.submit(time_process, [*POOLHOUSE, *arguments], repeats=1)
            while not importing.done():
                start = time.perf_counter()
                with next_lock:
                    writer_lock.acquire()
                other.execute("BEGIN IMMEDIATE")
                if (wait := time.perf_counter() - start) > 0.001:
                    waits.append(1000 * wait)
                other.rollback()
                writer_lock.release()
                time.sleep(0.05)
        timing = importing.result()
    assert timing.output == f"Stored {count:,} documents.\n", timing.output
    figures = [timing.seconds, timing.cpu_seconds, timing.megabytes]
    return [f"{x:.1f}" for x in [*figures, *np.percentile(waits or [0], [50, 99])]]


def rows(folder: Path, count: int) -> Iterator[list[str]]:
    shuffled = np.random.default_rng(2).permutation(count)
    for order, numbers in (("in order", np.arange(count)), ("in random order", shuffled)):
        corpus = write_corpus(folder / "corpus.jsonl", numbers)
        script = [sys.executable, "-c", PLAIN_SCRIPT, corpus, folder / order]
        plain = time_process(script, repeats=1).seconds
        figures = measure(folder, corpus, count)
        yield [f"{count:,} lines, ids {order}", *figures, f"{float(figures[0]) / plain:.1f}x"]
    needed = range(0, count, 20)
    run = folder / "run.txt"
    run.write_text("".join(f"{n % 1000} Q0 d{n:08} 1 {n} run\n" for n in needed))
    yield ["The same, only a run's 5%", *measure(folder, corpus, len(needed), run), ""]
    files = count // 50
    small = write_folder(folder / "files", files)
    yield [f"{files:,} small files", *measure(folder, small, files), ""]


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    header = ["Corpus", "Seconds", "CPU seconds", "MB", "Writer's wait, median ms", "99%, ms"]
    with tempfile.TemporaryDirectory() as folder:
        print_table([*header, "Time of a bare INSERT script"], rows(Path(folder), count))


if __name__ == "__main__":
    main()
