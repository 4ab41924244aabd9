"""What an event says, and its OpenAPI description.

It holds no text of an answer or a document. A delivery may come days late, so the app fetches the run, and gets what
stands then.
"""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import (
    OpenApiResponse,
    OpenApiWebhook,
    extend_schema,
    extend_schema_field,
    inline_serializer,
)
from rest_framework import serializers

from grounding.api import schema
from grounding.api.replies import provisional_of, provisions_of, shown_claims
from grounding.models import Releaser, Run, RunKind, RunStatus
from review.integrations.webhooks.models import Event

TEST_EVENT = "endpoint.test"
SIGNED = "Signed as Standard Webhooks specifies, in `webhook-id`, `webhook-timestamp` and `webhook-signature`."

ClaimStatus = type(inline_serializer("ClaimOutcome", {**schema.span(), **schema.proof()}))


class ProvisionPlaceSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(schema.PROVISION_ROLES)
    document = serializers.UUIDField(source="citation.source")
    start = serializers.IntegerField(source="citation.start")
    end = serializers.IntegerField(source="citation.end")


class RunEventSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(RunKind.choices)
    status = serializers.ChoiceField(RunStatus.choices)
    snapshot = serializers.CharField(source="snapshot_id")
    metadata = serializers.DictField()
    released_by = serializers.SerializerMethodField()
    claims = serializers.SerializerMethodField()
    provisions = serializers.SerializerMethodField()
    has_provisional = serializers.SerializerMethodField()
    error = serializers.SerializerMethodField()
    outdated = serializers.SerializerMethodField()
    withdrawal = serializers.SerializerMethodField()
    url = serializers.SerializerMethodField()

    @extend_schema_field(serializers.ChoiceField(Releaser.choices, allow_null=True))
    def get_released_by(self, run: Run) -> str | None:
        return run.released_by if run.status == RunStatus.RELEASED else None

    @extend_schema_field(ClaimStatus(many=True))
    def get_claims(self, run: Run) -> Any:
        return ClaimStatus(shown_claims(run), many=True).data

    @extend_schema_field(ProvisionPlaceSerializer(many=True))
    def get_provisions(self, run: Run) -> Any:
        return ProvisionPlaceSerializer(provisions_of(run), many=True).data

    def get_has_provisional(self, run: Run) -> bool:
        return provisional_of(run) is not None

    def get_error(self, run: Run) -> str | None:
        return run.error["code"] if run.error else None

    def get_outdated(self, run: Run) -> str | None:
        return run.outdated["code"] if run.outdated else None

    def get_withdrawal(self, run: Run) -> str | None:
        return run.withdrawal or None

    def get_url(self, run: Run) -> str:
        return f"{settings.HCP_URL}/api/v1/runs/{run.pk}/"


def _described(event: str, summary: Any, data: serializers.Field[Any, Any, Any, Any]) -> OpenApiWebhook:
    name = event.title().replace(".", "").replace("_", "") + "Event"
    kind = serializers.RegexField(f"^{event}$", help_text=f"`{event}`")
    operation = extend_schema(
        summary=summary,
        tags=["webhooks"],
        description=SIGNED,
        request=inline_serializer(name, {"type": kind, "timestamp": serializers.DateTimeField(), "data": data}),
        responses={"2XX": OpenApiResponse(description="Delivered. Anything else is tried again, except 410.")},
    )
    return OpenApiWebhook(event, operation)


WEBHOOKS = [
    *(_described(event.value, event.label, RunEventSerializer()) for event in Event),
    _described(TEST_EVENT, "An admin sends a test", serializers.DictField()),
]
