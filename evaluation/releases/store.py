"""Freezing the qrels as a release, and reading one back."""

import hashlib
import json
from typing import Any, NotRequired, TypedDict

import polars as pl
from django.db.models import F
from django.utils.text import slugify

from assessments.judgments.qrels import official_qrels, trec_lines
from assessments.queue.progress import summary
from campaigns.models import Campaign
from campaigns.storage import blobs
from campaigns.storage.cache import Cache
from campaigns.storage.database import writing
from evaluation.models import Release, ReleasedRun
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of
from poolhouse_core.tables import Table
from pooling.models import Pool, Sample
from pooling.sampling.store import current_sample
from pooling.strategies import BY_DEPTH

LIVE = "live"
LONGEST_NAME = 60
LONGEST_NOTE = 2000


_wordings: Cache["Wording"] = Cache(size=4)


class Wording(TypedDict):
    """What gives a campaign's grades and topics their meaning."""

    # By id: title, description and narrative.
    topics: dict[str, list[str]]
    # Value, name and definition.
    grades: list[list[Any]]
    # How the pool was chosen, unless by a fixed depth.
    pool: str
    # By id, for the topics that have any. Format 1 has neither.
    weights: NotRequired[dict[str, float]]
    segments: NotRequired[dict[str, dict[str, list[str]]]]


def make_release(*, campaign: Campaign, name: str, note: str = "") -> Release:
    name = " ".join(name.split())
    if len(note) > LONGEST_NOTE or "\0" in note:
        raise Refusal(f"A release's note holds at most {LONGEST_NOTE:,} characters of text.")
    with writing(campaign):
        _check_name(campaign, name)
        campaign.refresh_from_db(fields=["threshold", "collection_size"])
        qrels = official_qrels(campaign)
        if qrels.is_empty():
            raise Refusal("There are no qrels to release yet. Judge, or import qrels, first.")
        pooled, waiting = judging_counts(campaign)
        release = Release.objects.create(
            campaign=campaign,
            name=name,
            note=note.strip(),
            qrels_blob=blobs.put_frame(campaign, qrels),
            wording_blob=blobs.put(campaign, json.dumps(wording_at(campaign, None)).encode()),
            checksum=checksum(qrels),
            threshold=campaign.threshold,
            collection_size=campaign.collection_size,
            sample=current_sample(campaign),
            excluded=dict(
                campaign.topics.exclude(excluded_because="").values_list("key", "excluded_because")
            ),
            topic_count=qrels["topic"].n_unique(),
            line_count=qrels.height,
            relevant_count=int((qrels["grade"] >= campaign.threshold).sum()),
            pooled=pooled,
            waiting=waiting,
        )
        runs = campaign.runs.values("rankings_blob", "pooled_depth", run_id=F("pk"))
        ReleasedRun.objects.bulk_create(ReleasedRun(release=release, **run) for run in runs)
    return release


def judging_counts(campaign: Campaign) -> tuple[int, int]:
    """The pooled pairs, and how many of them still lack a judgment."""
    progress = summary(campaign)
    return progress.pooled, progress.pooled - progress.judged - progress.unjudgeable


def find_release(campaign: Campaign, name: str | None) -> Release | None:
    """None stands for the live qrels."""
    if not name or name.lower() == LIVE:
        return None
    releases = {release.name: release for release in campaign.releases.all()}
    if name not in releases:
        raise Refusal(f"No release is called {name}. Choose from: {some_of([LIVE, *releases])}.")
    return releases[name]


def published_release(campaign: Campaign) -> Release | None:
    return Release.objects.filter(publication__campaign=campaign).first()


def qrels_at(campaign: Campaign, release: Release | None) -> pl.DataFrame:
    """topic, document, grade, basis."""
    if release is None:
        return official_qrels(campaign)
    qrels = blobs.get_frame(release.qrels_blob)
    if checksum(qrels) != release.checksum:
        raise Refusal(f"Release {release} no longer matches its checksum. Restore a backup.")
    return qrels if "outdated" in qrels else qrels.with_columns(outdated=False)


def wording_at(campaign: Campaign, release: Release | None) -> Wording:
    if release:
        key = release.wording_blob
        return _wordings.get(key, None, lambda: json.loads(blobs.get(key)))
    topics = campaign.topics.values_list("key", "title", "description", "narrative")
    pool = Pool.objects.filter(campaign=campaign).exclude(strategy=BY_DEPTH).first()
    return {
        "topics": {key: wording for key, *wording in topics},
        "grades": list(map(list, campaign.grades.values_list("value", "name", "definition"))),
        "pool": pool.description if pool else "",
        "weights": weights_at(campaign, None),
        "segments": segments_at(campaign, None),
    }


def weights_at(campaign: Campaign, release: Release | None) -> dict[str, float]:
    if release:
        return wording_at(campaign, release).get("weights", {})
    weighted = campaign.topics.values_list("key", "weight").filter(weight__isnull=False)
    return {key: weight or 0.0 for key, weight in weighted}


def segments_at(campaign: Campaign, release: Release | None) -> dict[str, dict[str, list[str]]]:
    if release:
        return wording_at(campaign, release).get("segments", {})
    return dict(campaign.topics.exclude(segments={}).values_list("key", "segments"))


def collection_size_at(campaign: Campaign, release: Release | None) -> int | None:
    return (release or campaign).collection_size


def sample_at(campaign: Campaign, release: Release | None) -> Sample | None:
    return release.sample if release else current_sample(campaign)


def release_table(campaign: Campaign) -> Table:
    published = published_release(campaign) if campaign.scores_public else None
    rows = (
        [
            *(release.name, release.created.isoformat(timespec="seconds"), release.topic_count),
            *(release.line_count, release.relevant_count, release.threshold, release.waiting > 0),
            *(release == published, release.checksum, release.note),
        ]
        for release in campaign.releases.all()
    )
    columns = "release,made,topics,grades,relevant,threshold,provisional,published,sha256,note"
    return Table(columns.split(","), rows)


def file_stem(campaign: Campaign, release: Release | None, what: str) -> str:
    at = f"-{slugify(release.name.replace('.', '-'), allow_unicode=True)}" if release else ""
    return f"{campaign.slug}{at}-{what}"


def _check_name(campaign: Campaign, name: str) -> None:
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise Refusal(f"A release's name needs 1 to {LONGEST_NAME} printable characters.")
    if name.lower() == LIVE:
        raise Refusal(f"“{LIVE}” means the qrels as they are now. Choose another name, such as v1.")
    if campaign.releases.filter(name__iexact=name).exists():
        raise Refusal(f"There is already a release called {name}. Choose another name.")


def checksum(qrels: pl.DataFrame) -> str:
    digest = hashlib.sha256()
    for lines in trec_lines(qrels):
        digest.update(lines.encode())
    return digest.hexdigest()
