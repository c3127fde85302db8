"""Freezing the qrels as a release, and reading one back."""

import hashlib
import io
from functools import reduce

import polars as pl
from django.utils.text import slugify

from assessments.progress import summary
from assessments.qrels import official_qrels, trec_lines
from campaigns import blobs
from campaigns.database import writing
from campaigns.id_mappings import respellings_since
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from campaigns.report import some_of
from evaluation.models import Release
from evaluation.tables import Table
from pooling.models import Sample
from pooling.sampling.store import current_sample, frame_of, respelled

LIVE = "live"
LONGEST_NAME = 60
LONGEST_NOTE = 2000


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
        packed = io.BytesIO()
        qrels.write_parquet(packed)
        pooled, waiting = judging_counts(campaign)
        return Release.objects.create(
            campaign=campaign,
            name=name,
            note=note.strip(),
            qrels_blob=blobs.put(campaign, packed.getvalue()),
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
    qrels = pl.read_parquet(blobs.get(release.qrels_blob))
    if checksum(qrels) != release.checksum:
        raise Refusal(f"Release {release} no longer matches its checksum. Restore a backup.")
    return qrels


def qrels_to_score(campaign: Campaign, release: Release) -> pl.DataFrame:
    """A release's qrels in the ids that the runs have now, so that its scores stand."""
    qrels = qrels_at(campaign, release)
    for pairs in respellings_since(campaign, release.created):
        # Of two spellings of one document, the one that stays keeps its grade.
        qrels = qrels.sort(pl.col("document").is_in(list(pairs)), maintain_order=True)
        qrels = qrels.with_columns(pl.col("document").replace(pairs))
        qrels = qrels.unique(["topic", "document"], keep="first", maintain_order=True)
    return qrels


def frame_to_score(sample: Sample, release: Release | None) -> pl.DataFrame:
    """The same for the sample."""
    later = respellings_since(release.campaign, release.created) if release else []
    return reduce(respelled, later, frame_of(sample))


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
        raise Refusal(f"There is already a release called {name}, and it stays. Choose a new name.")


def checksum(qrels: pl.DataFrame) -> str:
    digest = hashlib.sha256()
    for lines in trec_lines(qrels):
        digest.update(lines.encode())
    return digest.hexdigest()
