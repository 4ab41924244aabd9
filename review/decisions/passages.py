"""Spans of the documents that a run may cite."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.utils.translation import gettext as _

from core.errors import RefusedError
from grounding.models import Run
from grounding.runs.corpus import corpus_for
from grounding.verifier.verdict import Citation
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import later_versions
from ingestion.models import Document
from ingestion.reading.types import Reading


@dataclass(frozen=True)
class Passage:
    document: Document
    reading: Reading
    citation: Citation


def documents_read(run: Run) -> list[UUID]:
    """The run's scope as the verifier reads it: each contract with its amendments. Empty for the whole snapshot."""
    tied = corpus_for(run.snapshot, run.scope, ()).library.profiles if run.scope else ()
    return sorted({*run.scope, *map(UUID, tied)})


def found_again(run: Run, citation: Citation) -> Citation:
    """The same words, in whichever version of their document the run's snapshot has."""
    document = Document.objects.get(pk=citation.source)
    for pin in run.snapshot.pins.filter(document__in=[document, *later_versions(document)]):
        text = load_reading(pin.reading_id).text
        start = citation.start if text.startswith(citation.quote, citation.start) else text.find(citation.quote)
        if start >= 0:
            found = passage_at(run, str(pin.document_id), start, start + len(citation.quote)).citation
            return replace(found, similarity=citation.similarity)
    raise _missing()


def _missing() -> RefusedError:
    return RefusedError("no_passage", _("That passage is not among this run's documents."), 400)


def passage_at(run: Run, source: str, start: int, end: int) -> Passage:
    """The span as the run's snapshot sealed it. Raises DamagedError if the stored reading has changed."""
    try:
        document_id = UUID(source)
    except ValueError:
        raise _missing() from None
    pin = run.snapshot.pins.filter(document=document_id).select_related("document").first()
    if pin is None or (run.scope and document_id not in documents_read(run)):
        raise _missing()
    reading = load_reading(pin.reading_id)
    chunk = next((chunk for chunk in reading.chunks if chunk.end > start), None)
    if chunk is None or not 0 <= start < end <= len(reading.text):
        raise _missing()
    page = next((page.number for page in reading.pages if page.end > start), chunk.page)
    ocr = any(mark.kind == "ocr" and mark.start < end and start < mark.end for mark in reading.marks)
    quote = reading.text[start:end]
    citation = Citation(str(document_id), start, end, quote, page, chunk.path, chunk.article, 0.0, ocr)
    return Passage(pin.document, reading, citation)
