"""Pages under a campaign's address."""

from django.urls import path

from campaigns.views import documents, jobs, people, settings, topics

urlpatterns = [
    path("topics/", topics.list_topics, name="topics"),
    path("topics/new/", topics.edit_topic, name="new-topic"),
    path("topics/<int:topic_id>/", topics.edit_topic, name="edit-topic"),
    path("documents/", documents.list_documents, name="documents"),
    path("document/", documents.show_document, name="document"),
    path("people/", people.list_people, name="people"),
    path("people/<int:membership_id>/remove/", people.remove_person, name="remove-person"),
    path("invitations/<int:invitation_id>/revoke/", people.revoke_invitation, name="revoke"),
    path("jobs/<int:job_id>/", jobs.show_job, name="job"),
    path("settings/", settings.edit_settings, name="settings"),
    path("settings/delete/", settings.confirm_deletion, name="delete-campaign"),
]
