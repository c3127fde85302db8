"""Every URL of the site, by tab."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from poolhouse.web.api.root import api
from poolhouse.web.documents import documents, fields
from poolhouse.web.home import account, campaigns, connections, joining
from poolhouse.web.judge import desk, review, search
from poolhouse.web.leaderboard import (
    compare,
    decide,
    leaderboard,
    overlap,
    releases,
    run,
    soundness,
    topic_scores,
)
from poolhouse.web.overview import ids, overview, uploads
from poolhouse.web.people import people
from poolhouse.web.pool import pool, sampling, simulate, stopping
from poolhouse.web.progress import (
    adjudication,
    agreement,
    assignments,
    labelling,
    progress,
    set_pairs,
    sources,
)
from poolhouse.web.runs import baselines, boolean_queries, fetch, runs, sweep
from poolhouse.web.settings import measures, publishing, rules, scale, settings
from poolhouse.web.team import team
from poolhouse.web.topics import topics

overview_tab = [
    path("", overview.show_overview, name="campaign"),
    path("jobs/<int:job_id>/", overview.show_job, name="job"),
    path("jobs/<int:job_id>/cancel/", overview.stop_job, name="cancel-job"),
    path("export/<str:what>/", overview.download_export, name="export"),
    path("upload/<str:what>/", uploads.upload, name="upload"),
    path("upload/<str:what>/<int:number>/", uploads.preview_upload, name="preview-upload"),
    path("ids/", ids.list_ids, name="ids"),
    path("ids/<int:number>/", ids.answer_ids, name="answer-ids"),
]
topics_tab = [
    path("", topics.list_topics, name="topics"),
    path("new/", topics.edit_topic, name="new-topic"),
    path("<int:topic_id>/", topics.edit_topic, name="edit-topic"),
]
documents_tab = [
    path("documents/", documents.list_documents, name="documents"),
    path("documents/fields/", fields.edit_fields, name="fields"),
    path("documents/pictures/", fields.upload_pictures, name="upload-pictures"),
    path("picture/<int:number>/", fields.show_picture, name="picture"),
    path("document/", documents.show_document, name="document"),
    path("document/terms/", documents.show_index_terms, name="index-terms"),
]
runs_tab = [
    path("", runs.list_runs, name="runs"),
    path("<int:run_id>/", runs.edit_run, name="edit-run"),
    path("<int:run_id>/withdraw/", runs.withdraw_run, name="withdraw-run"),
    path("<int:run_id>/fetch/", fetch.fetch_again, name="fetch-again"),
    path("fetch/", fetch.fetch, name="fetch"),
    path("baselines/", baselines.make_baseline, name="baselines"),
    path("baselines/queries/", boolean_queries.edit_boolean_queries, name="boolean-queries"),
    path("baselines/queries/csv/", boolean_queries.download_boolean_queries, name="queries-csv"),
    path("baselines/sweep/", sweep.show_sweep, name="sweep"),
    path("baselines/sweep/<int:sweep_id>/", sweep.show_sweep, name="earlier-sweep"),
    path("baselines/sweep/<int:sweep_id>/csv/", sweep.download_sweep, name="sweep-csv"),
    path("baselines/sweep/<int:sweep_id>/<str:chart>/", sweep.draw_sweep, name="sweep-chart"),
    path("baselines/<str:method>/", baselines.make_baseline, name="baseline"),
]
pool_tab = [
    path("", pool.plan_pool, name="pool"),
    path("budget/", pool.plan_budget, name="pool-budget"),
    path("contributions/", pool.show_contributions, name="pool-contributions"),
    path("contents/", pool.show_contents, name="pool-contents"),
    path("sampling/", sampling.plan_sampling, name="sampling"),
    path("stopping/", stopping.advise_on_stopping, name="stopping"),
    path("stopping/<slug:chart>/", stopping.draw_stopping, name="stopping-chart"),
    path("simulate/", simulate.show_simulation, name="simulate"),
    path("simulate/<int:pk>/<slug:chart>/", simulate.draw_simulation, name="simulate-chart"),
]
people_tab = [
    path("people/", people.list_people, name="people"),
    path("people/<int:membership_id>/remove/", people.remove_person, name="remove-person"),
    path("people/<int:membership_id>/reset/", people.reset_password, name="reset-password"),
    path("people/<int:membership_id>/active/", people.switch_account, name="switch-account"),
    path("invitations/<int:invitation_id>/revoke/", people.revoke_invitation, name="revoke"),
    path(
        "applications/<int:application_id>/", people.answer_application, name="answer-application"
    ),
]
progress_tab = [
    path("", progress.show_progress, name="progress"),
    path("assessors/", progress.list_assessors, name="assessors"),
    path("cannot-judge/", progress.list_unjudgeable, name="unjudgeable"),
    path("copies/", progress.list_copies, name="copies"),
    path("changed/", progress.list_changed_texts, name="changed-texts"),
    path("changed/text/", progress.show_changed_text, name="changed-text"),
    path("assignments/", assignments.edit_plan, name="assignments"),
    path("assignments/change/", assignments.change_assignments, name="assign"),
    path("training/", set_pairs.edit_set_pairs, {"purpose": "training"}, name="training"),
    path("checks/", set_pairs.edit_set_pairs, {"purpose": "check"}, name="checks"),
    path("agreement/", agreement.show_agreement, name="agreement"),
    path("agreement.csv", agreement.download_agreement, name="agreement-csv"),
    path("adjudication/", adjudication.list_disagreements, name="adjudication"),
    path("adjudication/pair/", adjudication.adjudicate_pair, name="adjudicate"),
    path("labelling/", labelling.label, name="labelling"),
    path("sources/", sources.list_sources, name="sources"),
    path("sources/<int:source_id>/qrels", sources.download_qrels, name="source-qrels"),
    path("sources/<int:source_id>/opt/", sources.opt_in_or_out, name="opt-model"),
    path("sources/<int:source_id>/discount/", sources.discount, name="discount"),
    path("sources/<int:source_id>/withdraw/", sources.withdraw, name="withdraw-source"),
]
team_tab = [
    path("", team.show_team, name="team"),
    path("topics/", team.download_topics, name="team-topics"),
    path("runs/<int:run_id>/", team.show_own_run, name="own-run"),
    path("runs/<int:run_id>/withdraw/", team.withdraw, name="withdraw-own-run"),
]
leaderboard_tab = [
    path("", leaderboard.show_leaderboard, name="leaderboard"),
    path("chart/", leaderboard.draw_leaderboard, name="leaderboard-chart"),
    path("queue/", leaderboard.queue_ticked_runs, name="queue-unjudged"),
    path("decide/", decide.show_decision, name="decide"),
    path("runs/<int:run_id>/", run.show_run, name="run"),
    path("runs/<int:run_id>/charts/<str:chart>/", run.draw_run, name="run-chart"),
    path("runs/<int:run_id>/report/", run.download_report, name="run-report"),
    # A topic's id may hold a slash or be "..", so it goes in ?topic=.
    path("runs/<int:run_id>/topic/", run.show_topic, name="run-topic"),
    path("runs/<int:run_id>/topic/chart/", run.draw_topic, name="run-topic-chart"),
    path("compare/", compare.compare, name="compare"),
    path("compare/curves/", compare.draw_curves, name="compare-curves"),
    path("compare/differences/", compare.draw_differences, name="compare-differences"),
    path("compare/overlap/", overlap.show_overlap, name="compare-overlap"),
    path("compare/topic/", compare.compare_topic, name="compare-topic"),
    path("topics/", topic_scores.list_topic_scores, name="topic-scores"),
    path("topics/exclude/", topic_scores.change_exclusion, name="exclude-topic"),
    path("soundness/", soundness.check_soundness, name="soundness"),
    path("soundness/depths/", soundness.draw_depths, name="soundness-depths"),
    path("releases/", releases.list_releases, name="releases"),
    path("releases/changes/", releases.show_changes, name="release-changes"),
]
settings_tab = [
    path("", settings.edit_settings, name="settings"),
    path("scale/", scale.edit_scale, name="scale"),
    path("measures/", measures.pick_measures, name="measures"),
    path("rules/", rules.edit_rules, name="rules"),
    path("publishing/", publishing.edit_publishing, name="publishing"),
    path("log/", settings.show_log, name="log"),
    path("delete/", settings.confirm_deletion, name="delete-campaign"),
]
judge_tab = [
    path("", desk.show_desk, name="desk"),
    path("sync/", desk.sync_desk, name="desk-sync"),
    path("topics/", review.list_my_topics, name="my-topics"),
    path("review/", review.review_judgments, name="review"),
    path("revise/", review.revise_judgment, name="revise"),
    path("search/<int:topic_id>/", search.search_topic, name="topic-search"),
    path("search/<int:topic_id>/read/", search.read_result, name="read-find"),
    path("part/<int:topic_id>/<int:part>/", search.read_part, name="read-part"),
]

CAMPAIGN = "c/<str:slug>/"
urlpatterns = [
    path("", campaigns.list_campaigns, name="index"),
    path("demo/", campaigns.enter_demo, name="enter-demo"),
    path("start/", campaigns.redirect_after_sign_in, name="landing"),
    path("new/", campaigns.new_campaign, name="new-campaign"),
    path("connections/", connections.list_connections, name="connections"),
    path("health/", campaigns.check_health, name="health"),
    path("sign-in/", LoginView.as_view(template_name="home/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", account.show_account, name="account"),
    path("account/email/", account.save_email, name="save-email"),
    path("account/password/", account.ChangePassword.as_view(), name="change-password"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("reset/", account.MailResetLink.as_view(), name="password_reset"),
    path("reset/<uidb64>/<token>/", account.SetPassword.as_view(), name="password_reset_confirm"),
    path("join/<str:token>/", joining.join, name="join"),
    path(f"{CAMPAIGN}apply/", joining.apply, name="apply"),
    path(f"{CAMPAIGN}judge/", include(judge_tab)),
    path(f"{CAMPAIGN}leaderboard/", include(leaderboard_tab)),
    path(f"{CAMPAIGN}topics/", include(topics_tab)),
    path(f"{CAMPAIGN}runs/", include(runs_tab)),
    path(f"{CAMPAIGN}pool/", include(pool_tab)),
    path(f"{CAMPAIGN}progress/", include(progress_tab)),
    path(f"{CAMPAIGN}team/", include(team_tab)),
    path(f"{CAMPAIGN}settings/", include(settings_tab)),
    path(CAMPAIGN, include(overview_tab + documents_tab + people_tab)),
    path("api/", api.urls),
]

handler404 = "poolhouse.web.middleware.refusals.not_found"
handler500 = "poolhouse.web.middleware.refusals.server_error"
