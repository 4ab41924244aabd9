from django.urls import path

from ingestion.api import documents, snapshots

urlpatterns = [
    path("documents/", documents.DocumentsView.as_view()),
    path("documents/<uuid:id>/", documents.DocumentView.as_view()),
    path("snapshots/", snapshots.SnapshotsView.as_view()),
    path("snapshots/<str:id>/", snapshots.SnapshotView.as_view()),
    path("snapshots/<str:id>/documents/<uuid:document>/", snapshots.SealedTextView.as_view()),
]
