"""Telling whether some text gives a document away: it quotes words, or names a party, that no other document has."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from core.folding import fold
from grounding.runs.drafts import GONE
from grounding.verifier.governing.names import Names
from grounding.verifier.governing.profile import Profile, profile_of
from grounding.verifier.language.segmentation import tagged
from ingestion.documents.file_store import DamagedError
from ingestion.documents.readings import load_reading
from ingestion.models import Document, DocumentStatus
from ingestion.reading import Reading

# Texts are compared in runs of this many Chinese characters, or words.
RUN_TOKENS = 10
# Any text may share a statute's name or a stock phrase, so a line must share half of its runs, or this many in a row.
RUNS_IN_A_ROW = 15
TOKEN = re.compile(r"[a-z]+|\d+|\w")
# How much of the library is compared beforehand, most alike first. This takes some seconds.
COMPARED_CHARACTERS = 2_000_000
# A letter or a medical record has no parties, and gives its person after a label.
LABELLED_NAME = re.compile(
    r"[:：] ?(?P<chinese>[\u4e00-\u9fff]{2,4})(?![\u4e00-\u9fff])"
    r"|(?i:\b(?:name|patient|employee|client|claimant|applicant)): ?(?P<english>[A-Z][a-z]+(?: [A-Z][a-z]+){1,2})"
)
# An identity card, a telephone or an account.
IDENTIFIER = re.compile(r"\d{11,}")


class Traces:
    def __init__(self, document: Document, readings: Iterable[Reading] = (), words: Iterable[str] = ()) -> None:
        """`words` are those that an admin knows to give it away."""
        self._words = [fold(each).text for each in words]
        self._document, self._names = document, Names()
        self._runs: set[int] = set()
        self._identifiers: set[str] = set()
        for reading in readings:
            text, profile = fold(reading.text).text, profile_of(reading, "")
            self._runs.update(_runs(text))
            self._identifiers.update(IDENTIFIER.findall(text))
            parties = (*profile.parties, *_people(reading.text))
            self._names.add("", Profile(profile.kind, "", number=profile.number, parties=parties))
        self._own_runs = set(self._runs)
        self._spared: dict[UUID, str] = {}

    @classmethod
    def of(cls, document: Document, words: Iterable[str] = ()) -> "Traces":
        traces = cls(document, _loaded(document.readings.values_list("pk", flat=True)), words)
        title = document.reading.title if document.reading else ""
        alike = Q(reading__title=title) | Q(party_keys__overlap=document.party_keys)
        others = traces._others().order_by("-created_at").values_list("pk", "reading__characters")
        compared, characters = [], 0
        for pk, size in dict([*others.filter(alike), *others]).items():
            if characters < COMPARED_CHARACTERS:
                compared.append(pk)
                characters += size
        traces.spare(compared)
        return traces

    def spare(self, document_ids: Iterable[UUID]) -> None:
        """What these documents say too stays in the library, so it is no trace."""
        if not (new := set(document_ids) - self._spared.keys()):
            return
        self._spared |= dict.fromkeys(new, "")
        for pk, reading_id in self._others().filter(pk__in=new).values_list("pk", "reading"):
            for reading in _loaded([reading_id]):
                self._spared[pk] = fold(reading.text).text
                self._own_runs.difference_update(_runs(self._spared[pk]))

    def are_in(self, value: Any) -> bool:
        """In a text, or in any text inside a JSON value."""
        if isinstance(value, str):
            return any(self._are_in_line(fold(line).text) for line in value.splitlines())
        if isinstance(value, dict):
            value = list(value.values())
        return isinstance(value, list | tuple) and any(map(self.are_in, value))

    def blanked(self, value: Any) -> Any:
        """A JSON value of the same shape, without the texts that have traces."""
        if isinstance(value, dict):
            return {key: self.blanked(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.blanked(each) for each in value]
        return GONE if self.are_in(value) else value

    def _others(self) -> QuerySet[Document]:
        documents = self._document.project.documents.exclude(status=DocumentStatus.PURGED)
        return documents.exclude(sha256=self._document.sha256).exclude(reading=None)

    def _are_in_line(self, line: str) -> bool:
        named = [mention.text for mention in self._names.find(line) if mention.keys and mention.is_sure]
        named += self._identifiers.intersection(IDENTIFIER.findall(line))
        named += [each for each in self._words if _has(line, each)]
        return any(map(self._is_only_here, named)) or self._is_quoted_by(line)

    def _is_only_here(self, name: str) -> bool:
        return not any(_has(text, name) for text in self._spared.values())

    def _is_quoted_by(self, line: str) -> bool:
        runs = list(_runs(line))
        if self._own_runs.isdisjoint(runs):
            return False
        shared = bytes(run in self._runs for run in runs)
        return 2 * sum(shared) >= len(shared) or b"\1" * RUNS_IN_A_ROW in shared


def _loaded(reading_ids: Iterable[int]) -> Iterator[Reading]:
    for reading_id in reading_ids:
        with suppress(DamagedError):
            yield load_reading(reading_id)


def _has(text: str, words: str) -> bool:
    """As whole words, so that “HIV” is not in “archive”."""
    if not words.isascii():
        return words in text
    return words in text and re.search(rf"(?<![a-z0-9]){re.escape(words)}(?![a-z0-9])", text) is not None


def _people(text: str) -> Iterator[str]:
    for match in LABELLED_NAME.finditer(text):
        if match["english"] or tagged(match["chinese"])[0][1].startswith("nr"):
            yield fold(match["english"] or match["chinese"]).text


def _runs(folded: str) -> Iterator[int]:
    tokens = TOKEN.findall(folded)
    return map(hash, zip(*(tokens[offset:] for offset in range(RUN_TOKENS)), strict=False))
