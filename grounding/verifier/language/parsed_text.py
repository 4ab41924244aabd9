"""A sentence as the rules see it: tokens in clauses, each knowing the negation and force that govern it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise

from core.folding import fold
from grounding.verifier.language.tokens import HAN, Names, Token, tokenize


class ParsedText:
    """`positions` gives the offset of each character of `raw` in the answer or source that it came from."""

    def __init__(self, raw: str, positions: Sequence[int] | None = None, names: Names | None = None) -> None:
        self.raw = raw
        self.positions = range(len(raw)) if positions is None else positions
        self.folded = fold(raw)
        self.text = self.folded.text
        self.tokens = tokenize(self.text, names)
        self.content = [token for token in self.tokens if token.is_content]
        self.values = [token for token in self.content if token.value]
        self.keys = {token.key for token in self.tokens}

    @cached_property
    def pairs(self) -> dict[tuple[str, str], Token]:
        """The keys of each two tokens in a row, with the first of the two."""
        telling = [token for token in self.tokens if token.kind not in ("stop", "marker")]
        return {(first.key, second.key): first for first, second in pairwise(telling)}

    @cached_property
    def clauses(self) -> list[list[Token]]:
        return [list(tokens) for _, tokens in groupby(self.tokens, lambda token: token.clause)]

    @property
    def is_chinese(self) -> bool:
        return bool(HAN.search(self.text))

    def of_kind(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def span(self, first: Token, last: Token | None = None) -> tuple[int, int]:
        return self.locate(first.start, (last or first).end)

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """The span of the answer or source that holds `text[start:end]`."""
        start, end = self.folded.span(start, end)
        offsets = self.positions[start], self.positions[end - 1]
        return min(offsets), max(offsets) + 1

    def written(self, first: Token, last: Token | None = None) -> str:
        return self.raw[slice(*self.folded.span(first.start, (last or first).end))]

    def before(self, token: Token) -> list[Token]:
        """The tokens of its clause that come before `token`, nearest first."""
        clause = self.clauses[token.clause]
        return clause[: clause.index(token)][::-1]

    def after(self, token: Token) -> list[Token]:
        clause = self.clauses[token.clause]
        return clause[clause.index(token) + 1 :]
