"""The leaderboard for a README or a paper, with significance marks."""

import re
import unicodedata
from collections.abc import Callable

from campaigns.report import counted
from evaluation.headings import figure, heading
from evaluation.leaderboard.figures import NEEDS_JUDGING, TIED, Column
from evaluation.leaderboard.filters import team_name
from evaluation.leaderboard.standings import Standings

# A column with a longer name wraps.
LONG_NAME = 32
MARKS = (
    "The best score is bold; † marks one that cannot be told apart from it (two-sided paired "
    "t-test over the topics, Holm's correction, 5% level)."
)
UNJUDGED_MARK = "? marks one whose comparison with the best could change with more judging."
LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "†": r"\dag{}",
}
LATEX = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[landscape,margin=15mm]{geometry}
\usepackage{booktabs,longtable}
\begin{document}
%% To use the table in a paper, copy from here to the end of its group.
\begingroup\small\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{0.8\linewidth}
%% Where pdfLaTeX has no glyph for a character, this prints its code.
\providecommand{\anychar}[2]{\ifdefined\Umathcode#2\else
  \ifcsname u8:\detokenize{#2}\endcsname#2\else[U+#1]\allowbreak\fi\fi}
\begin{longtable}{%(alignment)s}
\caption[Leaderboard]{%(caption)s}\\
\toprule
%(header)s\midrule
\endfirsthead
\toprule
%(header)s\midrule
\endhead
\bottomrule
\endfoot
%(body)s\end{longtable}
\noindent %(notes)s\par
\endgroup
\end{document}
"""


def markdown(standings: Standings) -> str:
    header, *rows = _grid(standings, _markdown_text, "**{}**", {TIED: "†", NEEDS_JUDGING: "?"})
    rule = ["---:", ":---", ":---", *["---:"] * len(standings.columns)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    caption = _markdown_text(f"{_caption(standings)} {_notes(standings)}")
    return f"{table}\n{caption}\n"


def latex(standings: Standings) -> str:
    marks = {TIED: r"\rlap{$^\dagger$}", NEEDS_JUDGING: r"\rlap{$^?$}"}
    grid = _grid(standings, latex_text, r"\textbf{{{}}}", marks)
    header, *rows = (f"{' & '.join(row)} \\\\\n" for row in grid)
    names = "".join(
        "l" if all(len(name(run)) <= LONG_NAME for run in standings.runs) else "p{55mm}"
        for name in (str, team_name)
    )
    return LATEX % {
        "alignment": "r" + names + "r" * len(standings.columns),
        "caption": latex_text(_caption(standings)),
        "notes": latex_text(_notes(standings)),
        "header": header,
        "body": "".join(rows),
    }


def _grid(
    standings: Standings, escape: Callable[[str], str], best: str, marks: dict[str, str]
) -> list[list[str]]:
    """A header, then a row a run."""

    def marked(column: Column) -> list[str]:
        cells = [figure(column.measure, value) for value in column.values]
        if not column.is_contest:
            return cells
        return [
            (best.format(cell) if rank == 1 else cell) + marks.get(mark, "")
            for cell, rank, mark in zip(cells, column.ranks, column.marks, strict=True)
        ]

    columns = [
        ["Rank", *(f"{rank:.0f}" if rank > 0 else "–" for rank in standings.ranking.ranks)],
        ["Run", *(escape(run.name) for run in standings.runs)],
        ["Team", *(escape(team_name(run)) for run in standings.runs)],
        *([escape(heading(column.measure)), *marked(column)] for column in standings.columns),
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def _caption(standings: Standings) -> str:
    viewing, scores = standings.viewing, standings.scores
    release = viewing.release
    source = f"release {release} (SHA-256 {release.checksum[:12]})" if release else "live scores"
    return (
        f"Leaderboard of {viewing.access.campaign.name}, {source}: "
        f"{counted(len(scores.topics), 'topic')}, relevant from grade {scores.threshold}, "
        f"ranked by {heading(standings.ranking.measure)}."
    )


def _notes(standings: Standings) -> str:
    unjudged = any(each.is_contest and NEEDS_JUDGING in each.marks for each in standings.columns)
    sentences = [
        MARKS,
        UNJUDGED_MARK * unjudged,
        standings.filters.description,
        *standings.viewing.caveats,
    ]
    return " ".join(filter(None, sentences))


def _one_line(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return "".join(
        " " if unicodedata.category(sign) in ("Cc", "Zl", "Zp") else sign for sign in composed
    )


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]|:(?=//)", r"\\\g<0>", _one_line(text))


def latex_text(text: str) -> str:
    escaped = "".join(
        LATEX_SIGNS.get(sign, sign if sign.isascii() else rf"\anychar{{{ord(sign):04X}}}{{{sign}}}")
        for sign in _one_line(text)
    )
    # Two of these in a row would join into a dash or a quotation mark.
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)
