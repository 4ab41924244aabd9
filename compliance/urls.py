from django.urls import path

from compliance.pages import audit_log, bundle, impact, purge, snapshot_search

urlpatterns = [
    path("audit/", audit_log.audit_log, name="audit-log"),
    path("impact/", impact.impact, name="impact"),
    path("runs/<uuid:run_id>/bundle/", bundle.download, name="run-bundle"),
    path("documents/<uuid:document_id>/purge/", purge.purge, name="document-purge"),
    path("snapshots/<str:snapshot_id>/search/", snapshot_search.snapshot_search, name="snapshot-search"),
]
