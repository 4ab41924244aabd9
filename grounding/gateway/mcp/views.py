from asgiref.sync import async_to_sync
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from accounts.models import Scope
from grounding.gateway.protocol_view import ProtocolView


class McpView(ProtocolView):
    scopes = {"POST": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(exclude=True)
    def post(self, request: Request) -> HttpResponse:
        # Every command loads the URLs, and should not wait for the SDK to import.
        from grounding.gateway.mcp.server import serve

        return async_to_sync(serve)(self.key, request.headers, request.body)
