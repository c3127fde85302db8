"""The people, files and models that judgments come from, and reading their grades."""

from itertools import count
from typing import Any

import polars as pl
from django.db.models import QuerySet

from assessments.judgments.latest import latest_grades, scored_topics
from assessments.models import Source
from campaigns.models import Campaign, Role, User
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal


def judges(campaign: Campaign) -> QuerySet[User]:
    """Everyone who is given pairs to judge: assessors and organizers."""
    members = campaign.memberships.filter(role__in=[Role.ASSESSOR, Role.ORGANIZER])
    discounted = campaign.sources.filter(discounted=True, user__isnull=False).values("user")
    people = User.objects.filter(pk__in=members.values("user"), is_active=True).exclude(
        pk__in=discounted
    )
    return people.order_by("username")


def source_of(campaign: Campaign, user: User) -> Source:
    """Made on first use. Choosing a username never gives someone another source's judgments."""
    with writing(campaign):
        if source := campaign.sources.filter(user=user).first():
            return source
        people = campaign.sources.filter(kind=Source.Kind.PERSON)
        names = (user.username if n == 1 else f"{user.username} ({n})" for n in count(1))
        name = next(name for name in names if not people.filter(name=name).exists())
        return campaign.sources.create(kind=Source.Kind.PERSON, name=name, user=user)


def check_source_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= 200 or not name.isprintable():
        raise Refusal("The name of an assessor or a model needs 1 to 200 printable characters.")
    return name


def find_source(campaign: Campaign, kind: str, name: str) -> Source | None:
    """Names that people type match in any case; files' names match exactly."""
    sources = campaign.sources.filter(kind=kind)
    same = sources.filter(name=name).first()
    if same or kind == Source.Kind.IMPORT:
        return same
    return next((each for each in sources if each.name.casefold() == name.casefold()), None)


def source_named(campaign: Campaign, kind: str, name: str) -> Source:
    """Made if it is new. For a person, it is the source of the member of that name, if any."""
    # An existing source keeps its name, or importing a file again would count one person twice.
    if kind == Source.Kind.PERSON and not campaign.sources.filter(kind=kind, name=name).exists():
        members = campaign.memberships.filter(user__username__iexact=name)
        if member := members.filter(user__username=name).first() or members.first():
            return source_of(campaign, member.user)
    return find_source(campaign, kind, name) or campaign.sources.create(kind=kind, name=name)


def source_grades(source: Source) -> pl.DataFrame:
    """Its rows of `latest_grades`."""
    return latest_grades(source.campaign, source.kind).filter(source=source.pk)


def source_qrels(source: Source) -> pl.DataFrame:
    """topic, document, grade: a source's latest real grades, on topics that are not excluded."""
    keys = scored_topics(source.campaign)
    grades = source_grades(source).filter(pl.col("topic").is_in(list(keys)))
    topic = pl.col("topic").replace_strict(keys, return_dtype=pl.String).cast(pl.String)
    return grades.select(topic, "document", "grade")


def source_summaries(campaign: Campaign, kind: str) -> list[dict[str, Any]]:
    """Each `source` of a kind, with figures on its latest real grades if it has any."""
    scale = list(campaign.grades.values_list("value", flat=True))
    figures = (
        latest_grades(campaign, kind)
        .group_by("source")
        .agg(
            pairs=pl.len(),
            topics=pl.n_unique("topic"),
            relevant=(pl.col("grade") >= campaign.threshold).mean(),
            off_scale=(~pl.col("grade").is_in(scale)).sum(),
        )
        .rows_by_key("source", named=True, unique=True)
    )
    sources = campaign.sources.filter(kind=kind).order_by("name")
    return [{"source": source, **figures.get(source.pk, {})} for source in sources]
