"""The source side of the workbench: a passage in its place, and search within the run's documents."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import render

from accounts.access import ProjectRequest, project_page
from core.errors import RefusedError
from core.marking import marked
from grounding.amendments.hits import with_changes
from grounding.models import Run, StoredVerdict
from grounding.retrieval.search import search
from grounding.verifier.verdict import Finding, Verdict
from ingestion.documents.standing import refusing_damage
from ingestion.reading import highlight
from ingestion.reading.types import Reading
from review.decisions.findings import mendable
from review.decisions.passages import Passage, documents_read, passage_at
from review.models import Task, TaskKind
from review.tasks.lists import load_task

CONTEXT_CHARACTERS = 500
MOST_PAGES = 3
MOST_HITS = 8

Span = tuple[int, int, str]


class PlaceForm(forms.Form):
    document = forms.UUIDField()
    start = forms.IntegerField(min_value=0)
    end = forms.IntegerField(min_value=0)


class SearchForm(forms.Form):
    q = forms.CharField(max_length=500)


def verdict_under_review(task: Task) -> StoredVerdict:
    verdict = (task.run.release if task.kind == TaskKind.SPOT_CHECK else task.run.verdict) if task.run else None
    if verdict is None:
        raise Http404
    return verdict


@project_page()
def source(request: ProjectRequest, task_id: int) -> HttpResponse:
    task, form = load_task(request.project, task_id), PlaceForm(request.GET)
    verdict = verdict_under_review(task)
    if not form.is_valid() or task.run is None:
        raise Http404
    place = form.cleaned_data
    shown = source_context(task.run, verdict.detail, str(place["document"]), place["start"], place["end"])
    return render(request, "review/source.html#viewer", {"task": task, "source": shown})


@project_page()
def search_snapshot(request: ProjectRequest, task_id: int) -> HttpResponse:
    task, form = load_task(request.project, task_id), SearchForm(request.GET)
    if task.run is None:
        raise Http404
    context: dict[str, Any] = {"task": task, "searched": form.is_valid()}
    try:
        if form.is_valid():
            with refusing_damage():
                hits = search(task.run.snapshot, form.cleaned_data["q"], documents_read(task.run), MOST_HITS)
                context["hits"] = with_changes(task.run.snapshot, hits)
    except RefusedError as refusal:
        context["error"] = refusal.message
    return render(request, "review/source.html#hits", context)


def source_context(run: Run, verdict: Verdict, document: str, start: int, end: int) -> dict[str, Any]:
    try:
        with refusing_damage():
            passage = passage_at(run, document, start, end)
    except RefusedError as refusal:
        return {"error": refusal.message}
    differing = [
        (*words, "differs")
        for finding in mendable(verdict.findings)
        if finding.evidence and finding.evidence.source == document and (words := differing_words(finding))
    ]
    spans = [(start, end, "cited"), *(span for span in differing if span[0] < end and start < span[1])]
    pages = list(_pages(passage.reading, spans))
    return {
        "document": passage.document,
        "citation": passage.citation,
        "place": f"{passage.citation.source}:{start}:{end}",
        "pages": pages,
        "paragraphs": list(_paragraphs(passage, spans, 0 if pages else CONTEXT_CHARACTERS)),
    }


def differing_words(finding: Finding) -> tuple[int, int] | None:
    """Where the source says what the answer should have, if that is in one place."""
    evidence, words = finding.evidence, finding.replacement
    if evidence is None or not words or evidence.quote.count(words) != 1:
        return None
    start = evidence.start + evidence.quote.index(words)
    return start, start + len(words)


def _paragraphs(passage: Passage, spans: list[Span], margin: int) -> Iterator[dict[str, Any]]:
    reading, citation = passage.reading, passage.citation
    for chunk in reading.chunks:
        if chunk.end > citation.start - margin and chunk.start < citation.end + margin:
            yield {"kind": chunk.kind, "pieces": marked(reading.text, spans, chunk.start, chunk.end)}


def _pages(reading: Reading, spans: list[Span]) -> Iterator[dict[str, Any]]:
    """The pages of the original that the first span is on, with each span's boxes."""
    boxes = [(name, box) for start, end, name in spans for box in highlight(reading, start, end)]
    for number in sorted({box.page for name, box in boxes if name == "cited"})[:MOST_PAGES]:
        on_page = [(name, b.x0, b.y0, b.x1 - b.x0, b.y1 - b.y0) for name, b in boxes if b.page == number]
        yield {"number": number, "boxes": on_page}
