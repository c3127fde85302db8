"""A campaign's sample, in the database and in memory.

Its frame has topic, document, stratum and drawn. A pair that only an earlier draw with this seed
could have taken has no stratum.
"""

import io
import uuid
from collections.abc import Mapping

import polars as pl

from campaigns import blobs
from campaigns.memo import Memo
from campaigns.models import Campaign
from pooling.models import Sample
from pooling.models.pool import BY_SAMPLE
from pooling.sampling.draw import PAIR

_frames: Memo[pl.DataFrame] = Memo()


def current_sample(campaign: Campaign) -> Sample | None:
    """The latest draw, unless another kind of pool has replaced it."""
    return campaign.samples.filter(campaign__pool__strategy=BY_SAMPLE).order_by("pk").last()


def frame_of(sample: Sample) -> pl.DataFrame:
    key = sample.frame_blob
    return _frames.get(key, None, lambda: pl.read_parquet(blobs.get(key)))


def store_frame(campaign: Campaign, frame: pl.DataFrame) -> uuid.UUID:
    packed = io.BytesIO()
    frame.select(*PAIR, "stratum", "drawn").write_parquet(packed)
    return blobs.put(campaign, packed.getvalue())


def rename_in_sample(campaign: Campaign, new_ids: Mapping[str, str]) -> None:
    """Follow an accepted mapping of document ids. Call it in that transaction."""
    if sample := current_sample(campaign):
        frame = respelled(frame_of(sample), new_ids)
        sample.pk, sample.frame_blob = None, store_frame(campaign, frame)
        sample.save(force_insert=True)


def respelled(frame: pl.DataFrame, new_ids: Mapping[str, str]) -> pl.DataFrame:
    renamed = frame.with_columns(pl.col("document").replace(new_ids))
    # Of two spellings of one document, the one in the higher stratum stays.
    return renamed.sort("stratum", nulls_last=True, maintain_order=True).unique(
        PAIR, keep="first", maintain_order=True
    )
