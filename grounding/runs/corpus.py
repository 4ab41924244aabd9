"""A snapshot as the verifier sees it: the library that `hcp verify` builds from files, with text loaded on demand."""

import re
import threading
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from cachetools import LRUCache, cached

from core.caches import forget_on_purge, heed_purges
from grounding.amendments.links import links_among, links_version
from grounding.amendments.profiles import profiles_of
from grounding.retrieval.search import search
from grounding.verifier import Source
from grounding.verifier.governing.library import Library
from grounding.verifier.governing.links import find_links
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.thresholds import SHORTLISTED
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import FALLEN, latest_version
from ingestion.models import Document, Snapshot

CACHED_CHARACTERS = 4_000_000
CACHED_PROFILES = 40_000
SENTENCE = re.compile(r"[^。！？!?\n]{2,300}")


class Pinned(NamedTuple):
    document: UUID
    name: str
    reading: int


class SnapshotCorpus:
    def __init__(self, snapshot: Snapshot, library: Library, is_scoped: bool, statements: Sequence[str]) -> None:
        self.library = library
        self._snapshot = snapshot
        self._scope = [UUID(key) for key in library.profiles] if is_scoped else []
        self._statements = statements

    @cached_property
    def sources(self) -> Sequence[Source]:
        """Those that bear on the statements."""
        return GoverningText(self, "", "\n".join(self._statements)).sources

    def shortlist(self, statements: Sequence[str]) -> set[str]:
        sentences = {sentence for statement in statements for sentence in SENTENCE.findall(statement)}
        hits = (hit for sentence in sentences for hit in search(self._snapshot, sentence, self._scope, SHORTLISTED))
        return {str(hit.document) for hit in hits}.intersection(self.library.profiles)


def corpus_for(
    snapshot: Snapshot, scope: Sequence[UUID], statements: Sequence[str], *, as_now: bool = False
) -> SnapshotCorpus:
    """A document in `scope` brings its amendments with it, and an amendment its contract.

    `as_now` leaves out the documents that have been withdrawn since, and reads the rest with misreadings fixed.
    """
    heed_purges()
    library = _library_now(snapshot) if as_now else _sealed_library(snapshot)
    return SnapshotCorpus(snapshot, library.within(set(map(str, scope))) if scope else library, bool(scope), statements)


def _library_key(snapshot: Snapshot) -> Hashable:
    """A restored database may give a snapshot's id out again, and an admin may correct a link after sealing."""
    return snapshot.pk, snapshot.created_at, links_version(snapshot.project_id)


@cached(
    LRUCache(CACHED_PROFILES, getsizeof=lambda each: len(each.profiles) + 100),
    _library_key,
    condition=threading.Condition(),
)
def _sealed_library(snapshot: Snapshot) -> Library:
    rows = snapshot.pins.order_by("pk").values_list("document", "document__name", "reading")
    return _library([Pinned(*row) for row in rows])


def _library_now(snapshot: Snapshot) -> Library:
    documents = (pin.document for pin in snapshot.pins.order_by("pk").select_related("document__source"))
    return _library(
        [Pinned(each.pk, each.name, each.reading_id) for each in documents if each.reading_id and _stands(each)]
    )


def _stands(document: Document) -> bool:
    return all(version.standing not in FALLEN for version in (document, latest_version(document)))


def _library(pins: Sequence[Pinned]) -> Library:
    by_key = {str(pin.document): pin for pin in pins}
    by_reading = profiles_of([pin.reading for pin in pins])
    profiles = {key: by_reading[pin.reading] for key, pin in by_key.items()}
    return Library(profiles, lambda key: _source(by_key[key]), find_links(profiles, links_among(by_key)))


@cached(LRUCache(CACHED_CHARACTERS, getsizeof=lambda source: len(source.reading.text)), lock=threading.Lock())
def _source(pin: Pinned) -> Source:
    return Source(str(pin.document), pin.name, load_reading(pin.reading))


forget_on_purge(_sealed_library.cache_clear)
forget_on_purge(_source.cache_clear)
