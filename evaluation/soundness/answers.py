"""A check's answer, and the one answer that all of them give together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from campaigns.report import counted


@dataclass(frozen=True)
class Answer:
    kind: Literal["yes", "mostly", "no", "needs_judging", "too_early", "not_applicable"]
    text: str

    def __str__(self) -> str:
        return self.text


TOO_EARLY = Answer("too_early", "Too early to say.")


def needs_judging(reason: str) -> Answer:
    return Answer("needs_judging", f"Needs judging: {reason}")


def overall_answer(answers: Sequence[Answer], lack_of_judging: str) -> Answer:
    """The weakest of the answers. Too few judgments settle nothing, either way."""
    if lack_of_judging:
        return needs_judging(lack_of_judging)
    if waiting := [each for each in answers if each.kind == "needs_judging"]:
        return waiting[0]
    kinds = [each.kind for each in answers]
    if "no" in kinds:
        return Answer("no", f"Not yet: {counted(kinds.count('no'), 'check')} found a problem.")
    if "too_early" in kinds:
        checks = counted(kinds.count("too_early"), "check")
        return Answer("too_early", f"Too early to say: {checks} cannot be made yet.")
    if "mostly" in kinds:
        return Answer("mostly", "Mostly: no check found a serious problem.")
    return Answer("yes", "Yes: no check found a problem.")
