import json
from dataclasses import asdict

import click
import pytest

from poolhouse.read_flags import read_flags
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from poolhouse_core.scorer.files import split_options


def options_from(*arguments):
    @click.command()
    @read_flags
    def command(options):
        return options

    return command.main(list(arguments), standalone_mode=False)


def test_without_flags_a_command_gets_the_defaults():
    assert options_from() == ReadOptions()


def test_the_flags_arrive_as_one_value_that_survives_json():
    options = options_from(
        *("--encoding", "latin-1", "--form", "beir", "--sheet", "Two", "--split-by-tag"),
        *("--columns", "topic, -,document", "--grades", "-1=0, very good = 2"),
    )
    assert options == ReadOptions(
        encoding="latin-1",
        form="beir",
        columns=("topic", "-", "document"),
        grade_map={"-1": 0, "very good": 2},
        sheet="Two",
        split_by_tag=True,
    )
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options


def test_a_grade_map_without_numbers_is_refused():
    with pytest.raises(Refusal, match="'good=high' does not say which grade"):
        options_from("--grades", "bad=0,good=high")


@pytest.mark.parametrize(
    ("flags", "for_qrels", "for_runs"),
    [
        (("--form", "cranfield"), True, False),
        (("--form", "scores"), False, True),
        (("--form", "trec"), True, True),
        (("--columns", "grade=stars"), True, False),
        (("--columns", "topic,document,score"), False, True),
        (("--encoding", "latin-1"), True, True),
    ],
)
def test_a_flag_reaches_only_the_files_it_can_be_meant_for(flags, for_qrels, for_runs):
    options = options_from(*flags)
    expected = tuple(options if meant else ReadOptions() for meant in (for_qrels, for_runs))
    assert split_options(options) == expected
