"""A document as the numbered lines that a model sees, and windows of them that fit its context."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from grounding.verifier.governing.changes import Change, overlap
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.verdict import Citation
from inference.llm.protocol import estimate_tokens
from ingestion.reading.types import Chunk, Reading

LONGEST_LINE = 400
LINE_NUMBER_TOKENS = 5
HEADING_REACH = 200  # chunks
_SENTENCE_END = pattern("sentence_end")


@dataclass(frozen=True, eq=False)
class Paper:
    """A sealed document. `key` is its id."""

    key: str
    name: str
    reading: Reading
    changes: Sequence[Change] = ()  # what amendments have done to its matter

    @cached_property
    def source(self) -> Source:
        return Source(self.key, self.name, self.reading)

    def changes_at(self, start: int, end: int) -> list[Change]:
        """Those that take away or put in doubt some of these words."""
        own = (each for each in self.changes if each.target and each.target.source.key == self.key)
        return [each for each in own if overlap(each.old, (start, end))]

    def changes_by(self, start: int, end: int) -> list[Change]:
        """Those that these words of an amendment make."""
        own = (each for each in self.changes if each.by.source.key == self.key)
        return [each for each in own if any(overlap(part.span, (start, end)) for part in each.sentences)]

    def changed_by(self, start: int, end: int) -> list[Sentence]:
        return [each.target for each in self.changes_by(start, end) if each.target]

    @property
    def title(self) -> str:
        """With the file's name, since many contracts share a title."""
        return " ".join(f"{self.reading.title[:100]} {self.name[:100]}".split())

    def lines_of(self, chunk: int) -> list["Line"]:
        return [Line(self, chunk, start, end) for start, end in _cut(self.reading.text, self.reading.chunks[chunk])]

    def lines(self, start: int = 0, end: int | None = None) -> list["Line"]:
        end = len(self.reading.text) if end is None else end
        return [
            line
            for index, chunk in enumerate(self.reading.chunks)
            if chunk.start < end and chunk.end > start and chunk.kind != "contents"
            for line in self.lines_of(index)
        ]


@dataclass(frozen=True)
class Line:
    paper: Paper
    index: int  # of its chunk
    start: int
    end: int

    @property
    def chunk(self) -> Chunk:
        return self.paper.reading.chunks[self.index]

    @property
    def text(self) -> str:
        return self.paper.reading.text[self.start : self.end]

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text) + LINE_NUMBER_TOKENS

    def introduction(self) -> list["Line"]:
        """The earlier lines without which this one may mislead: its heading, its provision's first, its lead-ins."""
        chunks = self.paper.reading.chunks
        first = self.index
        while first and chunks[first - 1].provision == self.chunk.provision:
            first -= 1
        lines, lead_in = self.paper.lines_of(first)[:1], self.chunk.lead_in
        above = range(first - 1, max(first - HEADING_REACH, -1), -1)
        for heading in islice((at for at in above if _is_heading_of(chunks[at], self.chunk)), 1):
            lines += self.paper.lines_of(heading)[:1]
        while lead_in is not None:
            lines += self.paper.lines_of(lead_in)[-1:]
            lead_in = chunks[lead_in].lead_in
        return sorted({line for line in lines if line.start < self.start}, key=lambda line: line.start)

    def cite(self, start: int, end: int, similarity: float = 1.0) -> Citation:
        reading, chunk = self.paper.reading, self.chunk
        page = next((page.number for page in reading.pages if page.start <= start < page.end), chunk.page)
        ocr = any(mark.kind == "ocr" and mark.start < end and mark.end > start for mark in reading.marks)
        quote = reading.text[start:end]
        return Citation(self.paper.key, start, end, quote, page, chunk.path, chunk.article, similarity, ocr)


def _is_heading_of(heading: Chunk, chunk: Chunk) -> bool:
    return heading.kind == "heading" and bool(heading.path) and chunk.path[: len(heading.path)] == heading.path


def _cut(text: str, chunk: Chunk) -> Iterator[tuple[int, int]]:
    start = chunk.start
    while chunk.end - start > LONGEST_LINE:
        limit = start + LONGEST_LINE
        ends = [match.end() for match in _SENTENCE_END.finditer(text, start, limit + 2) if match.end() <= limit]
        gap = max(text.rfind(mark, start + LONGEST_LINE // 2, limit) for mark in (", ", "，", "、", " | "))
        space = text.rfind(" ", start + LONGEST_LINE // 2, limit)
        end = ends[-1] if ends else (gap + 1 or space + 1 or limit)
        yield start, end
        start = end
    yield start, chunk.end


def sentence_around(line: Line, start: int, end: int) -> tuple[int, int]:
    """The whole sentences that a span touches. They may reach past its line, but not past its chunk."""
    text, chunk = line.paper.reading.text, line.chunk
    first, last = max(chunk.start, start - 4 * LONGEST_LINE), min(chunk.end, end + 4 * LONGEST_LINE)
    # A semicolon is no end here: what follows it is often a proviso.
    ends = [match.end() for match in _SENTENCE_END.finditer(text, first, last) if match[0][0] not in "；;"]
    first = max((at for at in ends if at <= start), default=first)
    last = min((at for at in ends if at >= end), default=last)
    return last - len(text[first:last].lstrip()), first + len(text[first:last].rstrip())


def with_amendments(lines: Iterable[Line], papers: Mapping[str, Paper]) -> list[Line]:
    """Each line, followed by those that amend it, so that no window has the old text alone."""
    found: dict[Line, None] = {}
    waiting = list(lines)[::-1]
    while waiting:
        if (line := waiting.pop()) not in found:
            found[line] = None
            amending = (part for change in line.paper.changes_at(line.start, line.end) for part in change.sentences)
            waiting += [new for each in amending for new in papers[each.source.key].lines(*each.span)][::-1]
    return list(found)


def windows(lines: Sequence[Line], tokens: int) -> list[tuple[Line, ...]]:
    """Every line, in order. A window ends between provisions where that wastes at most half of it."""
    found, start = [], 0
    while start < len(lines):
        introduction = lines[start].introduction() if start else []
        while introduction and sum(line.tokens for line in introduction) > tokens // 3:
            introduction.pop(0)
        room, end = tokens - sum(line.tokens for line in introduction) - lines[start].tokens, start + 1
        while end < len(lines) and (room := room - lines[end].tokens) >= 0:
            end += 1
        if end < len(lines):
            late = range(end, (start + end) // 2, -1)
            end = next((at for at in late if lines[at].chunk.provision != lines[at - 1].chunk.provision), end)
        found.append((*introduction, *lines[start:end]))
        start = end
    return found


def halves(lines: tuple[Line, ...]) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    middle = len(lines) // 2
    introduction = lines[middle].introduction()[-1:] if middle > 1 else []
    return lines[:middle], (*introduction, *lines[middle:])
