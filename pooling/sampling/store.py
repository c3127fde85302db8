"""A campaign's sample, in the database and in memory.

Its frame has topic, document, stratum and drawn. A pair that only an earlier draw with this seed
could have taken has no stratum. Imported strata also have the `source` that they came from.
"""

import uuid
from collections.abc import Mapping

import polars as pl

from campaigns.models import Campaign
from campaigns.storage import blobs
from campaigns.storage.cache import Cache
from poolhouse_core.refusal import Refusal
from pooling.models import BY_SAMPLE, Sample
from pooling.sampling.design import PAIR

MAX_IMPORTED_STRATA = 100

_frames: Cache[pl.DataFrame] = Cache(bytes_of=pl.DataFrame.estimated_size)


def current_sample(campaign: Campaign) -> Sample | None:
    """The latest draw, unless another kind of pool has replaced it; else any imported strata."""
    drawn = campaign.samples.filter(campaign__pool__strategy=BY_SAMPLE).exclude(strata="")
    return drawn.order_by("pk").last() or _imported(campaign)


def import_strata(campaign: Campaign, source_id: int, lines: pl.DataFrame) -> list[str]:
    """Keep the strata of sampled qrels, in place of any for the same topics. Returns notes."""
    frame = lines.drop_nulls("stratum").select(
        pl.col(PAIR).cast(pl.String),
        pl.col("stratum").rank("dense").over("topic").cast(pl.Int32),
        drawn=pl.col("grade") >= 0,
        source=pl.lit(source_id, pl.Int64),
    )
    if frame.filter(pl.col("stratum") > MAX_IMPORTED_STRATA).height:
        raise Refusal(
            f"A topic has more than {MAX_IMPORTED_STRATA} strata. Check the columns: topic "
            "iteration document stratum grade."
        )
    if before := _imported(campaign):
        frame = pl.concat([frame_of(before).join(frame, "topic", "anti"), frame])
    imported = campaign.samples.create(strata="", seed=0, frame_blob=store_frame(campaign, frame))
    if current_sample(campaign) == imported:
        return []
    return ["Estimates use the sample drawn here, not these strata, while it is the pool."]


def drop_imported_strata(campaign: Campaign, source_id: int) -> None:
    if (before := _imported(campaign)) and source_id in frame_of(before)["source"]:
        campaign.samples.filter(strata="").update(withdrawn=True)
        if (rest := frame_of(before).filter(pl.col("source") != source_id)).height:
            campaign.samples.create(strata="", seed=0, frame_blob=store_frame(campaign, rest))


def _imported(campaign: Campaign) -> Sample | None:
    return campaign.samples.filter(strata="", withdrawn=False).order_by("pk").last()


def frame_of(sample: Sample) -> pl.DataFrame:
    key = sample.frame_blob
    return _frames.get(key, None, lambda: blobs.get_frame(key))


def store_frame(campaign: Campaign, frame: pl.DataFrame) -> uuid.UUID:
    return blobs.put_frame(campaign, frame.select(*PAIR, "stratum", "drawn", pl.col("^source$")))


def rename_in_sample(campaign: Campaign, new_ids: Mapping[str, str]) -> None:
    """Follow an accepted mapping of document ids. Call it in that transaction."""
    for sample in filter(None, {current_sample(campaign), _imported(campaign)}):
        frame = respelled(frame_of(sample), new_ids)
        sample.pk, sample.frame_blob = None, store_frame(campaign, frame)
        sample.save(force_insert=True)


def respelled(frame: pl.DataFrame, new_ids: Mapping[str, str]) -> pl.DataFrame:
    renamed = frame.with_columns(pl.col("document").replace(new_ids))
    # Of two spellings of one document, the one in the higher stratum stays.
    return renamed.sort("stratum", nulls_last=True, maintain_order=True).unique(
        PAIR, keep="first", maintain_order=True
    )
