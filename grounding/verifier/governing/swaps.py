"""What an order does that quotes the words to change: 将第五条中的“三十日”修改为“六十日”."""

from collections.abc import Iterator, Sequence

from core.folding import fold
from grounding.verifier.governing.changes import Change, ChangeKind, overlap
from grounding.verifier.governing.orders import Order
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence, Span
from grounding.verifier.language.tokens import Token


def swaps(order: Order, by: Sentence, targets: Sequence[Sentence]) -> Iterator[Change]:
    replaces, deletes, adds = (says(f"order_{act}", order.text) for act in ("replaces", "deletes", "adds"))
    kind: ChangeKind = "replaced" if replaces or (deletes and adds) else "deleted" if deletes else "unclear"
    for old, new in _pairs(order, is_struck=kind == "deleted"):
        words = fold(by.source.reading.text[slice(*old)]).text.strip("。.;,")
        for target in targets if words else ():
            for span in _places(target, words):
                values = list(zip(_values(target, span), _values(by, new), strict=False))
                changed = [(was, now) for was, now in values if was.key != now.key]
                if kind == "replaced" and changed and _other_words(target, span) == _other_words(by, new):
                    for was, now in changed:
                        yield Change(kind, by, by.sealed.span(now), target, target.sealed.span(was), was, now)
                else:
                    is_whole = kind == "unclear" or not _has_more(target, span)
                    yield Change(kind, by, new, target, target.span if is_whole else span)


def _pairs(order: Order, *, is_struck: bool) -> list[tuple[Span, Span | None]]:
    """Several words may give way to one, or each to its own."""
    quotations = order.quotations[::-1] if says("new_comes_first", order.text) else order.quotations
    if is_struck:
        return [(each, None) for each in quotations]
    verb = phrasing("order_replaces").search(order.text)
    before = order.text.count('""', 0, verb.start()) if verb else 0
    before = before if 0 < before < len(quotations) else len(quotations) - 1
    old, new = quotations[:before], quotations[before:]
    return [(each, new[min(at, len(new) - 1)]) for at, each in enumerate(old)]


def _places(sentence: Sentence, words: str) -> Iterator[Span]:
    """十日 is not found in 三十日."""
    parsed, at = sentence.sealed, -1
    while words[0] in parsed.text and (at := parsed.text.find(words, at + 1)) >= 0:
        if not any(each.start < at < each.end for each in parsed.values):
            yield parsed.locate(at, at + len(words))


def _tokens(sentence: Sentence, span: Span | None) -> list[Token]:
    return [each for each in sentence.sealed.tokens if overlap(sentence.sealed.span(each), span)]


def _values(sentence: Sentence, span: Span | None) -> list[Token]:
    return [each for each in _tokens(sentence, span) if each.value]


def _other_words(sentence: Sentence, span: Span | None) -> list[str]:
    return ["" if each.value else each.key for each in _tokens(sentence, span)]


def _has_more(sentence: Sentence, span: Span) -> bool:
    return len(_tokens(sentence, span)) < len(sentence.sealed.tokens)
