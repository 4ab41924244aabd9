"""What changed between two snapshots, or two versions of a document."""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.access import ProjectRequest, project_page
from core.folding import Folded, fold
from core.marking import Piece, marked
from ingestion.documents.article_differences import Difference, compare
from ingestion.documents.intake import load_document
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import refusing_damage
from ingestion.pages.snapshots import snapshot_or_404
from ingestion.snapshots.differences import changes_between

PAGE_SIZE = 100
# Marking words takes time by the square of their number.
MOST_WORDS_MARKED = 6000
WORD = re.compile(r"[a-z]+|\d[\d,.]*|\S")
KINDS = {
    "amended": _("Amended"),
    "added": _("Newly added"),
    "removed": _("Removed"),
    "renumbered": _("Renumbered only"),
    "unchanged": _("Unchanged"),
}


@project_page()
def snapshot_changes(request: ProjectRequest, snapshot_id: str) -> HttpResponse:
    snapshot = snapshot_or_404(request, snapshot_id)
    others = request.project.snapshots.filter(manifest__isnull=False).exclude(pk=snapshot.pk).order_by("-created_at")
    before = others.filter(created_at__lt=snapshot.created_at).first() or others.last()
    if wanted := request.GET.get("since"):
        before = snapshot_or_404(request, wanted)
    if before is None:
        raise Http404
    with refusing_damage():
        changes, shared = changes_between(before, snapshot)
        context = {"snapshot": snapshot, "before": before, "others": others[:200], "changes": changes, "shared": shared}
        pairs = {
            str(change.new.document_id): (change.old, change.new) for change in changes if change.old and change.new
        }
        if pairs:
            old, new = pairs.get(request.GET.get("document", "")) or next(iter(pairs.values()))
            context |= {"old": old.document, "new": new.document, **_articles(request, old.reading_id, new.reading_id)}
    return render(request, "ingestion/snapshot_changes.html", context)


@project_page()
def document_changes(request: ProjectRequest, document_id: UUID, old_id: UUID) -> HttpResponse:
    old, new = load_document(request.project, old_id), load_document(request.project, document_id)
    if old.reading_id is None or new.reading_id is None:
        raise Http404
    with refusing_damage():
        context = {"old": old, "new": new, **_articles(request, old.reading_id, new.reading_id)}
    return render(request, "ingestion/document_changes.html", context)


def _articles(request: ProjectRequest, old_id: int, new_id: int) -> dict[str, Any]:
    old, new = load_reading(old_id), load_reading(new_id)
    differences = compare(old, new)
    counts = Counter[str](difference.kind for difference in differences)
    kind = request.GET.get("kind", "")
    wanted = [kind] if kind in KINDS else ["amended", "added", "removed"]
    shown = [difference for difference in differences if difference.kind in wanted]
    page = Paginator(shown, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [
        {"difference": difference, "label": KINDS[difference.kind], "sides": _sides(difference, old.text, new.text)}
        for difference in page
    ]
    tabs = [(name, label, counts[name]) for name, label in KINDS.items()]
    return {"page": page, "rows": rows, "tabs": tabs, "kind": kind if kind in KINDS else ""}


def _sides(difference: Difference, old_text: str, new_text: str) -> list[list[Piece]]:
    texts = [
        re.sub(r"\n\s+", "\n", text[provision.start : provision.end]) if provision else ""
        for provision, text in ((difference.old, old_text), (difference.new, new_text))
    ]
    spans = _differing(*map(fold, texts)) if difference.kind == "amended" else ([], [])
    return [marked(text, side) for text, side in zip(texts, spans, strict=True)]


def _differing(old: Folded, new: Folded) -> tuple[list[tuple[int, int, str]], list[tuple[int, int, str]]]:
    old_words, new_words = (list(WORD.finditer(side.text)) for side in (old, new))
    if len(old_words) + len(new_words) > MOST_WORDS_MARKED:
        return [], []
    matcher = SequenceMatcher(None, [word[0] for word in old_words], [word[0] for word in new_words], autojunk=False)
    deleted, inserted = [], []
    for operation, a, b, c, d in matcher.get_opcodes():
        if operation != "equal" and a < b:
            deleted.append((*old.span(old_words[a].start(), old_words[b - 1].end()), "deleted"))
        if operation != "equal" and c < d:
            inserted.append((*new.span(new_words[c].start(), new_words[d - 1].end()), "inserted"))
    return deleted, inserted
