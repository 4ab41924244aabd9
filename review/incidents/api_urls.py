from django.urls import path

from review.incidents import api

urlpatterns = [
    path("incidents/", api.IncidentsView.as_view()),
    path("incidents/<int:id>/", api.IncidentView.as_view()),
    path("incidents/<int:id>/regressions/", api.RegressionsView.as_view()),
]
