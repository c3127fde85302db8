"""Telling which of a collection's files are its topics, documents, qrels and runs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.teams import TEAMS_NAME
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import some_of

OTHER = "other"
# The words in a name that tell what it is. The first that fits wins: doc-qrels.txt is qrels.
WORDS = {
    OTHER: "readme licen[cs]e copying changelog docids stopwords md pdf",
    "qrels": r"\w*qrels?\w* prels rel rels judge?ments? relevance",
    "runs": "runs? input res results?",
    "topics": "topics? query queries qry que questions",
    "documents": "corpus docs? documents? collection passages?",
}
_PATTERNS = {what: re.compile(words.replace(" ", "|")) for what, words in WORDS.items()}
_SMART_SUFFIX = re.compile(r"\.all\b")
_BEIR_QRELS = b"query-id\tcorpus-id\t"
_RUN_LINE = re.compile(rb"\s*\S+[ \t]+Q0([ \t]+\S+){4}")
FILES_OPENED = 2000
SPLITS = ("test", "dev", "validation", "train")


@dataclass
class Collection:
    parts: dict[str, list[InputFile]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    # The qrels' split, where there were others beside it.
    split: str = ""


def sort_collection(files: Sequence[InputFile], split: str = "") -> Collection:
    """By name, but for TREC runs. A file whose name does not tell is left out, not guessed at."""
    paths = [re.split(r"[/\\]", file.name) for file in files]
    levels = zip(*(path[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    found = Collection()
    for file, path in zip(files, paths, strict=True):
        is_run = len(files) <= FILES_OPENED and _RUN_LINE.match(_head(file))
        found.parts["runs" if is_run else _part(file, path[shared:])].append(file)
    qrels = {
        "/".join(path[shared:]): file
        for file, path in zip(files, paths, strict=True)
        if file in found.parts["qrels"][:4]
    }
    if not split and qrels.keys() - {"sampled-qrels.txt"} == {"qrels.txt", "qrels/test.tsv"}:
        # Poolhouse's own export has the same judgments in each of these.
        found.parts["qrels"] = [qrels["qrels.txt"]]
    _choose_split(found, split)
    if others := found.parts.pop(OTHER, None):
        names = some_of([file.basename for file in others])
        found.notes.append(f"Left out, since their names do not say what they are: {names}.")
    return found


def files_of(
    what: str, items: Iterable[Path | InputFile], split: str = ""
) -> tuple[list[InputFile], list[str]]:
    """The items' files, and notes. Of a whole collection's folder or archive, just that part."""
    files, notes = [], []
    for item in items:
        inside, of_item = part_of(what, list(find_files([item])), split)
        files += inside
        notes += of_item
    return files, notes


def part_of(what: str, files: list[InputFile], split: str) -> tuple[list[InputFile], list[str]]:
    if len(files) < 2:
        return files, []
    found = sort_collection(files, split if what == "qrels" else "")
    parts = found.parts
    is_beir = {"corpus.jsonl", "queries.jsonl"} <= {file.stem + file.suffix for file in files}
    # A folder of pages may well hold a topics.html, and then most of its names tell nothing.
    is_whole = parts["topics"] and parts["qrels"] and any(map(_is_qrels, parts["qrels"][:3]))
    if not (parts[what] and (is_beir or is_whole or (what == "qrels" and found.split))):
        return files, []
    names = some_of([file.basename for file in parts[what]], 3)
    notes = [f"Of {len(files):,} files, only the {what} were read: {names}."]
    if what == "runs":
        return parts["runs"] + parts["teams"], notes
    return parts[what], notes + (found.notes[:1] if what == "qrels" and found.split else [])


def _part(file: InputFile, path: list[str]) -> str:
    if len(path) == 1 and TEAMS_NAME.fullmatch(file.basename):
        return "teams"
    # A folder's name comes before a file's: runs/doc2query.txt is a run.
    for name in path:
        words = re.findall("[a-z]+", _SMART_SUFFIX.sub(".docs", name.lower()))
        for what, pattern in _PATTERNS.items():
            if any(map(pattern.fullmatch, words)):
                is_readme = re.match(r"(?i)readme|licen[cs]e", file.basename)
                return OTHER if is_readme else what
    return "qrels" if file.stem in SPLITS and _head(file).startswith(_BEIR_QRELS) else OTHER


def _choose_split(found: Collection, split: str) -> None:
    qrels = found.parts["qrels"]
    splits = {file.stem: file for file in qrels if file.stem in (*SPLITS, split)}
    if split and split not in splits:
        names = some_of([file.stem for file in qrels]) or "none"
        raise Refusal(
            message("There are no qrels called {}. For {--split}, choose from: {}.", split, names)
        )
    if len(splits) > 1 or (split and len(qrels) > 1):
        found.split = split or next(name for name in SPLITS if name in splits)
        found.parts["qrels"] = [splits[found.split]]
        others = some_of([file.stem for file in qrels if file.stem != found.split])
        found.notes.append(
            message(
                "The qrels are the {} split. Choose another ({}) with {--split}.",
                found.split,
                others,
            )
        )


def _is_qrels(file: InputFile) -> bool:
    return bool(re.search(rb"(?m)^\S+([ \t,;]+\S+){1,3}[ \t,;]+-?[0-9.]+\s*$", _head(file)))


def _head(file: InputFile) -> bytes:
    try:
        return file.head().removeprefix(b"\xef\xbb\xbf")
    except InputError:
        return b""  # Whoever reads the file reports this.
