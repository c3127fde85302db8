"""What a campaign exports, the same from a page and from the command line."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from assessments.judgments.export import agreement_rows, judgment_rows
from assessments.judgments.qrels import trec_lines
from assessments.labelling.listing import label_rows
from assessments.planning.adaptive_state import warm_up_without_text
from campaigns.models import Campaign
from campaigns.people.access import Access, May
from campaigns.topics import topic_lines
from evaluation.leaderboard.files import SUFFIXES, leaderboard_lines, leaderboard_table
from evaluation.leaderboard.filters import Filters
from evaluation.leaderboard.measures import leaderboard_measures
from evaluation.leaderboard.table import rank_runs
from evaluation.leaderboard.topics import topic_rows, topic_table
from evaluation.releases.archive import archive_chunks
from evaluation.releases.other_tools import quepid_lines, workbench_lines
from evaluation.releases.store import qrels_at, release_table
from evaluation.reports.estimates import estimates_of, recall_table, sampled_qrels_lines
from evaluation.scores.context import ScoreContext, readable_release, scores_context
from evaluation.scores.footnotes import footnotes, marked_table
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import Table, table_lines
from pooling.pools.entries import documents_without_text, pool_lines, pool_with_text

Chunks = Iterator[str] | Iterator[bytes]
TABULAR = ("csv", "json")
FILE_SUFFIXES = SUFFIXES | {"quepid": "csv", "workbench": "json"}


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """An empty `format` means the export's default."""

    format: str = ""
    release: str = ""
    measures: Sequence[str] = ()
    filters: Filters = field(default_factory=Filters)
    details: bool = False
    # Add the caveats to the table, for a download. A command prints them to standard error.
    marked: bool = False


class Export(NamedTuple):
    write: Callable[[ScoreContext, ExportOptions], Chunks]
    formats: Sequence[str]
    needs: May = May.ORGANIZE
    # The fields of ExportOptions that apply to it, besides the format.
    takes: Sequence[str] = ()


class Exported(NamedTuple):
    chunks: Chunks
    file_name: str
    scoring: ScoreContext


def _lines(write: Callable[[Campaign], Iterator[str]], suffix: str) -> Export:
    return Export(lambda scoring, _: write(scoring.access.campaign), [suffix])


def _table(make: Callable[[Campaign], Table]) -> Export:
    return Export(
        lambda scoring, options: table_lines(make(scoring.access.campaign), options.format), TABULAR
    )


def _estimated(make: Callable[[ScoreContext], Table]) -> Export:
    return Export(
        lambda scoring, options: _scores(make(scoring), scoring, options),
        TABULAR,
        takes=["release"],
    )


def _scores(table: Table, scoring: ScoreContext, options: ExportOptions) -> Chunks:
    return table_lines(marked_table(table, footnotes(scoring) * options.marked), options.format)


def _missing_text(campaign: Campaign) -> Iterator[str]:
    missing = {*documents_without_text(campaign), *warm_up_without_text(campaign)}
    return (f"{document}\n" for document in sorted(missing))


def _qrels(scoring: ScoreContext, options: ExportOptions) -> Chunks:
    qrels = qrels_at(scoring.access.campaign, scoring.release)
    if options.format == "quepid":
        return quepid_lines(qrels, scoring.titles)
    if options.format == "workbench":
        return workbench_lines(qrels, scoring.titles, scoring.file_stem("qrels"))
    return trec_lines(qrels)


def _pool(scoring: ScoreContext, options: ExportOptions) -> Chunks:
    return (pool_with_text if options.format == "jsonl" else pool_lines)(scoring.access.campaign)


def _leaderboard(scoring: ScoreContext, options: ExportOptions) -> Chunks:
    leaderboard = rank_runs(scoring, options.filters)
    # A default column may be blank, but a measure that was asked for by name must have values.
    if options.measures and (reasons := list(leaderboard.scores.unavailable.values())):
        raise Refusal(reasons[0])
    if options.format in TABULAR and not options.details:
        return _scores(leaderboard_table(leaderboard), scoring, options)
    return leaderboard_lines(leaderboard, options.format)


def _topic_scores(scoring: ScoreContext, options: ExportOptions) -> Chunks:
    if len(options.measures) > 1:
        raise Refusal("The topics are scored by one measure at a time. Give -m once.")
    measure = scoring.measures[0]
    return _scores(topic_table(scoring, measure, topic_rows(scoring, measure)), scoring, options)


EXPORTS = {
    "topics": _lines(partial(topic_lines, with_weights=True), "jsonl"),
    "pool": Export(_pool, ["tsv", "jsonl"]),
    "missing-text": _lines(_missing_text, "txt"),
    "judgments": _table(lambda campaign: Table.headed(judgment_rows(campaign))),
    "agreement": _table(lambda campaign: Table.headed(agreement_rows(campaign))),
    "labels": _table(lambda campaign: Table.headed(label_rows(campaign))),
    "releases": _table(release_table),
    "qrels": Export(_qrels, ["txt", "quepid", "workbench"], May.READ_QRELS, ["release"]),
    "sampled-qrels": Export(
        lambda scoring, _: sampled_qrels_lines(scoring), ["txt"], May.READ_QRELS, ["release"]
    ),
    "estimates": _estimated(lambda scoring: estimates_of(scoring).table()),
    "recall": _estimated(recall_table),
    "collection": Export(
        lambda scoring, _: archive_chunks(scoring), ["zip"], May.READ_QRELS, ["release"]
    ),
    "leaderboard": Export(
        _leaderboard, list(SUFFIXES), May.READ_SCORES, ["release", "measures", "filters", "details"]
    ),
    "topic-scores": Export(_topic_scores, TABULAR, May.READ_SCORES, ["release", "measures"]),
}


def export(access: Access, what: str, options: ExportOptions) -> Exported:
    """The caller has checked that the reader has the permission `EXPORTS[what].needs`."""
    if not (chosen := EXPORTS.get(what)):
        raise Refusal(f"There is no export called {what}. Choose from: {', '.join(EXPORTS)}.")
    for option, default in vars(ExportOptions()).items():
        if (
            option not in ("format", "marked", *chosen.takes)
            and getattr(options, option) != default
        ):
            others = ", ".join(name for name, each in EXPORTS.items() if option in each.takes)
            raise Refusal(f"The export {what} takes no {option}. Those that do: {others}.")
    options = replace(options, format=options.format or chosen.formats[0])
    if options.format not in chosen.formats:
        raise Refusal(
            f"The export {what} comes as {' or '.join(chosen.formats)}, not {options.format}."
        )
    campaign, release = access.campaign, readable_release(access, options.release)
    scored = "measures" in chosen.takes
    scoring = scores_context(
        access, release, leaderboard_measures(campaign, release, options.measures) if scored else []
    )
    name = f"{scoring.file_stem(what)}.{FILE_SUFFIXES.get(options.format, options.format)}"
    return Exported(chosen.write(scoring, options), name, scoring)
