"""The caller's address. A forwarded one counts only when a configured proxy forwarded it."""

from collections.abc import Callable, Iterable
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse


def in_networks(address: str, networks: Iterable[str]) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    return any(parsed in ip_network(network, strict=False) for network in networks)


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
