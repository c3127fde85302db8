"""A shared task's phase, and the rules for its teams."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

import polars as pl

from campaigns.lifecycle import configure_campaign
from campaigns.models import Campaign, Phase
from campaigns.storage import blobs
from campaigns.storage.cache import Cache
from campaigns.storage.database import writing
from poolhouse_core.formats.files import InputFile
from poolhouse_core.ids.spaces import SPACE_SIGN
from poolhouse_core.refusal import Refusal

_valid_ids: Cache[pl.Series] = Cache(2)


def set_phase(*, campaign: Campaign, phase: str) -> None:
    """In a shared task the scores are public in the last phase, and in no other."""
    with writing(campaign):
        campaign.refresh_from_db(fields=["phase", "scores_public"])
        if phase == campaign.phase:
            return
        public = campaign.scores_public if phase == Phase.ONGOING else phase == Phase.PUBLISHED
        closed = (
            {}
            if public
            else dict.fromkeys(["qrels_public", "rankings_public", "text_public"], False)
        )
        configure_campaign(campaign=campaign, phase=phase, scores_public=public, **closed)


def follow_publishing(campaign: Campaign, *, public: bool) -> None:
    """Keep a shared task's phase in step when its scores are published or unpublished."""
    if public and campaign.phase in (Phase.SET_UP, Phase.SUBMISSIONS):
        raise Refusal(
            f"Scores stay private in the {campaign.phase} phase. Move to the judging phase under "
            "Settings, Shared task, or with `poolhouse rules`, and then publish."
        )
    if campaign.phase in (Phase.JUDGING, Phase.PUBLISHED):
        configure_campaign(campaign=campaign, phase=Phase.PUBLISHED if public else Phase.JUDGING)


def set_deadline(*, campaign: Campaign, local_time: datetime | None, time_zone: str) -> None:
    """`local_time` is what a clock in that zone shows. The deadline includes that whole minute."""
    if time_zone not in available_timezones():
        raise Refusal(f"There is no time zone called {time_zone}. Try Europe/Berlin, or UTC.")
    if local_time and not 1970 <= local_time.year < 3000:
        raise Refusal(
            f"The year {local_time.year} is too far off. For no deadline, leave it empty."
        )
    deadline = local_time and local_time.replace(second=59, tzinfo=ZoneInfo(time_zone))
    configure_campaign(campaign=campaign, deadline=deadline, time_zone=time_zone)


def read_valid_ids(file: InputFile) -> pl.Series:
    lines = pl.concat(
        [pl.Series([block.decode()]).str.split("\n").explode() for block in file.blocks()]
        or [pl.Series([""])]
    ).str.strip_chars()
    if (bad := lines.str.contains(r"\s").arg_true()).len():
        cause = "The line has more than one word."
        raise file.refusal(cause, "List one document id per line, with ␣ for a space.", bad[0] + 1)
    ids = lines.filter(lines != "").str.replace_all(SPACE_SIGN, " ").unique().alias("document")
    if ids.is_empty():
        raise file.refusal("The file lists no id.", "List one document id per line.")
    return ids


def set_valid_ids(*, campaign: Campaign, ids: pl.Series | None) -> None:
    key = None if ids is None else blobs.put_frame(campaign, ids.to_frame())
    count = 0 if ids is None else len(ids)
    configure_campaign(campaign=campaign, valid_ids_blob=key, valid_id_count=count)


def valid_ids(campaign: Campaign) -> pl.Series | None:
    if (key := campaign.valid_ids_blob) is None:
        return None
    return _valid_ids.get(campaign.uid, key, lambda: blobs.get_frame(key).to_series())
