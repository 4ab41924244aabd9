import json
import time
from typing import Any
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
from ingestion.models import Document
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
        replaces, amends = (self._named(upload, link) for link in ("replaces", "amends"))
        if replaces and replaces.source != source:
            raise RefusedError("not_own_document", _("A source may replace only its own documents."), 403)
        if replaces and replaces == amends:
            raise RefusedError("invalid", _("A file either replaces a document or amends it."), 400)

        def add() -> list[UUID]:
            added = add_documents(
                source, name, content, actor=self.key, document_type=kind, replaces=replaces, amends=amends
            )
            return [document.pk for document in added]

        request_facts = [name, sha256_of(content), kind, upload.get("replaces"), *([amends.pk] if amends else [])]
        ids = self.create_once(request_facts, add)
        documents = documents_of(self.project).filter(pk__in=ids).order_by("created_at")
        deadline = time.monotonic() + self.wait_seconds
        for document in documents.filter(wake_at__isnull=False):
            document.wait(deadline - time.monotonic())
        if len(documents) == 1 and not name.lower().endswith(".zip"):
            return Response(DocumentDetailSerializer(documents[0]).data, 201)
        return Response(ArchiveSerializer({"results": documents}).data, 201)

    def _named(self, upload: dict[str, Any], link: str) -> Document | None:
        return load_document(self.project, upload[link]) if link in upload else None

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
