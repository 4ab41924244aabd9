"""A snapshot as the verifier sees it: the same in-memory corpus that `hcp verify` builds from files."""

import re
import threading
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from cachetools import LRUCache, cached

from core.caches import forget_on_purge
from core.folding import fold
from grounding.retrieval.search import search
from grounding.verifier import MemoryCorpus, Source
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import FALLEN, latest_version
from ingestion.models import Document, Snapshot

# Up to here every document in scope is read. Past it, search picks the documents that matter.
WHOLE_SCOPE_CHARACTERS = 1_000_000
CACHED_CHARACTERS = 4_000_000
SHORTLISTED_PASSAGES = 30
STATE_PREFIX = "中华人民共和国"
SENTENCE = re.compile(r"[^。！？!?\n]{2,300}")


class Pinned(NamedTuple):
    document: UUID
    name: str
    reading: int
    title: str
    characters: int


def corpus_for(
    snapshot: Snapshot, scope: Sequence[UUID], statements: Sequence[str], *, as_now: bool = False
) -> MemoryCorpus:
    """`as_now` leaves out the documents that have been withdrawn since, and reads the rest with misreadings fixed."""
    pins = snapshot.pins.filter(document__in=scope) if scope else snapshot.pins.all()
    if as_now:
        pins = pins.filter(pk__in=[pin.pk for pin in pins.select_related("document__source") if _stands(pin.document)])
    reading = "document__reading" if as_now else "reading"
    columns = ("document", "document__name", reading, f"{reading}__title", f"{reading}__characters")
    pinned = [Pinned(*row) for row in pins.order_by("pk").values_list(*columns)]
    if len(pinned) > 1 and sum(pin.characters for pin in pinned) > WHOLE_SCOPE_CHARACTERS:
        pinned = _shortlist(snapshot, scope, pinned, [statement for statement in statements if statement.strip()])
    return MemoryCorpus([_source(pin) for pin in pinned])


def _stands(document: Document) -> bool:
    return all(version.standing not in FALLEN for version in (document, latest_version(document)))


def _shortlist(snapshot: Snapshot, scope: Sequence[UUID], pinned: list[Pinned], statements: list[str]) -> list[Pinned]:
    """The documents that the statements name, or that hold a passage like one of their sentences."""
    sentences = {sentence for statement in statements for sentence in SENTENCE.findall(statement)}
    hits = (hit for sentence in sentences for hit in search(snapshot, sentence, scope, SHORTLISTED_PASSAGES))
    found = {hit.document for hit in hits}
    said = fold(" ".join(statements)).text

    def is_named(pin: Pinned) -> bool:
        title = fold(pin.title).text.removeprefix(STATE_PREFIX)
        return bool(title) and title in said

    return [pin for pin in pinned if pin.document in found or is_named(pin)]


@cached(LRUCache(CACHED_CHARACTERS, getsizeof=lambda source: len(source.reading.text)), lock=threading.Lock())
def _source(pin: Pinned) -> Source:
    return Source(str(pin.document), pin.name, load_reading(pin.reading))


forget_on_purge(_source.cache_clear)
