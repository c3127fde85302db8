"""BM25 against bm25s, in memory and as a whole command, and searching through the page.

    python -m benchmarks.indexing [--documents 100000] [--queries 1000]

The text is seeded: English function words among made-up words with English endings, as frequent as
Zipf's law says, in sentences. In memory, both sides start from strings, stem with Snowball, and end
with the best 1,000 ids for each query.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import bm25s
import numpy as np
import polars as pl
import Stemmer

from benchmarks.timing import print_table, time_process
from poolhouse.ops.startup import open_database
from pooling.retrieval.corpus import Corpus
from pooling.retrieval.ranked import bm25_run
from pooling.retrieval.settings import BM25

FUNCTION_WORDS = "the of and to in a is that for it as was with be by on not this are or at"
ENDINGS = ("", "", "", "s", "ed", "ing", "ation", "ly")
VOCABULARY = 300_000
DEPTH = 1000
PEER = """
import json, sys, bm25s, Stemmer
documents = [json.loads(line) for line in open(sys.argv[1])]
topics = [line.rstrip().split("\\t") for line in open(sys.argv[2])]
words = dict(stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False)
index = bm25s.BM25(k1=1.2, b=0.75)
index.index(bm25s.tokenize([each["text"] for each in documents], **words), show_progress=False)
queries = bm25s.tokenize([query for _, query in topics], return_ids=False, **words)
found, scores = index.retrieve(queries, k=1000, show_progress=False)
with open(sys.argv[3], "w") as run:
    for (topic, _), rows, values in zip(topics, found.tolist(), scores.tolist()):
        for rank, (row, score) in enumerate(zip(rows, values), 1):
            run.write(f"{topic} Q0 {documents[row]['id']} {rank} {score} bm25s\\n")
