"""Cuts folded text into tokens: references, names and values first, and words in what is left."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from grounding.verifier.language.quantities import Quantity, find_quantities
from grounding.verifier.language.rates import find_rates
from grounding.verifier.language.references import Reference, find_references
from grounding.verifier.language.segmentation import words

HAN = re.compile(r"[\u3400-\u9fff]")
_CONTENT = frozenset({"word", "party", "value", "rate"})
_CLAUSE_MARKS = frozenset(",;:。.!?|")


@dataclass(slots=True, eq=False)
class Token:
    kind: str  # word, party, value, rate, reference, or a kind of `words/grammar.toml`
    key: str  # the same for all synonyms
    start: int  # in the folded text
    end: int
    text: str
    tag: str = ""  # a Chinese word's part of speech, or "name" for a party's proper name
    value: Quantity | None = None
    reference: Reference | None = None
    is_content: bool = False
    negates: bool = False
    bulk: float = 1.0  # how much it says: a lone Chinese character, half as much as a word
    atoms: tuple[str, ...] = ()  # its key, then the characters by which 签约 resembles 签订
    clause: int = 0
    segment: int = 0  # changes with the clause, and at each 、 or "and"
    place: int = 0  # how many content tokens come before it
    negator: "Token | None" = None
    force: "Token | None" = None


class Names(Protocol):
    def find(self, text: str) -> Iterable[Token]: ...

    def resolve(self, token: Token) -> None: ...


def tokenize(text: str, names: Names | None) -> list[Token]:
    fixed = [Token("reference", each.key, a, b, text[a:b], reference=each) for a, b, each in find_references(text)]
    fixed = _merged(fixed, list(names.find(text)) if names else [])
    values = [
        Token("value", each.quantity.key, each.start, each.end, text[each.start : each.end], value=each.quantity)
        for gap in _gaps(fixed, len(text))
        for each in find_quantities(text, *gap)
    ]
    fixed = _merged(_merged(fixed, values), [Token("rate", key, a, b, text[a:b]) for a, b, key in find_rates(text)])
    plain = [Token(*word) for gap in _gaps(fixed, len(text)) for word in words(text, *gap)]
    if names:
        for token in plain:
            names.resolve(token)
    tokens = _in_clauses(sorted([*fixed, *plain], key=_start) if fixed else plain)
    _govern(tokens)
    return tokens


def _start(token: Token) -> int:
    return token.start


def _merged(kept: list[Token], added: list[Token]) -> list[Token]:
    if not added:
        return kept
    taken = {at for token in kept for at in range(token.start, token.end)}
    return sorted([*kept, *(each for each in added if taken.isdisjoint(range(each.start, each.end)))], key=_start)


def _gaps(tokens: list[Token], length: int) -> Iterator[tuple[int, int]]:
    position = 0
    for token in tokens:
        if token.start > position:
            yield position, token.start
        position = token.end
    if position < length:
        yield position, length


def _in_clauses(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    clause = segment = place = 0
    closed = False
    for token in tokens:
        kind, key = token.kind, token.key
        if kind == "mark":
            closed = closed or key in _CLAUSE_MARKS
            segment += key == "、"
            continue
        if kept and (closed or (kind == "condition" and (key == "but" or token.text.isascii()))):
            clause += 1
        closed = False
        segment += key == "and"
        token.clause, token.segment, token.place = clause, clause + segment, place
        if kind in _CONTENT:
            place += 1
            token.is_content, token.bulk = True, 0.5 if len(key) == 1 else 1.0
            token.atoms = _atoms(key) if kind == "word" else (key,)
        else:
            token.negates = kind == "negation" or key in ("must_not", "need_not")
        kept.append(token)
    return kept


@lru_cache(maxsize=65536)
def _atoms(key: str) -> tuple[str, ...]:
    return (key, *key) if len(key) > 1 and HAN.match(key) else (key,)


def _govern(tokens: list[Token]) -> None:
    negator = force = None
    clause = 0
    for index, token in enumerate(tokens):
        if token.clause != clause:
            clause = token.clause
            if not (negator and _goes_on_listing(tokens, index, negator)):
                negator = force = None
        if token.negates:
            negator = token
        elif negator and _ends_negation(token, negator):
            negator = None
        if token.kind == "force":
            force = token
        token.negator, token.force = negator, force


def _goes_on_listing(tokens: list[Token], index: int, negator: Token) -> bool:
    """Whether a comma only parts the verbs of "shall not assign, pledge or sublet"."""
    token, last = tokens[index], tokens[index - 1]
    if not (token.kind == last.kind == "word" and token.text.isascii()) or token.start - last.end > 2:
        return False
    if last.clause != negator.clause:
        return tokens[index - 2].clause != last.clause
    return last.place == negator.place and (negator.key == "must_not" or tokens[index - 2].text == "to")


def _ends_negation(token: Token, negator: Token) -> bool:
    if token.text.isascii():
        return negator.text in ("non", "without") and token.place > negator.place + (negator.text != "non") * 2
    closes = token.kind == "force" or token.text in ("的", "就", "则", "即", "便", "且", "并", "仍", "也", "时", "后")
    return (
        closes
        and token.start > negator.end + (token.kind == "force")
        and (negator.kind != "force" or token.text != "的")
    )
