"""What exhaustivity and specificity of indexing do to recall and precision."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from assessments.judgments.qrels import official_qrels
from campaigns.models import Campaign
from campaigns.storage.database import writing
from evaluation.charts.lines import Line, LineChart
from evaluation.scores.footnotes import live_footnotes
from evaluation.scores.gather import gather
from poolhouse_core.measures import parse_measures
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched
from pooling.models import Sweep
from pooling.retrieval.baselines import ranked_queries
from pooling.retrieval.corpus import Corpus
from pooling.retrieval.ranked import sweep_thresholds, tfidf_sweep
from pooling.retrieval.settings import TERM_KINDS, TfIdf
from pooling.retrieval.stored_texts import partial_corpus_note, require_documents, stored_texts
from pooling.runs.runset import RunSet

MEASURES = {
    "recall": "SetR",
    "precision": "SetP",
    "AP": "AP",
    "P@10": "P@10",
    "Judged@10": "Judged@10",
}
COLUMNS = ("terms", "threshold", "retrieved", *MEASURES)
MOST_THRESHOLDS = 20
SWEEPS_KEPT = 20

# Each chart's x and y.
CHARTS = {
    "trade-off": ("recall", "precision"),
    "recall": ("threshold", "recall"),
    "precision": ("threshold", "precision"),
}
LABELS = {
    "threshold": "Weight threshold (higher is less exhaustive)",
    "recall": "Recall",
    "precision": "Precision",
}
TERM_LABELS = {"words": "Words", "words+phrases": "Words and phrases", "phrases": "Phrases"}


def run_sweep(
    *,
    campaign: Campaign,
    settings: Mapping[str, Any],
    thresholds: Sequence[float] = (),
    progress: Progress = unwatched,
) -> Report:
    sweep = make_sweep(
        campaign=campaign, settings=settings, thresholds=thresholds, progress=progress
    )
    scored = f"{counted(len(sweep.points), 'way')} of indexing"
    return Report(f"Scored {scored} on {counted(sweep.topic_count, 'topic')}.", notes=sweep.notes)


def make_sweep(
    *,
    campaign: Campaign,
    settings: Mapping[str, Any],
    thresholds: Sequence[float] = (),
    progress: Progress = unwatched,
) -> Sweep:
    """Each point scores as its run would on the leaderboard, but no run is added."""
    shared = TfIdf(**{"language": campaign.language, **settings})
    thresholds = checked_thresholds(thresholds)
    require_documents(campaign)
    queries, notes = ranked_queries(campaign, shared)
    qrels = official_qrels(campaign)
    topics = sorted(qrels["topic"].unique())
    queries = {topic: queries[topic] for topic in topics if topic in queries}
    if not queries or not (qrels["grade"] >= campaign.threshold).any():
        raise Refusal(
            "Recall and precision need topics that have both text and relevant documents. Judge "
            "a pool or import qrels, and check that the topics' ids are those of the qrels."
        )
    corpus = Corpus(stored_texts(campaign, progress), shared.analyzer)
    thresholds = thresholds or sweep_thresholds(corpus, shared)
    measures = dict(zip(MEASURES, parse_measures(list(MEASURES.values())), strict=True))
    points: list[dict[str, Any]] = []
    total = len(thresholds) * len(TERM_KINDS)
    for varied, frame in tfidf_sweep(corpus, queries, shared, thresholds):
        runset = RunSet.from_frames([(frame, True)] if frame.height else [])
        point = {"terms": varied.terms, "threshold": varied.threshold}
        point |= {"retrieved": frame.height / len(topics), **dict.fromkeys(measures, 0.0)}
        if frame.height:
            rankings = gather(runset, qrels, topics, threshold=campaign.threshold)
            for name, measure in measures.items():
                point[name] = float(measure.summarize(measure.per_topic(rankings)))
        points.append(point)
        progress(f"Scored {len(points)} of {total} ways of indexing", len(points) / total)
    notes += filter(None, [partial_corpus_note(campaign), _depth_note(points, shared)])
    notes += live_footnotes(campaign)
    recorded = {k: v for k, v in shared.as_dict().items() if k not in ("terms", "threshold")}
    with writing(campaign):
        older = list(campaign.sweeps.values_list("pk", flat=True)[SWEEPS_KEPT - 1 :])
        campaign.sweeps.filter(pk__in=older).delete()
        return campaign.sweeps.create(
            settings=recorded, points=points, topic_count=len(topics), notes=notes
        )


def sweep_table(sweep: Sweep) -> list[list[object]]:
    """A header, and a row for each point."""
    rows = [
        [point["terms"], point["threshold"], f"{point['retrieved']:.1f}"]
        + [f"{point[name]:.4f}" for name in MEASURES]
        for point in sweep.points
    ]
    return [[*COLUMNS], *rows]


def sweep_chart(points: Sequence[Mapping[str, Any]], name: str) -> LineChart:
    x_name, y_name = CHARTS[name]
    lines = []
    for terms, group in groupby(points, itemgetter("terms")):
        x, y = zip(*map(itemgetter(x_name, y_name), group), strict=True)
        lines.append(Line(TERM_LABELS[terms], x, y))
    return LineChart(LABELS[x_name], LABELS[y_name], lines, x_range=(0, None), y_range=(0, None))


def checked_thresholds(thresholds: Sequence[float]) -> list[float]:
    if len(thresholds) > MOST_THRESHOLDS:
        raise Refusal(f"A sweep takes at most {MOST_THRESHOLDS} thresholds. Give fewer.")
    return sorted({TfIdf(threshold=threshold).threshold for threshold in thresholds})


def _depth_note(points: list[dict[str, Any]], settings: TfIdf) -> str:
    if max(point["retrieved"] for point in points) < 0.8 * settings.depth:
        return ""
    return (
        f"Many topics reach the depth of {settings.depth:,} documents, which hides part of the "
        "effect at low thresholds. Raise the depth to count every match."
    )
