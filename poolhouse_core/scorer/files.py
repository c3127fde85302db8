"""Qrels and runs from files, folders and archives, in any supported format."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from poolhouse_core.formats import qrels_formats, run_formats
from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_new_runs
from poolhouse_core.measures import Measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.scorer.judgments import Judgments
from poolhouse_core.scorer.run import Loader, Pairs, RunInput

# The list of teams that is often kept beside the runs.
TEAMS_FILE = "runs.csv"


def split_options(options: ReadOptions) -> tuple[ReadOptions, ReadOptions]:
    """Divide the options into those for the qrels and those for the runs.

    A format goes to whichever has a format of that name. Columns go to the qrels if they name a
    grade, and to the runs if they do not.
    """
    form = (options.form or "").lower()
    of_qrels = any(form == known.name for known in qrels_formats.FORMATS)
    of_runs = any(form == known.name for known in run_formats.FORMATS)
    has_grade = any(part.partition("=")[0].strip().lower() == "grade" for part in options.columns)
    return (
        replace(
            options,
            form=options.form if of_qrels or not of_runs else None,
            columns=options.columns if has_grade else (),
        ),
        replace(
            options,
            form=options.form if of_runs else None,
            columns=() if has_grade else options.columns,
        ),
    )


def read_judgments(
    item: Path | InputFile, options: ReadOptions = DEFAULTS, measures: Sequence[Measure] = ()
) -> Judgments:
    """If `measures` includes an estimate, the fourth of five columns is read as the stratum."""
    file, *others = _files_in(item)
    if others:
        raise Refusal(
            f"{_name(item)} holds {len(others) + 1:,} files, and the qrels must be one. "
            "Name the qrels first, then the runs."
        )
    sampled = any(measure.is_estimate for measure in measures)
    table = read_qrels(file, split_options(options)[0], sampled=sampled)
    if table.frame.is_empty():
        raise file.refusal("No query in the file is rated.", "Check that it is the right file.")
    notes = [f"{file.name}: {note}" for note in table.notes]
    return Judgments(Pairs.of(table.frame, "grade"), notes, table.strata)


def find_runs(items: Iterable[Path | InputFile], options: ReadOptions = DEFAULTS) -> list[Loader]:
    run_options = split_options(options)[1]
    loaders: list[Loader] = []
    for item in items:
        files = _files_in(item)
        runs = [file for file in files if len(files) == 1 or file.basename != TEAMS_FILE]
        loaders += [partial(_read, file, run_options) for file in runs]
    return loaders


def _read(file: InputFile, options: ReadOptions) -> list[RunInput]:
    tables = read_new_runs(file, options)
    runs = []
    for table in tables:
        # Of several tags, trec_eval reports the last.
        tag = table.tags[-1] if table.tags else file.stem
        names = (tag, file.stem, file.name)
        if len(tables) > 1:
            names = (tag, f"{file.stem}:{tag}", f"{file.name}:{tag}")
        notes = [f"{file.name}: {note}" for note in table.notes]
        pairs = Pairs.of(table.frame, "score")
        pairs = replace(pairs, topics=pairs.topics + table.unanswered)
        runs.append(RunInput(pairs, names, table.ranked, notes))
    return runs


def _files_in(item: Path | InputFile) -> list[InputFile]:
    if files := list(find_files([item])):
        return files
    raise Refusal(f"{_name(item)} holds no files. Check that it is the right folder or archive.")


def _name(item: Path | InputFile) -> str:
    return item.name if isinstance(item, InputFile) else str(item)
