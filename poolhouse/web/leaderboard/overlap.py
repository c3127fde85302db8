"""How two runs' rankings differ, which Compare shows while nothing is judged."""

from itertools import zip_longest

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from campaigns.people.access import May
from evaluation.reports.overlap import PERSISTENCE, Overlap
from evaluation.scores.context import read_scores
from poolhouse.web.access import authorize
from poolhouse.web.downloads import table_response
from poolhouse.web.leaderboard.choices import places_of
from poolhouse_core.refusal import Refusal

DEPTHS = ("5", "10", "20", "50", "100")
TOPICS_PER_PAGE = 20


def show_overlap(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_RANKINGS)
    scoring, query = read_scores(request, access, []), request.GET
    runs = scoring.scores.runs
    if len(runs) < 2:
        return render(request, "leaderboard/compare/empty_page.html", {"scoring": scoring})
    if (depth := query.get("depth", "10")) not in DEPTHS:
        raise Refusal(f"Choose a depth from {', '.join(DEPTHS)}.")
    named = [key for name in ("a", "b", "run") for key in query.getlist(name) if key != "all"]
    # The latest two, unless their order could give anonymous teams away.
    usual = sorted(range(len(runs)), key=lambda place: runs[place].name)
    if access.allows(May.ORGANIZE):
        usual = [len(runs) - 2, len(runs) - 1]
    a, b, *_ = dict.fromkeys([*places_of(scoring.scores, named), *usual])
    overlap = Overlap(scoring, (a, b), int(depth))
    if format := query.get("format"):
        return table_response(overlap.table(), format, scoring.file_stem("overlap"))
    page = Paginator(overlap.topics, TOPICS_PER_PAGE).get_page(query.get("page"))
    asked = (row for row in overlap.topics if row.topic == query.get("topic"))
    shown = next(asked, page[0] if len(page) else None)
    context = {
        "scoring": scoring,
        "runs": sorted(runs, key=lambda run: run.name),
        "overlap": overlap,
        "depths": list(map(int, DEPTHS)),
        "persistence": PERSISTENCE,
        "page": page,
        "shown": shown,
        "rows": list(zip_longest(*overlap.rankings(shown.topic))) if shown else [],
    }
    return render(request, "leaderboard/compare/overlap.html", context)
