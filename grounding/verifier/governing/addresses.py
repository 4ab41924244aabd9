"""Looks up what a reference points to."""

from collections.abc import Iterable, Sequence

from core.folding import fold
from grounding.verifier.governing.phrasing import labels
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, short_title
from grounding.verifier.language.references import Reference, Step

_DIVISIONS = ("章", "节", "编", "部分")


def has_title(source: Source, title: str) -> bool:
    """《民法典》 names 中华人民共和国民法典, but 《合同法》 does not name 劳动合同法."""
    wanted = short_title(title)
    english = labels("laws", fold(title).text)
    return any(own == wanted or own in english or _shortens(wanted, own) for own in source.titles)


def _shortens(short: str, title: str) -> bool:
    if short.endswith(("法", "法典")) and not short.endswith("办法"):
        return False
    return len(short) > 3 and short[-2:] in title[-8:] and abbreviates(short, title)


def abbreviates(short: str, name: str) -> bool:
    remaining = iter(name)
    return all(character in remaining for character in short)


def bearing(sources: Sequence[Source], references: Iterable[Reference]) -> Sequence[Source]:
    """The sources that the references name by title, or all where they name none of them."""
    titles = [reference.title for reference in references if reference.title]
    return [source for source in sources if any(has_title(source, title) for title in titles)] or sources


def sentences_at(reference: Reference, sources: Sequence[Source]) -> list[Sentence]:
    if not reference.steps:
        return []
    number = reference.steps[0].number
    return [
        sentence for source in sources for sentence in source.numbered.get(number, ()) if is_at(sentence, reference)
    ]


def is_at(sentence: Sentence, reference: Reference) -> bool:
    """Whether the sentence lies in the provision, the paragraph or the item referred to."""
    first, *rest = reference.steps
    divisions, provision = sentence.address
    if first.level in _DIVISIONS:
        # A part may be headed 七、 and no more.
        holds = first in divisions or any(step == Step("", first.number) for step in (*divisions, *provision[:1]))
        if not holds or not rest:
            return holds
        return is_at(sentence, Reference(tuple(rest))) or _follows(rest, provision[1:], sentence)
    if first.level in ("paragraph", "item"):
        return _follows(reference.steps, provision[1:], sentence)
    is_headed = not rest and Step("", first.number) in divisions
    return is_headed or (
        bool(provision) and provision[0].number == first.number and _follows(rest, provision[1:], sentence)
    )


def _follows(wanted: Sequence[Step], own: Sequence[Step], sentence: Sentence) -> bool:
    own = list(own)
    for step in wanted:
        if step.level == "paragraph" and not (own and own[0].level in ("paragraph", "")):
            # An article of one paragraph does not number it.
            if step.number == "1":
                continue
        elif own and own[0].level == "paragraph" and step.level == "item":
            own.pop(0)
        if not own:
            return f"({step.number})" in sentence.parsed.text
        if own.pop(0).number != step.number:
            return False
    return True
