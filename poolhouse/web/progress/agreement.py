"""Agreement between assessors."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from assessments.agreement.disagreements import by_topic
from assessments.agreement.study import REAL, TRAINING, confusion_tables, study_agreement
from assessments.judgments.export import agreement_lines
from assessments.judgments.latest import latest_grades
from assessments.models import Source
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download

ROWS_PER_PAGE = 100
TOPICS_SHOWN = 10


def show_agreement(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    training = request.GET.get("round") == TRAINING
    study = study_agreement(campaign, TRAINING if training else REAL)
    source_pairs = study.table.to_dicts()
    asked = request.GET.get("a"), request.GET.get("b")
    chosen = max(
        source_pairs,
        key=lambda each: ((str(each["id_a"]), str(each["id_b"])) == asked, each["pairs"]),
        default=None,
    )
    page = Paginator(source_pairs, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    topics = by_topic(study.people_grades, campaign.threshold).head(TOPICS_SHOWN).to_dicts()
    named = campaign.topics.in_bulk([row["topic"] for row in topics])
    context: dict[str, Any] = {
        "training": training,
        "has_training": latest_grades(campaign, Source.Kind.PERSON, TRAINING).height > 0,
        "group": study.group,
        "page": page,
        "among_people": [each for each in page if each["kind_b"] == Source.Kind.PERSON],
        "with_others": [each for each in page if each["kind_b"] != Source.Kind.PERSON],
        "chosen": chosen,
        "confusions": chosen and confusion_tables(campaign, study.source_pairs, chosen["row"]),
        "topics": [row | {"topic": named[row["topic"]]} for row in topics],
    }
    return render(request, "progress/agreement.html", context)


def download_agreement(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    return download(agreement_lines(campaign), f"{slug}-agreement.csv")
