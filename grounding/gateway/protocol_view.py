from typing import Any

from rest_framework.request import Request

from accounts.api.views import KeyView


class ProtocolView(KeyView):
    """The protocol decides what a reply looks like, so `Accept: text/event-stream` is no reason to refuse."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)
