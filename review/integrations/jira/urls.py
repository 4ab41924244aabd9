from django.urls import path

from review.integrations.jira import pages

urlpatterns = [
    path("jira/", pages.jira_page, name="jira"),
    path("jira/secret/", pages.make_hook_secret, name="jira-secret"),
    path("jira/backlog/", pages.send_backlog, name="jira-backlog"),
    path("jira/retry/", pages.retry, name="jira-retry"),
    path("jira/retry/<int:ticket_id>/", pages.retry, name="jira-retry"),
]
