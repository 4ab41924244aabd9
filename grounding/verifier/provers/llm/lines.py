"""Chooses what the model reads: whole contracts where they fit, and of the rest the provisions that matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from core.folding import fold
from grounding.verifier.governing.addresses import sentences_at
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, search_terms
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.references import find_references
from grounding.verifier.thresholds import EXTRACT_TOKENS, HITS_SHOWN, LEADING_HITS, MOST_MATTERS_SHOWN
from inference.llm.protocol import estimate_tokens

_LINE_ID_TOKENS = 4


@dataclass(frozen=True)
class Shown:
    lines: list[Sentence]  # document by document, each in its own order
    whole: list[Source]


def choose_lines(governing: GoverningText, sentences: Sequence[str], pointed: Sequence[Sentence], room: int) -> Shown:
    """`sentences` are the answer's, `pointed` is what else should be read, and `room` is in tokens."""
    leading, further = _hits(governing, sentences, pointed)
    wanted, whole = _to_show_whole(governing, leading), []
    for source in wanted:
        if (size := _tokens(source.sentences)) <= room:
            whole.append(source)
            room -= size
    lines = {line for source in whole for line in source.sentences}
    room = min(room, EXTRACT_TOKENS) if whole == wanted else room
    leading = [hit for hit in leading if hit.source not in whole]
    for seed in (*leading, *_qualifying(governing, leading), *_neighbours(leading), *further):
        added = [line for line in _provision(seed) if line not in lines]
        # A document with no structure may be one long provision.
        added = added if _tokens(added) <= room // 2 else [line for line in added if line in (seed, *seed.context)]
        if (size := _tokens(added)) <= room:
            lines.update(added)
            room -= size
    # By their text and not their ids, so that the same documents make the same request, and a server can cache them.
    sources = sorted({line.source for line in lines}, key=lambda each: (each not in whole, *_order(each)))
    return Shown(sorted(lines, key=lambda line: (sources.index(line.source), line.index)), whole)


def written(line: Sentence) -> str:
    """With the number that stands before it, and on one line, so that no text can pose as another line."""
    before = line.source.sentences[line.index - 1] if line.index else None
    start = before.end if before and before.chunk is line.chunk else line.chunk.start
    return " ".join(line.source.reading.text[start : line.end].split())


def _order(source: Source) -> tuple[bool, str, str]:
    return source.profile.kind == "amendment", source.profile.signed, source.reading.text


def _tokens(lines: Sequence[Sentence]) -> int:
    return sum(estimate_tokens(written(line)) + _LINE_ID_TOKENS for line in lines)


def _hits(
    governing: GoverningText, sentences: Sequence[str], pointed: Sequence[Sentence]
) -> tuple[list[Sentence], list[Sentence]]:
    """What is cited or plainly relevant; and what else search finds in the same documents."""
    said = f"{governing.question} {governing.answer}"
    named = _named(governing)
    references = [reference for _, _, reference in find_references(said)]
    cited = [line for reference in references for line in sentences_at(reference, named or governing.sources)]
    overall, *rankings = (_search(governing, text) for text in (said, governing.question, *sentences))
    leading = list(dict.fromkeys([*cited, *overall[:LEADING_HITS], *pointed]))
    sources = {*named, *(hit.source for hit in leading)}
    # The best hit of each text comes before the second best of any.
    further = chain.from_iterable(zip_longest(overall, *(each[:LEADING_HITS] for each in rankings)))
    return leading, [hit for hit in further if hit and hit.source in sources]


def _named(governing: GoverningText) -> list[Source]:
    laws = {*governing.selection.laws, *governing.named_in(governing.answer).laws}
    return [*governing.matter_sources, *(each for each in governing.sources if governing.matter_of(each) in laws)]


def _search(governing: GoverningText, text: str) -> list[Sentence]:
    hits = governing.search(dict.fromkeys(sorted(search_terms(fold(text).text)), 1.0), HITS_SHOWN)
    return [hit for hit in hits if not (hit.is_former or hit.is_heading)]


def _to_show_whole(governing: GoverningText, leading: Sequence[Sentence]) -> list[Source]:
    """Contracts with their amendments. Of many, those that the question names and those that search finds first."""
    matters = [
        matter
        for matter in governing.matters
        if matter.profile.kind != "law" or matter.profile.characters <= EXTRACT_TOKENS
    ]
    if len(matters) > MOST_MATTERS_SHOWN:
        named = dict.fromkeys(map(governing.matter_of, _named(governing)))
        found = dict.fromkeys(governing.matter_of(hit.source) for hit in leading)
        ranked = dict.fromkeys([*(each for each in found if each in named), *named, *found])
        matters = [each for each in ranked if each in matters][:MOST_MATTERS_SHOWN]
    return [source for matter in matters for source in governing.amended(matter).sources]


def _qualifying(governing: GoverningText, hits: Sequence[Sentence]) -> Iterator[Sentence]:
    for line in dict.fromkeys(line for hit in hits for line in _provision(hit)):
        yield from line.amended_by
        yield from governing.qualifying(line)


def _neighbours(hits: Sequence[Sentence]) -> Iterator[Sentence]:
    for lines in map(_provision, hits):
        sentences = lines[0].source.sentences
        yield from sentences[lines[-1].index + 1 : lines[-1].index + 2]
        yield from sentences[max(lines[0].index - 1, 0) : lines[0].index]


def _provision(seed: Sentence) -> list[Sentence]:
    while seed.previous:
        seed = seed.previous
    lines = [seed]
    while following := lines[-1].next:
        lines.append(following)
    return lines
