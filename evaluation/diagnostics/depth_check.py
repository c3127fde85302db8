"""Was the pool deep enough?"""

from dataclasses import astuple, fields

import numpy as np

from evaluation.charts.lines import Line, LineChart
from evaluation.diagnostics import depths
from evaluation.diagnostics.rescoring import SAME_ORDER, OrderSimilarity
from evaluation.diagnostics.soundness import TOO_EARLY, Answer, CheckInput
from poolhouse_core.report import some_of
from poolhouse_core.tables import Table


class DepthCheck:
    def __init__(self, check_input: CheckInput) -> None:
        self.check_input = check_input
        rescorer, topics = check_input.rescorer, check_input.scoring.scores.topics
        self.rows = []
        if check_input.deepest:
            self.rows = depths.by_depth(rescorer, check_input.measure, check_input.depths)
        self.relevant_outside = int(rescorer.relevant.sum()) - (
            self.rows[-1].relevant if self.rows else 0
        )
        dense = [topics[place] for place in depths.dense_topics(rescorer)]
        self.dense_count, self.dense_topics = len(dense), some_of(dense, 12)

    @property
    def enough(self) -> depths.PoolAtDepth | None:
        """The least depth from which on every pool gives much the same order as the qrels."""
        found = None
        for row in reversed(self.rows):
            if not round(row.similarity.kendall_tau, 2) >= SAME_ORDER:
                break
            found = row
        return found

    @property
    def answer(self) -> Answer:
        if len(self.rows) < 2 or np.isnan(self.rows[-1].similarity.kendall_tau):
            return TOO_EARLY
        if self.enough and self.enough is not self.rows[-1]:
            return self.check_input.if_supported(Answer("yes", "Yes, for ordering these runs."))
        return Answer("no", "Perhaps not: the order was still changing at the bottom of the pool.")

    def table(self) -> Table:
        counts = ("depth", "new_judged", "new_relevant", "judged", "relevant")
        return Table(
            [*counts, *(field.name for field in fields(OrderSimilarity))],
            ([*(getattr(r, name) for name in counts), *astuple(r.similarity)] for r in self.rows),
        )


def depth_chart(check_input: CheckInput) -> LineChart:
    found = depths.new_relevant_by_rank(check_input.rescorer, check_input.depths)
    line = Line("", np.arange(1, len(found) + 1), found)
    ticks = range(1, len(found) + 1) if len(found) <= 10 else ()
    return LineChart(
        "Pool depth", "New relevant documents", [line], y_range=(0, None), x_ticks=ticks
    )
