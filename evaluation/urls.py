"""Pages under a campaign's address."""

from django.urls import URLPattern, URLResolver, include, path

from evaluation.views import leaderboard, measures, publishing, releases, topic_scores

urlpatterns: list[URLPattern | URLResolver] = [
    path("leaderboard/", leaderboard.show_leaderboard, name="leaderboard"),
    path("leaderboard/chart/", leaderboard.draw_leaderboard, name="leaderboard-chart"),
    path("leaderboard/queue/", leaderboard.top_up, name="queue-unjudged"),
    path("leaderboard/topics/", topic_scores.list_topic_scores, name="topic-scores"),
    path("leaderboard/topics/exclude/", topic_scores.change_exclusion, name="exclude-topic"),
    path("leaderboard/releases/", releases.list_releases, name="releases"),
    path("leaderboard/releases/changes/", releases.show_changes, name="release-changes"),
    path("settings/measures/", measures.pick_measures, name="measures"),
    path("settings/publishing/", publishing.edit_publishing, name="publishing"),
    path("", include("evaluation.run_urls")),
    path("", include("evaluation.compare_urls")),
]
