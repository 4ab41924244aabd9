"""One claim beside its evidence: all that a rule may look at."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grounding.verifier.claims import Assertion, Span
from grounding.verifier.corpus import Corpus
from grounding.verifier.evidence import Evidence
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.matching import Spot, affinity, best_presence, bulk, nearness
from grounding.verifier.policy import Policy
from grounding.verifier.quoting import Place
from grounding.verifier.sentences import Sentence
from grounding.verifier.verdict import Finding, Risk
from ingestion.reading.bilingual import Bilingual

_EXCERPT = 160


@dataclass(frozen=True, slots=True)
class Match:
    spot: Spot
    affinity: float


@dataclass
class Comparison:
    answer: str
    assertion: Assertion
    claim: Statement
    question: Statement
    evidence: Evidence
    quotations: dict[Span, list[Place]]
    corpus: Corpus
    policy: Policy
    siblings: Sequence[Statement] = ()  # the answer's other claims
    answered_from: list[Sentence] | None = None  # on the first claim only: what the whole answer rests on
    stated: dict[Token, Match | None] = field(default_factory=dict)  # where each value was found
    signals: dict[str, float] = field(default_factory=dict)

    def signal(self, name: str, strength: float) -> None:
        """Notes a doubt that is too weak to hold on. The scorer weighs it."""
        self.signals[name] = max(self.signals.get(name, 0.0), min(1.0, float(strength)))

    @property
    def is_bare(self) -> bool:
        """Whether the claim is a value or a phrase that means nothing without its question."""
        return bool(self.question.content) and sum(token.kind == "word" for token in self.claim.content) < 3

    @cached_property
    def told(self) -> list[Statement]:
        """All that the reader of the answer is told, or has said."""
        return [self.claim, self.question, *self.siblings]

    @cached_property
    def found(self) -> dict[Token, float]:
        """How far each of the claim's content tokens is present in its evidence."""
        return {token: best_presence(token, self.evidence.statements) for token in self.claim.content}

    @cached_property
    def nearby(self) -> list[Sentence]:
        """The evidence, and the other candidates from its documents."""
        sources = {sentence.source for sentence in self.evidence.core}
        others = [sentence for sentence in self.evidence.candidates if sentence.source in sources]
        return list(dict.fromkeys([*self.evidence.whole, *others]))

    @cached_property
    def figures(self) -> list[Spot]:
        return self.spots(lambda token: token.value, self.nearby)

    def asks(self, name: str) -> bool:
        return bool(pattern(name).search(self.question.text))

    def around(self, centre: Token) -> dict[Token, float]:
        """The words that say what `centre` is about, weighted by rarity and nearness."""
        weights = self.evidence.weights
        # A word said twice counts once, where it is nearest.
        others = sorted(self.claim.content, key=lambda token: nearness(token, centre))
        nearest = {token.key: token for token in others if token is not centre}
        near = {token: weights[token] * nearness(token, centre) for token in nearest.values()}
        asked = 1.0 if self.is_bare else 0.45
        return near | {
            token: weights[token] * asked for token in self.question.content if token.key not in self.claim.keys
        }

    def closeness(self, centre: Token) -> float:
        """The share of the words in a token's clause, or near it, that the evidence has.

        Where it is high the claim follows the source's wording, and a difference in structure can be trusted.
        """
        near = [
            t
            for t in self.claim.content
            if t is not centre and (t.clause == centre.clause or abs(t.place - centre.place) < 3)
        ]
        total = sum(map(bulk, near))
        return sum(bulk(token) * self.found[token] ** 2 for token in near) / total if total else 1.0

    def spots(self, wanted: Callable[[Token], object], sentences: Iterable[Sentence] | None = None) -> list[Spot]:
        sentences = self.evidence.whole if sentences is None else sentences
        return [Spot(sentence, token) for sentence in sentences for token in sentence.statement.tokens if wanted(token)]

    def best(self, token: Token, spots: Sequence[Spot]) -> Match | None:
        """The spot whose surroundings are most like the token's."""
        if not spots:
            return None
        around = self.around(token)
        pairs = {pair: nearness(first, token) for pair, first in self.claim.pairs.items() if token.key not in pair}
        matches = (Match(spot, affinity(around, pairs, spot)) for spot in spots)
        return max(matches, key=lambda match: match.affinity)

    def outranks(self, token: Token, first: Spot, second: Spot, margin: float) -> bool:
        one, other = self.best(token, [first]), self.best(token, [second])
        return bool(one and other and one.affinity > other.affinity + margin)

    @cached_property
    def aligned(self) -> dict[Token, Match]:
        """For each content token of the claim that the evidence has, the place where it has it."""
        by_key: dict[str, list[Spot]] = {}
        for spot in self.spots(lambda token: token.is_content):
            by_key.setdefault(spot.token.key, []).append(spot)
        pairs = ((token, self.best(token, by_key.get(token.key, ()))) for token in self.claim.content)
        return {token: match for token, match in pairs if match}

    def finding(
        self,
        rule: str,
        words: Span | Sequence[Token],
        message: Bilingual,
        against: Spot | Sentence | None = None,
        *,
        replace: bool = False,
        risk: Risk = "high",
        sure: bool = True,
        **values: str,
    ) -> Finding:
        """In `message`, {words} is the answer's wording, {stated} the spot's and {passage} its sentence.

        A finding that is not `sure` is a suspicion: the scorer weighs it, and it is shown only if the score is low.
        """
        start, end = self._span(words)
        sentence = against.sentence if isinstance(against, Spot) else against or next(iter(self.evidence.core), None)
        stated = against.written if isinstance(against, Spot) else ""
        passage = _passage(against if isinstance(against, Spot) else sentence)
        values = {"words": excerpt(self.answer[start:end]), "stated": excerpt(stated), "passage": passage, **values}
        citation = sentence.source.cite(sentence) if sentence else None
        return Finding(
            rule, message.format(**values), start, end, risk, citation, stated if replace else None, not sure
        )

    def _span(self, words: Span | Sequence[Token]) -> Span:
        first, last = words[0], words[-1]
        if isinstance(first, Token) and isinstance(last, Token):
            return self.claim.span(first, last)
        return first, last  # type: ignore[return-value]

    @property
    def whole(self) -> Span:
        positions = self.assertion.positions
        return (min(positions), max(positions) + 1) if positions else (self.assertion.start, self.assertion.end)


def excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"


def _passage(place: Spot | Sentence | None) -> str:
    if not isinstance(place, Spot):
        return excerpt(place.statement.raw) if place else ""
    statement = place.sentence.statement
    if len(statement.raw) <= _EXCERPT:
        return excerpt(statement.raw)
    middle = statement.folded.origin(place.token.start)
    start = max(0, middle - _EXCERPT // 2)
    return "…" * bool(start) + excerpt(statement.raw[start:])
