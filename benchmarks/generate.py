"""Seeded run and qrels files shaped like a TREC ad hoc track.

    python -m benchmarks.generate FOLDER [--runs 129] [--topics 50] [--depth 1000]

Each topic has candidate documents of falling appeal. A run sees that appeal through noise, part
of it shared within its team, so runs overlap at the top as real ones do. The defaults give
TREC-8's size: a depth-100 pool near 87,000 pairs, all judged, about 5% of them relevant.

The files are as untidy as submitted ones: see `write_run`.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

COLLECTION_SIZE = 528_155
# Each source of documents, and the digits to which it pads its numbers.
SOURCES = {"FBIS3-": 0, "FBIS4-": 0, "FR940104-0-": 5, "FT921-": 0, "FT934-": 0, "LA010189-": 6}
RUNS_PER_TEAM = 3
RELEVANT_SHARE = 0.054


@dataclass(frozen=True)
class Track:
    qrels: Path
    runs: list[Path]
    # A runs.csv with the columns file, run and team.
    teams: Path


def generate(
    folder: Path,
    *,
    runs: int = 129,
    topics: int = 50,
    depth: int = 1000,
    pool_depth: int = 100,
    unjudged_topics: int = 0,
    collection_size: int = COLLECTION_SIZE,
    seed: int = 8,
) -> Track:
    """Write runs/*.txt, qrels.txt and runs.csv into the folder."""
    random = np.random.default_rng(seed)
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    width = min(collection_size, depth * (12 if runs > 1 else 2))
    candidates = np.stack(
        [random.choice(collection_size, width, replace=False) for _ in range(topics)]
    )
    appeal = -np.log(np.arange(width, dtype=np.float32) + 8)
    difficulty = random.uniform(0.7, 1.3, (topics, 1)).astype(np.float32)
    pooled = np.zeros(candidates.shape, dtype=bool)
    names = [f"run{number:03}" for number in range(runs)]

    def noise() -> np.ndarray:
        return random.standard_normal(candidates.shape, dtype=np.float32) * difficulty

    for number, name in enumerate(names):
        if number % RUNS_PER_TEAM == 0:
            team_noise, clumsiness = noise(), random.uniform(0.75, 1.92)
        scores = appeal + clumsiness * (0.85 * team_noise + 0.5 * noise())
        best = np.argpartition(-scores, min(depth, width - 1), axis=1)[:, :depth]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
        np.put_along_axis(pooled, best[:, :pool_depth], True, axis=1)
        topic, rank = np.indices(best.shape).reshape(2, -1)
        lines = pl.DataFrame({"topic": topic + 401, "rank": rank + 1}).select(
            "topic",
            pl.lit("Q0").alias("iteration"),
            document_ids(candidates[topic, best.ravel()]),
            "rank",
            pl.Series("score", scores[topic, best.ravel()] * 4.0 + 40.0, pl.Float64),
            pl.lit(name).alias("tag"),
        )
        write_run(lines, folder / "runs" / f"{name}.txt", number)

    topic, column = np.nonzero(pooled[: topics - unjudged_topics])
    merit = appeal[column] + random.normal(0, 1.1, len(topic))
    merit += random.normal(0, 0.5, topics)[topic]
    grade = np.searchsorted(np.quantile(merit, [1 - RELEVANT_SHARE, 0.985]), merit)
    qrels = {"topic": topic + 401, "iteration": 0, "id": document_ids(candidates[topic, column])}
    pl.DataFrame(qrels | {"grade": grade}).sort("topic", "id").write_csv(
        folder / "qrels.txt", separator=" ", include_header=False
    )
    teams = [f"team{number // RUNS_PER_TEAM:02}" for number in range(runs)]
    files = [f"{name}.txt" for name in names]
    pl.DataFrame({"file": files, "run": names, "team": teams}).write_csv(folder / "runs.csv")
    return Track(folder / "qrels.txt", [folder / "runs" / f for f in files], folder / "runs.csv")


def write_run(lines: pl.DataFrame, path: Path, number: int) -> None:
    """Some runs have tabs, trailing spaces, unsorted lines, exponents or 30-digit scores."""
    if number % 11 == 3:
        lines = lines.sort("topic", "document")
    lines.write_csv(
        path,
        separator="\t" if number % 3 == 1 else " ",
        line_terminator=" \n" if number % 8 == 5 else "\n",
        include_header=False,
        # Few decimals make ties, which real runs are full of.
        float_precision=28 if number % 20 == 9 else (4, 6, 3, 15, 2)[number % 5],
        float_scientific=number % 10 == 6,
    )


def document_ids(numbers: np.ndarray) -> pl.Series:
    """The id of each document of the collection, counted from 0."""
    source = numbers % len(SOURCES)
    number = pl.Series(numbers // len(SOURCES)).cast(pl.String)
    padded = number.str.zfill(pl.Series(list(SOURCES.values())).gather(source))
    return (pl.Series(list(SOURCES)).gather(source) + padded).alias("document")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a synthetic track's runs and qrels.")
    parser.add_argument("folder", type=Path)
    for option in ("runs", "topics", "depth", "pool-depth", "collection-size", "seed"):
        parser.add_argument(f"--{option}", type=int, default=argparse.SUPPRESS)
    generate(**vars(parser.parse_args()))
