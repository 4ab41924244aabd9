"""One sentence of a source: the unit of evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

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

_DEEPEST_LIST = 4

Steps = tuple[Step, ...]
Span = tuple[int, int]


class Edit(NamedTuple):
    start: int
    end: int
    wording: str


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
    edits: Sequence[Edit] = ()
    amended_by: Sequence["Sentence"] = field(default=(), repr=False)
    former: "Sentence | None" = field(default=None, repr=False)  # its wording before the edits
    is_former: bool = False
    moved: tuple[str, "Source"] | None = field(default=None, repr=False)  # its article's new number, and what gave it

    @property
    def written(self) -> str:
        return self.source.reading.text[self.start : self.end]

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def reads(self) -> str:
        """Its text as it now stands: with amended values, and without what is deleted or was left unticked."""
        return self._edited()[0]

    @cached_property
    def parsed(self) -> ParsedText:
        return ParsedText(*self._edited(), self.source.parties)

    @cached_property
    def sealed(self) -> ParsedText:
        """Its words as they were written, whatever has become of them."""
        return ParsedText(*self._spelled_out(), self.source.parties)

    def amend(self, edits: Sequence[Edit], amended_by: Sequence["Sentence"]) -> None:
        self.former = replace(self, is_former=True, amended_by=amended_by) if edits else None
        self.edits, self.amended_by = edits, amended_by
        for name in ("parsed", "parts", "qualifiers"):
            vars(self).pop(name, None)

    def _spelled_out(self) -> tuple[str, Sequence[int]]:
        if self.chunk.cells:
            return spelled_out(self.source.reading, self.chunk, self.source.unit_of(self))
        return self.written, range(self.start, self.end)

    def _edited(self) -> tuple[str, Sequence[int]]:
        text, positions = self._spelled_out()
        voids = (each for each in self.source.voids.get(self, ()) if each.kind == "unselected" and not each.is_whole)
        for start, end, wording in (*self.edits, *(Edit(*void.span, "") for void in voids)):
            if inside := [at for at, position in enumerate(positions) if start <= position < end]:
                first, last = inside[0], inside[-1] + 1
                text = text[:first] + wording + text[last:]
                # New wording stands at the place of the old, from its first character to its last.
                placed = [start] * (len(wording) - 1) + [end - 1] * bool(wording)
                positions = [*positions[:first], *placed, *positions[last:]]
        return text, positions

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

    @property
    def with_lead_in(self) -> list["Sentence"]:
        """An item with the opening of its list, unless that only opens a whole document."""
        return [self.lead_in, self] if self.lead_in and self.shares_provision(self.lead_in) else [self]

    @property
    def items(self) -> list["Sentence"]:
        """The list that it introduces."""
        following = islice(self.source.sentences, self.index + 1, None)
        return list(takewhile(lambda each: self in each.lead_ins, following))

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
