import json
import time
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, WAIT, KeyView
from accounts.models import Scope
from audit.hashing import sha256_of
from core.api.paging import CURSOR, page_of
from core.api.problems import PROBLEM
from core.errors import RefusedError
from ingestion.api.serializers import ArchiveSerializer, DocumentDetailSerializer, DocumentSerializer, UploadSerializer
from ingestion.documents.intake import add_documents, documents_of, load_document, uploaded_bytes
from ingestion.sources.whitelist import log_refused_push, pushing_source

Uploaded = PolymorphicProxySerializer("Uploaded", [DocumentDetailSerializer, ArchiveSerializer], None)


class DocumentsView(KeyView):
    scopes = {"GET": list(Scope), "POST": [Scope.INGEST]}
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="documents_list",
        parameters=[CURSOR],
        responses={200: page_of(DocumentSerializer), **PROBLEM},
    )
    def get(self, request: Request) -> Response:
        """List the project's documents, newest first."""
        return self.paged(documents_of(self.project), DocumentSerializer)

    @extend_schema(request=UploadSerializer, parameters=[WAIT, IDEMPOTENCY], responses={201: Uploaded, **PROBLEM})
    def post(self, request: Request) -> Response:
        """Push a file with a source's key. A ZIP gives `results`, one document for each member."""
        source = pushing_source(self.key, request.META["REMOTE_ADDR"])
        upload = self.validated(UploadSerializer)
        name, content, kind = upload["file"].name, uploaded_bytes(upload["file"]), upload.get("type", "")
        replaces = load_document(self.project, upload["replaces"]) if "replaces" in upload else None
        if replaces and replaces.source != source:
            raise RefusedError("not_own_document", _("A source may replace only its own documents."), 403)

        def add() -> list[UUID]:
            added = add_documents(source, name, content, actor=self.key, document_type=kind, replaces=replaces)
            return [document.pk for document in added]

        ids = self.create_once([name, sha256_of(content), kind, upload.get("replaces")], add)
        documents = documents_of(self.project).filter(pk__in=ids).order_by("created_at")
        deadline = time.monotonic() + self.wait_seconds
        for document in documents.filter(wake_at__isnull=False):
            document.wait(deadline - time.monotonic())
        if len(documents) == 1 and not name.lower().endswith(".zip"):
            return Response(DocumentDetailSerializer(documents[0]).data, 201)
        return Response(ArchiveSerializer({"results": documents}).data, 201)

    def handle_exception(self, exc: Exception) -> Response:
        """A push may be refused before `post` is reached, for its key or its scope."""
        response = super().handle_exception(exc)
        if self.request.method == "POST" and response.status_code in (401, 403, 413):
            secret = self.request.headers.get("Authorization", "").partition(" ")[2].strip()
            log_refused_push(secret, self.request.META["REMOTE_ADDR"], json.loads(response.content)["code"])
        return response


class DocumentView(KeyView):
    scopes = {"GET": list(Scope)}

    @extend_schema(parameters=[WAIT], responses={200: DocumentDetailSerializer, **PROBLEM})
    def get(self, request: Request, id: UUID) -> Response:
        """Show how reading a document went."""
        document = load_document(self.project, id)
        document.wait(self.wait_seconds)
        return Response(DocumentDetailSerializer(document).data)
