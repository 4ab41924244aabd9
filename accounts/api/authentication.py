from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.keys import find_key
from accounts.models import ApiKey

if TYPE_CHECKING:
    from rest_framework.views import APIView


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated(_("Send an API key in the header “Authorization: Bearer KEY”."))
        key = find_key(secret.strip())
        if key is None:
            raise AuthenticationFailed(_("This API key is unknown, expired or revoked."))
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasScope(BasePermission):
    """A view lists the scopes that may use each method. Any one of them is enough."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        method = "GET" if request.method == "HEAD" else request.method
        scopes = getattr(view, "scopes", {}).get(method, ())
        # A method that the view lacks goes on to its 405.
        if hasattr(view, str(method).lower()):
            require_scope(cast(ApiKey | None, request.auth), scopes)
        return True


def require_scope(key: ApiKey | None, scopes: Sequence[str]) -> None:
    if key is None or not set(scopes) & set(key.scopes):
        raise PermissionDenied(_("This API key lacks the scope: %s.") % " / ".join(scopes), "scope_missing")


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
