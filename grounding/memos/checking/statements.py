"""Cuts a memo into statements that each cite at most one provision, and notes what they are read under."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from core.folding import fold
from grounding.memos.checking.words import phrasing, says
from grounding.verifier.governing.selection import Selection
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.references import find_references
from grounding.verifier.language.wordlists import pattern
from ingestion.reading import read_file_limited
from ingestion.reading.messages import refusal
from ingestion.reading.structure.languages import is_chinese
from ingestion.reading.types import Chunk, Reading

Span = tuple[int, int]

LONGEST_MEMO = 300_000  # characters: some 300 pages
_OPENING = 600  # characters at the head of a memo, which name its parties
_LONGEST_HEADING = 14
_FEW_WORDS = 3
_INTRODUCTION = 60  # characters before a colon
_LONGEST_QUOTATION = 1500  # past this, a quotation mark was left open by mistake
_REMEMBERED = 400  # characters before a statement


@dataclass(frozen=True, slots=True)
class Statement:
    start: int
    text: str
    sentence: Span  # the whole sentence that it is part of
    before: str  # what the memo has just said
    title: str  # the document last named by title


class Memo:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.opening = reading.text[:_OPENING]
        self.selections: dict[str, Selection] = {}  # what each paragraph names, since many statements look back at it

    @cached_property
    def statements(self) -> list[Statement]:
        return list(_statements(self.reading))

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The titles that its own short names stand for."""
        return {match["alias"]: match["title"] for match in phrasing("alias").finditer(self.reading.text)}

    @cached_property
    def own_names(self) -> set[str]:
        """The short names that it gives to parties and documents, folded."""
        return {fold(match["name"], tight=True).text for match in phrasing("own_name").finditer(self.reading.text)}


def read_memo(data: bytes, name: str) -> Reading:
    """Raises `UnreadableFileError`."""
    reading = read_file_limited(data, name)
    if len(reading.text) > LONGEST_MEMO:
        raise refusal("too_long", limit=LONGEST_MEMO)
    return reading


def language_of(text: str) -> str:
    return "zh" if is_chinese(text) else "en"


def _statements(memo: Reading) -> Iterator[Statement]:
    title = ""
    for first, last in _paragraphs(memo):
        text = memo.text[first:last]
        for sentence in _sentences(text):
            for start, end in _parts(text, *sentence):
                before = memo.text[max(0, first + start - _REMEMBERED) : first + start]
                yield Statement(
                    first + start, text[start:end], (first + sentence[0], first + sentence[1]), before, title
                )
                titles = [each.title for _, _, each in find_references(fold(text[start:end]).text)]
                title = last_title(titles) or title


def _paragraphs(memo: Reading) -> list[Span]:
    """A line that cites a provision and ends in a colon is one with what follows. So is all of a long quotation."""
    paragraphs: list[Span] = []
    for chunk in filter(lambda chunk: _is_body(memo, chunk), memo.chunks):
        before = memo.text[slice(*paragraphs[-1])] if paragraphs else ""
        introduces = before.endswith((":", "：")) and any(find_references(fold(before[-_INTRODUCTION:]).text))
        is_quoting = before.count("“") > before.count("”") and len(before) < _LONGEST_QUOTATION
        is_next = bool(paragraphs) and not memo.text[paragraphs[-1][1] : chunk.start].strip()
        start = paragraphs.pop()[0] if (introduces or is_quoting) and is_next and not chunk.cells else chunk.start
        paragraphs.append((start, chunk.end))
    return paragraphs


def last_title(titles: list[str]) -> str:
    """符合同法 only looks like one."""
    return next((each for each in reversed(titles) if each and not says("same_law", each)), "")


def quotations_in(text: str) -> list[Span]:
    return [match.span() for match in pattern("quotation", "markup").finditer(text)]


def _is_body(memo: Reading, chunk: Chunk) -> bool:
    """Not a title, an addressee or a date line. A short line that was taken for a heading may still cite or count."""
    text = memo.text[chunk.start : chunk.end]
    if chunk.kind == "contents" or says("letterhead", text):
        return False
    return chunk.kind != "heading" or (says("attributes", text) and len(text) > _LONGEST_HEADING)


def _outside(spans: list[Span], positions: Iterator[int]) -> list[int]:
    return [at for at in positions if not any(start < at < end for start, end in spans)]


def _sentences(text: str) -> list[Span]:
    number = phrasing("list_number").match(text)
    start = number.end() if number else 0
    ends = _outside(quotations_in(text), (match.end() for match in phrasing("sentence_end").finditer(text, start)))
    ends = [at for at in ends if not phrasing("refers_back").match(text, at)]
    return [
        span for span in (_trimmed(text, *pair) for pair in pairwise([start, *ends, len(text)])) if span[0] < span[1]
    ]


def _trimmed(text: str, start: int, end: int) -> Span:
    return end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())


def _are_facts_first(sentence: ParsedText, cut: int, reference: Span) -> bool:
    """Whether figures come first, and then a provision with words of its own to measure them by."""
    rest = [token for token in sentence.content if sentence.span(token)[0] >= reference[1]]
    is_bracketed = sentence.raw[reference[1] :].startswith((")", "）"))
    return (
        not is_bracketed and len(rest) >= _FEW_WORDS and any(sentence.span(each)[0] < cut for each in sentence.values)
    )


def _parts(text: str, start: int, end: int) -> list[Span]:
    """A provision owns the words from its clause to the next provision's. One in brackets owns those before it."""
    sentence = text[start:end]
    parsed, quotations = ParsedText(sentence), quotations_in(sentence)
    cited = [parsed.span(token) for token in parsed.tokens if token.reference and token.reference.steps]
    cited = [span for span in cited if _outside(quotations, iter(span[:1]))]
    breaks = _outside(quotations, (match.end() for match in phrasing("clause_end").finditer(sentence)))
    cuts = []
    if cited and (lead := [at for at in breaks if at <= cited[0][0]]) and _are_facts_first(parsed, lead[-1], cited[0]):
        cuts.append(lead[-1])
    for (_, earlier), (later, _) in pairwise(cited):
        if between := [at for at in breaks if earlier <= at <= later]:
            cuts.append(between[0] if sentence[earlier : earlier + 1] in ")）" else between[-1])
    return [_trimmed(text, start + first, start + last) for first, last in pairwise([0, *cuts, len(sentence)])]
