"""The options for reading a file, for what cannot be detected."""

import math
import re
from dataclasses import dataclass, field

from poolhouse_core.refusal import Refusal


@dataclass(frozen=True)
class ReadOptions:
    """Survives JSON: `ReadOptions(**json.loads(json.dumps(asdict(options))))` is equal to it."""

    encoding: str = "utf-8"
    # The file format. The name is documented, and stored with each run.
    form: str | None = None
    # Roles in column order ("-" skips a column), or "role=header" for some of them.
    columns: tuple[str, ...] = ()
    # From a grade as the file spells it to the grade meant.
    grade_map: dict[str, int] = field(default_factory=dict)
    sheet: str | None = None
    split_by_tag: bool = False
    keep_ranks: bool = False
    # In a run of passages, what divides a document's id from the passage's number.
    passages: str = ""
    # How fractional ratings become grades: "round", or the lowest rating of each grade above 0.
    fractions: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", tuple(self.columns))


DEFAULTS = ReadOptions()


def parse_columns(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(",")) if text.strip() else ()


def parse_grade_map(text: str) -> dict[str, int]:
    grade_map = {}
    for part in filter(str.strip, text.split(",")):
        match = re.fullmatch(r"\s*(.*\S)\s*=\s*([-+]?[0-9]{1,9})\s*", part)
        if not match:
            raise Refusal(
                f"{part.strip()!r} does not say which grade is meant. Write the grade as it is in "
                "the file, then = and a whole number, as in yes=1,no=0."
            )
        grade_map[match[1]] = int(match[2])
    return grade_map


def parse_cuts(fractions: str) -> list[float]:
    try:
        cuts = [float(part) for part in fractions.split(",")]
    except ValueError:
        cuts = []
    if not cuts or cuts != sorted(set(cuts)) or not all(map(math.isfinite, cuts)):
        raise Refusal(
            f"{fractions!r} does not say how ratings become grades. Write round, or the lowest "
            "rating of grade 1, 2 and so on, as in 0.25,0.5,0.75."
        )
    return cuts
