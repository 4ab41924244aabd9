"""Puts each claim of an answer beside its evidence."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from grounding.verifier.answer.splitting import Claim
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import Evidence, parsed_texts_of
from grounding.verifier.checks.quotation_search import places
from grounding.verifier.checks.word_presence import best_presence
from grounding.verifier.governing.addresses import bearing, sentences_at
from grounding.verifier.governing.corpus import Corpus
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.policy import Policy
from grounding.verifier.provers.builtin.copies import exact_copies, restates
from grounding.verifier.provers.builtin.evidence_ranking import choose, search

# Finds the sentences nearest in meaning to a text, best first, given those that share its words.
Recall = Callable[[str, Corpus, Sequence[Sentence]], list[Sentence]]

_MOST_POINTED = 30
_REWORDED = 0.55
_SAME_PROVISION = 0.6
_STALE = 0.7
_DECISIVE = 10.0


@dataclass(frozen=True)
class EvidenceLookup:
    answer: str
    question: str
    governing: GoverningText
    policy: Policy
    supplied: Sequence[Sentence]  # what the caller's citations point to
    recall: Recall | None

    def comparisons(self, claims: Sequence[Claim]) -> Iterator[Comparison]:
        question = ParsedText(self.question)
        before = None
        for written in claims:
            c = self._compare(written, question, before)
            before = c.evidence.core[-1 if c.evidence.is_copy else 0] if c.evidence.core else None
            yield c

    def _compare(self, written: Claim, question: ParsedText, before: Sentence | None) -> Comparison:
        answer, corpus = self.answer, self.governing
        claim = ParsedText(written.text[written.body :], written.positions[written.body :])
        quotations = {span: places(answer[slice(*span)], corpus.sources) for span in written.quotations}
        quoted = [sentence for found in quotations.values() for place in found for sentence in place.sentences]
        copies = exact_copies(claim, quotations, corpus.sources)
        found = search(corpus, claim, question)
        pointers = [copy[0] for copy in copies], quoted, self.supplied, _cited(written, claim, corpus, found)
        candidates, leanings = _with_pointers(found, pointers, before)
        leanings |= {each: leanings.get(each, 0) + own for each in candidates if (own := corpus.leaning(each))}
        # An answer that stands word for word in its own citation rests there.
        leanings |= {
            each: _DECISIVE for each in self.supplied[:_MOST_POINTED] if claim.text and claim.text in each.parsed.text
        }
        claim, question = _in_source_terms(claim, question, candidates, leanings)
        evidence = choose(claim, question, candidates, leanings)
        copies += [[sentence] for sentence in evidence.candidates[:3] if restates(claim, sentence)]
        if copy := next((copy for sentence in evidence.candidates for copy in copies if sentence in copy), None):
            evidence = Evidence(copy, [], evidence.candidates, evidence.weights, is_copy=True)
        elif self.recall and not quoted and _is_reworded(claim, evidence):
            text = f"{question.raw} {claim.raw}" if len(claim.content) < 4 else _telling(claim, evidence)
            evidence = _with_recalled(claim, question, candidates, self.recall(text, corpus, found), leanings)
        return Comparison(answer, written, claim, question, evidence, quotations, corpus, self.policy)


def _is_reworded(claim: ParsedText, evidence: Evidence) -> bool:
    """Whether the evidence lacks so many of the claim's telling words that it may well be the wrong sentence."""
    if not evidence.core:
        return True
    weights = {token: token.bulk * evidence.core[0].source.freshness(token.text) for token in claim.content}
    parsed_texts = parsed_texts_of(evidence.core)
    return sum(weight * best_presence(token, parsed_texts) for token, weight in weights.items()) < _REWORDED * sum(
        weights.values()
    )


def _telling(claim: ParsedText, evidence: Evidence) -> str:
    """The claim without the English words that its document repeats everywhere: they drown the rest in a vector."""
    if not evidence.core or claim.is_chinese:
        return claim.raw
    source = evidence.core[0].source
    words = [word for word in claim.raw.split() if len(word) < 5 or source.freshness(word.lower()) > _STALE]
    return " ".join(words) or claim.raw


def _cited(written: Claim, claim: ParsedText, corpus: Corpus, found: Sequence[Sentence]) -> list[Sentence]:
    references = [each.reference for each in written.cited]
    references += [token.reference for token in claim.tokens if token.reference]
    named = bearing(corpus.sources, references)
    cited = [sentence for reference in references for sentence in sentences_at(reference, named)]
    if cited or len(named) == len(corpus.sources):
        return cited
    return [sentence for sentence in found if sentence.source in named]


def _with_pointers(
    found: Sequence[Sentence], pointers: Sequence[Sequence[Sentence]], before: Sentence | None
) -> tuple[list[Sentence], dict[Sentence, float]]:
    """The candidates, and how far each is favoured for being copied, quoted or cited, or for coming next."""
    following = [each for each in (before.next, before) if each] if before else []
    candidates = list(
        dict.fromkeys([*found, *(each for group in pointers for each in group[:_MOST_POINTED]), *following])
    )
    reasons = Counter(sentence for group in pointers for sentence in set(group))
    leanings = {
        each: reasons[each] + _SAME_PROVISION * bool(before and each.shares_provision(before)) for each in candidates
    }
    return candidates, {sentence: leaning for sentence, leaning in leanings.items() if leaning}


def _in_source_terms(
    claim: ParsedText, question: ParsedText, candidates: Sequence[Sentence], leanings: dict[Sentence, float]
) -> tuple[ParsedText, ParsedText]:
    """Reads the two again, knowing the defined names of the document that they are most likely about."""
    sources = {sentence.source for sentence in candidates}
    if not any(source.parties for source in sources):
        return claim, question
    main = choose(claim, question, candidates, leanings).candidates[0] if len(sources) > 1 else candidates[0]
    return ParsedText(claim.raw, claim.positions, main.source.parties), ParsedText(
        question.raw, None, main.source.parties
    )


def _with_recalled(
    claim: ParsedText,
    question: ParsedText,
    candidates: Sequence[Sentence],
    recalled: list[Sentence],
    leanings: dict[Sentence, float],
) -> Evidence:
    nearest = {sentence: leanings.get(sentence, 0) + 1.6 / rank for rank, sentence in enumerate(recalled, start=1)}
    evidence = choose(claim, question, list(dict.fromkeys([*candidates, *recalled])), leanings | nearest)
    runners_up = [*recalled[:1], *evidence.candidates[1:2]] if evidence.core else []
    aids = [sentence for sentence in dict.fromkeys([*evidence.aids, *runners_up]) if sentence not in evidence.core]
    return replace(evidence, aids=aids)
