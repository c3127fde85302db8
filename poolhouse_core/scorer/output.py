"""Scores as text: CSV, JSON, rows for a table, or byte for byte as trec_eval prints them."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from poolhouse_core.ids.spaces import SPACE_SIGN
from poolhouse_core.measures import Measure, parse_measures
from poolhouse_core.measures.names import ORDER, members
from poolhouse_core.measures.parameters import read_parameter
from poolhouse_core.scorer.run import RunScores
from poolhouse_core.tables import csv_lines

Row = tuple[list[str], list[float]]

RELSTRING_LENGTH = 10


def as_csv(runs: Sequence[RunScores], per_topic: bool, summary: bool) -> str:
    rows = ([*labels, *map(_or_none, values)] for labels, values in _rows(runs, per_topic, summary))
    return "".join(csv_lines([_header(runs, per_topic), *rows]))


def as_json(runs: Sequence[RunScores], per_topic: bool, summary: bool) -> str:
    entries = []
    for scores in runs:
        entry: dict[str, Any] = {"run": scores.name}
        if summary:
            entry["means"] = scores.means
        if per_topic:
            entry["per_topic"] = {
                topic: {name: _or_none(value) for name, value in values.items()}
                for topic, values in scores.per_topic.items()
            }
        entries.append(json.dumps(entry, ensure_ascii=False))
    return "[\n" + ",\n".join(entries) + "\n]\n"


def table_rows(runs: Sequence[RunScores], per_topic: bool, summary: bool) -> list[list[str]]:
    """A header and rows for people to read."""
    rows = [_header(runs, per_topic)]
    rows += ([*labels, *map(_figure, values)] for labels, values in _rows(runs, per_topic, summary))
    if len(rows) == 2 and not per_topic:
        # One run's measures read better down the page.
        return [list(pair) for pair in zip(*rows, strict=True)]
    return rows


def _header(runs: Sequence[RunScores], per_topic: bool) -> list[str]:
    return ["run", *["topic"] * per_topic, *runs[0].means]


def _rows(runs: Sequence[RunScores], per_topic: bool, summary: bool) -> Iterator[Row]:
    for scores in runs:
        if per_topic:
            for topic, values in scores.per_topic.items():
                yield [scores.name, topic], list(values.values())
        if summary:
            yield [scores.name, *["all"] * per_topic], list(scores.means.values())


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else value


def _figure(value: float) -> str:
    return str(value) if isinstance(value, int) else "-" if math.isnan(value) else f"{value:.4f}"


@dataclass(frozen=True)
class RowSelection:
    """What a list of -m options asks for: measures, and two kinds of row that hold text."""

    measures: list[Measure]
    runid: bool
    # From each row's label to its length.
    relstrings: dict[str, int]


def select(names: Sequence[str], compat: int) -> RowSelection:
    grouped = {member for name in names for member in members(name, compat)}
    relstrings, others = {}, []
    for name in names:
        if name == "relstring":
            relstrings[name] = RELSTRING_LENGTH
        elif name.startswith(("relstring.", "relstring_")):
            length = name[len("relstring.") :]
            relstrings[f"relstring_{length}"] = int(str(read_parameter("cutoff", length, name)))
        elif name != "runid":
            others.append(name)
    if "relstring" in grouped and not relstrings:
        relstrings["relstring"] = RELSTRING_LENGTH
    return RowSelection(parse_measures(others, compat), "runid" in {*names, *grouped}, relstrings)


def topic_rows(scores: RunScores, selection: RowSelection, compat: int) -> Iterator[str]:
    """One string of lines per topic."""
    columns = [
        (_place("relstring"), [_row(label, topic, f"'{text[:length]}'") for topic, text in texts])
        for label, length in selection.relstrings.items()
        for texts in [zip(scores.topics, scores.relstrings, strict=True)]
    ]
    for measure in _in_order(selection.measures):
        if not measure.family.summary_only:
            row = _template(measure)
            pairs = zip(scores.topics, scores.values[measure].tolist(), strict=True)
            # NaN, which is not equal to itself, marks a topic that does not count.
            lines = [row % pair if pair[1] == pair[1] else "" for pair in pairs]
            columns.append((_order(measure)[0], lines))
    columns.sort(key=lambda column: column[0])
    for answered, *lines in zip(scores.answered, *(lines for _, lines in columns), strict=True):
        if answered or compat >= 10:
            yield "".join(lines)


def runid_row(scores: RunScores) -> str:
    return _row("runid", "all", scores.name)


def summary_rows(scores: RunScores, selection: RowSelection) -> Iterator[str]:
    for measure in _in_order(selection.measures):
        yield _template(measure) % ("all", scores.means[measure.name])


def _row(label: str, topic: str, text: str) -> str:
    return f"{label:<22}\t{topic.replace(' ', SPACE_SIGN)}\t{text}\n"


def _template(measure: Measure) -> str:
    # A label that was parsed as a measure has no % in it.
    return _row(measure.label, "%s", "%d" if measure.is_whole else "%.4f")


def _in_order(measures: Sequence[Measure]) -> list[Measure]:
    once = {(measure.label, measure.meaning): measure for measure in measures}
    return sorted(once.values(), key=_order)


def _order(measure: Measure) -> tuple[int, object]:
    """trec_eval's names in its fixed order, then the others in the order asked for."""
    if measure.trec is None:
        return len(ORDER), 0
    return _place(measure.trec.name), measure.arguments if measure.trec.each else 0


def _place(name: str) -> int:
    return ORDER.index(name)


def render(
    runs: Sequence[RunScores],
    selection: RowSelection,
    style: str,
    compat: int,
    *,
    per_topic: bool,
    summary: bool,
) -> Iterator[str]:
    if style != "trec":
        yield (as_csv if style == "csv" else as_json)(runs, per_topic, summary)
        return
    for scores in runs:
        if per_topic:
            yield from topic_rows(scores, selection, compat)
        # Without this row, nothing would tell several runs apart.
        if len(runs) > 1 or (selection.runid and summary):
            yield runid_row(scores)
        if summary:
            yield from summary_rows(scores, selection)
