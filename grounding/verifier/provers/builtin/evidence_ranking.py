"""Searches for a claim's candidate sentences, and chooses its evidence among them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from grounding.verifier.checks.evidence import Evidence, in_context
from grounding.verifier.checks.word_presence import presence
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.bounds import admits
from grounding.verifier.language.lexicon import synonyms
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token

_IN_CONTEXT = 0.7  # what a word earns in a sentence's heading or lead-in
_SHORT_CLAIM = 3  # content words; a shorter claim leans on its question
_MOST_SENTENCES = 6


def search(corpus: GoverningText, claim: ParsedText, question: ParsedText) -> list[Sentence]:
    asked = _terms(question, 1.0 if len(claim.content) < _SHORT_CLAIM else 0.5)
    limit = min(16, 6 + len(claim.clauses) + 2 * len(claim.values) + 2 * bool(asked) + len(corpus.sources[1:4]))
    found = corpus.search(asked | _terms(claim, 1.0), limit)
    # The question's own best sentences show whether the answer is to the point.
    found += corpus.search(asked, 5) if asked else []
    beside = [other for sentence in found[:2] for other in (sentence.previous, sentence.next) if other]
    return list(dict.fromkeys([*found, *beside]))


def _terms(parsed: ParsedText, weight: float) -> dict[str, float]:
    related = {term: weight / 2 for token in parsed.content for term in _synonym_terms(token.key)}
    return related | dict.fromkeys(search_terms(parsed.text), weight)


@lru_cache(maxsize=4096)
def _synonym_terms(key: str) -> set[str]:
    return search_terms(" ".join(synonyms().get(key, ())[:4]))


class _Table:
    """How far each word of the claim and of the question is present in each candidate sentence."""

    def __init__(self, tokens: Sequence[Token], candidates: Sequence[Sentence]) -> None:
        distinct = {token.key: token for token in tokens}
        own = {
            sentence: {key: presence(token, parsed) for key, token in distinct.items()}
            for sentence in set(in_context(candidates))
            for parsed in [sentence.parsed]
        }
        self.found = {sentence: own[sentence] for sentence in candidates}
        for sentence in candidates:
            for other in sentence.context:
                self.found[sentence] = {
                    key: max(amount, own[other][key] * _IN_CONTEXT) for key, amount in self.found[sentence].items()
                }
        # A word that few of the candidates hold says more about which of them is meant.
        scale = 0.7 / math.log(len(candidates) + 2)
        held = [sentence.parsed.keys for sentence in candidates]
        self.weights = {
            key: token.bulk * (1 - scale * math.log(sum([key in keys for keys in held]) or 1))
            for key, token in distinct.items()
        }
        self._freshness = {
            key: candidates[0].source.freshness(token.text) for key, token in distinct.items() if candidates
        }

    def worth(self, tokens: Iterable[Token]) -> dict[str, float]:
        """Evidence is chosen by what a value is said of, lest a wrong value fetch a sentence that has it."""
        return {
            token.key: self.weights[token.key]
            * self._freshness.get(token.key, 1)
            * (0.6 if token.value and token.value.dimension != "ordinal" else 1)
            for token in tokens
            if token.is_content
        }

    def score(self, worth: Mapping[str, float], sentence: Sentence) -> float:
        found = self.found[sentence]
        return sum([weight * found[key] * found[key] for key, weight in worth.items()])

    def best_addition(self, tokens: Sequence[Token], chosen: Sequence[Sentence]) -> tuple[float, Sentence]:
        """The sentence that has most of the words which the chosen ones lack, and the weight of those words."""
        rows = [self.found[sentence] for sentence in chosen]
        lacking = {
            token.key: self.weights[token.key] * (2 if token.value else 1)
            for token in tokens
            if max([row[token.key] for row in rows]) < _IN_CONTEXT
        }
        best = 0.0, chosen[0]
        for sentence, found in self.found.items() if lacking else ():
            gain = sum([weight for key, weight in lacking.items() if found[key] > 0.9])
            if gain and (gain := gain + _kinship(sentence, chosen)) > best[0]:
                best = gain, sentence
        return best


def choose(
    claim: ParsedText, question: ParsedText, candidates: Sequence[Sentence], leanings: Mapping[Sentence, float]
) -> Evidence:
    """`leanings` favour sentences for reasons other than their words, such as being cited; 1 is a clear reason."""
    table = _Table([*claim.content, *question.content], candidates)
    claimed, asked = table.worth(claim.content), table.worth(question.content)
    question_share = 1.0 if len(claim.content) < _SHORT_CLAIM else 0.4
    phrasing = {pair: 0.45 * min(claimed.get(key, 0.7) for key in pair) for pair in claim.pairs}
    bonus = 0.3 + 0.12 * sum(claimed.values())
    scores = {
        sentence: table.score(claimed, sentence)
        + question_share * (table.score(asked, sentence) + _applies(question, sentence.parsed))
        + sum([phrasing[pair] for pair in phrasing.keys() & sentence.parsed.pairs.keys()])
        + bonus * leanings.get(sentence, 0)
        - 0.12 * len(sentence.parsed.content) ** 0.5
        - 0.5 * sentence.only_names
        for sentence in candidates
    }
    ranked = sorted(candidates, key=scores.__getitem__, reverse=True)
    if not ranked or not (table.score(claimed | asked, ranked[0]) or ranked[0] in leanings):
        return Evidence(candidates=ranked, weights=table.weights)
    table.found = {sentence: table.found[sentence] for sentence in ranked}
    core = _core(claim, ranked, scores, table)
    return Evidence(core, _aids(claim, question, core, ranked, table), ranked, table.weights)


def _applies(question: ParsedText, sentence: ParsedText) -> float:
    """Credit for a range that holds the asker's own figure, as 1至5岁 holds 3岁."""
    if not (question.values and sentence.values):
        return 0.0
    asked = [token.value for token in question.values if token.value]
    return float(any(admits(sentence, clause, figure) for figure in asked for clause in range(len(sentence.clauses))))


