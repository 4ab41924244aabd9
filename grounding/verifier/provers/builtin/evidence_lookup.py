"""Puts each claim of an answer beside its evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grounding.verifier.answer.claims import Claim
from grounding.verifier.checks.comparison import Comparison, language_of
from grounding.verifier.checks.evidence import Evidence, parsed_texts_of, support
from grounding.verifier.checks.quotation_search import places
from grounding.verifier.checks.word_presence import best_presence, share_present
from grounding.verifier.governing.addresses import bearing, sentences_at
from grounding.verifier.governing.corpus import Corpus
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.policy import Policy
from grounding.verifier.provers.builtin.asker import names_for
from grounding.verifier.provers.builtin.copies import exact_copies, restates
from grounding.verifier.provers.builtin.evidence_ranking import choose, search
from grounding.verifier.provers.builtin.recall import Recall
from grounding.verifier.submission import Submission
from grounding.verifier.thresholds import (
    CITATION_LEANING,
    CITED_SHARE,
    COPY_CANDIDATES,
    EARLIER_TURNS,
    MEANING_LEANING,
    MOST_EMBEDDED,
    MOST_POINTED,
    NEAR_COPY_SHARE,
    NEIGHBOUR_LEANING,
    RECALLED,
    REWORDED_SHARE,
    SAME_PROVISION_LEANING,
    SHORT_CLAIM_WORDS,
    SHORT_WORD_LETTERS,
    STALE_WORD,
    TRANSLATION_LEANING,
    VALUE_SIMILARITY,
)

Leanings = dict[Sentence, float]


@dataclass(frozen=True)
class EvidenceLookup:
    submission: Submission
    governing: GoverningText
    policy: Policy
    supplied: Sequence[Sentence]  # what the caller's citations point to
    recall: Recall | None

    def comparisons(self, claims: Sequence[Claim]) -> list[Comparison]:
        """First by each claim's own words. Those that this leaves unsure are then read with their neighbours."""
        question = ParsedText(self.submission.question or "")
        found: dict[int, tuple[Comparison, Leanings]] = {}
        before = None
        for index, written in enumerate(claims):
            c, _ = found[index] = self._by_words(written, question, before)
            before = c.evidence.core[-1 if c.evidence.is_copy else 0] if c.evidence.core else None
        comparisons = [c for c, _ in found.values()]
        sure = [index for index, c in enumerate(comparisons) if not (_is_reworded(c) or _is_echo(c, comparisons))]
        for index, (c, leanings) in found.items():
            c.previous = comparisons[index - 1] if index else None
            if c.evidence.is_copy or any(c.quotations.values()):
                continue
            if index not in sure or c.goes_on:
                c.evidence = self._in_context(c, leanings, _neighbours(comparisons, index, sure), index not in sure)
        return comparisons

    def _by_words(self, written: Claim, question: ParsedText, before: Sentence | None) -> tuple[Comparison, Leanings]:
        answer, corpus = self.submission.answer, self.governing
        claim = ParsedText(written.text[written.body :], written.positions[written.body :])
        quotations = {span: places(answer[slice(*span)], corpus.sources) for span in written.quotations}
        quoted = [sentence for found in quotations.values() for place in found for sentence in place.sentences]
        copies = exact_copies(claim, quotations, corpus.sources)
        found = search(corpus, claim, question)
        cited = _cited(written, claim, corpus, found)
        pointers = [copy[0] for copy in copies], quoted, self.supplied, cited
        candidates, leanings = _with_pointers(found, pointers, before)
        leanings |= {
            each: leanings.get(each, 0) + own for each in candidates if (own := corpus.leaning(each, written.text))
        }
        leanings |= {
            each: CITATION_LEANING
            for each in self.supplied[:MOST_POINTED]
            if claim.text and claim.text in each.parsed.text
        }
        claim, question = self._in_source_terms(claim, question, candidates, leanings)
        evidence = choose(claim, question, candidates, leanings)
        if _may_rest_on(cited := cited[:MOST_POINTED], claim, evidence):
            leanings |= {each: leanings.get(each, 0) + CITATION_LEANING for each in cited}
            evidence = choose(claim, question, candidates, leanings)
        copies += [[sentence] for sentence in evidence.candidates[:COPY_CANDIDATES] if restates(claim, sentence)]
        if copy := next((copy for sentence in evidence.candidates for copy in copies if sentence in copy), None):
            evidence = Evidence(copy, [], evidence.candidates, evidence.weights, is_copy=True)
        earlier = [ParsedText(turn) for turn in self.submission.earlier[-EARLIER_TURNS:]]
        return Comparison(
            answer, written, claim, question, evidence, quotations, corpus, self.policy, earlier
        ), leanings

    def _in_source_terms(
        self, claim: ParsedText, question: ParsedText, candidates: Sequence[Sentence], leanings: Leanings
    ) -> tuple[ParsedText, ParsedText]:
        """Reads the two again, knowing the defined names of the document that they are most likely about."""
        sources = {sentence.source for sentence in candidates}
        if not any(source.parties for source in sources):
            return claim, question
        main = choose(claim, question, candidates, leanings).candidates[0] if len(sources) > 1 else candidates[0]
        asked = "\n".join([*self.submission.earlier, question.raw])
        in_answer, in_question = names_for(main.source.parties, asked, self.governing.library.house)
        return ParsedText(claim.raw, claim.positions, in_answer), ParsedText(question.raw, None, in_question)

    def _in_context(self, c: Comparison, leanings: Leanings, beside: list[Comparison], is_reworded: bool) -> Evidence:
        """Chooses again, among the sentences nearest in meaning and those that the claims beside it rest on."""
        borrowed = list(dict.fromkeys(sentence for each in beside for sentence in each.evidence.core))
        recalled = self._recalled(c, borrowed) if is_reworded else []
        new = [each for each in (*borrowed, *recalled) if each not in c.evidence.candidates]
        favoured = Counter(
            {**{each: own for each in new if (own := self.governing.leaning(each, c.written.text))}, **leanings}
        )
        favoured.update(dict.fromkeys(borrowed, NEIGHBOUR_LEANING))
        is_foreign = recalled and language_of(recalled[0].parsed) != language_of(c.claim)
        meaning = MEANING_LEANING * (TRANSLATION_LEANING if is_foreign else 1)
        favoured.update({each: meaning / rank for rank, each in enumerate(recalled, start=1)})
        evidence = choose(c.claim, c.question, list(dict.fromkeys([*c.evidence.candidates, *new])), favoured)
        if not evidence.core:
            return evidence
        runners_up = [*recalled[:1], *evidence.candidates[1:2]] if is_reworded else []
        aids = dict.fromkeys([*evidence.aids, *(beside[0].evidence.core[:2] if beside else ()), *runners_up])
        return replace(evidence, aids=[sentence for sentence in aids if sentence not in evidence.core])

    def _recalled(self, c: Comparison, borrowed: Sequence[Sentence]) -> list[Sentence]:
        if not self.recall:
            return []
        pool = [*c.evidence.candidates, *borrowed]
        room = MOST_EMBEDDED
        for source in sorted(self.governing.sources, key=lambda source: len(source.sentences)):
            room -= len(source.sentences)
            pool += source.sentences if room >= 0 else ()
        pool = [sentence for sentence in dict.fromkeys(pool) if not sentence.is_heading]
        is_short = len(c.claim.content) < SHORT_CLAIM_WORDS
        text = f"{c.question.raw} {c.claim.raw}" if is_short else _telling(c.claim, c.evidence)
        nearness = {
            sentence: similarity + VALUE_SIMILARITY * share_present(c.claim.values, [sentence.parsed])
            for sentence, similarity in self.recall(text, pool)[:MOST_POINTED]
        }
        return sorted(nearness, key=nearness.__getitem__, reverse=True)[:RECALLED]


