import json
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, WAIT, KeyView
from accounts.models import Project, Scope
from core.api.paging import page_of
from core.api.problems import PROBLEM
from core.localization import localized
from grounding.api.requests import asked_in
from grounding.api.runs import STARTED, StartsRunView
from grounding.generation.api import serializers
from grounding.generation.api.serializers import AnswerSerializer, ExtractionSerializer
from grounding.generation.drafting import prompts
from grounding.generation.library import current_templates, load_template
from grounding.generation.models import TemplateVersion
from grounding.generation.previews import preview
from grounding.generation.submissions import submit_generation

PREVIEWED: dict[Any, Any] = {200: serializers.Preview, **PROBLEM}


def template_named(project: Project, body: dict[str, Any]) -> TemplateVersion:
    return load_template(project, body["template"], body["template_version"])


class GenerationView(StartsRunView):
    def start(self, body: dict[str, Any]) -> Response:
        asked: dict[str, Any] = {"actor": self.key, **asked_in(body), **self._asked(body)}
        ids = self.create_once(body, lambda: [submit_generation(self.project, body["snapshot"], **asked).pk])
        return self.started(*ids)

    def preview(self, body: dict[str, Any]) -> Response:
        assembled = preview(self.project, body["snapshot"], for_app=True, **self._asked(body))
        shown = [{"messages": prompt.messages, "schema": json.loads(prompt.schema)} for prompt in assembled]
        return Response({"prompt_version": prompts.VERSION, "prompts": shown})

    def _asked(self, body: dict[str, Any]) -> dict[str, Any]:
        if "question" in body:
            return {"question": body["question"], "scope": body.get("documents", [])}
        return {"template": template_named(self.project, body), "scope": [body["document"]]}


class AnswersView(GenerationView):
    @extend_schema(request=AnswerSerializer, parameters=[WAIT, IDEMPOTENCY], responses=STARTED)
    def post(self, request: Request) -> Response:
        """Answer a question from a sealed snapshot, and verify the answer. With no LLM, quote the best provisions."""
        return self.start(self.validated(AnswerSerializer))


class AnswerPreviewView(GenerationView):
    @extend_schema(request=AnswerSerializer, responses=PREVIEWED)
    def post(self, request: Request) -> Response:
        """Show the prompt that a question would send. No LLM is called, and no run is made."""
        return self.preview(self.validated(AnswerSerializer))


class ExtractionsView(GenerationView):
    @extend_schema(request=ExtractionSerializer, parameters=[WAIT, IDEMPOTENCY], responses=STARTED)
    def post(self, request: Request) -> Response:
        """Fill in a template from one document, and verify each field."""
        return self.start(self.validated(ExtractionSerializer))


class ExtractionPreviewView(GenerationView):
    @extend_schema(request=ExtractionSerializer, responses=PREVIEWED)
    def post(self, request: Request) -> Response:
        """Show the prompts that an extraction would send. No LLM is called, and no run is made."""
        return self.preview(self.validated(ExtractionSerializer))


class TemplatesView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(operation_id="templates_list", responses={200: page_of(serializers.Template), **PROBLEM})
    def get(self, request: Request) -> Response:
        """List the newest version of each of the project's templates."""
        results = [
            {
                "name": version.name,
                "version": version.number,
                "title": str(version),
                "fields": [
                    {"name": spec.name, "label": localized(spec.label), "kind": spec.kind, "most": spec.most}
                    for spec in version.detail.fields
                ],
            }
            for version in current_templates(self.project)
        ]
        return Response({"results": results, "next": None, "previous": None})
