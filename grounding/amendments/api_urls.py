from django.urls import path

from grounding.amendments.api import ConsolidatedView

urlpatterns = [path("snapshots/<str:id>/documents/<uuid:document>/consolidated/", ConsolidatedView.as_view())]
