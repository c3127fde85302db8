"""How much the readers accept. Each limit is far above real use and has its own variable."""

import os
from dataclasses import dataclass

from poolhouse_core.formats.problems import InputError, Problem
from poolhouse_core.refusal import Refusal


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    excess: str

    @property
    def value(self) -> int:
        setting = os.environ.get(self.variable) or str(self.default)
        if not setting.isdecimal():
            raise Refusal(f"{self.variable} is {setting!r}. Set it to a whole number.")
        return int(setting)

    def refusal(self, file: str, line: int | None = None) -> InputError:
        fix = f"If that is intended, raise {self.variable}."
        return InputError(Problem(file, line, self.excess.format(f"{self.value:,}"), fix))

    def check(self, amount: int, file: str, line: int | None = None) -> None:
        if amount > self.value:
            raise self.refusal(file, line)


FILE_BYTES = Limit(
    "POOLHOUSE_MAX_FILE_BYTES", 2 * 2**30, "The file holds more than {} bytes once unpacked."
)
CORPUS_BYTES = Limit(
    "POOLHOUSE_MAX_CORPUS_BYTES", 256 * 2**30, "The file holds more than {} bytes once unpacked."
)
ARCHIVE_BYTES = Limit(
    "POOLHOUSE_MAX_ARCHIVE_BYTES", 32 * 2**30, "The archive holds more than {} bytes once unpacked."
)
ARCHIVE_MEMBERS = Limit(
    "POOLHOUSE_MAX_ARCHIVE_MEMBERS", 100_000, "The archive holds more than {} files."
)
ARCHIVE_NESTING = Limit(
    "POOLHOUSE_MAX_ARCHIVE_NESTING", 3, "Archives lie more than {} deep inside one another."
)
LINE_BYTES = Limit("POOLHOUSE_MAX_LINE_BYTES", 4 * 2**20, "The line is longer than {} bytes.")
CORPUS_LINE_BYTES = Limit(
    "POOLHOUSE_MAX_CORPUS_LINE_BYTES", 64 * 2**20, "The line is longer than {} bytes."
)
JSON_VALUES = Limit(
    "POOLHOUSE_MAX_JSON_VALUES", 1_000_000, "One JSON record holds more than {} values."
)
WINDOW_BYTES = Limit(
    "POOLHOUSE_MAX_WINDOW_BYTES",
    130 * 2**20,
    "Unpacking the file takes more than {} bytes of memory, which plain zstd or gzip would not.",
)
ROWS = Limit("POOLHOUSE_MAX_ROWS", 30_000_000, "The file has more than {} rows.")
COLUMNS = Limit("POOLHOUSE_MAX_COLUMNS", 1_000, "The table has more than {} columns.")
SHEET_CELLS = Limit(
    "POOLHOUSE_MAX_SHEET_CELLS", 20_000_000, "A sheet spans more than {} cells, empty or not."
)

# In UTF-8. It has no variable: an entry in a PostgreSQL index holds 2,704 bytes, id included.
ID_BYTES = 2_500
ID_TOO_LONG = f"is longer than {ID_BYTES:,} bytes."
SHORTEN_ID = "Shorten it, in every file. Where a query or a URL is the id, add a column of ids."


def for_lines(limit: Limit) -> Limit:
    """The limit on the lines of a file that has this limit on its size."""
    return CORPUS_LINE_BYTES if limit is CORPUS_BYTES else LINE_BYTES
