"""What has been said about a pair, and who holds it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from campaigns.sql import pairs_of, select


class Said(NamedTuple):
    source_id: int
    purpose: str
    verdict: str
    grade: int | None
    made_here: bool
    copied_from: str


class Hold(NamedTuple):
    claim_id: int
    source_id: int
    returned: bool


@dataclass
class Evidence:
    # Each person's latest real judgment.
    people: dict[int, Said] = field(default_factory=dict)
    adjudication: Said | None = None
    # Each import's latest grade, the most recent import last.
    imports: dict[int, int] = field(default_factory=dict)
    # People who met the pair as a check item.
    checked: set[int] = field(default_factory=set)
    holds: list[Hold] = field(default_factory=list)

    def add(self, said: Said, kind: str) -> None:
        if said.purpose == "adjudication":
            self.adjudication = said
        elif said.purpose == "check":
            self.checked.add(said.source_id)
        elif kind == "person":
            self.people[said.source_id] = said
        else:
            self.imports.pop(said.source_id, None)
            if said.grade is not None:
                self.imports[said.source_id] = said.grade

    @property
    def imported(self) -> bool:
        """A negative grade in qrels marks a pair that was pooled and never judged."""
        return next(reversed(self.imports.values()), -1) >= 0

    @property
    def latest(self) -> list[Said]:
        return [*self.people.values(), *([self.adjudication] if self.adjudication else [])]


NO_EVIDENCE = Evidence()


def gather(topic_id: int, documents: Collection[str] | None) -> defaultdict[str, Evidence]:
    pairs, values = pairs_of(topic_id, documents)
    found: defaultdict[str, Evidence] = defaultdict(Evidence)
    # Judgments and claims, in one trip to the database.
    for pk, document, source, purpose, kind, verdict, grade, flag, copied_from in select(
        "SELECT j.id, document, source_id, purpose, kind, verdict, grade, made_here, copied_from "
        "FROM assessments_judgment j JOIN assessments_source s ON s.id = j.source_id "
        f"WHERE {pairs} AND kind <> 'model' AND purpose <> 'training' UNION ALL "
        "SELECT id, document, source_id, purpose, NULL, NULL, NULL, returned, NULL "
        f"FROM assessments_claim WHERE {pairs} AND purpose <> 'training' ORDER BY 1",
        *values,
        *values,
    ):
        if kind:
            found[document].add(Said(source, purpose, verdict, grade, flag, copied_from), kind)
        elif purpose == "real":
            found[document].holds.append(Hold(pk, source, flag))
        else:
            found[document].checked.add(source)
    return found
