from django.urls import include, path

from grounding.api import runs

urlpatterns = [
    path("verifications/", runs.VerificationsView.as_view()),
    path("runs/", runs.RunsView.as_view()),
    path("runs/<uuid:id>/", runs.RunView.as_view()),
    path("runs/<uuid:id>/retry/", runs.RetryView.as_view()),
    path("", include("grounding.generation.api.urls")),
]