"""


def vocabulary() -> pl.Series:
    random = np.random.default_rng(1)
    syllables = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
    picks = random.integers(len(syllables), size=(VOCABULARY, 4)).tolist()
    made_up = [
        "".join(syllables[at] for at in pick[: 2 + (rank > 1000) + (rank > 50_000)])
        + ENDINGS[rank % len(ENDINGS)]
        for rank, pick in enumerate(picks)
    ]
    return pl.Series([*FUNCTION_WORDS.split(), *made_up])


def texts(words: pl.Series, count: int, mean_length: int, seed: int) -> pl.Series:
    random = np.random.default_rng(seed)
    lengths = 2 + random.negative_binomial(4, 4 / (mean_length + 2), count)
    ranks = (len(words) ** random.random(lengths.sum())).astype(int) - 1
    word, place = pl.col("word"), pl.int_range(pl.len()) % 17
    return (
        pl.DataFrame({"text": np.repeat(np.arange(count), lengths), "word": words.gather(ranks)})
        .with_columns(
            word=pl.when(place == 0).then(word.str.to_titlecase()).otherwise(word)
            + pl.when(place == 16).then(pl.lit(".")).otherwise(pl.lit(""))
        )
        .group_by("text", maintain_order=True)
        .agg(word.str.join(" "))["word"]
    )


def frames(words: pl.Series, count: int) -> Iterator[pl.DataFrame]:
    for start in range(0, count, 5000):
        size = min(5000, count - start)
        ids = [f"doc{number}" for number in range(start, start + size)]
        yield pl.DataFrame({"id": ids, "text": texts(words, size, 100, seed=start)})


def timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def against_bm25s(documents: list[pl.DataFrame], queries: list[str]) -> None:
    ids, strings = (pl.concat(documents)[column].to_list() for column in ("id", "text"))
    tokenize = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )
    peer, settings, built = bm25s.BM25(k1=1.2, b=0.75), BM25(depth=DEPTH), []
    topics = {str(number): query for number, query in enumerate(queries)}

    def index() -> None:
        built.append(Corpus(documents, settings.analyzer))
        assert built[0].words.counts.nnz

    ours = [timed(index), timed(lambda: bm25_run(built[0], topics, settings))]
    retrieve = partial(peer.retrieve, corpus=np.array(ids), k=DEPTH, show_progress=False)
    theirs = [
        timed(lambda: peer.index(tokenize(strings), show_progress=False)),
        timed(lambda: retrieve(tokenize(queries, return_ids=False))),
    ]
    print(f"| BM25, {len(ids):,} documents | Poolhouse (CPU) | bm25s (CPU) | Times as fast |")
    print("|---|--:|--:|--:|")
    steps = ("Index", f"Retrieve for {len(queries):,} queries", "Both")
    for step, (wall, cpu), (peer_wall, peer_cpu) in zip(
        steps, [*ours, np.sum(ours, axis=0)], [*theirs, np.sum(theirs, axis=0)], strict=True
    ):
        print(
            f"| {step} | {wall:.2f} s ({cpu:.2f}) | {peer_wall:.2f} s ({peer_cpu:.2f}) "
            f"| {peer_wall / wall:.1f} |"
        )


def whole_command(program: list[str], corpus: Path, queries: list[str]) -> None:
    """Both from a cold start to a run that is kept. The peer reads the file that was imported."""
    topics = corpus.with_name("topics.tsv")
    rows = []
    for count in (50, len(queries)):
        topics.write_text("".join(f"{n}\t{query}\n" for n, query in enumerate(queries[:count], 1)))
        subprocess.run([*program, "import", "B", "topics", topics], check=True, capture_output=True)
        ours = time_process([*program, "baseline", "B", "bm25"], repeats=1)
        peer = [sys.executable, "-c", PEER, corpus, topics, corpus.with_name("run.txt")]
        theirs = time_process(peer, repeats=1)
        cells = [
            f"{t.seconds:.1f} s ({t.cpu_seconds:.1f}), {t.megabytes:.0f} MB" for t in (ours, theirs)
        ]
        rows.append([f"{count:,} topics", *cells, f"{theirs.seconds / ours.seconds:.1f}"])
    print()
    print_table(["`poolhouse baseline`", "Poolhouse (CPU)", "bm25s (CPU)", "Times as fast"], rows)


def searching(queries: list[str]) -> None:
    """Whole requests for the search page, with its passages, in this process."""
    open_database()
    from django.test import Client
    from django.urls import reverse

    from campaigns.models import Campaign, Role, User
    from pooling.retrieval.indexes import build_index

    campaign, user, client = Campaign.objects.get(), User.objects.create_user("assessor"), Client()
    campaign.memberships.create(user=user, role=Role.ASSESSOR)
    client.force_login(user)
    address = reverse("topic-search", args=[campaign.slug, campaign.topics.all()[0].pk])

    def search(query: str) -> None:
        page = client.get(address, {"q": query}, headers={"Host": "localhost"}).text
        assert "<mark>" in page or "No document matches" in page

    built, _ = timed(lambda: build_index(campaign, campaign.language))
    pairs = [query.replace(".", "").split()[-2:] for query in queries[:50]]
    pairs = [(a, b) for a, b in pairs if len(a) > 3 and len(b) > 3]
    kinds = {
        "Ranked": queries[:50],
        "Phrase": [f'"{a} {b}"' for a, b in pairs],
        "Truncation": [f"{a[:4]}* AND {b[:4]}*" for a, b in pairs],
        "Proximity": [f"{a} NEAR/10 {b}" for a, b in pairs],
    }
    search(queries[-1])
    rows = []
    for kind, asked in kinds.items():
        wall, cpu = 1000 * np.transpose([timed(partial(search, query)) for query in asked])
        rows.append(
            [kind, f"{np.median(wall):.0f} ms ({np.median(cpu):.0f})", f"{max(wall):.0f} ms"]
        )
    print_table([f"The search page (indexed in {built:.1f} s)", "Median (CPU)", "Slowest"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--queries", type=int, default=1000)
    arguments = parser.parse_args()
    words = vocabulary()
    documents = list(frames(words, arguments.documents))
    queries = texts(words, arguments.queries, 6, seed=7).to_list()
    against_bm25s(documents, queries)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(POOLHOUSE_DATA=folder, DATABASE_URL="")
        program, corpus = [sys.executable, "-m", "poolhouse"], Path(folder, "documents.jsonl")
        pl.concat(documents).write_ndjson(corpus)
        for step in (["create", "B"], ["import", "B", "documents", corpus]):
            subprocess.run([*program, *step], check=True, capture_output=True)
        whole_command(program, corpus, queries)
        searching(queries)


if __name__ == "__main__":
    main()
