"""Agreement, adjudication and sources, under a campaign's progress pages."""

from django.urls import path

from assessments.views import adjudication, agreement, sources

urlpatterns = [
    path("agreement/", agreement.show_agreement, name="agreement"),
    path("agreement.csv", agreement.download_agreement, name="agreement-csv"),
    path("adjudication/", adjudication.list_disagreements, name="adjudication"),
    path("adjudication/pair/", adjudication.adjudicate_pair, name="adjudicate"),
    path("sources/", sources.list_sources, name="sources"),
    path("sources/<int:source_id>/qrels", sources.download_qrels, name="source-qrels"),
    path("sources/<int:source_id>/opt/", sources.opt_in_or_out, name="opt-model"),
    path("sources/<int:source_id>/discount/", sources.discount, name="discount"),
    path("sources/<int:source_id>/withdraw/", sources.withdraw, name="withdraw-source"),
]
