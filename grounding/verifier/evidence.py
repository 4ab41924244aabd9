"""Finds the sentences that a claim rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grounding.verifier.corpus import Corpus
from grounding.verifier.language.lexicon import synonyms
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import best_presence, bulk, presence, rarity
from grounding.verifier.sentences import Sentence
from grounding.verifier.source import search_terms

_SEARCHED = 16
_IN_CONTEXT = 0.7  # what a word earns in a sentence's heading or lead-in
_SHORT_CLAIM = 3  # content words; a shorter claim leans on its question
_MOST_SENTENCES = 6


def in_order(sentences: Sequence[Sentence]) -> list[Sentence]:
    return sorted(set(sentences), key=lambda sentence: (sentence.source.key, sentence.index))


@dataclass
class Evidence:
    core: list[Sentence] = field(default_factory=list)  # what the claim rests on, best first
    aids: list[Sentence] = field(default_factory=list)  # what helps to read it
    candidates: list[Sentence] = field(default_factory=list)  # everything considered, best first
    weights: dict[Token, float] = field(default_factory=dict)
    is_copy: bool = False  # the claim is the core, word for word

    @cached_property
    def provisos(self) -> list[Sentence]:
        following = (sentence.next for sentence in self.core)
        return [sentence for sentence in following if sentence and is_proviso(sentence.statement)]

    @cached_property
    def whole(self) -> list[Sentence]:
        """The core with its lead-ins, headings and provisos, in the source's order."""
        chosen = [*self.core, *self.aids]
        return in_order([*chosen, *self.provisos, *(other for sentence in chosen for other in sentence.context)])

    @cached_property
    def statements(self) -> list[Statement]:
        return [sentence.statement for sentence in self.whole]

    @property
    def distance(self) -> int:
        """How many paragraphs lie between the first and the last that the claim rests on."""
        if self.is_copy:
            return 0
        lead_ins = {other for sentence in self.core for other in sentence.context}
        numbers = [
            sentence.paragraph
            for sentence in self.core
            if sentence.source is self.core[0].source and sentence not in lead_ins and not _only_names(sentence)
        ]
        return max(numbers, default=0) - min(numbers, default=0)


def _only_names(sentence: Sentence) -> bool:
    definitions = sentence.source.reading.definitions
    defines = any(each.is_party and each.start < sentence.end and sentence.start < each.end for each in definitions)
    return sentence.is_heading or (defines and not sentence.statement.of_kind("force"))


def is_proviso(statement: Statement) -> bool:
    opening = statement.tokens[:1]
    return bool(opening and opening[0].kind == "condition" and opening[0].key == "but") or statement.text.startswith(
        ("provided", "except", "unless")
    )


def search(corpus: Corpus, claim: Statement, question: Statement) -> list[Sentence]:
    terms: dict[str, float] = {}
    for statement, weight in ((question, 1.0 if len(claim.content) < _SHORT_CLAIM else 0.5), (claim, 1.0)):
        known = synonyms()
        others = " ".join(word for token in statement.content for word in known.get(token.key, ())[:4])
        terms |= dict.fromkeys(search_terms(others), weight / 2) | dict.fromkeys(search_terms(statement.text), weight)
    found = corpus.search(terms, _SEARCHED)
    beside = [other for sentence in found[:4] for other in (sentence.previous, sentence.next) if other]
    return list(dict.fromkeys([*found, *beside]))


class _Table:
    """How far each token of the claim and of the question is present in each candidate sentence."""

    def __init__(self, tokens: Sequence[Token], candidates: Sequence[Sentence]) -> None:
        self.weights = rarity(tokens, candidates)
        # Evidence is chosen by what a value is said of, lest a wrong value fetch a sentence that has it.
        self._worth = {token: weight * (0.6 if _is_figure(token) else 1) for token, weight in self.weights.items()}
        read = {other for sentence in candidates for other in (sentence, *sentence.context)}
        own = {sentence: {token: presence(token, sentence.statement) for token in tokens} for sentence in read}
        self.found = {sentence: dict(own[sentence]) for sentence in candidates}
        for sentence, found in self.found.items():
            for other in sentence.context:
                for token, amount in own[other].items():
                    if amount * _IN_CONTEXT > found[token]:
                        found[token] = amount * _IN_CONTEXT

    def score(self, tokens: Sequence[Token], sentence: Sentence) -> float:
        found = self.found[sentence]
        return sum({token.key: self._worth[token] * found[token] ** 2 for token in tokens}.values())

    def total(self, tokens: Sequence[Token]) -> float:
        return sum({token.key: self._worth[token] for token in tokens}.values())


def _is_figure(token: Token) -> bool:
    return token.value is not None and token.value.dimension != "ordinal"


