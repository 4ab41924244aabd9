from django.urls import include, path

from grounding.api import bulk, runs, shadow

urlpatterns = [
    path("verifications/", runs.VerificationsView.as_view()),
    path("bulk-verifications/", bulk.BulksView.as_view()),
    path("bulk-verifications/<uuid:id>/", bulk.BulkView.as_view()),
    path("bulk-verifications/<uuid:id>/cancel/", bulk.CancelView.as_view()),
    path("bulk-verifications/<uuid:id>/results.<str:extension>", bulk.ResultsView.as_view()),
    path("shadow-report/", shadow.ShadowReportView.as_view()),
    path("runs/", runs.RunsView.as_view()),
    path("runs/<uuid:id>/", runs.RunView.as_view()),
    path("runs/<uuid:id>/retry/", runs.RetryView.as_view()),
    path("", include("grounding.generation.api.urls")),
]
