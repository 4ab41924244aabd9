"""Searches for a claim's candidate sentences, and chooses its evidence among them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from grounding.verifier.checks.evidence import Evidence, in_context
from grounding.verifier.checks.word_presence import presence
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.bounds import admits
from grounding.verifier.language.lexicon import synonyms
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    ADDITION_GAIN,
    ADDITION_GAIN_SHARE,
    CLAUSE_GAIN,
    CLAUSE_GAIN_SHARE,
    CLAUSE_SHARE,
    COMMON_WORD_DISCOUNT,
    FIRST_AID_GAIN,
    ITEMS_SHOWN,
    LABEL_CANDIDATES,
    LABEL_WORDS,
    LEANING_SHARE,
    LEAST_CANDIDATES,
    LEAST_LEANING_WORTH,
    LEAST_UNMET_WORTH,
    LENGTH_COST,
    MOST_CANDIDATES,
    MOST_EVIDENCE,
    MOST_LABELS,
    NAMING_COST,
    NEAR_SENTENCES,
    OTHER_SOURCE_COST,
    OVERALL_FIT_WORTH,
    QUESTION_AID_GAIN,
    QUESTION_CANDIDATES,
    QUESTION_IN_SEARCH,
    SAME_PROVISION_WORTH,
    SEARCHED_SYNONYMS,
    SECOND_AID_GAIN,
    SOURCES_THAT_ADD,
    STRANGER_COST,
    WHOLLY_PRESENT,
    WORDS_TO_SEARCH_ALONE,
    WORTH_IN_CONTEXT,
    WORTH_OF_GRAMMAR,
    WORTH_OF_PAIR,
    WORTH_OF_QUESTION,
    WORTH_OF_TITLE,
    WORTH_OF_VALUE,
)


def search(corpus: GoverningText, claim: ParsedText, question: ParsedText) -> list[Sentence]:
    asked = _terms(question, 1.0 if len(claim.content) < WORDS_TO_SEARCH_ALONE else QUESTION_IN_SEARCH)
    limit = min(
        MOST_CANDIDATES,
        LEAST_CANDIDATES
        + len(claim.clauses)
        + 2 * len(claim.values)
        + 2 * bool(asked)
        + len(corpus.sources[1:SOURCES_THAT_ADD]),
    )
    found = corpus.search(asked | _terms(claim, 1.0), limit)
    # The question's own best sentences show whether the answer is to the point.
    found += corpus.search(asked, QUESTION_CANDIDATES) if asked else []
    found += [sentence for terms in _labels(claim) for sentence in corpus.search(terms, LABEL_CANDIDATES)]
    beside = [other for sentence in found[:2] for other in (sentence.previous, sentence.next) if other]
    return list(dict.fromkeys([*found, *beside]))


def _labels(claim: ParsedText) -> Iterator[dict[str, float]]:
    """The words just before each value. A wrong value fetches its own sentence, and only these fetch the right one."""
    for value in claim.values[:MOST_LABELS]:
        words = [token.text for token in claim.of_kind("word") if token.start < value.start][-LABEL_WORDS:]
        if terms := search_terms("|".join(words)):
            yield dict.fromkeys(terms, 1.0)


def _terms(parsed: ParsedText, weight: float) -> dict[str, float]:
    related = {term: weight / 2 for token in parsed.content for term in _synonym_terms(token.key)}
    return related | dict.fromkeys(search_terms(parsed.text), weight)


@lru_cache(maxsize=4096)
def _synonym_terms(key: str) -> set[str]:
    return search_terms(" ".join(synonyms().get(key, ())[:SEARCHED_SYNONYMS]))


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
                    key: max(amount, own[other][key] * WORTH_IN_CONTEXT) for key, amount in self.found[sentence].items()
                }
        # A word that few of the candidates hold says more about which of them is meant.
        scale = COMMON_WORD_DISCOUNT / math.log(len(candidates) + 2)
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
            * (WORTH_OF_VALUE if token.value and token.value.dimension != "ordinal" else 1)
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
            if max([row[token.key] for row in rows]) < WORTH_IN_CONTEXT
        }
        best = 0.0, chosen[0]
        for sentence, found in self.found.items() if lacking else ():
            gain = sum([weight for key, weight in lacking.items() if found[key] > WHOLLY_PRESENT])
            if gain and (gain := gain + _kinship(sentence, chosen)) > best[0]:
                best = gain, sentence
        return best


def choose(
    claim: ParsedText, question: ParsedText, candidates: Sequence[Sentence], leanings: Mapping[Sentence, float]
) -> Evidence:
    """`leanings` favour sentences for reasons other than their words, such as being cited; 1 is a clear reason."""
    table = _Table([*claim.content, *question.content], candidates)
    for key in _naming_the_document(question, candidates) - claim.keys:
        table.weights[key] *= WORTH_OF_TITLE
    claimed, asked = table.worth(claim.content), table.worth(question.content)
    question_share = 1.0 if len(claim.content) < WORDS_TO_SEARCH_ALONE else WORTH_OF_QUESTION
    phrasing = {pair: WORTH_OF_PAIR * min(claimed.get(key, WORTH_OF_GRAMMAR) for key in pair) for pair in claim.pairs}
    bonus = LEAST_LEANING_WORTH + LEANING_SHARE * sum(claimed.values())
    scores = {
        sentence: table.score(claimed, sentence)
        + question_share * (table.score(asked, sentence) + _applies(question, sentence.parsed))
        + sum([phrasing[pair] for pair in phrasing.keys() & sentence.parsed.pairs.keys()])
        + bonus * leanings.get(sentence, 0)
        - LENGTH_COST * len(sentence.parsed.content) ** 0.5
        - NAMING_COST * sentence.only_names
        for sentence in candidates
    }
    ranked = sorted(candidates, key=scores.__getitem__, reverse=True)
    if not ranked or not (table.score(claimed | asked, ranked[0]) or ranked[0] in leanings):
        return Evidence(candidates=ranked, weights=table.weights)
    table.found = {sentence: table.found[sentence] for sentence in ranked}
    core = _core(claim, ranked, scores, table)
    return Evidence(core, _aids(claim, question, core, ranked, table), ranked, table.weights)


def _naming_the_document(question: ParsedText, candidates: Sequence[Sentence]) -> set[str]:
    """The 商铺, 租赁 and 合同 of 商铺租赁合同 say which document is meant, and would fetch only its opening."""
    titles = "|".join(title for source in {each.source for each in candidates} for title in source.titles)
    pairs = (pair for pair in pairwise(question.content) if pair[0].text + pair[1].text in titles)
    return {token.key for pair in pairs for token in pair}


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
        if len(worth) < 2 or total - held < LEAST_UNMET_WORTH or len(core) >= MOST_EVIDENCE:
            continue
        fits = {
            each: table.score(worth, each)
            + OVERALL_FIT_WORTH * (scores[each] / top - each.only_names)
            + _kinship(each, core)
            for each in ranked
        }
        best = max(fits, key=fits.__getitem__)
        needed = max(CLAUSE_SHARE * total, held + max(CLAUSE_GAIN, CLAUSE_GAIN_SHARE * total) - _kinship(best, core))
        if best not in core and table.score(worth, best) >= needed:
            core.append(best)
    needed = max(ADDITION_GAIN, ADDITION_GAIN_SHARE * sum(table.worth(claim.content).values()))
    while len(core) < MOST_EVIDENCE and (found := table.best_addition(claim.content, core))[0] >= needed:
        core.append(found[1])
    return core


def _kinship(sentence: Sentence, core: Sequence[Sentence]) -> float:
    if _is_stranger(sentence, core):
        return -STRANGER_COST
    if sentence.source is not core[0].source:
        return -OTHER_SOURCE_COST
    return SAME_PROVISION_WORTH if sentence.chunk.provision in [other.chunk.provision for other in core] else 0.0


def _is_stranger(sentence: Sentence, core: Sequence[Sentence]) -> bool:
    """Whether it is from another matter, or from far away in a long law, where any few words can be found."""
    source = sentence.source
    distances = [abs(sentence.index - each.index) for each in core if each.source is source]
    if distances:
        return min(distances) > NEAR_SENTENCES and source.profile.kind == "law"
    return all(source.contract is not each.source.contract for each in core)


def _aids(
    claim: ParsedText, question: ParsedText, core: list[Sentence], ranked: list[Sentence], table: _Table
) -> list[Sentence]:
    aids: list[Sentence] = []
    for tokens, needed in (
        (claim.content, FIRST_AID_GAIN),
        (claim.content, SECOND_AID_GAIN),
        (question.content, QUESTION_AID_GAIN),
    ):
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
            aids += [] if any(item in core for item in items) else items[:ITEMS_SHOWN]
    return [sentence for sentence in aids if sentence not in core]


def _needs(claim: ParsedText, sentence: Sentence, previous: Sentence) -> bool:
    """Whether a sentence goes on from the one before, which has a word of the claim that it leaves out."""
    if sentence.is_proviso or sentence.continues:
        return True
    lacking = [token for token in claim.content if token.bulk == 1 and token.key not in sentence.parsed.keys]
    is_joined = sentence.looks_back or previous.chunk is sentence.chunk
    return is_joined and any(token.key in previous.parsed.keys for token in lacking)
