"""Merging the rows of a topic file or a query log into topics, with weights and segments."""

import re
from collections import defaultdict
from collections.abc import Collection

import polars as pl

from poolhouse_core.formats.entries.source import TextSource, listed
from poolhouse_core.formats.headers import NUMERIC, plain
from poolhouse_core.formats.limits import ID_BYTES, ID_TOO_LONG, SHORTEN_ID
from poolhouse_core.formats.numbers import POINTS_FOR_THOUSANDS, with_numbers
from poolhouse_core.formats.pairs import NEEDS, tidy, topic_id
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.formats.qrels_formats import ROLES as PAIR_ROLES
from poolhouse_core.formats.records import TopicRecord, storable
from poolhouse_core.refusal import message

# The id, which is empty if the query stands for it, the title, the description and the narrative.
Wording = tuple[str, ...]
# Beyond these, a column holds ids or prose.
MOST_SEGMENTS, LONGEST_SEGMENT = 200, 60
NOT_A_SEGMENT = re.compile(r"(?i:(^|[\W_])ids?$|time|date|^rank$|position)|Ids?$")


class TopicRows:
    def __init__(self, source: TextSource, has_segments: bool) -> None:
        self._source, self._has_segments = source, has_segments
        self._numbers: dict[Wording, int] = {}
        # Per row: its line, its wording's number and its weight as written.
        self._rows: list[tuple[int, int, str | None]] = []
        # By column, the wordings that have each value. None for a column that is left out.
        self._columns: dict[str, defaultdict[str, set[int]] | None] = {}
        self._has_documents = False

    def add(self, line: int, wording: Wording, weight: str, others: dict[str, str]) -> None:
        number = self._numbers.setdefault(wording, len(self._numbers))
        self._rows.append((line, number, weight or None))
        for name, cell in others.items():
            if name not in self._columns:
                self._columns[name] = defaultdict(set) if self._may_be_segment(name) else None
            if (values := self._columns[name]) is not None:
                for value in filter(None, map(str.strip, cell.splitlines())):
                    values[value].add(number)
                    if len(values) > MOST_SEGMENTS or len(value) > LONGEST_SEGMENT:
                        self._columns[name] = None

    def merged(self) -> list[TopicRecord]:
        """In the file's order."""
        if not self._rows:
            return []
        source, names = self._source, ["id", "title", "description", "narrative"]
        wordings = pl.DataFrame(list(self._numbers), dict.fromkeys(names, pl.String), orient="row")
        is_query = pl.col("id") == ""
        if by_query := (wordings["id"] == "").any():
            source.note("With no ids in the file, each topic's id is its query, with _ for spaces.")
        wordings = wordings.with_columns(
            id=pl.when(is_query).then(topic_id(pl.col("title"))).otherwise("id"),
            title=pl.when(is_query).then(tidy(pl.col("title"))).otherwise("title"),
            compared=pl.when(is_query).then(pl.lit("")).otherwise("title"),
        )
        schema = {"line": pl.Int64, "number": pl.Int64, "weight": pl.String}
        rows = pl.DataFrame(self._rows, schema, orient="row")
        rows = rows.with_columns(self._weights(rows, by_query)).hstack(wordings[rows["number"]])
        rows = self._without_total(rows)
        self._check_same_text(rows)
        weight = pl.when(pl.col("weight").count() > 0).then(pl.col("weight").sum())
        topics = rows.group_by("id", maintain_order=True).agg(
            pl.first(*names[1:], "line"), weight=weight
        )
        if topics.height < rows.height and topics["weight"].count():
            source.note(f"Repeated queries were merged: {rows.height:,} rows give their weights.")
        elif topics.height < rows.height:
            source.note("Topics that are repeated word for word were read once.")
        findings = Findings(source.file)
        too_long = pl.col("id").str.len_bytes() > ID_BYTES
        findings.add(
            topics, too_long, lambda row: f"The id {quoted(row['id'])} {ID_TOO_LONG}", SHORTEN_ID
        )
        findings.add(
            topics, pl.col("id") == "", "The query is only control characters.", "Remove it."
        )
        findings.refuse()
        segments = self._segments(wordings["id"].to_list(), rows.height)
        return [
            TopicRecord(id, title, need, narrative, weight, segments.get(id, {}))
            for id, title, need, narrative, _, weight in topics.iter_rows()
        ]

    def _may_be_segment(self, name: str) -> bool:
        roles = {role.name for role in PAIR_ROLES if role.places([plain(name)])}
        self._has_documents |= not roles.isdisjoint(NEEDS[1])
        return self._has_segments and not roles and not NOT_A_SEGMENT.search(name)

    def _are_ratings(self, values: Collection[str]) -> bool:
        return self._has_documents and any(re.fullmatch(r"-?\d+\.\d+", each) for each in values)

    def _weights(self, rows: pl.DataFrame, by_query: bool) -> pl.Series:
        weights = pl.Series("weight", [None] * rows.height, pl.Float64)
        has_numbers = rows["weight"].str.contains(NUMERIC.pattern).any()
        if rows["weight"].count() and not has_numbers:
            self._source.note("The column of weights holds no numbers, and was left out.")
        if not has_numbers:
            # A log has a line for each search, but a table of results has one for each document.
            is_log = by_query and not self._has_documents and len(self._numbers) < rows.height
            return weights.fill_null(1.0) if is_log else weights
        findings = Findings(self._source.file)
        fix = message("Correct it, or leave the column out with {--columns=}.", "weight=")
        pointed = rows.filter(pl.col("weight").str.contains(".", literal=True))
        if (
            pointed.height < rows["weight"].count()
            and pointed["weight"].str.contains(POINTS_FOR_THOUSANDS).all()
        ):
            findings.add(
                pointed,
                pl.col("weight").is_not_null(),
                lambda row: f"The point in the weight {row['weight']} could mark thousands.",
                "Write numbers with no separator for thousands, or give them all a decimal point.",
            )
        given = with_numbers(rows.with_row_index().drop_nulls(), "weight", findings, fix)
        findings.add(
            given,
            ~pl.col("weight").is_between(0, 1e18),
            lambda row: f"The weight {row['weight']:g} is negative or too large.",
            fix,
        )
        findings.refuse()
        return weights.scatter(given["index"], given["weight"])

    def _without_total(self, rows: pl.DataFrame) -> pl.DataFrame:
        """As a topic, a spreadsheet's sum would have half of all the weight."""
        is_sum = (2 * pl.col("weight")).is_close(pl.col("weight").sum(), rel_tol=1e-6)
        is_total = pl.col("title").str.contains(r"(?i)^((grand )?totals?|sum):?$") & is_sum
        kept = rows.filter(~is_total.fill_null(False))
        if kept.height < rows.height:
            self._source.note("The row with the total was left out.")
        return kept

    def _check_same_text(self, rows: pl.DataFrame) -> None:
        versions = rows.unique(
            ["id", "compared", "description", "narrative"], keep="first", maintain_order=True
        )
        for id, line in (
            versions.filter(~pl.col("id").is_first_distinct())["id", "line"].head(1).rows()
        ):
            first = versions.filter(id=id)["line"][0]
            cause = f"Topic {id} is already on line {first}, with other text."
            raise self._source.error(line, cause, "Give each topic its own id.")

    def _segments(self, ids: list[str], rows: int) -> dict[str, dict[str, list[str]]]:
        found: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        kept, unused = [], []
        for name, values in self._columns.items():
            if values is None or len(values) > max(20, rows // 2) or self._are_ratings(values):
                unused.append(name)
            elif values:
                kept.append(name)
                for value, numbers in sorted(values.items()):
                    for id in {ids[number] for number in numbers}:
                        found[id].setdefault(storable(name), []).append(storable(value))
        if kept:
            self._source.note(f"Kept as segments, to filter scores by: {listed(kept)}.")
        if unused:
            self._source.note(
                message("Left out: {}. To use one, {pass --columns} ROLE=NAME.", listed(unused))
            )
        return found
