from django.urls import path

from review.jira import hook

urlpatterns = [path("jira/<uuid:hook_id>/", hook.receive, name="jira-hook")]
