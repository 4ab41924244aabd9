"""The caller's address. A forwarded one counts only when a configured proxy forwarded it."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from core.networks import in_networks


def client_address_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Leave the true address in REMOTE_ADDR, and no forwarding header for anything else to believe."""

    def middleware(request: HttpRequest) -> HttpResponse:
        forwarded = [hop.strip() for hop in request.META.pop("HTTP_X_FORWARDED_FOR", "").split(",") if hop.strip()]
        while forwarded and in_networks(request.META["REMOTE_ADDR"], settings.HCP_TRUSTED_PROXIES):
            request.META["REMOTE_ADDR"] = forwarded.pop()
        return get_response(request)

    return middleware
