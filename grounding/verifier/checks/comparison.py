"""One claim beside its evidence: all that a rule may look at."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Claim, Span
from grounding.verifier.checks.evidence import Evidence
from grounding.verifier.checks.limits import Measured, in_currency_of
from grounding.verifier.checks.quotation_search import Place
from grounding.verifier.checks.replacements import replaced_words, replacement
from grounding.verifier.checks.word_presence import Around, Spot, affinity, best_presence, nearness, share_present
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.lexicon import OPERATIVE, meaning
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.policy import Policy
from grounding.verifier.thresholds import (
    LEAST_SHARED_NEIGHBOURS,
    LEAST_WORDS_TO_STAND_ALONE,
    NEAR_COPY_SHARE,
    NEARNESS_OF_QUESTION,
    NEARNESS_TO_OTHER_VALUE,
    NEIGHBOUR_REACH,
    PRESENCE_POWER,
)
from grounding.verifier.verdict import Finding, Risk, Step

_EXCERPT = 160

# The message that most rules share.
DIFFERS = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”：“{passage}”",
    'The answer says "{words}" where the source says "{stated}": "{passage}"',
)


@dataclass
class Comparison:
    answer: str
    written: Claim
    claim: ParsedText
    question: ParsedText
    evidence: Evidence
    quotations: dict[Span, list[Place]]
    corpus: GoverningText
    policy: Policy
    earlier: Sequence[ParsedText] = ()  # what the asker said before the question
    previous: "Comparison | None" = None
    siblings: Sequence[ParsedText] = ()  # the answer's other claims
    answered_from: list[Sentence] | None = None  # on the first claim only: what the whole answer rests on
    calculated: dict[Token, tuple[Step, ...]] = field(default_factory=dict)  # values that code has worked out
    operands: list[Spot] = field(default_factory=list)  # the source's values that they were worked out from
    premises: set[Token] = field(default_factory=set)  # the asker's figures, where the claim only reasons from them
    measured: list[Measured] = field(default_factory=list)  # those figures against the source's limits
    signals: dict[str, float] = field(default_factory=dict)
    _around: dict[Token, Around] = field(default_factory=dict)
    _affinities: dict[tuple[Token, Token], float] = field(default_factory=dict)

    def signal(self, name: str, strength: float) -> None:
        """Notes a doubt that is too weak to hold on. The scorer weighs it."""
        if strength > self.signals.get(name, 0):
            self.signals[name] = min(1.0, float(strength))

    @property
    def main(self) -> Sentence:
        return self.evidence.core[0]

    @cached_property
    def is_bare(self) -> bool:
        """Whether the claim is a value or a phrase that means nothing without its question."""
        return bool(self.question.content) and len(self.claim.of_kind("word")) < LEAST_WORDS_TO_STAND_ALONE

    @property
    def told(self) -> list[ParsedText]:
        """The claim, the question and the answer's other claims: all that the reader has before them."""
        return [self.claim, self.question, *self.siblings]

    @property
    def is_conclusion(self) -> bool:
        return self.written.is_conclusion or self.written.reply is not None

    @property
    def steps(self) -> tuple[Step, ...]:
        calculated = (step for steps in self.calculated.values() for step in steps)
        return tuple(dict.fromkeys([*calculated, *(each.step for each in self.measured)]))

    @property
    def cited(self) -> list[Sentence]:
        """What the claim rests on, best first."""
        read = (each for each in self.evidence.whole if not each.is_heading)
        own = [*self.evidence.core, *read, *(spot.sentence for spot in self.operands)]
        cited = list(dict.fromkeys([*own, *(other for each in own for other in each.amended_by)]))
        return list(dict.fromkeys(other for each in cited for other in (each, *each.amended_by)))

    @property
    def facts(self) -> list[ParsedText]:
        return [self.question, *self.earlier]

    def is_asked(self, token: Token) -> bool:
        """Whether the asker gave this word or value."""
        if not (value := token.value):
            return best_presence(token, self.facts) == 1
        given = (each.value for parsed in self.facts for each in parsed.values if each.value)
        return any(value.follows_from(in_currency_of(each, value)) for each in given)

    @property
    def goes_on(self) -> bool:
        """Whether the claim needs the one before it, as one that opens with 这种情况下 or "that" does."""
        return self.previous is not None and bool(pattern("goes_on", "proving").match(self.claim.text))

    @cached_property
    def is_translated(self) -> bool:
        return bool(self.evidence.core) and {language_of(self.claim), language_of(self.main.parsed)} == {"zh", "en"}

    def asks(self, name: str) -> bool:
        return bool(pattern(f"asks_{name}").search(self.question.text))

    @cached_property
    def found(self) -> dict[Token, float]:
        """How far each of the claim's content tokens is present in its evidence."""
        parsed_texts = self.evidence.parsed_texts
        return {
            token: float(token in self.calculated) or best_presence(token, parsed_texts) for token in self.claim.content
        }

    @property
    def is_verbatim(self) -> bool:
        """Whether the claim stands on its own and has no word that its evidence lacks."""
        return not self.question.content and all(found == 1 for found in self.found.values())

    def omits(self, key: str) -> bool:
        """Whether the claim nearly copies its main sentence, but uses this word less often than the sentence does."""
        counts = [sum(token.key == key for token in each.content) for each in (self.claim, self.main.parsed)]
        return counts[0] < counts[1] and share_present(self.main.parsed.content, [self.claim]) > NEAR_COPY_SHARE

    def closeness(self, centre: Token) -> float:
        """The share of the words in a token's clause, or near it, that the evidence has.

        Where it is high the claim follows the source's wording, and a difference in structure can be trusted.
        """
        others = (token for token in self.claim.content if token is not centre)
        near = [
            token
            for token in others
            if token.clause == centre.clause or abs(token.place - centre.place) <= NEIGHBOUR_REACH
        ]
        total = sum(token.bulk for token in near)
        return sum(token.bulk * self.found[token] ** PRESENCE_POWER for token in near) / total if total else 1.0

    @cached_property
    def nearby(self) -> list[Sentence]:
        """The evidence, and the other candidates from its contract and that contract's amendments."""
        matters = {self.corpus.matter_of(sentence.source) for sentence in self.evidence.core}
        others = [each for each in self.evidence.candidates if self.corpus.matter_of(each.source) in matters]
        return list(dict.fromkeys([*self.evidence.whole, *others]))

    @cached_property
    def figures(self) -> list[Spot]:
        """Every value in the evidence and the sentences near it."""
        return [Spot(sentence, token) for sentence in self.nearby for token in sentence.parsed.values]

    def spots(self, wanted: Callable[[Token], object], sentences: Iterable[Sentence] | None = None) -> list[Spot]:
        sentences = self.evidence.whole if sentences is None else sentences
        return [Spot(sentence, token) for sentence in sentences for token in sentence.parsed.tokens if wanted(token)]

    def of_kind(self, kind: str) -> list[Spot]:
        """The evidence's tokens of one kind."""
        return [Spot(each, token) for each in self.evidence.whole for token in each.parsed.tokens if token.kind == kind]

    def matches(self, token: Token, sentences: Iterable[Sentence] | None = None) -> list[Spot]:
        """Where the evidence, or the given sentences, have the token or a synonym."""
        key = token.key
        holders = [
            each for each in (self.evidence.whole if sentences is None else sentences) if key in each.parsed.keys
        ]
        return [Spot(sentence, other) for sentence in holders for other in sentence.parsed.tokens if other.key == key]

    def around(self, centre: Token) -> Around:
        """The words of the claim and the question that say what `centre` is about, weighed by nearness."""
        if centre not in self._around:
            weights = self.evidence.weights
            asked = 1.0 if self.is_bare else NEARNESS_OF_QUESTION
            # A word said twice counts once, where it is nearest.
            nearest = {each.key: (asked, each) for each in self.question.content if each.key not in self.claim.keys}
            # The words of a clause with a value of its own are about that value.
            taken = {each.clause for each in self.claim.values if centre.value and each.clause != centre.clause}
            for token in self.claim.content:
                near = nearness(token, centre) * (
                    NEARNESS_TO_OTHER_VALUE if token.clause in taken and not token.value else 1
                )
                if token is not centre and near > nearest.get(token.key, (0,))[0]:
                    nearest[token.key] = near, token
            pairs = {
                pair: nearness(first, centre) for pair, first in self.claim.pairs.items() if centre.key not in pair
            }
            self._around[centre] = Around({token: near * weights[key] for key, (near, token) in nearest.items()}, pairs)
        return self._around[centre]

    def affinity(self, token: Token, spot: Spot | None) -> float:
        if spot is None:
            return 0.0
        if (token, spot.token) not in self._affinities:
            self._affinities[token, spot.token] = affinity(self.around(token), spot)
        return self._affinities[token, spot.token]

    def best(self, token: Token, spots: Sequence[Spot]) -> Spot | None:
        """The spot whose surroundings are most like the token's."""
        if len(spots) < 2:
            return spots[0] if spots else None
        return max(spots, key=lambda spot: self.affinity(token, spot))

    def lead(self, token: Token, first: Spot | None, second: Spot | None) -> float:
        """How much better the first spot fits the token than the second does."""
        return self.affinity(token, first) - self.affinity(token, second)

    def likely(self, token: Token, margin: float) -> list[Spot]:
        """The places in the evidence that the token may stand for: its best match, and any within `margin` of it."""
        matches = self.matches(token)
        best = self.best(token, matches)
        return [spot for spot in matches if spot is best or self.lead(token, best, spot) <= margin]

    def aligned(self, token: Token) -> Spot | None:
        """The place in the evidence that the token most likely stands for."""
        return self.best(token, self.matches(token))

    def takes_place_of(self, token: Token, own: Spot, rival: Spot) -> bool:
        """Whether the claim follows its main sentence, but puts a word of another sentence where the rival stands."""
        if rival.sentence is not self.main or own.sentence is self.main:
            return False
        mine, theirs, at_home = (
            _neighbours(parsed, centre)
            for parsed, centre in ((self.claim, token), (rival.parsed, rival.token), (own.parsed, own.token))
        )
        return len(mine & theirs) >= max(LEAST_SHARED_NEIGHBOURS, len(mine & at_home) + 1)

    def stated(self, token: Token) -> Spot | None:
        """The place in the source that has the token's value, and fits the claim best."""
        value = token.value
        return self.best(
            token, [s for s in self.figures if value and s.token.value and value.follows_from(s.token.value)]
        )

    def risk(self, tokens: Sequence[Token] | None = None) -> Risk:
        """High for what a lawyer would act on, medium for other assertions, and low for mere description."""
        tokens = self.claim.tokens if tokens is None else tokens
        cites = tokens is self.claim.tokens and (
            self.written.reply is not None or any(each.reference.steps for each in self.written.cited)
        )
        if cites or any(
            token.kind in ("value", "party", "reference", "force") or token.key in OPERATIVE for token in tokens
        ):
            return "high"
        asserts = any(
            token.kind in ("negation", "condition") or (token.kind == "word" and meaning(token.text))
            for token in tokens
        )
        return "medium" if asserts else "low"

    @property
    def whole(self) -> Span:
        """Without a heading that it is read with, or the claims that stand between the two."""
        positions = [at for at in self.written.positions if self.written.start <= at < self.written.end]
        return (min(positions), max(positions) + 1) if positions else (self.written.start, self.written.end)

    def finding(
        self,
        rule: str,
        words: Span | list[Token],
        message: Bilingual,
        against: Spot | Sentence | None = None,
        *,
        replace: bool = False,
        risk: Risk = "high",
        sure: bool = True,
        final: bool = False,
        **values: str,
    ) -> Finding:
        """In `message`, {words} is the answer's wording, {stated} the spot's and {passage} its sentence.

        A finding that is not `sure` is a doubt: the scorer weighs it, and it is shown only if the score is low.
        """
        spot = against if isinstance(against, Spot) else None
        mended = None
        # Words from another clause, or in another language, would put a new error in the old one's place.
        if replace and sure and spot and isinstance(words, list) and self._rests_on(spot) and not self.is_translated:
            words = replaced_words(self.claim, words, spot)
            mended = replacement(self.claim.written(words[0], words[-1]), words[0], spot)
        start, end = self.claim.span(words[0], words[-1]) if isinstance(words, list) else words
        sentence = against.sentence if isinstance(against, Spot) else against or next(iter(self.evidence.core), None)
        stated = spot.written if spot else ""
        passage = _passage(sentence, spot) if sentence else ""
        values = {"words": excerpt(self.answer[start:end]), "stated": excerpt(stated), "passage": passage, **values}
        citation = sentence.source.cite(sentence) if sentence else None
        return Finding(
            rule, message.format(**values), start, end, risk, citation, mended, by_model=not sure, final=final
        )

    def _rests_on(self, spot: Spot) -> bool:
        return any(spot.sentence.shares_provision(each) for each in self.evidence.core) or self.is_bare


def language_of(parsed: ParsedText) -> str:
    """That of most of its words, so that a Chinese name leaves an English sentence English."""
    words = [token.text.isascii() for token in parsed.tokens if token.kind not in ("value", "party", "reference")]
    return "" if not words else "en" if 2 * sum(words) > len(words) else "zh"


def _neighbours(parsed: ParsedText, centre: Token) -> set[str]:
    near = parsed.content[max(centre.place - NEIGHBOUR_REACH, 0) : centre.place + NEIGHBOUR_REACH + 1]
    return {token.key for token in near if token is not centre}


def excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"


def _passage(sentence: Sentence, spot: Spot | None) -> str:
    """The source's own words, from shortly before the spot where the sentence is long."""
    text = sentence.reads if sentence.edits else sentence.written
    start = spot.parsed.span(spot.token)[0] - sentence.start - _EXCERPT // 2 if spot and len(text) > _EXCERPT else 0
    return f"…{excerpt(text[start:])}" if start > 0 else excerpt(text)
