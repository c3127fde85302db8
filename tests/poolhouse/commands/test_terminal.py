import os
import pty
import re
import subprocess
import sys

import pytest

from poolhouse.terminal import print_table
from tests.samples import run_text

ROWS = [
    ["run", "AP", "adj. p "],
    ["[bold]x", "0.5000", "0.0065*"],
    [":smile:", "12.2500", "0.1234 "],
    ["a name of many words [/]", 7, "1.0000 "],
    ["\x1b[2J", "-", "- "],
]
LINES = [
    "run                            AP  adj. p",
    "[bold]x                    0.5000  0.0065*",
    ":smile:                   12.2500  0.1234",
    "a name of many words [/]        7  1.0000",
    r"'\x1b[2J'                       -       -",
]


@pytest.fixture
def on_terminal(monkeypatch):
    """The lines that a table puts on a terminal 12 columns wide, without their styles."""
    monkeypatch.setenv("COLUMNS", "12")

    def lines(rows):
        screen, terminal = pty.openpty()
        with os.fdopen(terminal, "w", encoding="utf-8") as output, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", output)
            print_table(rows)
            print("end", flush=True)
            shown = b""
            while not shown.endswith(b"end\r\n"):
                shown += os.read(screen, 10_000)
        os.close(screen)
        plain = re.sub(r"\x1b\[\d*m", "", shown.decode())
        return [line.rstrip() for line in plain.splitlines()[:-1]]

    return lines


@pytest.mark.parametrize("term", ["xterm", "dumb"])
def test_a_narrow_terminal_gets_whole_names_as_text_and_aligned_figures(
    on_terminal, monkeypatch, term
):
    monkeypatch.setenv("TERM", term)
    assert on_terminal(ROWS) == LINES
    assert on_terminal([["run", "AP"], ["x" * 300, 1]])[1] == "x" * 300 + "   1"


def test_wide_characters_take_two_columns_of_a_terminal(on_terminal):
    assert on_terminal([["run", "AP"], ["検索", 1]]) == ["run   AP", "検索   1"]


def test_a_pipe_gets_the_same_table_as_plain_text(capsys):
    print_table(ROWS)
    assert capsys.readouterr().out == "".join(f"{line}\n" for line in LINES)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("--help", {"django", "numpy", "polars", "rich"}),
        (
            "eval --format table qrels run",
            {"django", "fastexcel", "matplotlib", "rich", "scipy", "tantivy"},
        ),
    ],
)
def test_a_command_in_a_pipe_imports_only_what_it_needs(tmp_path, arguments, unwanted):
    (tmp_path / "qrels").write_text("1 0 a 1\n")
    (tmp_path / "run").write_text(run_text("x", {"1": "a b"}))
    command = [sys.executable, "-X", "importtime", "-m", "poolhouse", *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "click" in imported
    assert not imported & unwanted
