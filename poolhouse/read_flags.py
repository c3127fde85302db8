"""The flags with which any command is told how to read its files."""

import functools
from collections.abc import Callable
from typing import Any

import click

from poolhouse_core.formats.options import ReadOptions, parse_columns, parse_grade_map

FLAGS = (
    click.option(
        "--encoding", default="utf-8", metavar="NAME", help="The text's encoding, if not UTF-8."
    ),
    click.option("--form", metavar="NAME", help="The files' format, if not detected."),
    click.option(
        "--columns",
        default="",
        metavar="ROLES",
        help="What each column holds, as in topic,-,document,score or document=docno.",
    ),
    click.option(
        "--grades",
        default="",
        metavar="MAP",
        help="What the grades in qrels stand for, as in yes=1,no=0.",
    ),
    click.option(
        "--fractions",
        default="",
        metavar="RULE",
        help="How ratings become grades: round, or each grade's lowest, as in 0.25,0.5,0.75.",
    ),
    click.option(
        "--passages",
        default="",
        metavar="SEPARATOR",
        help="Rank each document by its best passage, whose id is DOCUMENT, this, and a number.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read."),
    click.option("--split-by-tag", is_flag=True, help="Read each tag in a file as its own run."),
)


def read_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags to a command, which gets them as one argument: `options: ReadOptions`."""

    @functools.wraps(command)
    def with_options(*arguments: Any, **named: Any) -> Any:
        options = ReadOptions(
            encoding=named.pop("encoding"),
            form=named.pop("form"),
            columns=parse_columns(named.pop("columns")),
            grade_map=parse_grade_map(named.pop("grades")),
            fractions=named.pop("fractions"),
            passages=named.pop("passages"),
            sheet=named.pop("sheet"),
            split_by_tag=named.pop("split_by_tag"),
        )
        return command(*arguments, options=options, **named)

    flagged: Callable[..., Any] = with_options
    for flag in reversed(FLAGS):
        flagged = flag(flagged)
    return flagged
