"""What the API's downloads of results share."""

from typing import Any

from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from accounts.api.views import KeyView
from accounts.models import Scope
from core.api.problems import PROBLEM
from grounding.generation.spreadsheets import CONTENT_TYPES

DOWNLOAD = extend_schema(
    parameters=[OpenApiParameter("extension", location="path", enum=list(CONTENT_TYPES))],
    responses={**{(200, kind): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()}, **PROBLEM},
)


class DownloadView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The address names the format, whatever Accept says.
        return super().perform_content_negotiation(request, force=True)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if kwargs["extension"] not in CONTENT_TYPES:
            raise Http404
