"""Putting one question to the model, on evidence that is given with it."""

from collections.abc import Sequence

from grounding.generation import servers
from grounding.generation.briefing import lesson_of
from grounding.generation.drafting.drafter import Drafter
from grounding.generation.drafting.lines import Paper
from grounding.generation.drafting.prompts import Brief
from grounding.generation.drafting.template import ANSWER
from grounding.generation.drafting.words import language_of
from grounding.generation.models import Example
from grounding.runs import generator_findings
from inference.llm import LlmError, LlmSettings
from ingestion.reading import read_text


def put_exercise(question: str, evidence: str, examples: Sequence[Example] = ()) -> str:
    """The model's answer, unverified, or "" if it found nothing. Slow, and raises LlmError."""
    settings = LlmSettings.from_environment(samples="1")
    lines = tuple(Paper("", "", read_text(evidence)).lines())
    lessons = tuple(map(lesson_of, examples))
    brief = Brief(language_of(question + evidence), lines, (ANSWER,), question or "?", lessons)
    drafted = Drafter(settings, brief, server=servers.recently_probed(LlmSettings.from_environment())).draft()
    if drafted.draft.is_empty and any(finding.rule == generator_findings.UNREAD for finding in drafted.findings):
        raise LlmError("llm_unusable")
    return drafted.draft.answer