def choose(
    claim: Statement, question: Statement, candidates: Sequence[Sentence], leanings: Mapping[Sentence, float]
) -> Evidence:
    """`leanings` favour sentences for reasons other than their words, such as being cited, by 0 to 1."""
    table = _Table([*claim.content, *question.content], candidates)
    asked = 1.0 if len(claim.content) < _SHORT_CLAIM else 0.4
    bonus = 0.3 + 0.12 * table.total(claim.content)
    scores = {
        sentence: table.score(claim.content, sentence)
        + asked * table.score(question.content, sentence)
        + _phrasing(claim, sentence.statement)
        + bonus * leanings.get(sentence, 0)
        - 0.12 * len(sentence.statement.content) ** 0.5
        - 0.5 * _only_names(sentence)
        for sentence in candidates
    }
    ranked = sorted(candidates, key=scores.__getitem__, reverse=True)
    if not ranked or not (table.score([*claim.content, *question.content], ranked[0]) or ranked[0] in leanings):
        return Evidence(candidates=ranked, weights=table.weights)
    core = _core(claim, ranked, scores, table)
    return Evidence(core, _aids(claim, question, core, ranked, table), ranked, table.weights)


def _phrasing(claim: Statement, sentence: Statement) -> float:
    """Credit for words that follow one another in both."""
    return 0.3 * len(claim.pairs.keys() & sentence.pairs.keys())


def _core(claim: Statement, ranked: list[Sentence], scores: dict[Sentence, float], table: _Table) -> list[Sentence]:
    core = [ranked[0]]
    top = max(scores[ranked[0]], 1.0)
    for clause in claim.clauses:
        content = [token for token in clause if token.is_content]
        if len(content) < 2 or len(core) >= _MOST_SENTENCES:
            continue

        def fit(sentence: Sentence, content: list[Token] = content) -> float:
            return (
                table.score(content, sentence)
                - 0.5 * _only_names(sentence)
                + 0.5 * scores[sentence] / top
                + _closeness(sentence, core)
            )

        best = max(ranked, key=fit)
        gain = table.score(content, best) - max(table.score(content, sentence) for sentence in core)
        needed = max(0.9, 0.25 * table.total(content)) - _closeness(best, core)
        if best not in core and gain >= needed and table.score(content, best) >= 0.4 * table.total(content):
            core.append(best)
    while len(core) < _MOST_SENTENCES and (found := _best_addition(claim.content, core, ranked, table)):
        if found[1] < max(1.8, 0.22 * table.total(claim.content)):
            break
        core.append(found[0])
    return core


def _closeness(sentence: Sentence, core: Sequence[Sentence]) -> float:
    if sentence.source is not core[0].source:
        return -0.4
    return 0.3 * any(sentence.chunk.provision == other.chunk.provision for other in core)


def _best_addition(
    tokens: Sequence[Token], chosen: Sequence[Sentence], ranked: Sequence[Sentence], table: _Table
) -> tuple[Sentence, float] | None:
    covered = {token: max(table.found[sentence][token] for sentence in chosen) for token in tokens}
    lacking = [token for token in tokens if covered[token] < _IN_CONTEXT]

    def gain(sentence: Sentence) -> float:
        found = table.found[sentence]
        new = sum(table.weights[token] * (2 if token.value else 1) for token in lacking if found[token] > 0.9)
        return new + _closeness(sentence, chosen) if new else 0.0

    gains = {sentence: gain(sentence) for sentence in ranked if lacking and sentence not in chosen}
    return max(gains.items(), key=lambda item: item[1]) if gains else None


def _aids(
    claim: Statement, question: Statement, core: list[Sentence], ranked: list[Sentence], table: _Table
) -> list[Sentence]:
    aids: list[Sentence] = []
    for tokens, needed in ((claim.content, 1.2), (claim.content, 1.5), (question.content, 1.9)):
        found = _best_addition(tokens, [*core, *aids], ranked, table)
        if found and found[1] >= needed:
            aids.append(found[0])
    for sentence in core:
        if sentence.previous and sentence.statement.looks_back and not sentence.lead_in:
            aids.append(sentence.previous)
        if sentence.written.endswith((":", "：")):
            items = [other for other in ranked if other.lead_in is sentence]
            aids += [] if any(item in core for item in items) else items[:4]
    return [sentence for sentence in aids if sentence not in core]


def support(claim: Statement, sentences: Sequence[Sentence]) -> float:
    """How many of the claim's words the sentences hold, read with their lead-ins."""
    statements = [other.statement for sentence in sentences for other in (sentence, *sentence.context)]
    return sum(bulk(token) * best_presence(token, statements) ** 2 for token in claim.content)
