"""Lets any page that has a run include its trace, with no help from its view."""

from typing import Any

from django import template

from grounding.generation import labels
from grounding.generation.drafting.drafter import WARNINGS
from grounding.generation.models import BatchItem
from grounding.generation.results import results_of, value_text
from grounding.models import Run, RunKind

INLINE_EXCHANGES = 2

register = template.Library()
register.filter("parsed_text", value_text)


@register.filter
def label(code: str) -> str:
    """An outcome, a status or a reply's fault, in words."""
    return str({**labels.OUTCOMES, **labels.STATUSES, **labels.FAULTS}[code])


@register.simple_tag
def trace_of(run: Run) -> dict[str, Any] | None:
    if run.kind == RunKind.VERIFICATION:
        return None
    generation = run.generation
    return {
        "generation": generation,
        "counts": [(title, generation.counts[name]) for name, title in labels.COUNTS.items() if generation.counts],
        "warnings": [WARNINGS[code] for code in generation.warnings],
        "exchanges": generation.exchanges.all()[:INLINE_EXCHANGES],
        "prompts": generation.exchanges.count(),
        "results": results_of(run),
        "batch": BatchItem.objects.filter(run=run).values_list("batch", flat=True).first(),
    }
