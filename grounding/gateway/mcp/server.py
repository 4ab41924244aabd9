"""Driving the SDK's server from a WSGI request. It is stateless, so any web process can take any request."""

from collections.abc import Mapping
from typing import Any

import httpx
from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import HttpResponse
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from accounts.models import ApiKey
from grounding.gateway.mcp.tools import INSTRUCTIONS, TOOLS, call_tool, tools_for


async def serve(key: ApiKey, headers: Mapping[str, str], body: bytes) -> HttpResponse:
    # Django has checked the host.
    security = TransportSecuritySettings(validate_host=False, allowed_origins=[settings.HCP_URL])
    manager = StreamableHTTPSessionManager(
        _server_for(key), json_response=True, stateless=True, security_settings=security
    )
    raw_headers = [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
    request = httpx.Request("POST", f"{settings.HCP_URL}/api/v1/mcp", headers=raw_headers, content=body)
    # This transport calls the SDK's application in this process. Nothing is sent anywhere.
    transport = httpx.ASGITransport(manager.handle_request)
    async with manager.run():
        response = await transport.handle_async_request(request)
        content = await response.aread()
    return HttpResponse(content, status=response.status_code, headers=dict(response.headers))


def _server_for(key: ApiKey) -> Server[Any]:
    async def on_list_tools(context: Any, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(each) for each in tools_for(key)])

    async def on_call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name}")
        # Back on the request's thread, which has the database connection.
        result = await sync_to_async(call_tool)(key, params.name, params.arguments or {})
        return types.CallToolResult.model_validate(result)

    server: Server[Any] = Server(
        "hcp", version="1", instructions=INSTRUCTIONS, on_list_tools=on_list_tools, on_call_tool=on_call_tool
    )
    # The only default is tracing.
    server.middleware.clear()
    return server
