"""Qrels in the forms that Quepid and OpenSearch's Search Relevance Workbench import."""

import csv
import io
import json
from collections.abc import Iterator, Mapping

import polars as pl

from poolhouse_core.refusal import Refusal


def _by_query(qrels: pl.DataFrame, titles: Mapping[str, str]) -> dict[str, dict[str, int]]:
    """Both tools know a topic by its query alone, and have no grade for "not judged"."""
    graded = qrels.filter(pl.col("grade") >= 0).sort("topic", "document")
    found: dict[str, dict[str, int]] = {}
    topics: dict[str, str] = {}
    for (topic,), rows in graded.group_by("topic", maintain_order=True):
        query = titles.get(str(topic)) or str(topic)
        if (other := topics.setdefault(query, str(topic))) != topic:
            raise Refusal(
                f"Topics {other} and {topic} have the same title, and this format has no topic "
                "ids. Exclude or reword one of them."
            )
        found[query] = dict(rows["document", "grade"].rows())
    return found


def quepid_lines(qrels: pl.DataFrame, titles: Mapping[str, str]) -> Iterator[str]:
    def as_text(cell: str) -> str:
        # Quepid's own guard against spreadsheet formulas, which its import takes off.
        return f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell

    written = io.StringIO()
    writer = csv.writer(written, lineterminator="\n")
    writer.writerow(["query", "docid", "rating"])
    for query, grades in _by_query(qrels, titles).items():
        writer.writerows([as_text(query), as_text(id), grade] for id, grade in grades.items())
    return iter([written.getvalue()])


def workbench_lines(qrels: pl.DataFrame, titles: Mapping[str, str], name: str) -> Iterator[str]:
    ratings = [
        {
            "query": query,
            "ratings": [{"docId": id, "rating": f"{g:.3f}"} for id, g in grades.items()],
        }
        for query, grades in _by_query(qrels, titles).items()
    ]
    body = {"name": name, "type": "IMPORT_JUDGMENT", "judgmentRatings": ratings}
    return iter([json.dumps(body, ensure_ascii=False, indent=1), "\n"])
