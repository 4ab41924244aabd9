"""Finding a model's quote in the line that it named."""

from dataclasses import dataclass

from core.folding import fold
from grounding.generation.drafting.lines import LONGEST_LINE, Line, sentence_around
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.verdict import Citation


@dataclass(frozen=True)
class Quote:
    """A span of sealed text. Its words are always the document's, never the model's."""

    line: Line
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line.paper.reading.text[self.start : self.end]

    @property
    def citation(self) -> Citation:
        return self.line.cite(self.start, self.end)

    def sentence(self) -> "Quote":
        return Quote(self.line, *sentence_around(self.line, self.start, self.end))

    def clause(self) -> "Quote":
        """Its sentence, and all of any list that the sentence opens or belongs to."""
        own = self.sentence()
        sentences = list(self.line.paper.source.overlapping(own.start, own.end))
        if any(void.kind == "unselected" for each in _listed(sentences) for void in each.source.voids.get(each, ())):
            # Of a choice, only the option that was quoted.
            quoted = list(self.line.paper.source.overlapping(self.start, self.end))
            return Quote(self.line, quoted[0].start, quoted[-1].end) if quoted and not quoted[0].items else own
        parts: list[Quote | Sentence] = [own, *_listed(sentences)]
        return Quote(self.line, min(each.start for each in parts), max(each.end for each in parts))


def _listed(sentences: list[Sentence]) -> list[Sentence]:
    """With the lists that they open or belong to. A table's row stands alone."""
    openings = [each if each.chunk.cells else each.with_lead_in[0] for each in sentences]
    return [*sentences, *(part for each in openings for part in (each, *each.items))]


def locate(line: Line | None, words: str) -> list[Quote]:
    """Each place where the whole of `words` stands in the line."""
    if line is None or len(words) > 2 * LONGEST_LINE:
        return []
    wanted, folded = fold(words).text, fold(line.text)
    if not any(character.isalnum() for character in wanted):
        return []
    places = []
    at = folded.text.find(wanted)
    while at >= 0:
        start, end = folded.span(at, at + len(wanted))
        places.append(Quote(line, line.start + start, line.start + end))
        at = folded.text.find(wanted, at + len(wanted))
    return places
