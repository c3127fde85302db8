"""How charts look. Draw with these colours only: each has a counterpart for dark pages."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PAPER, PANEL, INK, MUTED, RULE = "#fefefe", "#f2f3f0", "#1c2326", "#576268", "#dadeda"
ACCENT, WASH, BAD = "#0b6873", "#cfe5e6", "#a4262c"
# Lines also differ in dashes and markers, so colour never carries meaning alone.
COLOURS = (ACCENT, "#b45309", "#6d4aa8", "#3f7d20", "#b0306a", MUTED)
DASHES = ("-", "--", "-.", ":")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

DARK_COLOURS = {
    PAPER: "#15191b",
    PANEL: "#1e2427",
    INK: "#e1e6e6",
    MUTED: "#9faaae",
    RULE: "#30393d",
    ACCENT: "#6cc7d1",
    WASH: "#24474c",
    BAD: "#f4a09c",
    "#b45309": "#f0b060",
    "#6d4aa8": "#bda4ee",
    "#3f7d20": "#97d070",
    "#b0306a": "#f293bd",
}

SETTINGS: dict[Any, Any] = {
    "font.size": 9.5,
    # A run may be called $x$.
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "figure.facecolor": "none",
    # Text stays text: it can be searched and edited, and the viewer's fonts cover every script.
    "svg.fonttype": "none",
    "svg.hashsalt": "poolhouse",
    # Publishers refuse the Type 3 fonts that are the default.
    "pdf.fonttype": 42,
}


def label(text: str, longest: int = 36) -> str:
    """Users' text, cut in the middle to fit, and without the characters that XML forbids."""
    text = "".join(each if each.isprintable() else " " for each in text)
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"


def is_narrow(axes: "Axes") -> bool:
    return axes.figure.bbox.width / axes.figure.dpi < 4.5


def add_footnote(axes: "Axes", words: str) -> None:
    axes.figure.supxlabel(words, x=0.995, ha="right", size=7, color=MUTED)


def add_legend(axes: "Axes", entries: list[tuple[Any, str]]) -> None:
    """Above the plot, where it hides nothing. An entry is what was drawn and its name."""
    names = [label(name) for _, name in entries]
    room = 46 if is_narrow(axes) else 82
    columns = max(1, room // (max(map(len, names)) + 7))
    if sum(len(name) + 7 for name in names) <= room:
        columns = len(names)
    handles = [handle for handle, _ in entries]
    axes.figure.legend(handles, names, loc="outside upper center", ncols=columns, columnspacing=1.4)
