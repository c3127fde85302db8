"""The official grade of a pair, derived from its judgments."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import median_low
from typing import Any

from assessments.models import Judgment, OfficialGrade, Source
from campaigns.database import in_chunks, insert_rows, writing
from campaigns.models import Campaign
from campaigns.sql import execute, execute_for_each, few, pairs_of, places, select

Basis = OfficialGrade.Basis
# Plain strings: these are compared once a judgment, a million times in a large import.
REAL, ADJUDICATION = Judgment.Purpose.REAL.value, Judgment.Purpose.ADJUDICATION.value
BY_ADJUDICATION, BY_PEOPLE = Basis.ADJUDICATION.value, Basis.PEOPLE.value
BY_IMPORT, BY_MODEL = Basis.IMPORT.value, Basis.MODEL.value
BASIS_OF_KIND = {Source.Kind.PERSON.value: BY_PEOPLE, Source.Kind.IMPORT.value: BY_IMPORT}


def official_grade(
    judgments: Iterable[tuple[int, str, int | None]], standing: Mapping[int, str | None]
) -> tuple[int, str] | None:
    """The grade and its basis, from one pair's (source, purpose, grade), oldest first.

    The latest adjudication; else the median of people's latest real grades, the lower on a tie;
    else the latest import; else the latest label of a model that an organizer opted in.
    A source whose last word has no grade has withdrawn, and counts for nothing.
    """
    adjudicated = None
    latest: dict[int, int | None] = {}
    for source, purpose, grade in judgments:
        if purpose == ADJUDICATION:
            adjudicated = grade
        elif purpose == REAL:
            # Removing it first keeps the sources in the order of their last word.
            latest.pop(source, None)
            latest[source] = grade
    if adjudicated is not None:
        return adjudicated, BY_ADJUDICATION
    for basis in (BY_PEOPLE, BY_IMPORT, BY_MODEL):
        grades = [
            grade
            for source, grade in latest.items()
            if grade is not None and standing[source] == basis
        ]
        if grades:
            return median_low(grades) if basis == BY_PEOPLE else grades[-1], basis
    return None


def _basis(kind: str, opted_in: bool) -> str | None:
    """The basis that a source's real judgments give; None for a model not opted in."""
    return BASIS_OF_KIND.get(kind, BY_MODEL if opted_in else None)


def derive_grades(
    campaign: Campaign, topic_id: int, documents: Collection[str] | None = None
) -> None:
    """Bring the stored official grades of these documents, or the whole topic's, up to date.

    Call it in the transaction that added the judgments.
    """
    with writing(campaign):
        _derive(*pairs_of(topic_id, few(documents)))


def derive_topics(campaign: Campaign, topic_ids: Collection[int]) -> None:
    """The same for any number of whole topics."""
    with writing(campaign):
        for chunk in in_chunks(sorted(topic_ids), 200):
            _derive(f"topic_id IN {places(chunk)}", chunk)


def _derive(pairs: str, values: Sequence[Any]) -> None:
    history: defaultdict[tuple[int, str], tuple[tuple[int, str, int | None], ...]]
    history = defaultdict(tuple)
    standing, stored = {}, set()
    for topic, document, source, purpose, grade, kind, opted_in, stored_grade, basis in select(
        "SELECT topic_id, document, source_id, purpose, j.grade, kind, opted_in, o.grade, basis "
        "FROM assessments_judgment j JOIN assessments_source s ON s.id = j.source_id "
        "LEFT JOIN assessments_officialgrade o USING (topic_id, document) "
        f"WHERE {pairs} ORDER BY topic_id, document, j.id",
        *values,
    ):
        if basis:
            stored.add((topic, document, stored_grade, basis))
        history[topic, document] += ((source, purpose, grade),)
        if source not in standing:
            standing[source] = _basis(kind, opted_in)
    # Most pairs share their history with many others.
    official = {said: official_grade(said, standing) for said in set(history.values())}
    derived = [(*pair, *found) for pair, said in history.items() if (found := official[said])]
    added = [row for row in derived if row not in stored]
    stale = stored and stored.difference(derived)
    if changed := {row[0] for row in (*added, *stale)}:
        execute_for_each(
            "DELETE FROM assessments_officialgrade WHERE topic_id = %s AND document = %s",
            (row[:2] for row in stale),
        )
        insert_rows(OfficialGrade, ["topic_id", "document", "grade", "basis"], added)
        execute(
            f"UPDATE campaigns_topic SET revision = revision + 1 WHERE id IN {places(changed)}",
            *changed,
        )
