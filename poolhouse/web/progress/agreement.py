"""Agreement between assessors."""

from typing import Any

import numpy as np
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
    row = study.row_for(request.GET.get("a", ""), request.GET.get("b", ""))
    page = Paginator(range(len(study.rows)), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    shown = study.table(study.rows[list(page)]).to_dicts()
    topics = by_topic(study.people_grades, campaign.threshold).head(TOPICS_SHOWN).to_dicts()
    named = campaign.topics.in_bulk([row["topic"] for row in topics])
    context: dict[str, Any] = {
        "training": training,
        "has_training": latest_grades(campaign, Source.Kind.PERSON, TRAINING).height > 0,
        "group": study.group,
        "page": page,
        "among_people": [each for each in shown if each["kind_b"] == Source.Kind.PERSON],
        "with_others": [each for each in shown if each["kind_b"] != Source.Kind.PERSON],
        "topics": [row | {"topic": named[row["topic"]]} for row in topics],
    }
    if row is not None:
        context["chosen"] = study.table(np.array([row])).row(0, named=True)
        context["confusions"] = confusion_tables(campaign, study.source_pairs, row)
    return render(request, "progress/agreement.html", context)


def download_agreement(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    return download(agreement_lines(campaign), f"{slug}-agreement.csv")
