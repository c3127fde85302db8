"""Tables for a paper, which need only booktabs and fit an article of one or two columns.

A table can neither shrink nor cross a page without other packages. So its size is estimated here:
long names wrap, columns that do not fit go in a second tabular, and rows in a further float.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# What the article class has at \footnotesize, at 10 to 12 points. Widths are in ems.
COLUMN_WIDTH, PAGE_WIDTH, PAGE_LINES = 22.5, 38.5, 42
LANDSCAPE_WIDTH = 82.0
GAP = 0.8
# Names get between the first two, or the third where no width makes all the columns fit.
WIDEST_CELL, NARROWEST_NAME, USUAL_NAME = 13.0, 7.0, 10.0
# LaTeX fails when it holds back too many floats.
FLOATS_AT_A_TIME = 12
# At least a character's width in Computer Modern.
WIDTHS = {
    **dict.fromkeys("abcdeghknopqsuvxyz", 0.56),
    **dict.fromkeys("0123456789/?–", 0.5),
    **dict.fromkeys("frt-()", 0.39),
    **dict.fromkeys("ijl.,:; ", 0.33),
    **dict.fromkeys("m%#", 0.84),
    **dict.fromkeys("MW", 1.03),
}
SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    # At the start of a row, these would be read as part of the command before it.
    **{sign: f"{{{sign}}}" for sign in "[*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "†": r"\dag{}",
    "–": r"\textendash{}",
    "−": "$-$",
}
# A mark sits in the gap between columns, so that figures stay aligned.
MARKS = {"": "", "†": r"\rlap{$^\dagger$}", "?": r"\rlap{$^?$}"}
ANY_CHARACTER = r"""% Where pdfLaTeX has no glyph for a character, this prints its code.
\providecommand{\anychar}[2]{\ifdefined\Umathcode#2\else\ifcsname u8:\detokenize{#2}\endcsname
  {\ifnum\pdfstrcmp{\encodingdefault}{OT1}=0 \fontencoding{T1}\selectfont\fi#2}\else[U+#1]\fi\fi}
"""
FLOAT = r"""\begin{%(kind)s}[tp]
%(macro)s\centering
\caption[%(title)s]{%(caption)s}
\footnotesize\setlength{\tabcolsep}{%(padding)gem}\smallskip
%(tabulars)s\parbox{\linewidth}{\raggedright %(notes)s}
\end{%(kind)s}
"""
TABULAR = r"""\begin{tabular}{@{}%(alignment)s@{\hspace{\tabcolsep}}}
\toprule
%(header)s\midrule
%(body)s\bottomrule
\end{tabular}\par\medskip
"""
DOCUMENT = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[landscape,margin=15mm]{geometry}
\usepackage{booktabs}
\begin{document}
%% This is laid out for a landscape page. The format latex-table fits a paper.
%s\end{document}
"""


class Cell(NamedTuple):
    text: str
    bold: bool = False
    mark: str = ""


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[Cell]
    is_text: bool = False

    @classmethod
    def of(cls, heading: str, texts: Iterable[str], is_text: bool = False) -> "Column":
        return cls(heading, list(map(Cell, texts)), is_text)

    @property
    def width(self) -> float:
        cells = (_width(cell.text) * (1.15 if cell.bold else 1) for cell in self.cells)
        return max([_width(self.heading), *cells])


class LatexGrid(NamedTuple):
    # These say what a row is, so every tabular repeats them.
    labels: Sequence[Column]
    figures: Sequence[Column]


class _Tabular(NamedTuple):
    source: str
    width: float
    lines: float


def latex_table(
    title: str, caption: str, notes: str, *grids: LatexGrid, page_width: float = PAGE_WIDTH
) -> str:
    """The grids, one below another. Every float repeats the caption and the notes."""

    def free_lines(width: float) -> float:
        return PAGE_LINES - (2 * _width(caption) + 1.2 * _width(notes)) / width - 3

    room = max(free_lines(page_width), 10)
    tabulars = [each for grid in grids for each in _tabulars(grid, page_width, room)]
    fits_a_column = max(each.width for each in tabulars) <= COLUMN_WIDTH and (
        sum(each.lines for each in tabulars) <= free_lines(COLUMN_WIDTH)
    )
    floats = ["% Needs \\usepackage{booktabs}.\n"]
    for number, batch in enumerate(_batches(tabulars, lambda each: each.lines, room)):
        texts = {
            "caption": _breakable(caption + " Continued." * bool(number)),
            "notes": _breakable(notes),
            "tabulars": "".join(each.source for each in batch),
        }
        settings = {
            "title": title,
            "kind": "table" if fits_a_column else "table*",
            "macro": ANY_CHARACTER * any(r"\anychar" in text for text in texts.values()),
            "padding": GAP / 2,
        }
        if number and not number % FLOATS_AT_A_TIME:
            floats.append("\\clearpage\n")
        floats.append(FLOAT % (texts | settings))
    return "".join(floats)


def latex_document(table: str) -> str:
    return DOCUMENT % table


def _tabulars(grid: LatexGrid, page_width: float, room: float) -> Iterator[_Tabular]:
    widest_name = _widest_name(grid, page_width)
    labels = [(each, min(each.width, widest_name)) for each in grid.labels]
    figures = [(each, min(each.width, WIDEST_CELL)) for each in grid.figures]
    free = page_width - sum(width + GAP for _, width in labels)
    for batch in _batches(figures, lambda each: each[1] + GAP, free):
        columns = labels + batch
        typeset = [
            [_cell(cell, width, column.is_text) for cell in (Cell(column.heading), *column.cells)]
            for column, width in columns
        ]
        (header, header_lines), *rows = (
            (" & ".join(source for source, _ in row) + " \\\\\n", max(lines for _, lines in row))
            for row in zip(*typeset, strict=True)
        )
        # The rules and the space below take about two lines.
        header_lines += 2
        for part in _batches(rows, lambda row: row[1], room - header_lines):
            source = TABULAR % {
                "alignment": "".join("l" if column.is_text else "r" for column, _ in columns),
                "header": header,
                "body": "".join(source for source, _ in part),
            }
            lines = header_lines + sum(lines for _, lines in part)
            yield _Tabular(source, sum(width + GAP for _, width in columns), lines)


def _widest_name(grid: LatexGrid, page_width: float) -> float:
    """The greatest width that leaves room for every column, if any does."""
    figures = sum(min(each.width, WIDEST_CELL) + GAP for each in grid.figures)
    widths = [each.width for each in grid.labels]
    for tenths in range(int(10 * WIDEST_CELL), int(10 * NARROWEST_NAME) - 1, -1):
        if figures + sum(min(width, tenths / 10) + GAP for width in widths) <= page_width:
            return tenths / 10
    return USUAL_NAME


def _cell(cell: Cell, width: float, is_text: bool) -> tuple[str, int]:
    """Its source, and the lines that it takes."""
    if _width(cell.text) > width:
        lines = len(_batches(_pieces(cell.text, width), _width, width))
        # A heading's last line and a name's first are level with the rest of the row.
        level, side = ("t", "right") if is_text else ("b", "left")
        text = _breakable(cell.text, width)
        return rf"\parbox[{level}]{{{width:g}em}}{{\ragged{side}\strut {text}\strut}}", lines
    source = rf"\textbf{{{latex_text(cell.text)}}}" if cell.bold else latex_text(cell.text)
    return source + MARKS[cell.mark], 1


def _breakable(text: str, width: float = WIDEST_CELL) -> str:
    *pieces, last = map(latex_text, _pieces(text, width) or [""])
    return "".join(each if each[-1] == " " else rf"{each}\allowbreak{{}}" for each in pieces) + last


def _pieces(text: str, width: float) -> list[str]:
    """Words. One wider than `width` is cut after punctuation or, failing that, anywhere."""
    cuts: list[Callable[[str], Iterable[str]]] = [
        re.compile(r"(?<= )").split,
        re.compile(r"(?<=[-_./,:=])").split,
        lambda word: map("".join, _batches(word, _width, width / 3)),
    ]
    pieces = [one_line(text)]
    for cut in cuts:
        pieces = [
            part for each in pieces for part in (cut(each) if _width(each) > width else [each])
        ]
    return list(filter(None, pieces))


def _width(text: str) -> float:
    # Beyond Latin-1, a character may be printed as its code.
    return sum(
        WIDTHS.get(sign, 0.8 if sign.isascii() or sign in SIGNS else 1.1 if sign <= "ÿ" else 6)
        for sign in text
    )


def _batches(items: Iterable[T], size: Callable[[T], float], limit: float) -> list[list[T]]:
    """In order, as many together as stay within the limit, and at least one."""
    batches: list[list[T]] = [[]]
    used = 0.0
    for item in items:
        if batches[-1] and used + size(item) > limit:
            batches.append([])
            used = 0
        batches[-1].append(item)
        used += size(item)
    return batches


def one_line(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return "".join(
        " " if unicodedata.category(sign) in ("Cc", "Zl", "Zp") else sign for sign in composed
    )


def latex_text(text: str) -> str:
    escaped = "".join(
        SIGNS.get(sign, sign if sign.isascii() else rf"\anychar{{{ord(sign):04X}}}{{{sign}}}")
        for sign in one_line(text)
    )
    # Two of these in a row would join into a dash or a quotation mark.
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)
