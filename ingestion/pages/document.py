"""One document: its outline, its text beside the original, and its warnings."""

from bisect import bisect_right
from io import BytesIO
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _

from accounts.access import ProjectRequest, project_page
from core.errors import RefusedError
from core.marking import marked
from ingestion.documents import standing
from ingestion.documents.file_store import DamagedError, load_file
from ingestion.documents.intake import load_document
from ingestion.documents.readings import load_reading
from ingestion.models import Document, DocumentStatus
from ingestion.reading import Reading, highlight, outline, render_page

CHUNKS_A_SCREEN = 120


@project_page()
def document_page(request: ProjectRequest, document_id: UUID) -> HttpResponse:
    """`?snapshot=` shows the reading that it sealed, and `?at=START&to=END` goes to a span."""
    document = load_document(request.project, document_id)
    reading_id = document.reading_id
    if snapshot := request.GET.get("snapshot", "").replace("\0", ""):
        reading_id = get_object_or_404(document.pins, snapshot=snapshot).reading_id
    context: dict[str, Any] = {"document": document, "snapshot": snapshot}
    if reading_id and document.status != DocumentStatus.PURGED:
        try:
            context |= _screen(request, load_reading(reading_id))
        except DamagedError:
            raise _damaged(document) from None
        context["reading_id"] = reading_id
        context["may_fix"] = request.membership.is_admin and reading_id == document.reading_id
    return render(request, "ingestion/document.html", context)


def _screen(request: ProjectRequest, reading: Reading) -> dict[str, Any]:
    """One page of the original with the chunks on it or, where there are no pages, a run of chunks."""
    if reading.pages:
        bounds = [(page.start, page.end) for page in reading.pages]
    else:
        starts = [chunk.start for chunk in reading.chunks[::CHUNKS_A_SCREEN]]
        bounds = list(zip(starts, [*starts[1:], len(reading.text)], strict=True))
    at, to = (_offset(request, name) for name in ("at", "to"))
    number = request.GET.get("page") if at is None else max(1, bisect_right([start for start, _end in bounds], at))
    page = Paginator(bounds, 1).get_page(number)
    start, end = page[0]
    spans = [(mark.start, mark.end, str(mark.kind)) for mark in reading.marks if mark.kind != "ocr"]
    cited = (at, to) if at is not None and to is not None else None
    if cited:
        spans.append((*cited, "cited"))
    rows = [
        {
            "position": position,
            "chunk": chunk,
            "pieces": marked(reading.text, spans, chunk.start, chunk.end),
            "opens_article": position == 0 or chunk.provision != reading.chunks[position - 1].provision,
            "is_target": at is not None and chunk.start <= at < chunk.end,
        }
        for position, chunk in enumerate(reading.chunks)
        if chunk.start < end and chunk.end > start
    ]
    boxes = highlight(reading, *cited) if cited and reading.pages else []
    return {
        "reading": reading,
        "page": page,
        "rows": rows,
        "outline": outline(reading),
        "unproven": [
            {"mark": mark, "text": reading.text[mark.start : mark.end]} for mark in reading.marks if mark.kind != "ocr"
        ],
        "boxes": [(box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0) for box in boxes if box.page == page.number],
    }


def _offset(request: ProjectRequest, name: str) -> int | None:
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else None


@project_page()
def original(request: ProjectRequest, document_id: UUID) -> FileResponse:
    document = load_document(request.project, document_id)
    # Always a download: an uploaded HTML file must never run as one of our pages.
    return FileResponse(
        BytesIO(_file(document)), as_attachment=True, filename=document.name, content_type="application/octet-stream"
    )


@project_page()
def page_image(request: ProjectRequest, document_id: UUID, number: int) -> HttpResponse:
    document = load_document(request.project, document_id)
    if not document.reading_id or not 1 <= number <= len(load_reading(document.reading_id).pages):
        raise Http404
    response = HttpResponse(render_page(_file(document), number, 2), content_type="image/png")
    patch_cache_control(response, private=True, max_age=3600)
    return response


def _file(document: Document) -> bytes:
    try:
        return load_file(document)
    except DamagedError:
        raise _damaged(document) from None


def _damaged(document: Document) -> RefusedError:
    standing.report_damage(document)
    return RefusedError("damaged", _("%s no longer matches its recorded hash.") % document.name)
