"""The page on which an admin fixes one chunk: its words, or where it is cut."""

from difflib import SequenceMatcher
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from core.errors import RefusedError
from core.marking import marked
from ingestion.documents.corrections import correct_reading, undo_correction
from ingestion.documents.intake import load_document
from ingestion.documents.readings import load_reading
from ingestion.reading import Confirm, Edit, Join, Reading, Replace, SetArticle, Split, highlight
from ingestion.reading.types import Chunk


class FixForm(forms.Form):
    text = forms.CharField(label=_("Text"), widget=forms.Textarea({"rows": 6, "class": "legal"}), required=False)
    split_before = forms.CharField(
        label=_("Split before these words"), required=False, help_text=_("Copy the first words of the new paragraph.")
    )


@project_page(ADMINS)
def fix(request: ProjectRequest, document_id: UUID, reading_id: int, position: int) -> HttpResponse:
    document = load_document(request.project, document_id)
    reading = load_reading(get_object_or_404(document.readings.only("pk"), pk=reading_id).pk)
    if position >= len(reading.chunks):
        raise Http404
    chunk = reading.chunks[position]
    shown = {"text": reading.text[chunk.start : chunk.end]}
    form = FixForm(shown | request.POST.dict() if request.POST else None, initial=shown)
    if form.is_valid():
        try:
            steps = _steps(request.POST.get("action", ""), reading, chunk, **form.cleaned_data)
            correct_reading(document, reading_id, *steps, actor=request.user)
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("Saved as a new reading. Seal a new snapshot to use it."))
            return redirect(f"{reverse('document', args=[request.project.slug, document.pk])}?at={chunk.start}#target")
    marks = [(mark.start, mark.end, str(mark.kind)) for mark in reading.marks if mark.kind != "ocr"]
    pieces = marked(reading.text, marks, chunk.start, chunk.end)
    boxes = highlight(reading, chunk.start, chunk.end) if chunk.page else []
    context = {
        "document": document,
        "form": form,
        "chunk": chunk,
        "position": position,
        "pieces": pieces,
        "unproven": any(piece.marks for piece in pieces),
        "opens_article": chunk.article and (position == 0 or reading.chunks[position - 1].provision != chunk.provision),
        "boxes": [(box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0) for box in boxes if box.page == chunk.page],
    }
    return render(request, "ingestion/document_fix.html", context)


@project_page(ADMINS)
@require_POST
def undo(request: ProjectRequest, document_id: UUID, reading_id: int) -> HttpResponse:
    undo_correction(load_document(request.project, document_id), reading_id, actor=request.user)
    messages.success(request, _("The fix was undone."))
    return redirect("document", request.project.slug, document_id)


def _steps(action: str, reading: Reading, chunk: Chunk, text: str, split_before: str) -> list[list[Edit]]:
    """Whichever button was pressed, all that was typed counts. The split comes last, as it is in the retyped text."""
    old, new = reading.text[chunk.start : chunk.end], text.replace("\r\n", "\n")
    if new == old.strip():
        new = old
    pressed: dict[str, list[Edit]] = {
        "confirm": [Confirm(chunk.start, chunk.end)],
        "join": [Join(chunk.start)],
        "article": [SetArticle(chunk.start, True)],
        "not-article": [SetArticle(chunk.start, False)],
    }
    edits = [*pressed.get(action, []), *_replacements(old, new, chunk.start)]
    if split_before or action == "split":
        if not split_before or new[1:].count(split_before) != 1:
            raise RefusedError("invalid_edit", str(_("Give words that occur exactly once inside this paragraph.")))
        return [edits, [Split(chunk.start + new.index(split_before, 1))]]
    if not edits:
        raise RefusedError("invalid_edit", str(_("The text is unchanged.")))
    return [edits]


def _replacements(old: str, new: str, offset: int) -> list[Replace]:
    """Only what changed is replaced, so that the rest keeps its place on the page image."""
    changes = SequenceMatcher(None, old, new).get_opcodes()
    return [Replace(offset + start, offset + end, new[a:b]) for tag, start, end, a, b in changes if tag != "equal"]
