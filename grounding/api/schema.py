"""The OpenAPI description of what replies.py builds."""

from drf_spectacular.utils import inline_serializer
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    URLField,
    UUIDField,
)

from grounding.models import Releaser, Risk, RunKind, RunStatus
from ingestion.api.serializers import CauseField


def _span() -> dict[str, IntegerField]:
    return {"start": IntegerField(help_text="In code points."), "end": IntegerField(help_text="Exclusive.")}


Citation = type(
    inline_serializer(
        "Citation",
        {
            "document": UUIDField(),
            "document_name": CharField(),
            "sha256": CharField(help_text="Of the original file."),
            "page": IntegerField(allow_null=True),
            "path": ListField(child=CharField()),
            "article": CharField(allow_null=True),
            **_span(),
            "quote": CharField(help_text="Exactly `text[start:end]` of the sealed text."),
            "similarity": FloatField(),
            "ocr": BooleanField(),
        },
    )
)
Run = type(
    inline_serializer(
        "Run",
        {
            "id": UUIDField(),
            "kind": ChoiceField(RunKind.choices),
            "status": ChoiceField(RunStatus.choices),
            "status_label": CharField(help_text="The status as users should see it."),
            "snapshot": CharField(),
            "question": CharField(),
            "answer": CharField(allow_null=True, help_text="Null until the run is released."),
            "released_by": ChoiceField(Releaser.choices, allow_null=True),
            "risk": ChoiceField(Risk.choices, allow_null=True),
            "confidence": FloatField(allow_null=True),
            "claims": inline_serializer(
                "Claim",
                {
                    **_span(),
                    "text": CharField(),
                    "confidence": FloatField(),
                    "citations": Citation(many=True),
                },
                many=True,
            ),
            "findings": inline_serializer(
                "Finding",
                {
                    "rule": CharField(),
                    "message": CharField(),
                    "field": CharField(allow_null=True),
                    **_span(),
                    "risk": ChoiceField(Risk.choices),
                    "evidence": Citation(allow_null=True),
                },
                many=True,
            ),
            "fields": inline_serializer(
                "Field",
                {
                    "name": CharField(),
                    "status": ChoiceField(RunStatus.choices),
                    "value": CharField(allow_null=True, help_text="Null until the field is released."),
                    "citations": Citation(many=True),
                },
                many=True,
            ),
            "review": inline_serializer(
                "Review",
                {
                    "level": CharField(),
                    "due_at": DateTimeField(),
                    "url": URLField(),
                    "signatures_required": IntegerField(),
                },
                allow_null=True,
            ),
            "policy_version": IntegerField(),
            "models": DictField(child=CharField()),
            "error": CauseField(),
            "created_at": DateTimeField(),
        },
    )
)
