"""Which pairs a model has still to label, and what that will cost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assessments.judgments.latest import PAIR
from assessments.judgments.sources import source_grades
from assessments.labelling.prompt import Prompt
from assessments.labelling.settings import AUTOMATIC_DEPTH, LabelSettings
from assessments.models import Labeller
from campaigns.connections.managing import find_connection
from campaigns.documents.stored import documents_by_key, text_digests
from campaigns.models import Campaign, Connection, Topic
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted
from pooling.models import PoolEntry
from pooling.runs.store import load_runs

CHARACTERS_PER_TOKEN, TOKENS_PER_REPLY, PAIRS_MEASURED = 4, 60, 200


@dataclass(frozen=True)
class LabelPlan:
    campaign: Campaign
    settings: LabelSettings
    connection: Connection
    prompt: Prompt
    # Those that the runs rank highest first, and those that failed before last.
    pairs: list[tuple[Topic, str]]
    # By topic's primary key and document.
    digests: dict[tuple[int, str], str]
    labelled: int
    over_limit: int
    without_text: int

    @cached_property
    def tokens(self) -> int:
        """Roughly, sent and received."""
        some = self.pairs[:: len(self.pairs) // PAIRS_MEASURED + 1]
        stored = documents_by_key(self.campaign, {key for _, key in some})
        sizes = [len(self.prompt.question(topic, stored[key]).text) for topic, key in some]
        each = (len(self.prompt.text) + sum(sizes) / max(len(some), 1)) / CHARACTERS_PER_TOKEN
        return int(float(f"{len(self.pairs) * (each + TOKENS_PER_REPLY):.2g}"))

    @property
    def summary(self) -> str:
        if not self.pairs:
            return f"{self.settings.model} has nothing to label."
        return (
            f"{counted(len(self.pairs), 'call')} to {self.settings.model}, of about "
            f"{self.tokens:,} tokens in all. The topics and documents go to "
            f"{self.connection.address}"
        )

    @property
    def notes(self) -> list[str]:
        left_out = {
            "Labelled already with this prompt": self.labelled,
            "Left for later by the limit": self.over_limit,
            "Left out, since the topic or the document has no text": self.without_text,
        }
        return [f"{why}: {counted(count, 'pair')}." for why, count in left_out.items() if count]


def find_labeller(campaign: Campaign, model: str, version: str) -> Labeller | None:
    return Labeller.objects.filter(source__campaign=campaign, model=model, version=version).first()


def plan_labelling(campaign: Campaign, settings: LabelSettings) -> LabelPlan:
    connection = find_connection(settings.connection, models=True)
    topics = {topic.pk: topic for topic in campaign.topics.filter(excluded_because="")}
    depth = settings.depth or AUTOMATIC_DEPTH * settings.automatic
    if not (ranks := _best_ranks(campaign, topics, depth)) and not settings.automatic:
        raise Refusal("There are no pairs to label. Build the pool, or choose a depth in the runs.")
    prompt, texts = Prompt(campaign, settings), text_digests(campaign, (key for _, key in ranks))
    digests = {
        (pk, key): prompt.digest(topics[pk], texts[key])
        for pk, key in ranks
        if key in texts and any(topics[pk].wording)
    }
    graded, asked = set(), {}
    if labeller := find_labeller(campaign, settings.model, prompt.version):
        graded = set(source_grades(labeller.source).select(PAIR).rows())
        asked = {row[:2]: row[2] for row in labeller.labels.values_list(*PAIR, "digest")}
    # A label whose id was mapped since has no call under its new id.
    wanted = [p for p, now in digests.items() if p not in graded or asked.get(p, now) != now]
    wanted.sort(key=lambda pair: (pair in asked and pair not in graded, ranks[pair], pair))
    chosen = [(topics[pk], key) for pk, key in wanted[: settings.limit]]
    counts = len(digests) - len(wanted), len(wanted) - len(chosen), len(ranks) - len(digests)
    return LabelPlan(campaign, settings, connection, prompt, chosen, digests, *counts)


def _best_ranks(
    campaign: Campaign, topics: dict[int, Topic], depth: int
) -> dict[tuple[int, str], int]:
    """Of each pair in the pool, or in the top `depth` of a run."""
    entries = PoolEntry.objects.filter(topic__campaign=campaign).values_list(*PAIR, "best_rank")
    ranks = {(pk, key): rank or 0 for pk, key, rank in entries if pk in topics}
    if depth:
        runset = load_runs(campaign)[1].top(depth)
        for pk, topic in topics.items():
            runs = runset[topic.key]
            codes = np.flatnonzero(runs.best_ranks <= depth)
            listed = zip(runs.documents.gather(codes), runs.best_ranks[codes].tolist(), strict=True)
            ranks |= {(pk, key): rank for key, rank in listed}
    return ranks
