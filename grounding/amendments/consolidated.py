"""A contract as it now reads, with each change marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from uuid import UUID

from django.utils.translation import gettext as _

from core.errors import RefusedError
from core.marking import Piece
from grounding.amendments.changes import Change, Words, changes_in, papers_of
from ingestion.documents.readings import load_reading
from ingestion.models import DocumentStatus, Snapshot
from ingestion.reading import Reading, article_number
from ingestion.snapshots.sealing import require_sealed

OLD_MARKS = {"replaced": "deleted", "deleted": "deleted", "unclear": "doubtful", "added": ""}


@dataclass(frozen=True, slots=True)
class Provision:
    """An article of a contract, a paragraph outside any, or a term that an amendment adds."""

    sealed: Words
    # Marked `deleted`, `inserted`, or `doubtful` where the effect of a change is unclear.
    pieces: list[Piece]
    changes: list[Change]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces if piece.marks != "deleted")


def consolidated(document: str, name: str, reading: Reading, changes: Sequence[Change]) -> list[Provision]:
    """The document's provisions in order, and then what other documents add to it."""
    provisions = []
    for _provision, (first, *rest) in groupby(reading.chunks, lambda chunk: chunk.provision):
        start, end = first.start, (rest or [first])[-1].end
        provisions.append(_amended(Words(document, name, first.article, start, end, reading.text[start:end]), changes))
    for change in changes:
        if change.kind == "added" and change.new and change.new.document != document:
            applied = [change]
            pieces = [] if change.is_pending else list(_pieces(change.new, changes, applied, "inserted"))
            provisions.append(Provision(change.new, pieces, applied))
    return provisions


def provisions_as_amended(snapshot: Snapshot, document: UUID, article: str = "") -> list[Provision]:
    """A sealed document under every amendment in force, even one that the snapshot lacks.

    With an `article`, such as 第五条 or 5.1, only that one.
    """
    require_sealed(snapshot)
    if (pin := snapshot.pins.select_related("document").filter(document=document).first()) is None:
        raise RefusedError("document_not_found", _("This project has no document %s.") % document, 404)
    if pin.document.status == DocumentStatus.PURGED:
        raise RefusedError("purged", _("%s has been purged.") % pin.document.name, 410)
    changes, reading = changes_in(papers_of(pin.document, snapshot.pk)), load_reading(pin.reading_id)
    if pin.document.amends_id:
        changes = tuple(change for change in changes if change.kind != "added")
    provisions = consolidated(str(document), pin.document.name, reading, changes)
    if article and not (provisions := _under(article, provisions, str(document), reading)):
        raise RefusedError("article_not_found", _("This document has no article %s.") % article[:40], 404)
    return provisions


def _under(article: str, provisions: list[Provision], document: str, reading: Reading) -> list[Provision]:
    """Clause 3.1 of 第三条 is no provision of its own, so it gives the whole article."""
    own = [each for each in provisions if each.sealed.document == document]
    clauses = [
        chunk for chunk in reading.chunks if any("." in step and _is_within(step, article) for step in chunk.path)
    ]
    return [each for each in own if _is_within(each.sealed.article or "", article)] or [
        each for each in own if any(each.sealed.overlaps(document, chunk.start, chunk.end) for chunk in clauses)
    ]


def _is_within(label: str, article: str) -> bool:
    """A number takes in those under it: 5 gives 5.1 and 5.2 too."""
    wanted, its = article_number(article) or article_number(f"Section {article}"), article_number(label)
    return bool(wanted and its and (its.parts[: len(wanted.parts)], its.insertion) == wanted)


def _amended(words: Words, changes: Sequence[Change]) -> Provision:
    applied: list[Change] = []
    pieces = list(_pieces(words, changes, applied, ""))
    return Provision(words, pieces, [change for change in changes if change in applied])


def _pieces(words: Words, changes: Sequence[Change], applied: list[Change], marks: str) -> Iterator[Piece]:
    """The words with each change in force made in them, and in its own new wording. All are noted in `applied`."""
    inside = [each for each in changes if each.old and each.old.overlaps(words.document, words.start, words.end)]
    inside = [each for each in inside if each not in applied]
    applied += inside
    standing, position = _last_word([each for each in inside if not each.is_pending]), words.start
    for index, (old, change) in enumerate(standing):
        start, end = max(old.start, position), min(old.end, words.end)
        yield Piece(words.text[position - words.start : start - words.start], marks)
        yield Piece(words.text[start - words.start : end - words.start], OLD_MARKS[change.kind])
        # Several sentences that one new wording replaces are all struck before it is shown.
        is_shown_later = change.is_whole and any(later.new == change.new for _old, later in standing[index + 1 :])
        if change.new and change.kind == "replaced" and not is_shown_later:
            yield from _pieces(_fitted(change.new, words.text[end - words.start :]), changes, applied, "inserted")
        position = end
    yield Piece(words.text[position - words.start :], marks)


def _fitted(new: Words, following: str) -> Words:
    """New wording for part of a sentence needs no full stop of its own."""
    is_doubled = new.text.endswith(("。", "；", ".")) and following.startswith(("。", "；", "，", ".", ";", ","))
    return replace(new, end=new.end - 1, text=new.text[:-1]) if is_doubled else new


def _last_word(changes: Sequence[Change]) -> list[tuple[Words, Change]]:
    """In the text's order. Of two changes to the same words the later stands, unless it lies within the earlier."""
    latest = {change.old: change for change in changes if change.old}
    standing: list[tuple[Words, Change]] = []
    for old in sorted(latest, key=lambda old: (old.start, -old.end)):
        if not standing or old.start >= standing[-1][0].end:
            standing.append((old, latest[old]))
    return standing
