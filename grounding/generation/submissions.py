"""Accepting a question or an extraction."""

from typing import Unpack

from django.utils.translation import gettext as _

from accounts.models import Actor, Project
from core.changes import changing
from core.errors import RefusedError
from core.localization import localized
from grounding.generation.models import Generation, TemplateVersion
from grounding.models import Run, RunKind
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import Asked, submit_run
from inference.llm import LlmError, LlmSettings
from ingestion.models import DocumentStatus


def require_llm() -> None:
    if not LlmSettings.from_environment().is_set:
        missing = LlmError("llm_not_set")
        raise RefusedError(missing.code, localized(missing.message))


def submit_generation(
    project: Project,
    snapshot_id: str,
    *,
    actor: Actor,
    template: TemplateVersion | None = None,
    is_chat: bool = False,
    **asked: Unpack[Asked],
) -> Run:
    """Start an answer to `question`, or an extraction by `template` from the one document in `scope`."""
    kind = RunKind.EXTRACTION if template else RunKind.ANSWER
    with changing(project.pk):
        run = submit_run(project, snapshot_id, Draft(""), actor=actor, kind=kind, **asked)
        if template:
            require_llm()
        if purged := project.documents.filter(pk__in=run.scope, status=DocumentStatus.PURGED).first():
            raise RefusedError("purged", _("%s has been purged.") % purged.name, 410)
        Generation.objects.create(run=run, template=template, is_chat=is_chat).wake_worker()
    return run
