"""Would another assessor, or a model, have put the runs in the same order?"""

import math
from dataclasses import astuple, fields

import polars as pl

from assessments.judgments.latest import PAIR, latest_grades
from assessments.models import Source
from campaigns.models import Campaign
from evaluation.diagnostics.rescoring import (
    SAME_ORDER,
    SIMILAR_ORDER,
    OrderSimilarity,
    OtherLabels,
    under_other_labels,
)
from evaluation.diagnostics.soundness import Answer, CheckInput
from poolhouse_core.tables import Table


class LabelCheck:
    def __init__(self, check_input: CheckInput) -> None:
        self.check_input = check_input
        campaign = check_input.scoring.access.campaign
        opinions = second_opinions(campaign)
        self.rows: list[tuple[Source, OtherLabels]] = []
        # Sources whose grades are the official ones wherever they overlap.
        self.identical: list[Source] = []
        for source in campaign.sources.filter(pk__in=opinions).order_by("kind", "name"):
            result = under_other_labels(
                check_input.rescorer, check_input.measure, opinions[source.pk]
            )
            if result and result.differing:
                self.rows.append((source, result))
            elif result:
                self.identical.append(source)
        taus = [result.similarity.kendall_tau for _, result in self.rows]
        self.taus = sorted(round(tau, 2) for tau in taus if not math.isnan(tau))

    @property
    def answer(self) -> Answer:
        if not self.taus:
            return Answer("not_applicable", "Not checked: there are no other labels to compare.")
        if self.taus[0] >= SAME_ORDER:
            yes = Answer("yes", "Yes: the order holds under every other set of labels.")
            return self.check_input.if_supported(yes)
        if self.taus[0] >= SIMILAR_ORDER:
            return self.check_input.if_supported(Answer("mostly", "Broadly, yes."))
        if self.taus[-1] >= SIMILAR_ORDER:
            return Answer("no", "Not always.")
        return Answer("no", "No: the order changes.")

    def table(self) -> Table:
        columns = ["source", "kind", "pairs", "topics", "grades_differing"]
        return Table(
            [*columns, *(field.name for field in fields(OrderSimilarity))],
            (
                (source.name, source.kind, r.pairs, r.topics, r.differing, *astuple(r.similarity))
                for source, r in self.rows
            ),
        )


def second_opinions(campaign: Campaign) -> dict[int, pl.DataFrame]:
    """Each source's grades for the pairs that another source graded too.

    A pair's only grade is the official one and would only agree with itself.
    """
    if campaign.sources.count() < 2:
        return {}
    keys = dict(campaign.topics.values_list("pk", "key"))
    grades = pl.concat(latest_grades(campaign, kind) for kind in Source.Kind.values)
    shared = grades.filter(pl.len().over(PAIR) > 1).select(
        "source",
        pl.col("topic").replace_strict(keys, return_dtype=pl.String).cast(pl.String),
        "document",
        "grade",
    )
    parts = shared.partition_by("source", as_dict=True, include_key=False)
    return {source: labels for (source,), labels in parts.items()}
