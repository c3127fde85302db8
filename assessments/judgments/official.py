"""The official grade of a pair, from its current judgments. No database."""

from collections.abc import Sequence
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

from assessments.models import OfficialGrade

BY_ADJUDICATION, BY_PEOPLE, BY_IMPORT, BY_MODEL = BASES = OfficialGrade.Basis.values


class Opinion(NamedTuple):
    """A current judgment."""

    source_id: int
    # Empty if it never counts: a check item, a discounted person, or a model not opted in.
    basis: str
    # None is "cannot judge".
    grade: int | None
    made_here: bool = False
    digest: str = ""
    outdated: bool = False

    @property
    def is_judgment(self) -> bool:
        """A negative grade says only that the pair was pooled, and a model's label may be wrong."""
        return self.basis not in ("", BY_MODEL) and (self.grade is None or self.grade >= 0)


class Official(NamedTuple):
    grade: int
    basis: str
    outdated: bool = False


def official_grade(opinions: Sequence[Opinion]) -> Official | None:
    """From opinions, oldest first.

    The adjudication; else the median of people's grades, the lower on a tie; else the latest
    import; else the latest label of an opted-in model. A negative grade yields to any other.
    """
    graded = [(each.grade, each) for each in opinions if each.basis and each.grade is not None]
    for basis in BASES:
        if given := [(grade, each) for grade, each in graded if each.basis == basis and grade >= 0]:
            grade, last = given[-1]
            grade = median_low(grade for grade, _ in given) if basis == BY_PEOPLE else grade
            return Official(grade, basis, last.outdated and basis != BY_MODEL)
    return Official(graded[-1][0], graded[-1][1].basis) if graded else None


class PairOpinions:
    def __init__(self, opinions: Sequence[Opinion] = ()) -> None:
        self.all = opinions
        # What spares the pair from being judged again.
        self.judgments = [each for each in opinions if each.is_judgment and not each.outdated]

    @cached_property
    def official(self) -> Official | None:
        """A grade for an earlier text stands only until someone judges the present one."""
        return self.official_with(self.judgments) if self.judgments else official_grade(self.all)

    def official_with(self, judgments: Sequence[Opinion]) -> Official | None:
        """With these judgments in place of the pair's own."""
        return official_grade([*judgments, *(each for each in self.all if not each.is_judgment)])

    def to_copy(self, present_digest: str) -> dict[str, list[Opinion]]:
        """By digest, what a document with that text would share. Imports alone are not shared."""
        shared: dict[str, list[Opinion]] = {}
        for asked in (each for each in self.all if each.made_here and each.is_judgment):
            if asked.outdated:
                alike = [each for each in self.all if each.digest == asked.digest]
                fresh = (each._replace(outdated=False) for each in alike if each.is_judgment)
                shared.setdefault(asked.digest, list(fresh))
            else:
                shared[asked.digest] = shared[present_digest] = self.judgments
        return {
            digest: [each for each in opinions if each.basis != BY_IMPORT]
            for digest, opinions in shared.items()
            if digest
        }
