"""Finding a model's quote in the line that it named."""

from dataclasses import dataclass

from core.folding import fold
from grounding.generation.drafting.lines import LONGEST_LINE, Line, sentence_around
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
