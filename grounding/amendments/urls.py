from django.urls import path

from grounding.amendments import pages

urlpatterns = [
    path("documents/<uuid:document_id>/amendments/", pages.links, name="document-amendments"),
    path("documents/<uuid:document_id>/consolidated/", pages.consolidated_page, name="document-consolidated"),
]
