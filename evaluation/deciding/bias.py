"""Where a model's labels stray from people's grades: by grade, and for or against each run."""

from dataclasses import dataclass, replace

import numpy as np

from evaluation.deciding.question import Question
from poolhouse_core.deciding.evidence import look_up
from poolhouse_core.deciding.verdicts import Result, conclude

# The API's schema describes each field by the text beneath it.
DESCRIBED = {"use_attribute_docstrings": True}


@dataclass(frozen=True)
class GradeBias:
    __pydantic_config__ = DESCRIBED

    grade: int
    """A grade that people gave."""
    pairs: int
    """Pairs that people gave this grade, and that the model labelled."""
    mean_label: float
    """Their mean label."""
    lower: float
    """The share of them whose label is below the grade."""
    same: float
    """The share with the same label."""
    higher: float
    """The share with a higher one."""


@dataclass(frozen=True)
class RunBias:
    __pydantic_config__ = DESCRIBED

    run: str
    """The run's name."""
    labelled: float
    """The share of the run's pairs that have a label."""
    by_labels: float
    """Its score if the labels were grades. A pair with no label gains nothing."""
    excess: float
    """That score minus the estimate."""
    ci_low: float
    """The low end of its interval."""
    ci_high: float
    """The high end."""


@dataclass(frozen=True)
class ModelBias:
    __pydantic_config__ = DESCRIBED

    grades: list[GradeBias]
    """By people's grade."""
    runs: list[RunBias]
    """By run."""
    sentences: list[str]
    """Which runs the labels favour."""


def model_bias(question: Question, result: Result) -> ModelBias | None:
    evidence, names = question.evidence, [run.name for run in question.runs]
    labelled = ~np.isnan(evidence.label)
    grades = look_up(evidence.pairs, question.grades, "grade")
    both = labelled & evidence.judged & evidence.ranked
    if not both.any():
        return None
    gains = labelled * evidence.weighting.gain(np.nan_to_num(evidence.label).astype(int))
    levels = np.union1d(evidence.levels, gains)
    alone = conclude(replace(evidence, gain=1.0 * gains, levels=levels), [], other_topics=False)
    by_grade = [
        GradeBias(int(grade), len(labels), float(labels.mean()), *map(float, shares))
        for grade in np.unique(grades[both])
        for labels in [evidence.label[both & (grades == grade)]]
        for shares in [np.mean([labels < grade, labels == grade, labels > grade], axis=1)]
    ]
    by_run = []
    for name, weights, own, estimate in zip(
        names, evidence.weights, alone.scores, result.scores, strict=True
    ):
        share = float((labelled & (weights > 0)).sum() / max((weights > 0).sum(), 1))
        low, high = estimate.these_topics
        excess = own.value - estimate.value, own.value - high, own.value - low
        by_run.append(RunBias(name, share, own.value, *excess))
    return ModelBias(by_grade, by_run, _favoured(names, alone, result))


def _favoured(names: list[str], alone: Result, result: Result) -> list[str]:
    found = []
    for own, gap in zip(alone.gaps, result.gaps, strict=True):
        low, high = gap.estimate.these_topics
        if not low <= own.estimate.value <= high:
            excess = own.estimate.value - gap.estimate.value
            helped, harmed = (gap.a, gap.b) if excess > 0 else (gap.b, gap.a)
            found.append(
                f"Taken as grades, the labels favour {names[helped]} over {names[harmed]}: "
                f"they shift the gap by about {abs(excess):.2g}."
            )
    return found or ["The judgments so far do not show that the labels favour any run."]