def _may_rest_on(cited: Sequence[Sentence], claim: ParsedText, evidence: Evidence) -> bool:
    """Whether to read a claim against the provision that it cites, though another has more of its words."""
    if not cited or not evidence.core or not set(cited).isdisjoint(evidence.core):
        return False
    if not claim.content or share_present(claim.content, parsed_texts_of(evidence.core)) >= NEAR_COPY_SHARE:
        return False
    is_foreign = language_of(claim) != language_of(cited[0].parsed)
    return is_foreign or support(claim, cited) >= CITED_SHARE * support(claim, evidence.core)


def _neighbours(comparisons: Sequence[Comparison], index: int, sure: Sequence[int]) -> list[Comparison]:
    """The nearest claim on each side whose evidence is sure; the one before comes first."""
    before, after = [at for at in sure if at < index][-1:], [at for at in sure if at > index][:1]
    if not before and index:
        before = [index - 1]
    return [comparisons[at] for at in (*before, *after)]


def _is_echo(c: Comparison, comparisons: Sequence[Comparison]) -> bool:
    """Whether it is a bare value, such as an opening "Within 15 days", that a fuller claim gives with its reason."""
    keys = {token.key for token in c.claim.values}
    fuller = (each for each in comparisons if not each.is_bare)
    return c.is_bare and bool(keys) and any(keys <= each.claim.keys for each in fuller)


def _is_reworded(c: Comparison) -> bool:
    """Whether the evidence lacks so many of the claim's telling words that it may well be the wrong sentence."""
    if not c.evidence.core or (len(c.claim.content) < SHORT_CLAIM_WORDS and not (c.claim.values or c.written.cited)):
        return not c.evidence.is_copy
    weights = {token: token.bulk * c.main.source.freshness(token.text) for token in c.claim.content}
    parsed_texts = parsed_texts_of(c.evidence.core)
    found = sum(weight * best_presence(token, parsed_texts) for token, weight in weights.items())
    return found < REWORDED_SHARE * sum(weights.values())


def _telling(claim: ParsedText, evidence: Evidence) -> str:
    """The claim without the English words that its document repeats everywhere: they drown the rest in a vector."""
    if not evidence.core or claim.is_chinese:
        return claim.raw
    source = evidence.core[0].source
    words = [
        word
        for word in claim.raw.split()
        if len(word) < SHORT_WORD_LETTERS or source.freshness(word.lower()) > STALE_WORD
    ]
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
) -> tuple[list[Sentence], Leanings]:
    """The candidates, and how far each is favoured for being copied, quoted or cited, or for coming next."""
    following = [each for each in (before.next, before) if each] if before else []
    pointed = (each for group in pointers for each in group[:MOST_POINTED])
    candidates = list(dict.fromkeys([*found, *pointed, *following]))
    reasons = Counter(sentence for group in pointers for sentence in set(group))
    leanings = {
        each: reasons[each] + SAME_PROVISION_LEANING * bool(before and each.shares_provision(before))
        for each in candidates
    }
    return candidates, {sentence: leaning for sentence, leaning in leanings.items() if leaning}
