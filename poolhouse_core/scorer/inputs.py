"""Qrels and runs from whatever a Python caller has: paths, nested dicts, frames or records."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from poolhouse_core.formats import qrels_formats, run_formats
from poolhouse_core.formats.headers import ColumnRole, plain
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import quoted
from poolhouse_core.ids.passages import best_passages, parent_of
from poolhouse_core.measures import Measure
from poolhouse_core.measures.parameters import LARGEST
from poolhouse_core.refusal import Refusal
from poolhouse_core.scorer.files import find_runs, read_judgments
from poolhouse_core.scorer.judgments import Judgments
from poolhouse_core.scorer.run import Loader, Pairs, RunInput

# Checking for dict first is several times faster, which shows with thousands of topics.
MAPPINGS = (dict, Mapping)

IDS = ("topic", "document", "run", "tag", "stratum")

QRELS = "The qrels"
FORMATS = "a path, a nested dict, or a pandas or polars frame"


def pairs_of_nested(nested: Mapping[Any, Any], source: str, role: str) -> Pairs:
    """From pytrec_eval's {topic: {document: number}}, where the number is a "score" or "grade".

    A list of documents is a ranking, or the relevant ones.
    """
    topics = as_ids(list(nested), source, "topic").to_list()
    if len(set(topics)) < len(topics):
        raise Refusal(f"{source} has a topic both as a number and as a string. Keep one.")
    groups = [
        group if isinstance(group, MAPPINGS) else _numbered(group, source, topic, role)
        for topic, group in zip(topics, nested.values(), strict=True)
    ]
    keys = list(chain.from_iterable(groups))
    topic = np.repeat(np.arange(len(topics), dtype=np.int32), list(map(len, groups)))
    try:
        value = np.fromiter(_values(groups), np.float64, len(keys))
    except (TypeError, ValueError, OverflowError):
        value = np.array([_number_or_nan(value) for value in _values(groups)])
    if (document := _as_strings(keys)) is not None:
        return Pairs(topics, topic, document, value)
    # Once written as strings, 1 and "1" are one document.
    return Pairs(topics, topic, as_ids(keys, source, "document"), value).require_unique(source)


def as_ids(keys: list[Any], source: str, kind: str) -> pl.Series:
    """Strings as they are, and whole numbers in decimal."""
    if (strings := _as_strings(keys)) is not None:
        return strings
    for example in dict(zip(map(type, keys), keys, strict=True)).values():
        if not isinstance(example, str | Integral) or isinstance(example, bool):
            raise Refusal(
                f"{source} has {example!r:.80} for a {kind} id. "
                "Ids must be strings or whole numbers."
            )
    return pl.Series(list(map(str, keys)), dtype=pl.String)


def _as_strings(keys: list[Any]) -> pl.Series | None:
    """None unless every key is a string. polars checks that faster than Python can."""
    if keys and not isinstance(keys[0], str):
        return None
    try:
        strings = pl.Series(keys, dtype=pl.String)
    except TypeError:
        return None
    return None if strings.null_count() else strings


def _numbered(documents: object, source: str, topic: str, role: str) -> dict[Any, int]:
    is_list = isinstance(documents, list | tuple | np.ndarray)
    if not isinstance(documents, Collection) or not (
        is_list or (role == "grade" and isinstance(documents, set | frozenset))
    ):
        raise Refusal(
            f"{source} has a {type(documents).__name__} for topic {quoted(topic)}. "
            f"Give each topic a dict of {{document: {role}}}, or a list of documents."
        )
    ids = as_ids(list(documents), source, "document").to_list()
    if role == "grade":
        return dict.fromkeys(ids, 1)
    ranking = {document: -place for place, document in enumerate(ids)}
    if len(ranking) < len(ids):
        raise Refusal(f"{source} lists a document twice in topic {quoted(topic)}. Keep one.")
    return ranking


def _values(groups: Iterable[Mapping[Any, Any]]) -> Iterable[Any]:
    return chain.from_iterable(group.values() for group in groups)


def _number_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def is_frame(item: object) -> bool:
    # pandas is not a dependency, so its frames are recognised by their attributes.
    return isinstance(item, pl.DataFrame | pl.LazyFrame) or (
        hasattr(item, "iloc") and hasattr(item, "columns")
    )


def columns_by_role(
    frame: Any, roles: Sequence[ColumnRole], wanted: Sequence[str], source: str
) -> pl.DataFrame:
    """The wanted columns, found by the same names as in files: ids as strings, the rest floats."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    headers = list(frame.columns)
    titles = [plain(str(header)) for header in headers]
    # A column of query texts is the topic only where there is no other.
    places = {role.name: role.places(titles) for role in roles}
    places["topic"] = places["topic"] or places["query"]
    columns = {}
    for role in wanted:
        if len(places[role]) > 1:
            candidates = " and ".join(repr(headers[place]) for place in places[role])
            raise Refusal(f"In {source}, {candidates} could each be the {role}. Drop all but one.")
        for place in places[role]:
            column = frame[headers[place]]
            columns[role] = _ids(column, source, role) if role in IDS else _numbers(column)
    for role in ("topic", "document"):
        if role not in columns:
            raise missing_column(frame, source, role)
    return pl.DataFrame(columns)


