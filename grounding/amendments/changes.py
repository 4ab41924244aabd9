"""What its amendments do to a contract, as plain data. The verifier works it out."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.utils import timezone

from core.caches import forget_on_purge, heed_purges
from grounding.amendments.links import amendments_of, contract_of
from grounding.verifier import Source
from grounding.verifier.governing import changes as found
from grounding.verifier.governing.consolidation import consolidate
from ingestion.documents.readings import load_reading
from ingestion.models import Document, Pin

CACHED_CONTRACTS = 512
QUOTE_MARKS = ("“”", "「」", '""')
# 原合同增加一条：, "The following clause is inserted:". These words are the amendment's, and not the contract's.
ANNOUNCES_ADDITION = re.compile(
    r"[^：:。]{0,120}?(?:增加|新增|增设|补充如下|\b(?:inserted|added)\b)[^：:。]{0,80}[：:]\s*(?=\S)"
)


class Paper(NamedTuple):
    """One reading of a contract or an amendment."""

    document: str
    name: str
    reading: int


@dataclass(frozen=True, slots=True)
class Words:
    """A span of a paper's text."""

    document: str
    document_name: str
    article: str | None
    start: int
    end: int
    text: str

    def overlaps(self, document: str, start: int, end: int) -> bool:
        return self.document == document and self.start < end and start < self.end


@dataclass(frozen=True, slots=True)
class Change:
    kind: found.ChangeKind
    old: Words | None  # in the contract, or in an earlier amendment
    new: Words | None
    by: Words  # the sentence that makes the change
    effective: str  # an ISO date, or empty
    is_whole: bool  # whether `old` is a whole sentence

    @property
    def is_pending(self) -> bool:
        return self.effective > timezone.localdate(timezone=timezone.get_default_timezone()).isoformat()


def papers_of(document: Document, snapshot_id: str | None = None) -> list[Paper]:
    """The contract that a document is or amends, then its amendments in force. A snapshot's readings come first."""
    contract = contract_of(document)
    documents = [contract, *amendments_of(contract)]
    pins = Pin.objects.filter(snapshot=snapshot_id, document__in=documents)
    sealed = dict(pins.values_list("document", "reading")) if snapshot_id else {}
    readings = {each: sealed.get(each.pk, each.reading_id) for each in documents}
    return [Paper(str(each.pk), each.name, reading) for each, reading in readings.items() if reading]


def changes_in(papers: list[Paper]) -> tuple[Change, ...]:
    """Oldest first, with those of any rider in the contract's own file."""
    heed_purges()
    return _changes_in(*papers) if papers else ()


@lru_cache(CACHED_CONTRACTS)
def _changes_in(*papers: Paper) -> tuple[Change, ...]:
    contract, *amendments = (Source(paper.document, paper.name, load_reading(paper.reading)) for paper in papers)
    return tuple(map(_plain, consolidate(contract, amendments)))


def _plain(change: found.Change) -> Change:
    old = _words(change.target.source, *change.old) if change.target and change.old else None
    new = _words(change.by.source, *_new_terms(change, *change.new)) if change.new else None
    return Change(change.kind, old, new, _words(change.by.source, *change.by.span), change.effective, change.is_whole)


def _new_terms(change: found.Change, start: int, end: int) -> tuple[int, int]:
    """An amendment announces and quotes its new wording, and the contract does neither."""
    wording = change.wording
    if change.kind == "added" and (announcement := ANNOUNCES_ADDITION.match(wording)):
        wording, start = wording[announcement.end() :], start + announcement.end()
    return (start + 1, end - 1) if wording[:1] + wording[1:][-1:] in QUOTE_MARKS else (start, end)


def _words(source: Source, start: int, end: int) -> Words:
    article = next((chunk.article for chunk in source.reading.chunks if chunk.end > start), None)
    return Words(source.key, source.name, article, start, end, source.reading.text[start:end])


forget_on_purge(_changes_in.cache_clear)
