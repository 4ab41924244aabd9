"""The OpenAPI description of what replies.py builds."""

from typing import Any, get_args, get_type_hints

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

from grounding.generation.drafting.template import Outcome
from grounding.models import Releaser, Risk, RunKind, RunStatus
from grounding.verifier.verdict import Basis, Prover, Provision, Status
from ingestion.api.serializers import CauseField

CLAIM_STATUSES = get_args(Status)
PROVISION_ROLES = get_args(get_type_hints(Provision)["role"])


def span() -> dict[str, IntegerField]:
    return {"start": IntegerField(help_text="In code points."), "end": IntegerField(help_text="Exclusive.")}


def _citation() -> dict[str, Any]:
    return {
        "document": UUIDField(),
        "document_name": CharField(),
        "sha256": CharField(help_text="Of the original file."),
        "page": IntegerField(allow_null=True),
        "path": ListField(child=CharField()),
        "article": CharField(allow_null=True),
        **span(),
        "quote": CharField(help_text="Exactly `text[start:end]` of the sealed text."),
        "similarity": FloatField(),
        "ocr": BooleanField(),
    }


def proof() -> dict[str, Any]:
    return {
        "status": ChoiceField(CLAIM_STATUSES),
        "basis": ChoiceField(get_args(Basis), allow_null=True, help_text="What kind of proof it has."),
        "proved_by": ChoiceField(get_args(Prover), allow_null=True),
    }


Citation = type(inline_serializer("Citation", _citation()))
Field = type(
    inline_serializer(
        "Field",
        {
            "name": CharField(help_text="Entries of a list are numbered, as in `guarantors[2]`."),
            "label": CharField(),
            "status": ChoiceField(RunStatus.choices),
            "outcome": ChoiceField(get_args(Outcome), help_text="A held value is always `unsure`."),
            "value": CharField(allow_null=True, help_text="Null until the field is released."),
            "parsed": DictField(allow_null=True, help_text="The typed value, with amounts as decimal strings."),
            "confidence": FloatField(allow_null=True, help_text="The generator's own."),
            "derived": BooleanField(),
            "possibly_incomplete": BooleanField(),
            "citations": Citation(many=True),
        },
    )
)
TemplateName = type(inline_serializer("TemplateName", {"name": CharField(), "version": IntegerField()}))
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
            "metadata": DictField(),
            "answer": CharField(allow_null=True, help_text="Null until the run is released."),
            "provisional": CharField(
                allow_null=True,
                help_text="While held: the answer with 〔待法务确认〕 in place of each unproven claim.",
            ),
            "quoted": BooleanField(help_text="The answer is provisions quoted word for word, with no LLM."),
            "released_by": ChoiceField(Releaser.choices, allow_null=True),
            "risk": ChoiceField(Risk.choices, allow_null=True),
            "confidence": FloatField(allow_null=True),
            "claims": inline_serializer(
                "Claim",
                {
                    **span(),
                    "text": CharField(),
                    **proof(),
                    "steps": inline_serializer("Step", {"expression": CharField(), "result": CharField()}, many=True),
                    "suggestion": CharField(
                        allow_null=True, help_text="A rewording of a held claim, which has passed."
                    ),
                    "confidence": FloatField(),
                    "citations": Citation(many=True),
                },
                many=True,
            ),
            "provisions": inline_serializer(
                "Provision", {"role": ChoiceField(PROVISION_ROLES), **_citation()}, many=True
            ),
            "findings": inline_serializer(
                "Finding",
                {
                    "rule": CharField(),
                    "message": CharField(),
                    "field": CharField(allow_null=True),
                    **span(),
                    "risk": ChoiceField(Risk.choices),
                    "evidence": Citation(allow_null=True),
                },
                many=True,
            ),
            "fields": Field(many=True),
            "generation": inline_serializer(
                "Generation",
                {
                    "template": TemplateName(allow_null=True),
                    "model": CharField(allow_null=True),
                    "prompt_version": IntegerField(allow_null=True),
                    "counts": DictField(child=IntegerField()),
                    "warnings": inline_serializer(
                        "GenerationWarning", {"code": CharField(), "message": CharField()}, many=True
                    ),
                },
                allow_null=True,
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
            "outdated": CauseField(),
            "withdrawal": CauseField(),
            "shadow": inline_serializer(
                "Shadow",
                {
                    "would_release": BooleanField(allow_null=True, help_text="Null until there is a verdict."),
                    "level": CharField(allow_null=True),
                    "signatures_required": IntegerField(),
                },
                allow_null=True,
            ),
            "bulk": UUIDField(allow_null=True),
            "retry_url": CharField(allow_null=True, help_text="POST here to retry a failed run."),
            "repeats": UUIDField(allow_null=True, help_text="The run whose request this one makes again."),
            "incident": CharField(allow_null=True),
            "created_at": DateTimeField(),
        },
    )
)
