"""A sample's design (strata by best rank, each with a rate), and drawing the sample."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from poolhouse_core.refusal import Refusal
from pooling.pools.selection import MAX_DEPTH, PoolSpec
from pooling.runs.runset import TopicRuns

USUAL_STRATA = "10:100%, 30:30%, 100:10%"
MAX_STRATA = 10
MAX_SEED = 2**31 - 1
MIN_PERCENT = 0.01
STRATUM = re.compile(r"(?:(\d{1,9})[-–])?(\d{1,9})[:=](\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})(%?)")

PAIR = ["topic", "document"]


class Stratum(NamedTuple):
    """The documents whose best rank in any run is from `first` to `last`."""

    first: int
    last: int
    percent: float

    @property
    def ranks(self) -> str:
        return f"{self.first}–{self.last}" if self.first < self.last else str(self.last)


@dataclass(frozen=True)
class Design:
    strata: tuple[Stratum, ...]
    seed: int
    runs_per_team: int | None = None

    def __post_init__(self) -> None:
        PoolSpec(depth=self.depth, runs_per_team=self.runs_per_team)
        if not 0 <= self.seed <= MAX_SEED:
            raise Refusal(f"The seed must be from 0 to {MAX_SEED:,}.")

    @classmethod
    def of(cls, strata: str, seed: int, runs_per_team: int | None = None) -> Self:
        return cls(parse_strata(strata), seed, runs_per_team)

    @property
    def depth(self) -> int:
        return self.strata[-1].last

    @property
    def written(self) -> str:
        return ", ".join(f"{each.last}:{each.percent:.12g}%" for each in self.strata)


def parse_strata(text: str) -> tuple[Stratum, ...]:
    """From "10:100%, 100:20%", or the same as "1-10:1 11-100:0.2"."""
    closed_up = re.sub(r" ?([-–:=]) ?| (%)", r"\1\2", " ".join(text.split()))
    parts = re.findall(r"[^ ,;]+", closed_up)
    if not 1 <= len(parts) <= MAX_STRATA:
        raise Refusal(f"Give from 1 to {MAX_STRATA} strata, as in {USUAL_STRATA}.")
    strata: list[Stratum] = []
    for part in parts:
        strata.append(_stratum(part, strata[-1].last + 1 if strata else 1))
    return tuple(strata)


def _stratum(part: str, first: int) -> Stratum:
    if not (match := STRATUM.fullmatch(part)):
        raise Refusal(
            f"{part[:40]!r} is not a stratum. Give a last rank and a rate, as in {USUAL_STRATA}."
        )
    start, last, rate, percent_sign = match.groups()
    if start and int(start) != first:
        raise Refusal(f"{part} must start at rank {first}: strata leave no gap and do not overlap.")
    if not first <= int(last) <= MAX_DEPTH:
        raise Refusal(
            f"{part} must end at a rank from {first:,} to {MAX_DEPTH:,}. List strata from the top."
        )
    if not percent_sign and float(rate) > 1:
        raise Refusal(f"The rate in {part} is over 1. If it is a percentage, write {part}%.")
    percent = round(float(rate) * (1 if percent_sign else 100), 9)
    if not MIN_PERCENT <= percent <= 100:
        raise Refusal(
            f"The rate in {part} must be from {MIN_PERCENT}% to 100%: a stratum that is not "
            "sampled cannot be estimated."
        )
    return Stratum(first, int(last), percent)


# The design's strata are numbered from 1. Stratum 0 holds pairs graded before the draw.
KNOWN = 0
# A stratum needs two drawn documents for its variance to be estimated.
MIN_DRAWN = 2
NO_PAIRS = pl.DataFrame(schema={"topic": pl.String, "document": pl.String})


def population(topics: Mapping[str, TopicRuns], depth: int) -> pl.DataFrame:
    """topic, document, code, best_rank and a hash of the pair, for the pool to this depth."""
    sizes = [len(topic.documents) for topic in topics.values()]
    pairs = pl.DataFrame(
        {
            "topic": pl.Series(list(topics)).gather(np.repeat(np.arange(len(topics)), sizes)),
            "document": pl.concat(topic.documents for topic in topics.values()),
            "code": np.concatenate(list(map(np.arange, sizes))),
            "best_rank": np.concatenate([topic.best_ranks for topic in topics.values()]),
        }
    ).filter(pl.col("best_rank") <= depth)
    # polars' own hash may change between versions, and a stored seed must not change its meaning.
    names = pairs.select(pl.concat_str(PAIR, separator="\0").cast(pl.Binary)).to_series()
    digests = b"".join(blake2b(name, digest_size=8).digest() for name in names.to_list())
    return pairs.with_columns(hash=np.frombuffer(digests, "<u8"))


def draw(pairs: pl.DataFrame, design: Design, known: pl.DataFrame = NO_PAIRS) -> pl.DataFrame:
    """A `population` with each pair's stratum, and whether it is drawn.

    Each pair gets a random key, and each stratum draws its pairs with the lowest keys. A key
    depends only on the seed and the pair. So a higher rate keeps what a lower one drew, and a pair
    keeps its key when a late run moves it to another stratum.
    """
    lasts = [stratum.last for stratum in design.strata]
    by_rank = np.searchsorted(lasts, pairs["best_rank"].to_numpy()) + 1
    percents = dict(enumerate([100.0, *(stratum.percent for stratum in design.strata)]))
    cell = "topic", "stratum"
    wanted = pl.len().over(cell) * pl.col("stratum").replace_strict(percents) / 100
    return (
        pairs.with_columns(
            by_rank=by_rank, random_key=_random_keys(pairs["hash"].to_numpy(), design.seed)
        )
        .join(known.select(*PAIR, known=KNOWN), on=PAIR, how="left", maintain_order="left")
        .with_columns(stratum=pl.coalesce("known", "by_rank").cast(pl.Int32))
        .with_columns(
            drawn=pl.col("random_key").rank("ordinal").over(cell)
            <= wanted.round(9).ceil().clip(MIN_DRAWN),
        )
        .drop("by_rank", "random_key", "known", "hash")
    )


def _random_keys(hashes: np.ndarray, seed: int) -> np.ndarray:
    """SplitMix64's output for the seed, in the stream that starts at each hash."""
    keys: np.ndarray = hashes + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return keys
