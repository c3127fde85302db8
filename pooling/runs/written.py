"""Runs that Poolhouse makes. Each is written as a file, and then imported like any other."""

import io
import re

import polars as pl

from poolhouse_core.formats.files import InputFile
from poolhouse_core.ids.spaces import escaped
from poolhouse_core.refusal import Refusal


def check_run_name(name: str) -> None:
    if name and not re.fullmatch(r"\w[\w.+=-]{0,99}", name):
        raise Refusal(
            f"{name[:100]!r} cannot be a run's tag. Use up to 100 letters, digits and . + = - _ "
            "with no spaces."
        )


def trec_file(frame: pl.DataFrame, name: str) -> InputFile:
    """From topic, document and score, with each topic's best first."""
    place = pl.int_range(1, pl.len() + 1).over("topic").alias("rank")
    lines = frame.select(escaped("topic"), pl.lit("Q0"), escaped("document"), place, "score")
    packed = io.BytesIO()
    lines.with_columns(tag=pl.lit(name)).write_csv(
        packed, separator=" ", include_header=False, quote_style="never"
    )
    return InputFile.of(f"{name}.txt", packed.getvalue())
