"""A verdict in a plain sentence."""

from poolhouse_core.deciding.verdicts import Gap
from poolhouse_core.report import counted


def sentence(gap: Gap, a: str, b: str, measure: str, waiting: int) -> str:
    here, size = gap.estimate.these_topics, abs(gap.estimate.value)
    ahead, behind = (a, b) if gap.estimate.value > 0 else (b, a)
    if gap.verdict in ("a_better", "b_better"):
        return f"{ahead} is better than {behind}, by about {size:.2g} in {measure}."
    if gap.verdict == "no_difference" and max(-here.low, here.high) <= gap.margin:
        return f"There is no difference worth having between {a} and {b} in {measure}."
    if here.low > 0 or here.high < 0:
        so_far = f"{ahead} is ahead of {behind} on these topics, but might not be on others."
    elif gap.verdict == "no_difference":
        so_far = f"Any difference between {a} and {b} is too small for these topics to show."
    else:
        so_far = f"It is too early to decide between {a} and {b}."
    return f"{so_far} {_next_step(gap, waiting)}"


def _next_step(gap: Gap, waiting: int) -> str:
    if gap.verdict == "no_difference":
        return "Telling them apart would take more topics, not more judgments."
    if waiting:
        return f"Judge the {counted(waiting, 'pair')} still waiting in the sample."
    if gap.more:
        return (
            f"About {counted(gap.more, 'more judgment')} {'is' if gap.more == 1 else 'are'} needed."
        )
    return "Only the pairs that nobody could judge are left."
