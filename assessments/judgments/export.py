"""Every judgment, and the agreement between sources, as CSV."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import polars as pl

from assessments.agreement.study import REAL, TRAINING, study_agreement
from assessments.judgments.latest import current, oldest_first
from assessments.models import Copy, Judgment, Source
from campaigns.models import Campaign
from poolhouse_core.tables import csv_lines

PLAIN = ("purpose", "verdict", "seconds", "note", "found_by_search", "copied_from")


def judgment_lines(campaign: Campaign) -> Iterator[str]:
    """Oldest first, with those that were later revised or undone; then the copies' grades."""
    return csv_lines(judgment_rows(campaign))


def judgment_rows(campaign: Campaign) -> Iterator[Sequence[object]]:
    yield "topic", "document", "grade", "source", "kind", "time", *PLAIN
    judgments = Judgment.objects.filter(source__campaign=campaign)
    fields = ("topic__key", "document", "grade", "source__name", "source__kind", "created", *PLAIN)
    stored = (row[1:] for chunk in oldest_first(judgments, *fields) for row in chunk)
    for row in chain(stored, _copied(campaign, fields)):
        yield *row[:5], row[5].isoformat(timespec="seconds"), *row[6:]


def _copied(campaign: Campaign, fields: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """For each copy, a row for every current judgment that it shares, with no note or seconds."""
    copies = defaultdict(list)
    listed = Copy.objects.filter(topic__campaign=campaign).exclude(original="").order_by("document")
    for topic, original, document in listed.values_list("topic__key", "original", "document"):
        copies[topic, original].append(document)
    if not copies:
        return
    judgments = Judgment.objects.filter(source__campaign=campaign, source__kind=Source.Kind.PERSON)
    stored = set(judgments.exclude(copied_from="").values_list(*fields[:4]))
    shared = current(judgments.filter(purpose__in=[REAL, Judgment.Purpose.ADJUDICATION]))
    for chunk in oldest_first(shared, *fields[:8]):
        for _, topic, original, *rest in chunk:
            for document in copies.get((topic, original), ()):
                if (topic, document, *rest[:2]) not in stored:
                    yield topic, document, *rest, None, "", False, original


def agreement_lines(campaign: Campaign) -> Iterator[str]:
    return csv_lines(agreement_rows(campaign))


def agreement_rows(campaign: Campaign) -> Iterator[Sequence[object]]:
    """A row for each two sources that share a pair. An undefined figure is an empty cell."""
    table = pl.concat(_agreement(campaign, purpose) for purpose in (REAL, TRAINING))
    table = table.with_columns(pl.col(pl.Float64).fill_nan(None).round(6))
    return chain([table.columns], table.iter_rows())


def _agreement(campaign: Campaign, purpose: str) -> pl.DataFrame:
    study = study_agreement(campaign, purpose)
    among_people = pl.col("kind_b") == "person"
    table = study.table(study.rows)
    return table.select(
        pl.col("name_a").alias("assessor_a"),
        pl.col("name_b").alias("assessor_b"),
        pl.exclude("^(.*_)?[ab]$"),
        "kind_a",
        "kind_b",
        pl.lit(purpose).alias("round"),
        *(
            pl.when(among_people).then(pl.lit(figure)).alias(f"group_{name}")
            for name, figure in study.group.items()
        ),
    )
