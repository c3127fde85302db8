"""Trying a prompt on pairs that people have judged."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from django.utils import timezone

from assessments.agreement.statistics import cohen_kappa, observed_agreement
from assessments.judgments.qrels import firm_grades
from assessments.labelling.chat import Chat
from assessments.labelling.prompt import Prompt
from assessments.labelling.settings import LabelSettings
from assessments.models import PromptTrial
from campaigns.connections.managing import find_connection
from campaigns.documents.stored import text_digests
from campaigns.models import Campaign, Topic
from poolhouse_core.figures import percent, score
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched

TRIAL_PAIRS = 40


class TrialRow(NamedTuple):
    topic: str
    title: str
    document: str
    grade: int
    label: int | None
    # The model's, or why it gave no label.
    reason: str


@dataclass(frozen=True)
class TrialResult:
    rows: list[TrialRow]

    @classmethod
    def of(cls, trial: PromptTrial) -> "TrialResult":
        return cls([TrialRow(**row) for row in trial.rows])

    @cached_property
    def grades(self) -> list[int]:
        return sorted({g for row in self.rows for g in (row.grade, row.label) if g is not None})

    @cached_property
    def confusion(self) -> np.ndarray:
        """People's grades in rows, and the model's in columns."""
        counts = np.zeros((len(self.grades),) * 2, int)
        for row in self.rows:
            if row.label is not None:
                counts[self.grades.index(row.grade), self.grades.index(row.label)] += 1
        return counts

    @property
    def matrix(self) -> list[tuple[int, list[int]]]:
        return list(zip(self.grades, self.confusion.tolist(), strict=True))

    @property
    def summary(self) -> str:
        labelled = int(self.confusion.sum())
        failed = f" It failed on {len(self.rows) - labelled:,}." * (labelled < len(self.rows))
        same, kappa = float(observed_agreement(self.confusion)), float(cohen_kappa(self.confusion))
        return (
            f"The model gave people's grade on {percent(same)} of {counted(labelled, 'pair')} "
            f"(Cohen's kappa {score(kappa)}).{failed}"
        )

    @property
    def disagreements(self) -> list[TrialRow]:
        """The widest first, and then the failures."""
        differing = [row for row in self.rows if row.label != row.grade]
        return sorted(
            differing, key=lambda r: (0 if r.label is None else -abs(r.label - r.grade), r[:3])
        )


def try_prompt(
    *, campaign: Campaign, pairs: int = TRIAL_PAIRS, progress: Progress = unwatched, **settings: Any
) -> Report:
    """`settings` are those of LabelSettings."""
    chosen = LabelSettings(**settings)
    chat = Chat(
        find_connection(chosen.connection, models=True), chosen.model, Prompt(campaign, chosen)
    )
    graded = _judged_pairs(campaign, pairs)
    rows: list[TrialRow] = []

    def report() -> None:
        progress(
            f"Asked about {len(rows):,} of {counted(len(graded), 'pair')}", len(rows) / len(graded)
        )

    for answers in chat.answers(campaign, list(graded), report):
        for topic, key, _, label, reason, failure, *_ in answers:
            rows.append(
                TrialRow(topic.key, topic.title, key, graded[topic, key], label, failure or reason)
            )
        report()
    stored = {"settings": asdict(chosen), "rows": [row._asdict() for row in rows]}
    PromptTrial.objects.update_or_create(
        campaign=campaign, defaults=stored | {"created": timezone.now()}
    )
    return Report(TrialResult(rows).summary)


def _judged_pairs(campaign: Campaign, size: int) -> dict[tuple[Topic, str], int]:
    """As many of each grade as possible, and the same ones each time, so that prompts compare."""
    topics = {topic.key: topic for topic in campaign.topics.all() if any(topic.wording)}
    grades = firm_grades(campaign).filter(pl.col("topic").is_in(list(topics)))
    grades = grades.filter(
        pl.col("document").is_in(list(text_digests(campaign, grades["document"])))
    )
    if grades.is_empty():
        raise Refusal("No pair with text is judged yet. Judge a few at the desk, or import qrels.")
    shuffled = grades.sort(pl.struct("topic", "document").hash(campaign.seed))
    chosen = shuffled.sort(pl.int_range(pl.len()).over("grade"), "grade").head(size)
    return {
        (topics[key], id): grade for key, id, grade in chosen["topic", "document", "grade"].rows()
    }
