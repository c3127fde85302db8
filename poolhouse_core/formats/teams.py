"""Reading the table that says which team made each run."""

import re
from dataclasses import dataclass

import polars as pl

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import QUERY, TOPIC, ColumnRole, plain
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.pairs import concat_checked, tidy, without_copies
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.formats.tables import read_table
from poolhouse_core.refusal import Refusal

ROLES = (
    ColumnRole("file", "File", ("file filename path runfile",)),
    ColumnRole("run", "Run", ("run runname", "runid tag runtag", "system")),
    ColumnRole(
        "team",
        "Team",
        ("team teamname", "teamid group groupid participant pid", "organization organisation"),
    ),
)
NEEDS = (("run", "file"), ("team",))
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
TEAMS_NAME = re.compile(r"(runs\.csv|teams\..*)", re.IGNORECASE)


@dataclass(frozen=True)
class TeamRow:
    file: str | None
    run: str | None
    team: str


def is_team_table(file: InputFile, options: ReadOptions) -> bool:
    """Among runs, as in a zip of them. A table of results with a team column is not one."""
    if file.suffix not in TABLE_SUFFIXES and not TEAMS_NAME.fullmatch(file.basename):
        return False
    try:
        table = read_table(file, ReadOptions(encoding=options.encoding), ROLES, NEEDS)
    except Refusal:
        return False
    headers = [plain(title) for title in table.others.values()]
    return not (TOPIC.places(headers) or QUERY.places(headers))


def read_teams(file: InputFile, options: ReadOptions = DEFAULTS) -> list[TeamRow]:
    """A row that names no team is left out: its run has none."""
    table = read_table(file, options, ROLES, NEEDS)
    frames = (frame.select("line", *table.names.values()) for frame in table.frames())
    frame = concat_checked((frame.drop_nulls("team") for frame in frames), without_copies)
    if frame.is_empty():
        raise file.refusal("The table names no team.", "Check that it is the right file.")
    frame = frame.with_columns(tidy(pl.col("team")))
    frame = frame.with_columns(
        pl.lit(None, pl.String).alias(role) for role in ("file", "run") if role not in frame
    )
    # Several files may share a tag, so the file tells runs apart wherever it is given.
    frame = frame.with_columns(key=pl.coalesce("file", "run"))
    findings = Findings(file)
    frame = findings.add(
        frame, pl.col("key").is_null(), "The row names no run or file.", "Fill one in."
    )
    findings.add(
        frame.with_columns(first=pl.col("team").first().over("key")),
        pl.col("team") != pl.col("first"),
        lambda row: (
            f"{quoted(row['key'])} belongs to both {quoted(row['first'])} and "
            f"{quoted(row['team'])}."
        ),
        "Keep one of the two rows.",
    )
    findings.refuse()
    rows = frame.select("file", "run", "team").unique(maintain_order=True)
    return [TeamRow(*row) for row in rows.iter_rows()]
