"""Whether the case that an exception is about is the asker's own."""

from collections.abc import Sequence
from itertools import groupby

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.limits import facts_in, measured_against
from grounding.verifier.checks.word_presence import Spot, presence
from grounding.verifier.governing.addresses import is_at
from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.dating import dates_in
from grounding.verifier.governing.phrasing import labels, phrasing, phrasings, says
from grounding.verifier.governing.seasons import facts_of_time, times_in
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, search_terms
from grounding.verifier.language.bounds import bound_of
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import FITS_CASE, FITS_CASE_OF_LAW, SHARE_OF_CASE, SPECIAL_CASE_CANDIDATES


class Facts:
    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        c = comparisons[0]
        self._relied_on = [each.main for each in comparisons if each.evidence.core]
        self._question = question = c.question
        titles = [each.profile.title for each in c.corpus.matters if c.corpus.asked.fits(each.key)]
        self._names = "|".join([*titles, *(each.text for each in c.corpus.library.mentions(question.text))]).lower()
        self.known = {
            name
            for name, found in phrasings("facts").items()
            if any(not _is_denied(question.text, match.start()) for match in found.finditer(question.text))
        }
        self._times = times_in(question)
        self.known |= set(facts_of_time(self._times))
        self._spoken_of: dict[Source, list[Sentence]] = {}

    def spoken_of(self, sources: Sequence[Source]) -> list[Sentence]:
        """The sentences that have some of the question's words, or a well-known fact of it in other words."""
        if sources[0] not in self._spoken_of:
            words = [token.text for token in self._question.content if self._is_telling(token)]
            found = MemoryCorpus(sources).search(
                dict.fromkeys(search_terms("|".join(words)), 1.0), SPECIAL_CASE_CANDIDATES
            )
            known = [each for source in sources for name in sorted(self.known) for each in source.cases.get(name, ())]
            timely = [each for source in sources if self._times for each in source.seasons if self._is_in_season(each)]
            self._spoken_of[sources[0]] = list(dict.fromkeys([*known, *timely, *found]))
        return self._spoken_of[sources[0]]

    def known_in(self, case: Sentence, rule: Sentence) -> set[str]:
        """The well-known facts of the question, such as pregnancy, that the case has and the rule has not."""
        opening = [each for each in [rule.previous] if each and each.runs_on and each is not case and not each.lead_in]
        own = labels("facts", "|".join(each.parsed.text for each in (*opening, *rule.with_lead_in)))
        is_timely = self._is_in_season(case) and not any(map(self._is_in_season, rule.with_lead_in))
        return ((self.known & labels("facts", case.parsed.text)) - own) | ({"season"} if is_timely else set())

    def words_in(self, case: Sentence, rule: Sentence) -> list[Token]:
        """The question's words, where they make up one of the case's alternatives and are not the rule's own."""
        ruled = [each.parsed for each in (rule, *rule.context)]
        least = FITS_CASE_OF_LAW if case.source.profile.kind == "law" else FITS_CASE
        for alternative in _alternatives(case):
            own = [t for t in alternative if self._is_telling(t) and all(presence(t, each) < 1 for each in ruled)]
            worth = {token.key: case.source.rarity(token.text) * (1 - (token.tag == "v") / 2) for token in own}
            asked = {token.key: token for token in own if self._has(token, case)}
            found = sum(worth[key] for key in asked)
            if found >= max(least * (1 + case.parsed.text.isascii()), SHARE_OF_CASE * sum(worth.values())):
                return list(asked.values())
        return []

    def touches(self, case: Sentence, rule: Sentence) -> bool:
        """Where a contract itself ties an exception to its rule, one rare word or a figure within its limit will do."""
        if case.source.profile.kind == "law":
            return False
        ruled = [each.parsed for each in (rule, *rule.context)]
        tokens = [token for alternative in _alternatives(case) or [case.parsed.tokens] for token in alternative]
        # The dictionary takes the 充电 of 充电桩 for a verb.
        things = (t for t in tokens if t.tag != "v" or case.parsed.text[t.start : t.end + 1] in self._question.text)
        own = [t for t in things if self._is_telling(t) and all(presence(t, each) < 1 for each in ruled)]
        # An amendment may use its new subject often, and the contract not at all.
        rare = (t for t in own if max(case.source.rarity(t.text), rule.source.rarity(t.text)) >= FITS_CASE)
        if any(self._has(token, case) for token in rare):
            return True
        facts = [fact for fact in facts_in([self._question]) if fact.token and bound_of(self._question, fact.token)]
        return any(each.is_met for token in case.parsed.values for each in measured_against(Spot(case, token), facts))

    def is_early(self, case: Sentence) -> bool:
        """刚签了三个月, or a date, against a bar that holds in the first year."""
        text = self._question.text
        return says("first_period", case.parsed.text) and (says("elapsed", text) or any(dates_in(text)))

    def is_under(self, case: Sentence, rule: Sentence) -> bool:
        """A case such as "liability under clause 5", where the answer itself puts the asker under clause 5."""
        text = case.parsed.text
        named = [each for each in case.parsed.of_kind("reference") if says("before_case_reference", text[: each.start])]
        others = [each.reference for each in named if each.reference and not is_at(rule, each.reference)]
        return any(each.source is rule.source and is_at(each, other) for each in self._relied_on for other in others)

    def ignored_regime(self, law: Source) -> list[Sentence]:
        """A law's own rules for the asker's kind of case, such as 非全日制用工, if the answer uses none of them."""
        names = self.known & phrasings("regimes").keys() if law.profile.kind == "law" else ()
        rules = [each for name in sorted(names) for each in law.cases.get(name, ()) if not each.is_heading]
        is_used = any(each.shares_provision(other) for each in rules for other in self._relied_on)
        return [] if is_used else rules

    def _is_in_season(self, sentence: Sentence) -> bool:
        """The contract's own term is no special season."""
        stated = sentence.source.seasons.get(sentence, ()) if self._times else ()
        return any(each.has(self._times) for each in stated) and not says("own_term", sentence.parsed.text)

    def _is_telling(self, token: Token) -> bool:
        is_word = token.kind == "word" and token.bulk == 1
        return is_word and token.text not in self._names and not says("idle_word", token.text)

    def _has(self, token: Token, case: Sentence) -> bool:
        """Whether the question has the word, and denies it only if the case does."""
        question = self._question
        places = [each.start for each in question.content if each.key == token.key] or [question.text.find(token.text)]
        is_denied = _is_denied(case.parsed.text, token.start)
        return any(at >= 0 and (is_denied or not _is_denied(question.text, at)) for at in places)


def _is_denied(text: str, at: int) -> bool:
    return says("before_ruled_out", phrasing("either_way").sub(",", text[:at]))


def _alternatives(sentence: Sentence) -> list[list[Token]]:
    """Each of the cases in which a sentence applies: 北京、上海 are two."""
    parsed = sentence.parsed
    outcome = phrasing("excepts").search(parsed.text)
    tokens = [token for each in sentence.qualifiers if not each.is_formal for token in each.tokens]
    if sentence.with_lead_in[1:] or (outcome and (parsed.text.isascii() or says("lists_after", outcome[0]))):
        tokens = parsed.tokens
    elif outcome:
        before = [token for token in parsed.tokens if token.end <= outcome.start()]
        # In "X指…，但…除外" only what follows the 但 is left out.
        start = max((each.start for each in before if each.key == "but" and says("defines", parsed.text)), default=0)
        tokens = [token for token in before if token.start >= start] or tokens
    elif not tokens and (subject := phrasing("special_subject").match(parsed.text)):
        tokens = [token for token in parsed.tokens if token.end <= subject.end()]
    parts = groupby(tokens, lambda token: (token.segment, token.key == "or"))
    return [list(part) for _, part in parts]
