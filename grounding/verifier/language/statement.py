"""A sentence as the rules see it: tokens in clauses, each knowing the negation and force that govern it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Protocol

from grounding.verifier.language.quantities import Quantity, find_quantities, find_unit_rates
from grounding.verifier.language.references import Reference, find_references
from grounding.verifier.language.roles import Parts, parts
from grounding.verifier.language.segmentation import words
from grounding.verifier.language.wordlists import pattern
from ingestion.reading.folding import fold

CONTENT = frozenset({"word", "party", "value", "rate"})
_CLAUSE_MARKS = frozenset(",;:。.!?|")
_HAN = re.compile(r"[\u3400-\u9fff]")
_LOOKS_BACK = pattern("looks_back")
# A period word used as a rate: the 月 of 月利率 and the 日 of 日万分之五.
_SHORT_RATES = {"日": "day", "月": "month", "年": "year", "周": "week"}
_SHORT_RATE = re.compile(
    r"(?<![\d个当次本之每上下首同该末期作然])[日月年周](?=利率|利息|息|租金|租|薪|工资|排放|产量|均|费率|[百千万]分之|[\d.]+[%‰])"
)


@dataclass(slots=True, eq=False)
class Token:
    kind: str
    key: str
    start: int  # in the folded text
    end: int
    text: str
    tag: str = ""
    value: Quantity | None = None
    reference: Reference | None = None
    clause: int = 0
    segment: int = 0  # changes with the clause, and at each 、 or "and"
    place: int = 0  # how many content tokens come before it
    negator: "Token | None" = None
    force: "Token | None" = None

    @property
    def is_content(self) -> bool:
        return self.kind in CONTENT

    @property
    def negates(self) -> bool:
        return self.kind == "negation" or self.key in ("must_not", "need_not")

    @property
    def atoms(self) -> tuple[str, ...]:
        """The pieces by which two tokens resemble each other: 签约 and 签订 share one."""
        return _atoms(self.key) if self.kind == "word" else (self.key,)


@lru_cache(maxsize=65536)
def _atoms(key: str) -> tuple[str, ...]:
    return (key, *key) if len(key) > 1 and _HAN.match(key) else (key,)


class Names(Protocol):
    def find(self, text: str) -> Iterable[Token]: ...

    def resolve(self, token: Token) -> None: ...


class Statement:
    """`positions` gives the offset of each character of `raw` in the answer or source that it came from."""

    def __init__(self, raw: str, positions: Sequence[int] | None = None, names: Names | None = None) -> None:
        self.raw = raw
        self.positions = range(len(raw)) if positions is None else positions
        self.folded = fold(raw)
        self.text = self.folded.text
        self.tokens = _tokens(self.text, names)
        self.content = [token for token in self.tokens if token.is_content]
        _govern(self.tokens)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens)

    @cached_property
    def atoms(self) -> frozenset[str]:
        return frozenset(atom for token in self.content for atom in token.atoms)

    @cached_property
    def pairs(self) -> dict[tuple[str, str], Token]:
        """The keys of each two tokens in a row, with the first of the two."""
        telling = (token for token in self.tokens if token.kind not in ("stop", "marker"))
        return {(first.key, second.key): first for first, second in pairwise(telling)}

    @cached_property
    def parts(self) -> Parts:
        return parts(self)

    @property
    def looks_back(self) -> bool:
        return bool(_LOOKS_BACK.search(self.text))

    @cached_property
    def clauses(self) -> list[list[Token]]:
        grouped: dict[int, list[Token]] = {}
        for token in self.tokens:
            grouped.setdefault(token.clause, []).append(token)
        return list(grouped.values())

    @cached_property
    def is_chinese(self) -> bool:
        return bool(_HAN.search(self.text))

    def of_kind(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def span(self, first: Token, last: Token | None = None) -> tuple[int, int]:
        return self.locate(first.start, (last or first).end)

    def locate(self, start: int, end: int) -> tuple[int, int]:
        start, end = self.folded.span(start, end)
        return self.positions[start], self.positions[end - 1] + 1

    def written(self, first: Token, last: Token | None = None) -> str:
        return self.raw[slice(*self.folded.span(first.start, (last or first).end))]

    def before(self, token: Token) -> list[Token]:
        """The tokens of its clause that come before `token`, nearest first."""
        clause = self.clauses[token.clause]
        return clause[: clause.index(token)][::-1]

    def after(self, token: Token) -> list[Token]:
        clause = self.clauses[token.clause]
        return clause[clause.index(token) + 1 :]


def _tokens(text: str, names: Names | None) -> list[Token]:
    fixed = [Token("reference", found.key, a, b, text[a:b], reference=found) for a, b, found in find_references(text)]
    if names:
        fixed = _merged(fixed, names.find(text))
    values = [
        Token("value", found.quantity.key, found.start, found.end, text[found.start : found.end], value=found.quantity)
        for start, end in _gaps(fixed, len(text))
        for found in find_quantities(text, start, end)
    ]
    rates = (Token("rate", _SHORT_RATES[m[0]], m.start(), m.end(), m[0]) for m in _SHORT_RATE.finditer(text))
    per_unit = (Token("rate", key, start, end, text[start:end]) for start, end, key in find_unit_rates(text))
    fixed = _merged(_merged(_merged(fixed, values), rates), per_unit)
    plain = [
        Token(word.meaning.kind, word.meaning.key, word.start, word.end, text[word.start : word.end], word.tag)
        for start, end in _gaps(fixed, len(text))
        for word in words(text, start, end)
    ]
    if names:
        for token in plain:
            names.resolve(token)
    return _in_clauses(sorted([*fixed, *plain], key=lambda token: token.start))


def _merged(kept: list[Token], added: Iterable[Token]) -> list[Token]:
    taken = {at for token in kept for at in range(token.start, token.end)}
    free = [token for token in added if taken.isdisjoint(range(token.start, token.end))]
    return sorted([*kept, *free], key=lambda token: token.start)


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
        if token.kind == "mark":
            closed = closed or token.text in _CLAUSE_MARKS
            segment += token.text == "、"
            continue
        opens = token.kind == "condition" and (token.text.isascii() or token.key == "but")
        if kept and (closed or opens):
            clause += 1
        closed = False
        segment += token.key == "and"
        token.clause, token.segment, token.place = clause, clause + segment, place
        place += token.is_content
        kept.append(token)
    return kept


def _govern(tokens: list[Token]) -> None:
    negator = force = None
    clause = 0
    for token in tokens:
        if token.clause != clause:
            negator, force, clause = None, None, token.clause
        if token.negates:
            negator = token
        elif _ends_negation(token, negator):
            negator = None
        if token.kind == "force":
            force = token
        token.negator, token.force = negator, force


def _ends_negation(token: Token, negator: Token | None) -> bool:
    if negator is None:
        return False
    if token.text.isascii():
        return negator.text in ("non", "without") and token.place > negator.place + 2
    closes = token.kind == "force" or token.text in ("的", "就", "则", "即", "便", "且", "并", "仍", "也", "时", "后")
    return closes and token.place > negator.place and (negator.kind != "force" or token.text != "的")
