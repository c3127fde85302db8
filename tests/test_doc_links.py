import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The ids that GitHub gives to the page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_resolves(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    assert [link for link in links if not resolves(page, link)] == []


def test_the_architecture_names_real_files():
    paths = []
    for line in prose(ROOT / "docs" / "architecture.md").splitlines():
        first, *others = re.findall(r"`([\w./-]+(?:/|\.py|\.js))`", line) or ["."]
        if (ROOT / first).exists() and line.startswith(f"| `{first}`"):
            paths += [Path(first, other) for other in others]
        elif (tab := ROOT / "poolhouse" / "web" / first).is_dir() and first != ".":
            paths += [tab / other for other in others]
        elif not first.startswith(".."):
            paths += [first, *others]
    assert len(paths) > 100
    assert [path for path in paths if not (ROOT / path).exists()] == []
