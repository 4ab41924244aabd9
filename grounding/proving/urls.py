from django.urls import path

from grounding.proving import pages

urlpatterns = [
    path("prover/", pages.prover_page, name="prover"),
    path("prover/suspensions/<int:suspension_id>/lift/", pages.reinstate, name="prover-reinstate"),
]
