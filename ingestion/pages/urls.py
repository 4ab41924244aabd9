from django.urls import path

from ingestion.pages import correction, document, documents

urlpatterns = [
    path("documents/", documents.document_list, name="documents"),
    path("documents/seal/", documents.seal, name="documents-seal"),
    path("documents/<uuid:document_id>/", document.document_page, name="document"),
    path("documents/<uuid:document_id>/original/", document.original, name="document-original"),
    path("documents/<uuid:document_id>/pages/<int:number>.png", document.page_image, name="document-page-image"),
    path("documents/<uuid:document_id>/readings/<int:reading_id>/<int:position>/", correction.fix, name="document-fix"),
    path("documents/<uuid:document_id>/readings/<int:reading_id>/undo/", correction.undo, name="document-undo-fix"),
]
