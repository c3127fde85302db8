"""A run's report: the parts that its page and its file share, and the self-contained file.

It names no other run, and holds no document id or grade.
"""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone

from evaluation.charts.render import Draw, render_chart
from evaluation.reports import curves
from evaluation.reports.by_topic import ByTopic
from evaluation.reports.curves import false_alarm_rows, false_alarms_table
from evaluation.reports.run import RunReport, overall_rows, overall_table
from evaluation.scores.context import ScoreContext
from evaluation.scores.footnotes import footnotes, marked_chart
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched
from poolhouse_core.tables import Table, table_lines
from pooling.models import Run

STYLESHEETS = ("poolhouse/site.css", "poolhouse/run.css")
NO_SCORES = "There are no scores to report yet. Judge, or import qrels, first."


def report_charts(by_topic: ByTopic) -> dict[str, Callable[[], Draw]]:
    report = by_topic.report
    charts: dict[str, Callable[[], Draw]] = {"topics": by_topic.chart} if by_topic.drawable else {}
    if report.run.ranked:
        charts["curve"] = lambda: curves.curve_chart(report)
        charts["cutoffs"] = lambda: curves.cutoffs_chart(report)
    return charts


def report_tables(by_topic: ByTopic, sort: str = "topic") -> dict[str, Callable[[], Table]]:
    report = by_topic.report
    tables = {
        "topics": lambda: by_topic.table(sort),
        "measures": lambda: overall_table(report),
        "false-alarms": lambda: false_alarms_table(report).table,
    }
    if report.run.ranked:
        tables["curve"] = lambda: curves.curve_table(report).table
        tables["regions"] = lambda: curves.regions_table(report).table
        tables["cutoffs"] = lambda: curves.cutoffs_table(report).table
    return tables


def report_context(by_topic: ByTopic) -> dict[str, Any]:
    report = by_topic.report
    rows = overall_rows(report)
    leading = {by_topic.measure, *by_topic.other_measures}
    context = {
        "by_topic": by_topic,
        "measure_rows": rows,
        "leading_rows": [row for row in rows if row.measure in leading],
        "false_alarm_rows": false_alarm_rows(report),
        "false_alarms": false_alarms_table(report),
    }
    if report.run.ranked:
        context["curve"] = curves.curve_table(report)
        context["regions"] = curves.regions_table(report)
        context["cutoffs"] = curves.cutoffs_table(report)
    return context


def standalone_report(report: RunReport) -> str:
    if not report.scores.topics:
        raise Refusal(NO_SCORES)
    by_topic = ByTopic.chosen(report)
    drawings = {
        name: marked_chart(make(), footnotes(report.scoring))
        for name, make in report_charts(by_topic).items()
    }
    context = report_context(by_topic) | {
        "campaign": report.scoring.access.campaign,
        "scoring": report.scoring,
        "run": report.run,
        "stem": file_stem(report.run),
        "made": timezone.now(),
        "topic_rows": by_topic.formatted(by_topic.ordered()),
        "styles": "".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLESHEETS),
        "embedded_charts": {
            name: _embedded("image/svg+xml", render_chart(draw)) for name, draw in drawings.items()
        },
        "embedded_tables": {
            name: _embedded("text/csv", "".join(table_lines(make(), "csv")).encode())
            for name, make in report_tables(by_topic).items()
        },
    }
    return render_to_string("leaderboard/run/standalone.html", context)


def write_reports(
    *, scoring: ScoreContext, runs: Sequence[Run], folder: Path, progress: Progress = unwatched
) -> Report:
    if not runs or not scoring.scores.topics:
        raise Refusal(NO_SCORES if runs else "There are no runs to report on. Import runs first.")
    # Counted over every run, so that a run's file has one name whichever runs are asked for.
    stems = Counter(file_stem(run).casefold() for run in scoring.scores.runs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for done, run in enumerate(runs):
            progress(run.name, done / len(runs))
            stem = file_stem(run)
            name = f"{stem}~{run.pk}" if stems[stem.casefold()] > 1 else stem
            text = standalone_report(RunReport(scoring, run.pk))
            (folder / f"{name}.html").write_text(text, "utf-8")
    except OSError as error:
        raise Refusal(
            f"Reports cannot be written to {folder}: {error.strerror}. Choose another folder."
        ) from error
    return Report(f"Wrote {counted(len(runs), 'report')} to {folder}.", notes=scoring.caveats)


def file_stem(run: Run, *parts: object) -> str:
    """The run's name and more, in characters that are safe for any file system and shell."""
    plain = (
        re.sub(r"[^\w.-]+", "_", str(part))[:60].strip("._-") for part in (run, *parts) if part
    )
    return "-".join(filter(None, plain)) or "run"


def _embedded(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
