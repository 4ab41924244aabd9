"""One document, with the indexes that the verifier builds over it on first use."""

import math
import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any

from core.folding import Folded, fold
from grounding.verifier.governing.cutting import cut_sentences
from grounding.verifier.governing.parties import Parties
from grounding.verifier.governing.phrasing import labels, says
from grounding.verifier.governing.profile import Profile, profile_of
from grounding.verifier.governing.seasons import Stated, find_seasons
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.tables import stated_unit
from grounding.verifier.governing.voice import Void, find_voids
from grounding.verifier.language.lexicon import stem
from grounding.verifier.language.references import code_titles
from grounding.verifier.thresholds import (
    FRESHNESS_SLOPE,
    FRESHNESS_START,
    LEAST_FRESHNESS,
    LONGEST_CAPTION,
    SENTENCES_FOR_FRESHNESS,
)
from grounding.verifier.verdict import Citation
from ingestion.reading import read_text
from ingestion.reading.types import Reading

_TERMS = re.compile(r"(?=([\u3400-\u9fff]{2}))|([a-z]{2,}|\d[\d,.]*\d|\d)")
_TITLE_NOISE = re.compile(r"中华人民共和国|^最高人民法院|[《》\s#]|\([^()]*\)$|\.(?:pdf|docx?|txt|md)$|^the ")


def search_terms(folded: str) -> set[str]:
    """Chinese bigrams, English stems and numbers."""
    return {pair or stem(word) for pair, word in _TERMS.findall(folded)}


def one_quote_mark(folded: str) -> str:
    """Double marks turn single inside a quotation, so quotations are compared with one kind."""
    return folded.replace("'", '"')


def short_title(title: str) -> str:
    return _TITLE_NOISE.sub("", fold(title).text)


class Source:
    def __init__(self, key: str, name: str, reading: Reading, amends: tuple[str, ...] | None = None) -> None:
        """`amends` has the keys of what it amends, where a sender or an admin has stated that."""
        self.key = key
        self.name = name
        self.reading = reading
        self.amends = amends
        self.contract = self  # in a matter as amended, an amendment has its contract here
        self.is_superseded = False  # and an earlier edition of a law is marked so
        self.amended: dict[Hashable, Any] = {}  # its matter as amended, for each set of amendments

    @classmethod
    def from_text(cls, key: str, text: str) -> "Source":
        return cls(key, key, read_text(text))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return cut_sentences(self)

    @cached_property
    def profile(self) -> Profile:
        return profile_of(self.reading, self.name)

    @cached_property
    def reading_order(self) -> tuple[bool, str, str, str]:
        """A contract, then its amendments by date. Keys are random on a server, and must not sway a verdict."""
        return self.profile.kind == "amendment", self.profile.signed, self.reading.text, self.key

    @property
    def is_draft(self) -> bool:
        return says("draft", fold(self.profile.title).text)

    @cached_property
    def voids(self) -> dict[Sentence, list[Void]]:
        return find_voids(self)

    @cached_property
    def limiting(self) -> list[Sentence]:
        """The sentences that name a provision in order to limit it."""
        texts = ((each, fold(each.written).text) for each in self.sentences)
        return [each for each, text in texts if says("has_reference", text) and says("limits_reference", text)]

    @cached_property
    def parties(self) -> Parties:
        return Parties(self.reading.definitions, self.reading.text, self.tight.text)

    @cached_property
    def tight(self) -> Folded:
        return fold(self.reading.text, tight=True)

    @cached_property
    def levelled(self) -> str:
        return one_quote_mark(self.tight.text)

    @cached_property
    def titles(self) -> list[str]:
        names = (
            self.reading.title,
            self.name,
            *code_titles(self.reading.text),
        )
        return [title for title in map(short_title, names) if len(title) > 1]

    @cached_property
    def postings(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for sentence in self.sentences:
            amended = "|".join(edit.wording for edit in sentence.edits)
            columns = " ".join(cell.column for cell in sentence.chunk.cells)
            heading = sentence.heading.written if sentence.heading and sentence.heading.chunk.article else ""
            for term in search_terms(fold(f"{sentence.written}|{amended}|{columns}|{heading}").text):
                found.setdefault(term, []).append(sentence.index)
        return found

    @cached_property
    def numbered(self) -> dict[str, list[Sentence]]:
        """Sentences by each number in their address."""
        found: dict[str, list[Sentence]] = {}
        for sentence in self.sentences:
            for name in {step.number for steps in sentence.address for step in steps}:
                found.setdefault(name, []).extend(filter(None, (sentence, sentence.former)))
        return found

    @cached_property
    def cases(self) -> dict[str, list[Sentence]]:
        """Sentences by each well-known kind of fact that they speak of, such as pregnancy."""
        found: dict[str, list[Sentence]] = {}
        for sentence in self.sentences:
            for name in labels("facts", fold(sentence.written).text):
                found.setdefault(name, []).append(sentence)
        return found

    @cached_property
    def prohibitions(self) -> dict[str, list[Sentence]]:
        """Sentences by each well-known act that they forbid, such as subletting."""
        found: dict[str, list[Sentence]] = {}
        for sentence in self.sentences:
            if any(says("forbids", fold(each.written).text) for each in (*sentence.lead_ins, sentence)):
                for name in labels("acts", sentence.parsed.text):
                    found.setdefault(name, []).append(sentence)
        return found

    @cached_property
    def seasons(self) -> dict[Sentence, list[Stated]]:
        return find_seasons(self)

    def build_indexes(self) -> None:
        for index in ("postings", "numbered", "cases", "limiting", "voids", "parties", "levelled", "titles"):
            getattr(self, index)

    def rarity(self, word: str) -> float:
        """1 for a word of one sentence, falling to 0 for a word of all."""
        count = min((len(self.postings.get(term, ())) for term in search_terms(word)), default=0)
        return 1 - math.log(count or 1) / math.log(len(self.sentences) + 1)

    def freshness(self, word: str) -> float:
        """Less than 1 for a word that a long document repeats everywhere, and that so points to no sentence."""
        if len(self.sentences) < SENTENCES_FOR_FRESHNESS:
            return 1.0
        count = min((len(self.postings.get(term, ())) for term in search_terms(word)), default=0)
        return max(LEAST_FRESHNESS, min(1.0, FRESHNESS_START - FRESHNESS_SLOPE * count / len(self.sentences)))

    def overlapping(self, start: int, end: int) -> Iterator[Sentence]:
        first = bisect_right(self.sentences, start, key=lambda sentence: sentence.end)
        for index in range(first, len(self.sentences)):
            if self.sentences[index].start >= end:
                return
            yield self.sentences[index]

    def unit_of(self, row: Sentence) -> str:
        """The unit stated just above the table that holds `row`."""
        index = row.index
        while index and self.sentences[index].chunk.kind == "row":
            index -= 1
        above = self.sentences[index].written
        return stated_unit(above) if len(above) < LONGEST_CAPTION else ""

    def cite(self, sentence: Sentence, span: tuple[int, int] | None = None, similarity: float = 0.0) -> Citation:
        start, end = span or (sentence.start, sentence.end)
        chunk, reading = sentence.chunk, self.reading
        page = next((page.number for page in reading.pages if page.start <= start < page.end), chunk.page)
        ocr = any(mark.kind == "ocr" and mark.start < end and start < mark.end for mark in reading.marks)
        quote = reading.text[start:end]
        return Citation(self.key, start, end, quote, page, chunk.path, chunk.article, similarity, ocr)
