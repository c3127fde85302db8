from django.urls import URLPattern, URLResolver, include, path

from poolhouse.api import api
from poolhouse.views import campaigns, demo, exports, health, home

campaign_pages: list[URLPattern | URLResolver] = [
    path("", home.show_campaign, name="campaign"),
    path("", include("poolhouse.upload_urls")),
    path("export/<str:what>/", exports.export, name="export"),
    path("", include("evaluation.pool_urls")),
    path("", include("evaluation.indexing_urls")),
    path("", include("campaigns.urls")),
    path("", include("campaigns.people_urls")),
    path("", include("pooling.urls")),
    path("", include("assessments.urls")),
    path("", include("evaluation.urls")),
]

urlpatterns = [
    path("", campaigns.list_campaigns, name="index"),
    path("demo/", demo.enter_demo, name="enter-demo"),
    path("start/", campaigns.land, name="landing"),
    path("new/", campaigns.new_campaign, name="new-campaign"),
    path("health/", health.check_health, name="health"),
    path("api/", api.urls),
    path("", include("campaigns.account_urls")),
    path("c/<str:slug>/", include(campaign_pages)),
]

handler404 = "poolhouse.middleware.not_found"
handler500 = "poolhouse.middleware.server_error"
