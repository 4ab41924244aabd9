"""One sentence of a source: the unit of evidence."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from core.folding import fold
from grounding.verifier.governing.tables import spelled_out
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.qualifiers import Qualifier, find_qualifiers
from grounding.verifier.language.references import Step, steps
from grounding.verifier.language.roles import Parts, find_parts
from grounding.verifier.language.wordlists import pattern
from ingestion.reading.types import Chunk

if TYPE_CHECKING:
    from grounding.verifier.governing.source import Source

_TICKED = re.compile("[☑☒■✓√✔]")
_UNTICKED = re.compile(r"[□☐][^□☐☑☒■✓√✔，。；,;\n]*")
_DEEPEST_LIST = 4

Steps = tuple[Step, ...]


@dataclass(eq=False)
class Sentence:
    source: "Source"
    chunk: Chunk
    start: int
    end: int
    index: int
    paragraph: int  # counted through the document; the items of a list share their lead-in's
    lead_in: "Sentence | None" = None
    heading: "Sentence | None" = None
    label: str = ""  # of an item that runs on inside its chunk
    is_heading: bool = False
    vector: Any = field(default=None, repr=False)  # its embedding, once one has been needed

    @property
    def written(self) -> str:
        return self.source.reading.text[self.start : self.end]

    @cached_property
    def parsed(self) -> ParsedText:
        reading, parties = self.source.reading, self.source.parties
        if self.chunk.cells:
            return ParsedText(*spelled_out(reading, self.chunk, self.source.unit_of(self)), parties)
        text = self.written
        if not (_UNTICKED.search(text) and _TICKED.search(reading.text, max(self.start - 500, 0), self.end + 500)):
            return ParsedText(text, range(self.start, self.end), parties)
        # An option that was left unticked is no part of the agreement.
        unticked = {at for match in _UNTICKED.finditer(text) for at in range(*match.span())}
        kept = [at for at in range(len(text)) if at not in unticked]
        return ParsedText("".join(text[at] for at in kept), [self.start + at for at in kept], parties)

    @cached_property
    def parts(self) -> Parts:
        return find_parts(self.parsed)

    @cached_property
    def qualifiers(self) -> list[Qualifier]:
        return find_qualifiers(self.parsed, is_item=self.lead_in is not None)

    @property
    def lead_ins(self) -> list["Sentence"]:
        found: list[Sentence] = []
        while len(found) < _DEEPEST_LIST and (lead_in := (found[0] if found else self).lead_in):
            found.insert(0, lead_in)
        return found

    @cached_property
    def context(self) -> list["Sentence"]:
        """What a reader has in mind on reaching this sentence."""
        return list(dict.fromkeys([self.heading, *self.lead_ins] if self.heading else self.lead_ins))

    @cached_property
    def only_names(self) -> bool:
        """Whether it is a heading, or does no more than say who a party is."""
        definitions = self.source.reading.definitions
        defines = any(each.is_party and each.start < self.end and self.start < each.end for each in definitions)
        return self.is_heading or (defines and not self.parsed.of_kind("force"))

    @property
    def introduces(self) -> bool:
        return self.written.endswith((":", "："))

    @property
    def runs_on(self) -> bool:
        return self.written.endswith((";", "；"))

    @property
    def is_proviso(self) -> bool:
        return bool(pattern("proviso").match(self.parsed.text))

    @property
    def continues(self) -> bool:
        return self.lead_in is None and bool(pattern("continuation").match(self.parsed.text))

    @property
    def looks_back(self) -> bool:
        return bool(pattern("looks_back").search(self.parsed.text))

    @cached_property
    def address(self) -> tuple[Steps, Steps]:
        """The divisions above its article, and the steps from the article down."""
        path = self.chunk.path
        depth = path.index(self.chunk.article) if self.chunk.article in path else 0
        provision: Steps = ()
        for own in map(_steps, (*path[depth:], self.label)):
            # 5.1 under 第五条 repeats its parent's number.
            repeats = len(own) > len(provision) and all(
                a.number == b.number for a, b in zip(own, provision, strict=False)
            )
            provision = own if repeats else provision + own
        return tuple(step for label in path[:depth] for step in _steps(label)), provision

    def shares_provision(self, other: "Sentence") -> bool:
        return self.source is other.source and self.chunk.provision == other.chunk.provision

    @property
    def previous(self) -> "Sentence | None":
        return self._neighbour(self.index - 1)

    @property
    def next(self) -> "Sentence | None":
        return self._neighbour(self.index + 1)

    def _neighbour(self, index: int) -> "Sentence | None":
        sentences = self.source.sentences
        return sentences[index] if 0 <= index < len(sentences) and self.shares_provision(sentences[index]) else None


@lru_cache(maxsize=8192)
def _steps(label: str) -> Steps:
    folded = fold(label).text
    own = pattern("label").match(f"{folded} ")
    return steps(own[0] if own else folded)
