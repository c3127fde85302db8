import pytest

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.teams import TeamRow, read_teams


def read(text):
    return read_teams(InputFile.of("runs.csv", text.encode()))


def test_a_row_names_its_run_by_file_by_tag_or_by_both():
    text = "file,run,team,map\na.gz,bm25,Red,0.2\nb.gz,bm25,Blue\xa0lab,\n,dense,Red,\nc.gz,,,\n"
    assert read(text) == [
        TeamRow("a.gz", "bm25", "Red"),
        TeamRow("b.gz", "bm25", "Blue lab"),
        TeamRow(None, "dense", "Red"),
    ]


def test_other_headers_and_separators_are_understood():
    assert read("Who sent what\n\nGroup;Run ID\nRed;bm25\n") == [TeamRow(None, "bm25", "Red")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("run,team\nbm25,Red\nbm25,Blue\n", "line 3: 'bm25' belongs to both 'Red' and 'Blue'"),
        ("run,team\nbm25,Red\n,Blue\n", "line 3: The row names no run or file"),
        ("run,map\nbm25,0.2\n", "--columns run=HEADER,team=HEADER"),
        ("run,team\n", "names no team"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
