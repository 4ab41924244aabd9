"""The part of a bundle that a person reads."""

import io
from collections import defaultdict
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone
from PIL import Image, ImageDraw

from audit.signing import public_keys
from compliance.bundle.gathering import Evidence
from compliance.event_titles import EVENT_TITLES
from core.marking import marked
from grounding.generation.models import Generation
from grounding.models import Run, StoredVerdict
from grounding.rule_titles import rule_title
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import citations_of, claims_of
from grounding.verifier.verdict import Citation, ClaimResult
from ingestion.documents.file_store import load_file
from ingestion.documents.readings import load_reading
from ingestion.models import Pin
from ingestion.reading import highlight, render_page
from ingestion.reading.typesetting import typeset

CONTEXT_CHARACTERS = 300
MOST_PAGE_IMAGES = 20
HIGHLIGHTER = (255, 214, 0, 80)


def write_report(evidence: Evidence) -> bytes:
    run = evidence.run
    pins = {str(pin.document_id): pin for pin in evidence.pins}
    enclosed = {key: pin for key, pin in pins.items() if evidence.sources[key]}
    counted = {sha256 for decision in evidence.decisions for sha256 in decision.signatures}
    anchored = {anchor.digest for anchor in evidence.anchors}
    witnessed = max((each.last for each in evidence.checkpoints if each.sha256 in anchored), default=0)
    context = {
        "run": run,
        "generation": Generation.objects.filter(run=run).exclude(model="").first(),
        "verdicts": [_verdict(run, stored, enclosed) for stored in evidence.verdicts],
        "parts": {event.data["verdict"] for event in evidence.events if event.action == "run.partly_released"},
        "signatures": [(signature, signature.sha256 in counted) for signature in evidence.signatures],
        "sources": [(pin.document, evidence.sources[key]) for key, pin in pins.items()],
        "events": [
            (
                event,
                EVENT_TITLES.get(event.action, event.action),
                evidence.people.get(event.actor, "HCP"),
                event.sequence <= witnessed,
            )
            for event in evidence.events
        ],
        "anchors": evidence.anchors,
        "public_key": public_keys()[0],
        "now": timezone.now(),
    }
    return typeset(render_to_string("compliance/report.html", context), _plates(evidence, enclosed), f"HCP  {run.pk}")


def _verdict(run: Run, stored: StoredVerdict, pins: dict[str, Pin]) -> dict[str, Any]:
    verdict, values = stored.detail, {field.name: field for field in Draft.from_json(stored.draft).fields}
    wrong = [(finding.start, finding.end, "wrong") for finding in verdict.findings if not finding.field]
    claims: list[tuple[str, ClaimResult | None, tuple[Citation, ...]]]
    claims = [(stored.answer[claim.start : claim.end], claim, claim.citations) for claim in claims_of(run, stored)]
    claims += [
        (f"{field.label or field.name}: {field.value or '—'}", None, result.citations)
        for result in verdict.fields
        if (field := values.get(result.name))
    ]
    return {
        "stored": stored,
        "answer": marked(stored.answer, wrong),
        "findings": [
            (rule_title(finding.rule), finding.message, finding.evidence and _passage(finding.evidence, pins))
            for finding in verdict.findings
        ],
        "claims": [(text, claim, [_passage(each, pins) for each in citations]) for text, claim, citations in claims],
        "provisions": [(provision, _passage(provision.citation, pins)) for provision in verdict.provisions],
    }


def _passage(citation: Citation, pins: dict[str, Pin]) -> dict[str, Any]:
    """The cited words, marked within the paragraphs that they stand in if the bundle holds their file."""
    if (pin := pins.get(citation.source)) is None:
        return {"name": citation.source, "citation": citation, "pieces": marked(citation.quote, [])}
    reading = load_reading(pin.reading_id)
    around = [chunk for chunk in reading.chunks if chunk.start < citation.end and citation.start < chunk.end]
    start = max(min([citation.start, *(chunk.start for chunk in around)]), citation.start - CONTEXT_CHARACTERS)
    end = min(max([citation.end, *(chunk.end for chunk in around)]), citation.end + CONTEXT_CHARACTERS)
    pieces = marked(reading.text, [(citation.start, citation.end, "cited")], start, end)
    return {"name": pin.document.name, "citation": citation, "pieces": pieces}


def _plates(evidence: Evidence, pins: dict[str, Pin]) -> list[tuple[str, bytes]]:
    """A caption and a highlighted image for each cited page of a paged original."""
    boxes = defaultdict(set)
    for stored in evidence.verdicts:
        for citation in (each for each in citations_of(stored.detail) if each.source in pins):
            for box in highlight(load_reading(pins[citation.source].reading_id), citation.start, citation.end):
                boxes[citation.source, box.page].add(box)
    plates: list[tuple[str, bytes]] = []
    for key, number in sorted(boxes)[:MOST_PAGE_IMAGES]:
        page = Image.open(io.BytesIO(render_page(load_file(pins[key].document), number))).convert("RGB")
        pen, (width, height) = ImageDraw.Draw(page, "RGBA"), page.size
        for box in boxes[key, number]:
            pen.rectangle((box.x0 * width, box.y0 * height, box.x1 * width, box.y1 * height), fill=HIGHLIGHTER)
        page.save(picture := io.BytesIO(), "JPEG", quality=80)
        caption = render_to_string(
            "compliance/report.html#caption", {"name": pins[key].document.name, "number": number}
        )
        plates.append((caption, picture.getvalue()))
    return plates
