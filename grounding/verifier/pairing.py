"""Puts each claim of an answer beside its evidence."""

from collections.abc import Callable, Iterator, Sequence

from grounding.verifier.addresses import bearing, sentences_at
from grounding.verifier.claims import Assertion
from grounding.verifier.comparison import Comparison
from grounding.verifier.corpus import Corpus
from grounding.verifier.evidence import Evidence, choose, search
from grounding.verifier.language.statement import Statement
from grounding.verifier.matching import share_present
from grounding.verifier.policy import Policy
from grounding.verifier.quoting import places
from grounding.verifier.sentences import Sentence
from grounding.verifier.submission import Submission

# Finds the sentences nearest in meaning to a text, best first, given those that share its words.
Recall = Callable[[str, Corpus, Sequence[Sentence]], list[Sentence]]

_MOST_POINTED = 30
_REWORDED = 0.55  # with less of its wording found than this, a claim is also looked up by meaning


def compare(
    submission: Submission,
    assertions: Sequence[Assertion],
    policy: Policy,
    supplied: Sequence[Sentence],
    recall: Recall | None,
) -> Iterator[Comparison]:
    answer, corpus, asked = submission.answer, submission.corpus, submission.question or ""
    plain_question = Statement(asked)
    before: list[Sentence] = []
    for assertion in assertions:
        body = assertion.text[assertion.body :], assertion.positions[assertion.body :]
        claim, question = Statement(*body), plain_question
        quotations = {span: places(answer[slice(*span)], corpus.sources) for span in assertion.quotations}
        quoted = [sentence for found in quotations.values() for place in found for sentence in place.sentences]
        found = search(corpus, claim, question)
        cited = _cited(assertion, claim, corpus, found)
        copies = [place.sentences for place in places(claim.raw, corpus.sources) if place.is_whole]
        pointed = list(dict.fromkeys([*(copy[0] for copy in copies), *quoted, *supplied, *cited]))
        # An answer tends to go on where it left off.
        following = [other for sentence in before for other in (sentence.next, sentence) if other]
        candidates = list(dict.fromkeys([*found, *pointed[:_MOST_POINTED], *following]))
        leanings = _leanings(candidates, before, copies, [quoted, supplied, cited])
        if candidates:
            is_mixed = any(sentence.source is not candidates[0].source for sentence in candidates)
            main = choose(claim, question, candidates, leanings).candidates[0] if is_mixed else candidates[0]
            claim, question = Statement(*body, main.source.cast), Statement(asked, None, main.source.cast)
        evidence = choose(claim, question, candidates, leanings)
        if copy := next((copy for sentence in evidence.candidates[:3] for copy in copies if sentence in copy), None):
            evidence = Evidence(copy, [], evidence.candidates, evidence.weights, is_copy=True)
        elif recall and not quoted and share_present(claim.content, evidence.statements) < _REWORDED:
            text = f"{asked} {claim.raw}" if len(claim.content) < 4 else claim.raw
            evidence = _with_recalled(claim, question, evidence, recall(text, corpus, found), leanings)
        before = evidence.core[-1:] if evidence.is_copy else evidence.core[:1]
        yield Comparison(answer, assertion, claim, question, evidence, quotations, corpus, policy)


def _cited(assertion: Assertion, claim: Statement, corpus: Corpus, found: Sequence[Sentence]) -> list[Sentence]:
    references = [each.reference for each in assertion.cited]
    references += [token.reference for token in claim.tokens if token.reference]
    named = bearing(corpus.sources, references)
    cited = [sentence for reference in references for sentence in sentences_at(reference, named)]
    if cited or len(named) == len(corpus.sources):
        return sorted(cited, key=set(found).__contains__, reverse=True)
    return [sentence for sentence in found if sentence.source in named]


def _leanings(
    candidates: Sequence[Sentence],
    before: Sequence[Sentence],
    copies: list[list[Sentence]],
    pointers: list[Sequence[Sentence]],
) -> dict[Sentence, float]:
    provisions = {(sentence.source, sentence.chunk.provision) for sentence in before}
    pointed = [set(sentences) for sentences in (*pointers, [sentence for copy in copies for sentence in copy])]
    leanings = {
        sentence: 0.6 * ((sentence.source, sentence.chunk.provision) in provisions)
        + sum(sentence in each for each in pointed)
        for sentence in candidates
    }
    return {sentence: leaning for sentence, leaning in leanings.items() if leaning}


def _with_recalled(
    claim: Statement, question: Statement, by_words: Evidence, recalled: list[Sentence], leanings: dict[Sentence, float]
) -> Evidence:
    candidates = list(dict.fromkeys([*by_words.candidates, *recalled]))
    nearest = {sentence: leanings.get(sentence, 0) + 1.6 / rank for rank, sentence in enumerate(recalled, start=1)}
    evidence = choose(claim, question, candidates, leanings | nearest)
    runners_up = [*recalled[:1], *evidence.candidates[1:2]] if evidence.core else []
    aids = [sentence for sentence in dict.fromkeys([*evidence.aids, *runners_up]) if sentence not in evidence.core]
    return Evidence(evidence.core, aids, evidence.candidates, evidence.weights)
