"""What a comparison means, in plain sentences."""

import math

import numpy as np

from campaigns.report import counted
from evaluation.statistics.comparison import Comparison
from evaluation.statistics.method import TESTS, Method
from evaluation.statistics.paired_tests import is_exact
from evaluation.statistics.unjudged import TopResults

HOW = {
    "t": "It asks how often chance would give a mean difference this large, given how much the "
    "difference varies from topic to topic.",
    "randomization": "It swaps the two runs' scores on random topics, and counts how often that "
    "gives a difference this large.",
    "tukey": "It shuffles each topic's scores among all the runs, and counts how often the widest "
    "gap between any two is this large, so it needs no further correction.",
}
# Cohen's conventional bounds.
EFFECTS = ((0.8, "large"), (0.5, "medium"), (0.2, "small"), (0.0, "negligible"))
FEW_TOPICS = 25


def p_text(p_value: float) -> str:
    return "<0.0001" if p_value < 0.0001 else f"{p_value:.4f}"


def confidence(method: Method) -> str:
    return f"{100 - method.alpha * 100:g}%"


def explain_method(method: Method, topics: int, pairs: int) -> str:
    said = f"{TESTS[method.test]} over {counted(topics, 'topic')}, two-sided"
    if _is_exact(method, topics):
        said += ", trying every arrangement"
    elif method.test != "t":
        said += f", with {method.trials:,} trials from seed {method.seed}"
    said += f". {HOW[method.test]}"
    if pairs > 1 and method.applied_correction != "none":
        name = method.correction.capitalize()
        said += f" {name}'s correction adjusts the p-values for making {pairs:,} comparisons."
    return said


def verdict(row: Comparison, method: Method, measure: str = "") -> str:
    """`measure` replaces the row's own name for it."""
    measure = measure or row.measure
    if row.verdict == "needs_judging":
        return (
            f"{row.run_a} and {row.run_b} cannot be compared in {measure} yet: documents that "
            "nobody has judged could change the answer. Judge the top "
            f"{row.judging_depth} of both runs."
        )
    if not row.wins and not row.losses:
        return f"{row.run_a} and {row.run_b} have the same {measure} on every topic."
    higher, lower = (row.run_a, row.run_b) if row.difference >= 0 else (row.run_b, row.run_a)
    gap = f"{higher} scores {abs(row.difference):.4f} higher than {lower} in {measure}"
    if not row.difference:
        gap = f"{higher} and {lower} have the same {measure} overall"
    elif row.effect_size is not None:
        size = next(name for bound, name in EFFECTS if abs(row.effect_size) >= bound)
        gap += f", a {size} effect"
    p = p_text(row.p_adjusted).replace("<", "< ")
    p = f"{'p' if row.p_adjusted == row.p_value else 'adjusted p'} {p if '<' in p else f'= {p}'}"
    if row.significant:
        return f"{gap}. Chance would rarely give such a gap ({p}), so it is significant."
    return f"{gap}. Chance could give such a gap ({p}), so these topics cannot tell them apart."


def completeness_note(tops: TopResults, runs: list[int]) -> list[str]:
    places = np.array(runs)
    if tops.taken_as_complete(places, places).sum() < 2:
        return []
    return [
        "The qrels list only relevant documents. The verdicts take that list as complete, and "
        "every other document as not relevant."
    ]


def cautions(method: Method, topics: int, pairs: int) -> list[str]:
    said = []
    if topics < FEW_TOPICS:
        said.append(
            f"With only {topics} topics a test misses all but large differences. "
            "Fifty is the usual minimum."
        )
    if method.test == "randomization":
        factor = 1 if method.correction == "none" else pairs
        needed = math.ceil(factor / method.alpha)
        if needed > 2 ** min(topics - 1, 63):
            said.append("So few topics cannot be arranged in enough ways to reach significance.")
        elif needed > method.trials:
            said.append(
                f"With {method.trials:,} trials no p-value can reach {method.alpha:g} here. Use "
                f"at least {needed:,} trials, compare fewer runs, or choose Tukey's test."
            )
    return said


def _is_exact(method: Method, topics: int) -> bool:
    return method.test == "randomization" and is_exact(topics, method.trials)