def missing_column(frame: Any, source: str, role: str) -> Refusal:
    found = ", ".join(map(str, list(frame.columns)[:20])) or "none"
    return Refusal(f"{source} has no column for the {role}; it has {found}. Name one {role!r}.")


def _ids(column: Any, source: str, role: str) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        column = pl.Series(column.to_numpy())
    if isinstance(column, pl.Series):
        is_text = column.dtype in (pl.String, pl.Categorical, pl.Enum)
        if (is_text or column.dtype.is_integer()) and not column.null_count():
            return column.cast(pl.String)
    return as_ids(column.to_list(), source, role)


def _numbers(column: Any) -> pl.Series:
    """What is not a number becomes NaN, which is refused later with its topic and document."""
    if not isinstance(column, pl.Series):
        values = column.to_numpy()
        column = pl.Series(values.astype(str) if values.dtype == object else values)
    if not (column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.String)):
        return pl.Series([float("nan")] * len(column))
    numbers: pl.Series = column.cast(pl.Float64, strict=False).fill_null(float("nan"))
    return numbers


def judgments_of(
    qrels: object, options: ReadOptions, measures: Sequence[Measure] = ()
) -> Judgments:
    qrels, strata = _normalized(qrels, QRELS), None
    if isinstance(qrels, str | os.PathLike):
        return read_judgments(Path(qrels).expanduser(), options, measures)
    if isinstance(qrels, Mapping):
        # A topic without judgments could not be written in a file, so it is not a judged topic.
        pairs = pairs_of_nested(qrels, QRELS, "grade").without_empty_topics()
    elif is_frame(qrels):
        wanted = ["topic", "document", "grade"]
        wanted += ["stratum"] * any(measure.is_estimate for measure in measures)
        frame = columns_by_role(qrels, qrels_formats.ROLES, wanted, QRELS).unique(
            maintain_order=True
        )
        if "grade" not in frame:
            raise missing_column(qrels, QRELS, "grade")
        pairs = Pairs.of(frame, "grade").require_unique(QRELS)
        strata = frame.get_column("stratum", default=None)
    else:
        raise Refusal(f"{QRELS} must be {FORMATS}, not a {type(qrels).__name__}.")
    if not pairs.topics:
        raise Refusal(f"{QRELS} hold no judgments.")
    valid = (np.abs(pairs.value) <= LARGEST) & (pairs.value == np.trunc(pairs.value))
    pairs.require(valid, QRELS, "has a grade that is not a whole number. Correct it.")
    return Judgments(pairs, strata=strata)


