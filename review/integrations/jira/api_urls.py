from django.urls import path

from review.integrations.jira import hook

urlpatterns = [path("jira/<uuid:hook_id>/", hook.receive, name="jira-hook")]
