"""Pages under a campaign's address."""

from django.urls import URLPattern, URLResolver, include, path

from assessments.views import assignments, changed_texts, desk, progress, review, scale, set_pairs

urlpatterns: list[URLPattern | URLResolver] = [
    path("judge/", desk.show_desk, name="desk"),
    path("judge/sync/", desk.sync_desk, name="desk-sync"),
    path("judge/topics/", review.list_my_topics, name="my-topics"),
    path("judge/review/", review.review_judgments, name="review"),
    path("judge/revise/", review.revise_judgment, name="revise"),
    path("progress/", progress.show_progress, name="progress"),
    path("progress/assessors/", progress.list_assessors, name="assessors"),
    path("progress/cannot-judge/", progress.list_unjudgeable, name="unjudgeable"),
    path("progress/copies/", progress.list_copies, name="copies"),
    path("progress/assignments/", assignments.edit_plan, name="assignments"),
    path("progress/assignments/change/", assignments.change_assignments, name="assign"),
    path("progress/training/", set_pairs.edit_set_pairs, {"purpose": "training"}, name="training"),
    path("progress/checks/", set_pairs.edit_set_pairs, {"purpose": "check"}, name="checks"),
    path("progress/changed/", changed_texts.list_changed_texts, name="changed-texts"),
    path("progress/changed/text/", changed_texts.show_changed_text, name="changed-text"),
    path("settings/scale/", scale.edit_scale, name="scale"),
    path("progress/", include("assessments.review_urls")),
]
