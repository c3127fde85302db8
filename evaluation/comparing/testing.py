"""Significance tests on a campaign's scores, within what one request may cost."""

from collections.abc import Sequence

from campaigns.access import May
from campaigns.refusal import Refusal
from evaluation.measures import Measure
from evaluation.scoreboard import Scores
from evaluation.statistics.comparison import compare_runs
from evaluation.statistics.method import USUAL_METHOD, Method
from evaluation.statistics.results import Comparisons
from evaluation.statistics.wording import completeness_note
from evaluation.viewing import Viewing

# In shuffled scores, or steps that cost about as much. An organizer's share is about a second.
ORGANIZERS_WORK = 130_000_000
READERS_WORK = 20_000_000
READERS_RUNS = 20
# Making a pair's row, besides its arithmetic.
WORK_OF_A_ROW = 1_000


def compare_scores(
    viewing: Viewing,
    places: Sequence[int],
    measure: Measure,
    method: Method = USUAL_METHOD,
    baseline: int | None = None,
) -> Comparisons:
    """Test the runs at these places of `scores.runs`: every pair, or each against `baseline`."""
    check_comparison(viewing, places, measure, method, baseline)
    scores, tops = viewing.scores, viewing.top_results(measure)
    names = {place: scores.runs[place].name for place in places}
    rows = compare_runs(measure, names, scores.per_topic[measure], tops, method, baseline)
    return Comparisons(rows, method, completeness_note(tops, list(places)))


def check_comparison(
    viewing: Viewing,
    places: Sequence[int],
    measure: Measure,
    method: Method,
    baseline: int | None,
) -> int:
    """Refuses what cannot be compared, or not in a moment. Returns the work that it will take."""
    access, scores = viewing.access, viewing.scores
    if baseline is not None and baseline not in places:
        raise Refusal("The baseline must be one of the runs compared.")
    require_scores(scores, places, measure)
    organizes = access.allows(May.ORGANIZE)
    if len(places) > READERS_RUNS and not organizes:
        raise Refusal(f"Choose at most {READERS_RUNS} runs to compare, not {len(places):,}.")
    runs, topics = len(places), len(scores.topics)
    pairs = runs * (runs - 1) // 2 if baseline is None else runs - 1
    per_trial = {
        "t": 0,
        "randomization": pairs + 8 * runs + topics * (16 + runs) // 64,
        "tukey": (runs + 2) * topics,
    }
    work = pairs * (WORK_OF_A_ROW + 2 * topics) + method.trials * per_trial[method.test]
    if work > (ORGANIZERS_WORK if organizes else READERS_WORK):
        fewer = "fewer runs" if method.test == "t" else "fewer runs or trials, or the t-test"
        elsewhere = " `poolhouse compare` can do more." if organizes else ""
        raise Refusal(f"That is more testing than a page can do. Choose {fewer}.{elsewhere}")
    return work


def require_scores(scores: Scores, places: Sequence[int], measure: Measure) -> None:
    if measure in scores.unavailable:
        raise Refusal(scores.unavailable[measure])
    for place in places:
        if not (scores.runs[place].ranked or measure.is_set_measure):
            raise Refusal(
                f"{scores.runs[place]} is a set without an order, and has no {measure.name}. "
                "Leave it out, or choose a set measure such as SetF."
            )
