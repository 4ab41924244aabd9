"""The facts of the asker's case that the answer's evidence does not speak of."""

from collections.abc import Sequence

from grounding.verifier import thresholds
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.word_presence import best_presence, presence
from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.phrasing import labels, phrasing, phrasings, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, search_terms
from grounding.verifier.language.tokens import Token

_SEARCHED = 12


class Facts:
    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        self._question = question = comparisons[0].question
        used = parsed_texts_of(sentence for c in comparisons for sentence in c.evidence.core)
        named = [each.text for each in comparisons[0].corpus.library.mentions(question.text)]
        self._words = [
            token
            for token in question.of_kind("word")
            if token.bulk == 1 and not says("idle_word", token.text) and not self._is_ruled_out(token.start)
            if best_presence(token, used) < 1 and not any(token.text in name for name in named)
        ]
        self._cases = {
            name
            for name, found in phrasings("facts").items()
            if any(not self._is_ruled_out(match.start()) for match in found.finditer(question.text))
        } - labels("facts", "|".join(each.text for each in used))
        self._spoken_of: dict[Source, list[Sentence]] = {}

    def spoken_of(self, sources: Sequence[Source]) -> list[Sentence]:
        """The sentences that have some of these facts."""
        if sources[0] not in self._spoken_of:
            terms = dict.fromkeys(search_terms("|".join(token.text for token in self._words)), 1.0)
            known = [each for source in sources for name in sorted(self._cases) for each in source.cases.get(name, ())]
            self._spoken_of[sources[0]] = [*known, *(MemoryCorpus(sources).search(terms, _SEARCHED) if terms else ())]
        return self._spoken_of[sources[0]]

    def is_known_case(self, exception: Sentence, rule: Sentence) -> bool:
        return bool(self._cases & labels("facts", exception.parsed.text) - labels("facts", rule.parsed.text))

    def fit(self, exception: Sentence, rule: Sentence, *, is_stated: bool) -> bool:
        """`is_stated` says that the exception names the rule, so that less of its case need be in the question."""
        if self.is_known_case(exception, rule):
            return True
        text = exception.parsed.text
        if is_stated and says("first_period", text) and says("elapsed", self._question.text):
            return True
        found = {token.key: token for token in self._words if _is_in_case(token, exception)}
        worth = sum(exception.source.rarity(token.text) for token in found.values())
        is_law = exception.source.profile.kind == "law"
        return worth >= thresholds.FITS_EXCEPTION * (1 + is_law + (is_law and not is_stated))

    def _is_ruled_out(self, at: int) -> bool:
        text = self._question.text
        return says("before_ruled_out", phrasing("either_way").sub("|", text[:at]))


def _is_in_case(word: Token, exception: Sentence) -> bool:
    """Whether the word is in the part of an exception that says when it applies, and not in what then follows."""
    parsed = exception.parsed
    outcome = phrasing("excepts").search(parsed.text)
    at = parsed.text.find(word.text)
    is_outcome = outcome and not parsed.text.isascii() and at >= outcome.start() and not says("lists_after", outcome[0])
    is_last = len(parsed.clauses) > 1 and not parsed.text.isascii() and at >= parsed.clauses[-1][0].start and not outcome
    return presence(word, parsed) == 1 and not (is_outcome or (is_last and not exception.lead_in))
