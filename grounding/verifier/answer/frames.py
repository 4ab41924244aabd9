"""Lifts off a sentence the words that only say where it comes from, such as 根据第五条, and keeps what they cite."""

import re
from collections.abc import Iterator

from core.folding import fold
from grounding.verifier.answer.claims import Cited, Claim, Span, text_at
from grounding.verifier.language.references import Reference, find_references
from grounding.verifier.language.wordlists import patterns

_FRAME, _INNER, _CONNECTIVE = patterns("answers", "source_frame", "inner_frame", "connective")
_ASIDE, _POINTER, _LAW, _FILE = patterns("answers", "aside", "pointer", "unmarked_law", "file_name")
_CLAUSE = re.compile(r"[^,;:。.!?()\[\]]++[,;:。.!?()\[\] ]*+")
_NAMING = re.compile(r"[0-9第《§]")
STOPS = ",;:。.!?()[] "

Found = tuple[int, int, Reference]


def framed_claim(answer: str, positions: list[int], quotations: list[Span]) -> Claim:
    """The claim of the sentence at `positions`. Its text is empty where the sentence is nothing but a frame."""
    if not positions:
        return Claim(0, 0, "", [])
    folded = fold(text_at(answer, positions))
    own = [span for span in quotations if positions[0] <= span[0] <= positions[-1]]
    lifted: set[int] = set()
    cited = []
    for start, end, references in _frames(folded.text):
        first, last = folded.span(start, end)
        if any(opening < positions[first] < closing for opening, closing in own):
            continue
        lifted.update(positions[first:last])
        for opening, closing, reference in references:
            first, last = folded.span(start + opening, start + closing)
            cited.append(Cited(reference, (positions[first], positions[last - 1] + 1)))
    kept = _trimmed(answer, [at for at in positions if at not in lifted])
    framing = sorted(set(positions) - set(kept))
    whole = _trimmed(answer, positions) or positions
    return Claim(whole[0], whole[-1] + 1, text_at(answer, kept), kept, cited, own, framing=framing)


def _trimmed(answer: str, positions: list[int]) -> list[int]:
    text = text_at(answer, positions)
    if not fold(text).text.strip(STOPS + "-=_…、\"'"):
        return []
    return positions[len(text) - len(text.lstrip()) : len(text.rstrip())]


def _frames(text: str) -> Iterator[tuple[int, int, list[Found]]]:
    """A frame is lifted only if every name and number in it is understood, and so will be checked."""
    for start, end, title in _candidates(text):
        words = text[start:end]
        references = _references(words, title)
        understood = {at for first, last, _ in references for at in range(first, last)}
        if all(match.start() in understood for match in _NAMING.finditer(words)):
            yield start, end, references


def _candidates(text: str) -> Iterator[tuple[int, int, str]]:
    if (bare := text.strip(STOPS)) and _POINTER.fullmatch(bare):
        yield 0, len(text), ""
        return
    position = 0
    lifted: set[int] = set()
    for clause in _CLAUSE.finditer(text):
        at = clause.start()
        if at < position or (at > position and not _INNER.match(text, at)):
            continue
        if frame := _CONNECTIVE.match(text, at) or _FRAME.match(text, at):
            position = frame.end()
            yield at, position, frame.groupdict().get("title") or ""
            lifted.update(range(at, position))
    yield from ((*match.span(), "") for match in _ASIDE.finditer(text) if lifted.isdisjoint(range(*match.span())))


def _references(frame: str, title: str) -> list[Found]:
    found = list(find_references(frame))
    if title:
        return [*found, (0, len(title), Reference(title=title))]
    marked = {at for start, end, _ in found for at in range(start, end)}
    names = [*_FILE.finditer(frame)] or [match for match in _LAW.finditer(frame) if match["law"]]
    unmarked = [(*name.span(), Reference(title=name[0])) for name in names if name.end() - 1 not in marked]
    return sorted([*found, *unmarked], key=lambda each: each[0])