def _core(claim: ParsedText, ranked: list[Sentence], scores: dict[Sentence, float], table: _Table) -> list[Sentence]:
    """The best sentence, and another for each clause that a different one bears out clearly better."""
    core = [ranked[0]]
    top = max(scores[ranked[0]], 1.0)
    for worth in map(table.worth, claim.clauses):
        total, held = sum(worth.values()), max(table.score(worth, sentence) for sentence in core)
        if len(worth) < 2 or total - held < 0.6 or len(core) >= _MOST_SENTENCES:
            continue
        fits = {
            each: table.score(worth, each) + 0.5 * (scores[each] / top - each.only_names) + _kinship(each, core)
            for each in ranked
        }
        best = max(fits, key=fits.__getitem__)
        needed = max(0.4 * total, held + max(0.9, 0.25 * total) - _kinship(best, core))
        if best not in core and table.score(worth, best) >= needed:
            core.append(best)
    needed = max(1.8, 0.22 * sum(table.worth(claim.content).values()))
    while len(core) < _MOST_SENTENCES and (found := table.best_addition(claim.content, core))[0] >= needed:
        core.append(found[1])
    return core


def _kinship(sentence: Sentence, core: Sequence[Sentence]) -> float:
    if sentence.source is not core[0].source:
        return -0.4
    return 0.3 if sentence.chunk.provision in [other.chunk.provision for other in core] else 0.0


def _aids(
    claim: ParsedText, question: ParsedText, core: list[Sentence], ranked: list[Sentence], table: _Table
) -> list[Sentence]:
    aids: list[Sentence] = []
    for tokens, needed in ((claim.content, 1.2), (claim.content, 1.5), (question.content, 1.9)):
        gain, sentence = table.best_addition(tokens, [*core, *aids])
        if gain >= needed:
            aids.append(sentence)
    for sentence in core:
        if (previous := sentence.previous) and not sentence.lead_in and _needs(claim, sentence, previous):
            aids.append(previous)
        if sentence.is_heading and sentence.next and len(core) == 1:
            aids.append(sentence.next)
        if sentence.introduces:
            items = [other for other in ranked if other.lead_in is sentence]
            aids += [] if any(item in core for item in items) else items[:4]
    return [sentence for sentence in aids if sentence not in core]


def _needs(claim: ParsedText, sentence: Sentence, previous: Sentence) -> bool:
    """Whether a sentence goes on from the one before, which has a word of the claim that it leaves out."""
    if sentence.is_proviso or sentence.continues:
        return True
    lacking = [token for token in claim.content if token.bulk == 1 and token.key not in sentence.parsed.keys]
    is_joined = sentence.looks_back or previous.chunk is sentence.chunk
    return is_joined and any(token.key in previous.parsed.keys for token in lacking)
