"""What every API view shares: its key and project, idempotent POSTs, waiting and paging."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import ApiKey, IdempotentRequest, Project, Scope
from core.api.paging import Newest
from core.api.serializers import validated
from core.errors import RefusedError

LONGEST_WAIT_SECONDS = 120

WAIT = OpenApiParameter(
    "Prefer",
    location="header",
    description=f"`wait=N` waits up to N seconds ({LONGEST_WAIT_SECONDS} at most).",
)
IDEMPOTENCY = OpenApiParameter(
    "Idempotency-Key",
    location="header",
    description="A repeat with the same key and body creates nothing new.",
)


class KeyView(APIView):
    scopes: Mapping[str, Sequence[Scope]] = {}
    http_method_names = ["get", "head", "post"]

    @property
    def key(self) -> ApiKey:
        return cast(ApiKey, self.request.auth)

    @property
    def project(self) -> Project:
        return self.key.project

    @property
    def wait_seconds(self) -> int:
        preference = re.search(r'\bwait\s*=\s*"?(\d{1,9})', self.request.headers.get("Prefer", ""))
        return min(int(preference[1]), LONGEST_WAIT_SECONDS) if preference else 0

    def validated(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        return validated(serializer, self.request.data)

    def paged(self, rows: QuerySet[Any], serializer: type[serializers.BaseSerializer[Any]]) -> Response:
        paginator = Newest()
        page = paginator.paginate_queryset(rows, self.request, self)
        return paginator.get_paginated_response(serializer(page, many=True).data)

    def create_once(self, body: object, create: Callable[[], Sequence[object]]) -> list[str]:
        """Run `create`, which returns the ids it made, unless this Idempotency-Key has done so already."""
        name = self.request.headers.get("Idempotency-Key")
        if not name:
            return [str(created) for created in create()]
        if len(name) > 255 or not name.isprintable():
            raise RefusedError("invalid", _("An Idempotency-Key is at most 255 printable characters."), 400)
        request = json.dumps([self.request.path, body], sort_keys=True, default=str)
        fingerprint = hashlib.sha256(request.encode()).hexdigest()
        with transaction.atomic():
            # A concurrent repeat waits here, on the unique index, until the first has committed.
            seen, is_new = IdempotentRequest.objects.get_or_create(
                api_key=self.key, name=name, defaults={"fingerprint": fingerprint}
            )
            if seen.fingerprint != fingerprint:
                message = _("This Idempotency-Key was used for a different request.")
                raise RefusedError("idempotency_key_reused", message, 422)
            if is_new:
                seen.created_ids = [str(created) for created in create()]
                seen.save()
        return list(seen.created_ids)
