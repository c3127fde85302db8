"""One topic, with two runs' rankings side by side."""

from itertools import zip_longest

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from campaigns.access import May, authorize
from campaigns.refusal import Refusal
from evaluation.comparing.choices import chosen_measure, chosen_runs
from evaluation.comparing.duel import Duel
from evaluation.comparing.side_by_side import SideBySide
from evaluation.comparing.testing import require_scores
from evaluation.viewing import view_scores
from evaluation.views.score_files import score_table

RANKS_A_PAGE = 50
MOST_DECIDING = 10


def compare_topic(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_RANKINGS)
    measure, offered = chosen_measure(access, request.GET)
    viewing = view_scores(request, access, [measure]).over(request.GET.get("topics", ""))
    pair = chosen_runs(viewing.scores, measure, request.GET).pair
    require_scores(viewing.scores, pair, measure)
    duel = Duel(viewing, measure, pair)
    key = request.GET.get("topic")
    topic = next((each for each in duel.topics if key in (each.topic, None)), None)
    if not topic:
        raise Refusal(f"That topic has no {measure.name} here. Go back and choose another.")
    both = SideBySide(viewing, measure, pair, topic.topic)
    if format := request.GET.get("format"):
        return score_table(viewing, both.table(), format, viewing.file_stem("side-by-side"))
    ranks = range(max(map(len, both.rankings)))
    page = Paginator(ranks, RANKS_A_PAGE).get_page(request.GET.get("page"))
    shown = slice(max(page.start_index() - 1, 0), page.end_index())
    context = {
        "viewing": viewing,
        "measure": measure,
        "measures": offered,
        "duel": duel,
        "topic": topic,
        "lengths": [len(ranking) for ranking in both.rankings],
        "in_both": both.in_both,
        "deciding": both.shown(each.code for each in both.deciding[:MOST_DECIDING]),
        "more_deciding": max(0, len(both.deciding) - MOST_DECIDING),
        "page": page,
        "rows": list(zip_longest(*(both.shown(ranking[shown]) for ranking in both.rankings))),
    }
    return render(request, "evaluation/compare/topic.html", context)
