from django.urls import path

from compliance import api

urlpatterns = [
    path("runs/<uuid:id>/bundle/", api.BundleView.as_view()),
    path("events/", api.EventsView.as_view()),
    path("public-keys/", api.PublicKeysView.as_view()),
]
