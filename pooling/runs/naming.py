"""Choosing a new run's name and team."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.teams import TeamRow

LONGEST = 190


def choose_names(
    parsed_runs: Sequence[tuple[InputFile, Sequence[str]]], taken: Collection[str]
) -> list[tuple[str, str]]:
    """For each (file, tags): a free name, and a note where that is not simply its tag."""
    uses = Counter(tags[0][:LONGEST] for _, tags in parsed_runs if len(tags) == 1)
    by_tag = {tag for tag, times in uses.items() if times == 1 and tag not in taken}
    used = {*taken, *by_tag}
    named = []
    for file, tags in parsed_runs:
        if len(tags) == 1 and tags[0][:LONGEST] in by_tag:
            named.append((tags[0][:LONGEST], ""))
            continue
        stem = file.stem[:LONGEST]
        candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(candidate for candidate in candidates if candidate not in used)
        used.add(name)
        if len(tags) > 1:
            why = "its lines carry several tags"
        elif tags:
            why = f"another run has the tag {tags[0]}"
        else:
            why = "it has no tag"
        named.append((name, f"Named {name} after {file.name}, because {why}."))
    return named


def names_to_update(
    parsed_runs: Sequence[tuple[InputFile, Sequence[str]]], stored: Mapping[str, str]
) -> list[str]:
    """For each (file, tags), the name of the stored run that it is a new version of, or "".

    `stored` has each stored run's file name, by its name.
    """
    files = Counter(file.name for file, _ in parsed_runs)
    names: list[str] = []
    for (file, _), (name, _) in zip(parsed_runs, choose_names(parsed_runs, ()), strict=True):
        # Where files share a tag, the run of that name came from another of them.
        if files[file.name] == 1 and stored.get(file.stem[:LONGEST]) == file.basename:
            name = file.stem[:LONGEST]
        names.append(name if name in stored and name not in names else "")
    return names


def retired_name(name: str, taken: Collection[str]) -> str:
    """For a withdrawn run, whose own name goes to its next version."""
    names = (f"{name[:170]} (version {number})" for number in count(1))
    return next(name for name in names if name not in taken)


def team_of(rows: Sequence[TeamRow], file: InputFile, names: Collection[str]) -> str:
    return row.team if (row := row_of(rows, file, names)) else ""


def row_of(rows: Sequence[TeamRow], file: InputFile, names: Collection[str]) -> TeamRow | None:
    """The row that names this file most fully; else a row that names the run."""
    path = _backwards(file.name)
    by_file = {}
    for row in rows:
        if row.file and _has_stem(row.file, file.stem):
            shared = zip(_backwards(row.file), path, strict=False)
            by_file[row] = sum(theirs == ours for theirs, ours in shared)
    if by_file:
        return max(by_file, key=lambda row: (by_file[row], row.run in names))
    return next((row for row in rows if row.run in names), None)


def stored_team(rows: Sequence[TeamRow], name: str, file_name: str) -> str:
    """The team of a stored run, whose folder is not known, if the rows give just one."""
    stem = InputFile.of(file_name, b"").stem
    by_file = [row for row in rows if row.file and _has_stem(row.file, stem)]
    by_name = [row for row in by_file or rows if row.run == name]
    teams = {row.team for row in by_name or by_file}
    return teams.pop() if len(teams) == 1 else ""


def _has_stem(path: str, stem: str) -> bool:
    return stem in path and InputFile.of(path, b"").stem == stem


def _backwards(path: str) -> list[str]:
    return re.split(r"[/\\]", path)[::-1]
