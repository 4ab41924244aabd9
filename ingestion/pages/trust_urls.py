from django.urls import path

from ingestion.pages import differences, snapshots, sources, versions

urlpatterns = [
    path("sources/", sources.source_list, name="sources"),
    path("sources/<int:source_id>/", sources.source_page, name="source"),
    path("sources/<int:source_id>/rename/", sources.rename, name="source-rename"),
    path("sources/<int:source_id>/sync/", sources.sync, name="source-sync"),
    path("sources/<int:source_id>/revoke/", sources.revoke, name="source-revoke"),
    path("snapshots/", snapshots.snapshot_list, name="snapshots"),
    path("snapshots/<str:snapshot_id>/", snapshots.snapshot_page, name="snapshot"),
    path("snapshots/<str:snapshot_id>/check/", snapshots.check, name="snapshot-check"),
    path("snapshots/<str:snapshot_id>/manifest.json", snapshots.manifest, name="snapshot-manifest"),
    path("snapshots/<str:snapshot_id>/changes/", differences.snapshot_changes, name="snapshot-changes"),
    path("documents/<uuid:document_id>/standing/", versions.standing, name="document-standing"),
    path("documents/<uuid:document_id>/changes/<uuid:old_id>/", differences.document_changes, name="document-changes"),
]
