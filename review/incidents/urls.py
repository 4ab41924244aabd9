from django.urls import path

from review.incidents import pages

urlpatterns = [
    path("incidents/", pages.incident_list, name="incidents"),
    path("incidents/owners/", pages.stage_owners, name="stage-owners"),
    path("incidents/report/<uuid:run_id>/", pages.escape, name="escape"),
    path("incidents/<int:incident_id>/", pages.incident_page, name="incident"),
    path("incidents/<int:incident_id>/regression/", pages.regress, name="incident-regression"),
    path("incidents/<int:incident_id>/close/", pages.close, name="incident-close"),
    path("incidents/<int:incident_id>/dismiss/", pages.dismiss, name="incident-dismiss"),
    path("incidents/<int:incident_id>/reopen/", pages.reopen, name="incident-reopen"),
]
