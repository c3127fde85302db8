"""A campaign's agreement, in its real judging or in its training round."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from assessments.agreement.statistics import (
    SourcePairs,
    compare_group,
    compare_source_pairs,
)
from assessments.judgments.latest import PAIR, latest_grades, scored_topics
from assessments.models import Judgment, OfficialGrade, Source
from campaigns.models import Campaign

Kind = Source.Kind
REAL, TRAINING = Judgment.Purpose.REAL.value, Judgment.Purpose.TRAINING.value
COLUMNS = ["source", "topic", "document", "grade"]
# A pseudo-source for the official grade that people's judgments give.
ALL_PEOPLE = {"id": 0, "name": "People's official grade", "kind": "people"}


@dataclass(frozen=True)
class AgreementStudy:
    group: dict[str, float]
    source_pairs: SourcePairs
    # Each source's id, name and kind, at the place that `a` and `b` give.
    sources: pl.DataFrame
    # The rows of `source_pairs` to show, in order.
    rows: NDArray[np.intp]
    people_grades: pl.DataFrame

    def table(self, rows: NDArray[np.intp]) -> pl.DataFrame:
        """These rows' figures, with each side's id, name and kind."""
        figures = self.source_pairs.figures(rows)
        return figures.with_columns(
            column.gather(figures[side]).alias(f"{column.name}_{side}")
            for side in "ab"
            for column in self.sources
        )

    def row_for(self, id_a: str, id_b: str) -> int | None:
        """Of the sources with these ids, or else of the two that share the most pairs."""
        shown = self.source_pairs.sources[self.rows]
        places = {str(id): place for place, id in enumerate(self.sources["id"])}
        asked = (shown["a"] == places.get(id_a, -1)) & (shown["b"] == places.get(id_b, -1))
        place = (asked if asked.any() else shown["pairs"]).arg_max()
        return None if place is None else int(self.rows[place])


def own_grades(campaign: Campaign, kind: str, purpose: str = REAL) -> pl.DataFrame:
    """Latest grades of the present texts, in the topics that count."""
    return latest_grades(campaign, kind, purpose).filter(
        pl.col("topic").is_in(list(scored_topics(campaign))), pl.col("grade") >= 0, outdated=False
    )


def study_agreement(campaign: Campaign, purpose: str = REAL) -> AgreementStudy:
    people, imports, models = (
        own_grades(campaign, kind, purpose) for kind in (Kind.PERSON, Kind.IMPORT, Kind.MODEL)
    )
    grades = [each.select(COLUMNS) for each in (people, imports, models)]
    if people["source"].n_unique() > 1 and (imports.height or models.height):
        grades.append(_official_grades(campaign, people))
    sources = _sorted_sources(campaign)
    places = {source["id"]: place for place, source in enumerate(sources)}
    numbered = pl.concat(grades).with_columns(pl.col("source").replace_strict(places))
    source_pairs = compare_source_pairs(numbered, campaign.threshold)
    is_person = np.array([source["kind"] == Kind.PERSON for source in sources])
    a, b = (source_pairs.sources[side].to_numpy() for side in "ab")
    # A person is part of the people's grade, so the two would agree with themselves.
    among_people = is_person[b] & (a != places[ALL_PEOPLE["id"]])
    rows = np.concatenate([np.flatnonzero(among_people), np.flatnonzero(~is_person[b])])
    group = compare_group(people, campaign.threshold)
    return AgreementStudy(group, source_pairs, pl.DataFrame(sources), rows, people)


def _sorted_sources(campaign: Campaign) -> list[dict[str, Any]]:
    """People come first, so that theirs are the rows when they are compared with a model."""
    kinds: list[str] = [Kind.PERSON, Kind.IMPORT, Kind.MODEL]
    sources = sorted(
        campaign.sources.values("id", "name", "kind"),
        key=lambda source: (kinds.index(source["kind"]), source["name"].casefold()),
    )
    return [ALL_PEOPLE, *map(dict, sources)]


def _official_grades(campaign: Campaign, people: pl.DataFrame) -> pl.DataFrame:
    official = OfficialGrade.objects.filter(
        topic__campaign=campaign,
        basis__in=[OfficialGrade.Basis.PEOPLE, OfficialGrade.Basis.ADJUDICATION],
    )
    rows = list(official.values_list(*COLUMNS[1:]))
    frame = pl.DataFrame(rows, schema=people.select(COLUMNS[1:]).schema, orient="row")
    frame = frame.join(people, on=PAIR, how="semi")
    return frame.with_columns(source=pl.lit(ALL_PEOPLE["id"], pl.Int64)).select(COLUMNS)


@dataclass(frozen=True)
class Confusion:
    title: str
    headings: list[str]
    # The label, the counts and their total.
    rows: list[tuple[str, list[int], int]]
    totals: list[int]


def confusion_tables(campaign: Campaign, source_pairs: SourcePairs, row: int) -> list[Confusion]:
    """By grade, over the grades that either gave; and binary, where that says something new."""
    names = dict(campaign.grades.values_list("value", "name"))
    counts = source_pairs.confusions[row]
    used = np.flatnonzero(counts.sum(0) + counts.sum(1))
    grades = [source_pairs.grades[step] for step in used]
    labels = [grade_label(grade, names) for grade in grades]
    tables = [_table("By grade", list(map(str, grades)), labels, counts[np.ix_(used, used)])]
    if len(names) > 2 or len(grades) > 2:
        sides = ["Not relevant", "Relevant"]
        tables.append(_table("Binary", sides, sides, source_pairs.binary_confusions([row])[0]))
    return tables


def grade_label(grade: int, names: dict[int, str]) -> str:
    name = names.get(grade, "(off the scale)")
    return name if name == f"Grade {grade}" else f"{grade} {name}"


def _table(title: str, headings: list[str], labels: list[str], counts: NDArray[Any]) -> Confusion:
    whole = counts.astype(int)
    rows = list(zip(labels, whole.tolist(), whole.sum(1).tolist(), strict=True))
    return Confusion(title, headings, rows, [*whole.sum(0).tolist(), int(whole.sum())])
