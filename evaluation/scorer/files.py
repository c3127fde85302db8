"""Qrels and runs from files, folders and archives, in every form that the readers know."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from campaigns.formats.files import InputFile, find_files
from campaigns.formats.options import DEFAULTS, ReadOptions
from campaigns.formats.qrels import read_qrels
from campaigns.formats.runs import read_new_runs
from campaigns.formats.shared_options import split_options
from campaigns.refusal import Refusal
from evaluation.measures import Measure
from evaluation.scorer.judgments import Judgments
from evaluation.scorer.run import Loader, Pairs, Run

# The list of teams that is often kept beside the runs.
TEAMS_FILE = "runs.csv"


def read_judgments(
    item: Path | InputFile, options: ReadOptions = DEFAULTS, measures: Sequence[Measure] = ()
) -> Judgments:
    """If the `measures` to be scored include an estimate, a fourth of five columns is a stratum."""
    file, *others = _files_in(item)
    if others:
        raise Refusal(
            f"{_name(item)} holds {len(others) + 1:,} files, and the qrels must be one. "
            "Name the qrels first, then the runs."
        )
    sampled = any(measure.is_estimate for measure in measures)
    table = read_qrels(file, split_options(options)[0], sampled=sampled)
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


def _read(file: InputFile, options: ReadOptions) -> list[Run]:
    tables = read_new_runs(file, options)
    runs = []
    for table in tables:
        # Of several tags, trec_eval reports the last.
        tag = table.tags[-1] if table.tags else file.stem
        names = (tag, file.stem, file.name)
        if len(tables) > 1:
            names = (tag, f"{file.stem}:{tag}", f"{file.name}:{tag}")
        notes = [f"{file.name}: {note}" for note in table.notes]
        runs.append(Run(Pairs.of(table.frame, "score"), names, table.ranked, notes))
    return runs


def _files_in(item: Path | InputFile) -> list[InputFile]:
    if files := list(find_files([item])):
        return files
    raise Refusal(f"{_name(item)} holds no files. Check that it is the right folder or archive.")


def _name(item: Path | InputFile) -> str:
    return item.name if isinstance(item, InputFile) else str(item)
