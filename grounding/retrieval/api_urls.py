from django.urls import path

from grounding.retrieval.api import SearchView

urlpatterns = [path("snapshots/<str:id>/search/", SearchView.as_view())]