def loaders_of(runs: object, options: ReadOptions, name: str | None = None) -> list[Loader]:
    runs = _normalized(runs, name or "run")
    if isinstance(runs, str | os.PathLike):
        loaders = find_runs([Path(runs).expanduser()], options)
        return [partial(_renamed, load, name, len(loaders) == 1) for load in loaders]
    if is_frame(runs):
        return [partial(_by_document, partial(_of_frame, runs, name), options.passages)]
    if isinstance(runs, Mapping) and (name or not _is_by_name(runs)):
        return [partial(_by_document, partial(_of_nested, runs, name or "run"), options.passages)]
    if isinstance(runs, Mapping):
        named = [(str(key), run) for key, run in runs.items()]
        return [load for key, run in named for load in loaders_of(run, options, key)]
    if name or not isinstance(runs, list):
        raise Refusal(f"A run must be {FORMATS}, not a {type(runs).__name__}.")
    if not runs:
        raise Refusal("The list of runs is empty.")
    return [load for run in runs for load in loaders_of(run, options)]


def _normalized(item: Any, source: str) -> object:
    """Other iterables become a list, and named tuples (ir_datasets, ir_measures) a frame."""
    if isinstance(item, str | bytes | Mapping) or is_frame(item):
        return item
    if hasattr(item, "to_dict"):  # ranx's Run and Qrels
        return item.to_dict()
    if not isinstance(item, Iterable) or hasattr(item, "read"):
        return item
    items = list(item)
    if not items or not hasattr(items[0], "_fields"):
        return items
    try:
        return pl.DataFrame(
            dict(zip(items[0]._fields, zip(*items, strict=True), strict=True)), strict=False
        )
    except (TypeError, ValueError):
        raise Refusal(f"{source}: the records do not all have the same fields.") from None


def _is_by_name(runs: Mapping[Any, Any]) -> bool:
    """{name: run} as opposed to {topic: {document: score}}."""
    for value in runs.values():
        if isinstance(value, Mapping):
            for inner in value.values():
                return isinstance(inner, Mapping | list | tuple) or np.ndim(inner) > 0
        elif isinstance(value, list | tuple | set | np.ndarray):
            for inner in value:
                return hasattr(inner, "_fields")
        else:
            return not isinstance(value, int | float | None)
    return False


def _renamed(load: Loader, name: str | None, is_only_file: bool) -> list[RunInput]:
    runs = list(load())
    if name is None:
        return runs
    if is_only_file and len(runs) == 1:
        return [replace(runs[0], names=(name,))]
    return [replace(run, names=tuple(f"{name}:{own}" for own in run.names)) for run in runs]


def _by_document(load: Loader, separator: str) -> Iterable[RunInput]:
    def merged(run: RunInput) -> RunInput:
        pairs = run.pairs
        rows = pl.DataFrame(
            {"topic": pairs.topic, "document": pairs.document, "score": pairs.value}
        )
        topic, document, score = best_passages(rows, parent_of(pl.col("document"), separator))
        return replace(run, pairs=Pairs(pairs.topics, topic.to_numpy(), document, score.to_numpy()))

    return map(merged, load()) if separator else load()


def _of_nested(nested: Mapping[Any, Any], name: str) -> list[RunInput]:
    return [_checked(pairs_of_nested(nested, name, "score"), name)]


def _of_frame(given: Any, name: str | None) -> list[RunInput]:
    source = name or "run"
    wanted = ("topic", "document", "score", "rank", "run", "tag")
    frame = columns_by_role(given, run_formats.ROLES, wanted, source)
    ranked = "score" in frame or "rank" in frame
    if "score" not in frame:
        frame = frame.with_columns(score=-pl.col("rank") if ranked else pl.lit(0.0))
    parts = {source: frame}
    if run_column := next(
        (role for role in ("run", "tag") if role in frame and frame.height), None
    ):
        split = frame.partition_by(run_column, maintain_order=True)
        if name is None or len(split) > 1:
            parts = {f"{name}:" * bool(name) + part[run_column][0]: part for part in split}
    return [
        _checked(Pairs.of(part, "score").require_unique(own), own, ranked)
        for own, part in parts.items()
    ]


def _checked(pairs: Pairs, name: str, ranked: bool = True) -> RunInput:
    pairs.require(~np.isnan(pairs.value), name, "has a score that is not a number. Correct it.")
    return RunInput(pairs, (name,), ranked)
