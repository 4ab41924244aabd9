"""Requests to addresses that admins type. They reach private networks only where the operator allows."""

import os
import socket
from ipaddress import IPv6Address, ip_address
from typing import Any
from urllib.parse import urlsplit

import environ
import requests
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import NameResolutionError, NewConnectionError
from urllib3.util import parse_url
from urllib3.util.connection import create_connection

from core.networks import in_networks

TIMEOUT_SECONDS = 30
MAX_URL_CHARACTERS = 2000
# Some versions of Python call these global, though they lead into private networks or carry IPv4 addresses.
NOT_PUBLIC = ("192.0.0.0/24", "192.88.99.0/24", "::/96", "64:ff9b::/32", "2001::/23", "2002::/16", "fec0::/10")


class AddressRefusedError(requests.ConnectionError):
    def __init__(self, address: str) -> None:
        super().__init__(f"{address} is a private address that HCP_PRIVATE_NETWORKS does not list")
        self.address = address


def is_allowed(address: str) -> bool:
    if in_networks(address, map(str.strip, environ.Env().list("HCP_PRIVATE_NETWORKS", default=[]))):
        return True
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    unusual = parsed.is_multicast or parsed.is_reserved or in_networks(address, NOT_PUBLIC)
    return parsed.is_global and not unusual


def validate_url(url: str) -> None:
    try:
        parts, sent = urlsplit(url), parse_url(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and sent.host and parts.port != 0
    except ValueError:
        usable = False
    if not usable or len(url) > MAX_URL_CHARACTERS or "\\" in url or not url.isprintable():
        raise ValidationError(_("%s is not an http or https address.") % url[:100])
    if "@" in parts.netloc:
        raise ValidationError(_("Leave names and passwords out of the address; it is not stored encrypted."))


def guarded_session() -> requests.Session:
    return guard(requests.Session())


def guard(session: requests.Session) -> requests.Session:
    """Make a session check each address that it connects to, time out, and leave redirects to its caller."""
    # A proxy would connect in our place, unchecked, and .netrc would lend the operator's passwords.
    session.trust_env = False
    session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
    session.get_redirect_target = lambda resp: None  # type: ignore[method-assign]
    for scheme in ("http://", "https://"):
        session.mount(scheme, _Adapter())
    return session


class _ForbiddenError(Exception):
    """Not an OSError, which urllib3 would wrap and retry."""


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Connect to the very address that was checked, so that a second DNS answer cannot differ."""
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except socket.gaierror as error:
            raise NameResolutionError(self.host, self, error) from error
        addresses = [str(entry[4][0]) for entry in found]
        allowed = list(filter(is_allowed, addresses))
        if not allowed:
            raise _ForbiddenError(addresses[0])
        for address in allowed:
            try:
                return create_connection((address, self.port), self.timeout)
            except OSError as error:
                failure = error
        raise NewConnectionError(self, str(failure))


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class _Adapter(HTTPAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:  # type: ignore[override]
        options.update(timeout=options.get("timeout") or TIMEOUT_SECONDS, proxies={})
        try:
            return super().send(request, **options)
        except _ForbiddenError as error:
            raise AddressRefusedError(str(error)) from None
