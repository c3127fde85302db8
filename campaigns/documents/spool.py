"""Documents waiting on disk to be stored.

Read whole before anything is written, a corpus with an error changes nothing. And inserted in
the order of their ids, its rows touch a few pages of the database's index in each transaction,
where ids in random order would rewrite most of it every time.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import polars as pl

from poolhouse_core.formats.problems import InputError, Problem, quoted
from poolhouse_core.refusal import Refusal, message

CONTENT = ["title", "text", "url", "is_html", "fields"]
# Which of the documents with one id is kept.
REPEATS = {
    "first": "rowid",
    "last": "rowid DESC",
    "longest": "length(title) + length(text) DESC, rowid",
}
_REPEATED = "SELECT key FROM waiting GROUP BY key HAVING count(*) > 1"


class Spool:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._files: dict[str, int] = {}
        self.size = 0
        database.execute("PRAGMA journal_mode=OFF")
        database.execute("PRAGMA cache_size=-32768")
        database.execute(f"CREATE TABLE waiting (key, digest, file, line, {', '.join(CONTENT)})")

    def add(self, frame: pl.DataFrame) -> None:
        """A frame of documents, with the name of each one's `file`."""
        files = self._files
        columns = (frame[name].to_list() for name in ("id", "file", "line", *CONTENT))
        self._database.executemany(
            "INSERT INTO waiting VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (key, _digest(*content), files.setdefault(file, len(files)), line, *content)
                for key, file, line, *content in zip(*columns, strict=True)
            ),
        )
        self.size += frame.height

    def keep_each_once(self, repeats: str) -> int:
        """Call it after the last `add`. Returns how many documents it dropped."""
        execute = self._database.execute
        execute("CREATE INDEX by_key ON waiting (key)")
        execute(f"CREATE TABLE repeated AS {_REPEATED}")
        if not repeats:
            self._refuse_differing()
        dropped = execute(
            "DELETE FROM waiting WHERE rowid IN (SELECT id FROM (SELECT rowid AS id, row_number() "
            f"OVER (PARTITION BY key ORDER BY {REPEATS[repeats or 'first']}) AS place "
            "FROM waiting WHERE key IN repeated) WHERE place > 1)"
        ).rowcount
        self.size -= dropped
        return dropped

    def chunks(self, most_rows: int, most_characters: int) -> Iterator[list[tuple[Any, ...]]]:
        """Rows of key, digest and CONTENT, by key."""
        chunk, characters = [], 0
        for row in self._database.execute(
            f"SELECT key, digest, {', '.join(CONTENT)} FROM waiting ORDER BY key"
        ):
            chunk.append(row)
            characters += len(row[3]) + len(row[6])
            if len(chunk) == most_rows or characters > most_characters:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk

    def places(self, key: str) -> list[tuple[str, int]]:
        """The file and line at which each version of a document first comes."""
        found = self._database.execute(
            "SELECT file, line, min(rowid) FROM waiting WHERE key = ? GROUP BY digest ORDER BY 3",
            [key],
        )
        names = list(self._files)
        return [(names[file], line) for file, line, _ in found]

    def _refuse_differing(self) -> None:
        count, key = self._database.execute(
            "SELECT count(*), min(key) FROM (SELECT key FROM waiting WHERE key IN repeated "
            "GROUP BY key HAVING min(digest) < max(digest))"
        ).fetchone()
        if count:
            (first_file, first_line), (file, line) = self.places(key)[:2]
            first = f"in {first_file}, line" if first_file != file else "on line"
            cause = f"Document {quoted(key)} comes again with other content (first {first} "
            cause += f"{first_line})" + (f", and so do {count - 1:,} more." if count > 1 else ".")
            fix = message("Say which to keep with {--repeats} first, last or longest.")
            raise InputError(Problem(file, line, cause, fix))


@contextmanager
def open_spool() -> Iterator[Spool]:
    try:
        # A database without a name is a temporary file, gone even if the process is killed.
        with closing(sqlite3.connect("")) as database:
            yield Spool(database)
    except sqlite3.OperationalError as error:
        raise Refusal(
            message(
                "The documents could not be written to the temporary folder ({}). Point TMPDIR "
                "at a disk with room for them, or store fewer with {--only}.",
                error,
            )
        ) from error


def _digest(title: str, text: str, url: str, is_html: bool, fields: str) -> str:
    if not (title.strip() or text.strip() or url or fields not in ("", "{}")):
        return ""
    return hashlib.sha256(f"{title}\0{text}\0{url}\0{fields}".encode()).hexdigest()[:32]
