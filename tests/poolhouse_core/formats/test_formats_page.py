import re
from pathlib import Path

from poolhouse_core.formats import limits, qrels_formats, run_formats, runs
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import plain
from poolhouse_core.formats.teams import TeamRow, read_teams

REFERENCE = Path(__file__).parents[3] / "docs" / "reference"
PAGE = (REFERENCE / "formats.md").read_text(encoding="utf-8")
SETTINGS = (REFERENCE / "settings.md").read_text(encoding="utf-8")


def test_the_pages_state_every_format_and_limit():
    rows = [f"| `{form.name}` |" for form in run_formats.FORMATS + qrels_formats.FORMATS]
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    rows += [f"| `{limit.variable}` | {limit.default:,} |" for limit in stated]
    assert [row for row in rows if row not in PAGE + SETTINGS] == []


def test_the_headers_on_the_page_get_their_roles():
    tables = PAGE.partition("## Tables")[2].partition("\n## ")[0]
    for role in run_formats.ROLES + qrels_formats.ROLES:
        [row] = re.findall(rf"(?m)^\| `{role.name}` \| (.*)", tables)
        assert [name for name in re.findall("`(.*?)`", row) if not role.places([plain(name)])] == []


def test_the_examples_on_the_page_are_read():
    examples = re.findall("(?s)```csv\n(.*?)```", PAGE)
    engines, teams = (InputFile.of("example", text.encode()) for text in examples)
    assert [run.frame.height for run in runs.read_runs(engines)] == [2, 1]
    assert read_teams(teams) == [TeamRow("runs/input.bm25.gz", "bm25", "Baselines")]
