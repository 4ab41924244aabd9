"""The prompts that a request would send, with no call to the server."""

from dataclasses import replace
from uuid import UUID

from accounts.models import Project
from core.errors import RefusedError
from core.localization import localized
from grounding.generation import servers
from grounding.generation.briefing import brief_extraction, brief_question
from grounding.generation.drafting.drafter import as_sent
from grounding.generation.drafting.prompts import Lesson, assemble, pieces_of
from grounding.generation.models import TemplateVersion
from grounding.policies import current_policy, load_policy
from grounding.runs.lifecycle import NO_MODEL, require_pinned
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError
from inference.llm import LlmSettings
from inference.llm.client import Prompt
from ingestion.documents.standing import refusing_damage
from ingestion.snapshots.sealing import load_snapshot, require_sealed

WITHHELD = Lesson(*["[…]"] * 5)


def preview(
    project: Project,
    snapshot_id: str,
    scope: list[UUID],
    *,
    question: str = "",
    template: TemplateVersion | None = None,
    for_app: bool,
) -> list[Prompt]:
    """Examples are made of held text and reviewers' notes, so an app sees only where they stand."""
    snapshot = load_snapshot(project, snapshot_id)
    require_sealed(snapshot)
    require_pinned(snapshot, scope)
    try:
        with refusing_damage():
            if template:
                briefing = brief_extraction(snapshot, scope[0], template.detail)
            else:
                briefing = brief_question(snapshot, question, scope, load_policy(current_policy(project).pk))
    except ModelUnavailableError as error:
        raise RefusedError("model_unavailable", localized(NO_MODEL.format(cause=error)), 503) from None
    if briefing.lopsided:
        raise RefusedError("lopsided_evidence", localized(briefing.lopsided))
    server = servers.last_known(LlmSettings.from_environment())
    brief = as_sent(briefing.brief, server)
    shown = replace(brief, lessons=(WITHHELD,) * len(brief.lessons)) if for_app else brief
    return [assemble(shown, piece, server) for piece in pieces_of(brief, server)]
