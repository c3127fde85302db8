"""docs/reference/measures.md says what the catalogue says."""

import re
from pathlib import Path

from poolhouse_core.measures import catalogue, parse_measure, parse_measures, sections
from poolhouse_core.measures.parameters import PARAMETERS

REFERENCE = (Path(__file__).parents[3] / "docs/reference/measures.md").read_text(encoding="utf-8")
HEADER = "| Measure | Names | In trec_eval | Meaning |\n|---|---|---|---|\n"


def row(family):
    names = ", ".join(f"`{name}`" for name in family.names)
    trec = ", ".join(f"`{trec.name}`" for trec in family.trec)
    source = f" ({family.citation})" if family.citation else ""
    cells = [f"{family.title}: `{family.example}`", names, trec, family.explanation + source]
    return f"| {' | '.join(cells)} |\n"


def test_each_section_has_the_table_of_its_families():
    tables = dict(re.findall(r"### (.+)\n\n((?:\|.*\n)+)", REFERENCE))
    assert tables == {
        heading: HEADER + "".join(map(row, families)) for heading, families in sections().items()
    }


def test_every_parameter_is_described():
    assert [name for name in PARAMETERS if f"`{name}`" not in REFERENCE] == []


def test_every_example_belongs_to_its_family():
    assert tuple(parse_measure(family.example).family for family in catalogue()) == catalogue()


def test_every_spelling_in_the_tables_leads_to_its_family():
    for family in catalogue():
        suffix = "".join(family.example.partition("@")[1:])
        names = [name + suffix for name in family.names] + [trec.name for trec in family.trec]
        assert {measure.family for measure in parse_measures(names)} == {family}
