"""A campaign's encoded runs, in the database and in memory."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import polars as pl

from campaigns.models import Campaign
from campaigns.storage import blobs
from campaigns.storage.cache import Cache
from campaigns.storage.database import writing
from pooling.models import PairBlock, Run
from pooling.runs import encoding
from pooling.runs.encoding import Dictionary, EncodedRun, Encoder
from pooling.runs.runset import RunSet

T = TypeVar("T")

_runsets: Cache[RunSet] = Cache(bytes_of=lambda runset: runset.nbytes)


def active_runs(campaign: Campaign) -> list[Run]:
    runs = campaign.runs.filter(withdrawn=False).select_related("team")
    return list(runs.defer("notes", "settings", "read_options"))


def load_runs(campaign: Campaign) -> tuple[list[Run], RunSet]:
    """The runs that are not withdrawn, and their rankings in the same order."""
    runs = active_runs(campaign)
    version = tuple(run.rankings_blob for run in runs)
    return runs, _runsets.get(campaign.uid, version, lambda: runset_of(campaign, runs))


def runset_of(
    campaign: Campaign, runs: Sequence[Run], reread: Mapping[int, pl.DataFrame] | None = None
) -> RunSet:
    """`reread` has, by primary key, ranked frames to use in place of some runs' stored rankings."""
    packed = blobs.get_many(run.rankings_blob for run in runs)
    encoded = dict(zip((run.pk for run in runs), map(encoding.unpack_run, packed), strict=True))
    dictionary = _dictionary(_block_keys(campaign))
    if reread:
        encoder = Encoder()
        again, gained = encoder.encode(list(map(encoder.draft, reread.values())), dictionary)
        encoded.update(zip(reread, again, strict=True))
        dictionary = encoding.merge([dictionary, gained])
    return RunSet.of(list(encoded.values()), dictionary, [run.ranked for run in runs])


def store_rankings(
    campaign: Campaign,
    encoder: Encoder,
    drafts: Sequence[EncodedRun],
    commit: Callable[[list[uuid.UUID]], T],
) -> T:
    """Encode the drafts, then call `commit` with their blobs, in the storing transaction."""
    while True:
        block_keys = _block_keys(campaign)
        runs, gained = encoder.encode(drafts, _dictionary(block_keys))
        keys = blobs.put_many(campaign, map(encoding.pack_run, runs))
        block = [blobs.put(campaign, encoding.pack_dictionary(gained))] if gained else []
        try:
            with writing(campaign):
                # Another import may have taken the same codes meanwhile.
                if _block_keys(campaign) == block_keys:
                    for key in block:
                        PairBlock.objects.create(
                            campaign=campaign, number=len(block_keys), blob=key
                        )
                    return commit(keys)
        except BaseException:
            blobs.discard(keys + block)
            raise
        blobs.discard(keys + block)


def _block_keys(campaign: Campaign) -> list[uuid.UUID]:
    return list(campaign.pair_blocks.values_list("blob", flat=True))


def _dictionary(block_keys: list[uuid.UUID]) -> Dictionary:
    return encoding.merge(map(encoding.unpack_dictionary, blobs.get_many(block_keys)))
