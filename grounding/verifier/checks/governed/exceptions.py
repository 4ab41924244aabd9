"""An answer must not leave out a provision that takes the asker's own case out of the rule that it cites."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison, excerpt
from grounding.verifier.checks.governed.facts import Facts
from grounding.verifier.checks.word_presence import best_presence, presence, share_present
from grounding.verifier.governing.addresses import is_at
from grounding.verifier.governing.dating import dates_in
from grounding.verifier.governing.instructions import is_formality
from grounding.verifier.governing.phrasing import labels, says
from grounding.verifier.governing.qualifying import borrowing, cases_of, qualifiers_of
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.thresholds import (
    NEXT_CASE_SHARE,
    RESTS_ON,
    SAME_SUBJECT_OF_LAW,
    SAME_SUBJECT_OF_RULE,
    STATES_RULE,
    TELLS_EXCEPTION,
)
from grounding.verifier.verdict import Finding

_LEFT_OUT = Bilingual(
    "“{words}”没有考虑对所问情形的另行规定（{label}）：“{passage}”",
    '"{words}" leaves out a provision for the case asked about ({label}): "{passage}"',
)


class LeftOut(NamedTuple):
    claim: Comparison
    outcome: Sentence  # 不得依照第四十条解除：
    case: Sentence  # 女职工在孕期的; often the same sentence
    is_final: bool = False  # it names the rule and a fact that the question plainly has

    @property
    def sentences(self) -> list[Sentence]:
        return list(dict.fromkeys([self.outcome, self.case]))


def check(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    if found := left_out(comparisons):
        c, outcome = found.claim, found.outcome
        passage = " ".join(excerpt(each.written) for each in found.sentences)
        label = outcome.chunk.article or outcome.source.profile.title
        yield c.finding("exception", c.whole, _LEFT_OUT, outcome, final=found.is_final, label=label, passage=passage)


def left_out(comparisons: Sequence[Comparison]) -> LeftOut | None:
    if not comparisons or not comparisons[0].question.content:
        return None
    facts = Facts(comparisons)
    for c in comparisons:
        for rule in _rules(c):
            sources = c.corpus.amended(c.corpus.matter_of(rule.source)).sources
            for found in (*_stated(c, rule, sources, facts), *_special(c, rule, sources, facts), *_later_step(c, rule)):
                if _is_provision(c, found.outcome) and not _is_told(comparisons, found, rule, facts):
                    return found
    return None


def _rules(c: Comparison) -> Iterator[Sentence]:
    """The sentences that the claim gives as the rule."""
    for sentence, least in zip(c.evidence.core, (STATES_RULE, RESTS_ON), strict=False):
        is_cited = any(each.reference.steps and is_at(sentence, each.reference) for each in c.written.cited)
        if (
            is_cited
            or (c.is_translated and sentence is c.main)
            or share_present(c.claim.content, [each.parsed for each in sentence.with_lead_in]) >= least
        ):
            yield sentence


def _stated(c: Comparison, rule: Sentence, sources: Sequence[Source], facts: Facts) -> Iterator[LeftOut]:
    for outcome, role in qualifiers_of(rule, sources):
        for case in cases_of(outcome) if role == "exception" or says("leaves_out", outcome.parsed.text) else ():
            is_known = bool(facts.known_in(case, rule))
            is_near = facts.words_in(case, rule) or facts.touches(case, rule) or facts.is_early(case)
            if is_known or is_near or facts.is_under(case, rule):
                yield LeftOut(c, outcome, case, is_known and case is not outcome)


def _special(c: Comparison, rule: Sentence, sources: Sequence[Source], facts: Facts) -> Iterator[LeftOut]:
    """Provisions that do not name the rule, and still provide otherwise on its subject."""
    for case in facts.spoken_of(sources):
        if (
            case is rule
            or case in rule.lead_ins
            or rule in case.lead_ins
            or rule.with_lead_in[0] is case.with_lead_in[0]
        ):
            continue
        is_known = bool(facts.known_in(case, rule))
        if is_known or facts.words_in(case, rule):
            for outcome in (*borrowing(case), case.with_lead_in[0]):
                found = LeftOut(c, outcome, case)
                departs = _departs(found, rule) or (is_known and _denies(outcome, rule))
                is_next = is_known and _is_next_case(case, rule)
                if is_next or (departs and _shares_subject(found, rule, is_known=is_known)):
                    yield found
    yield from (LeftOut(c, each, each) for each in facts.ignored_regime(rule.source)[:1])


def _departs(found: LeftOut, rule: Sentence) -> bool:
    """Whether it is worded as an exception, or gives another value."""
    outcome = found.outcome
    text = outcome.parsed.text
    if outcome.is_proviso and not outcome.shares_provision(rule):
        return False
    if says("excepts", text) or outcome not in found.case.with_lead_in:
        return True
    if outcome.source.profile.kind == "law":
        return bool(labels("regimes", text) - labels("regimes", rule.parsed.text))
    values = [token.value for token in found.claim.claim.values if token.value and presence(token, rule.parsed)]
    has_rival = any(value.rivals(token.value) for value in values for token in outcome.parsed.values)
    return has_rival or bool(outcome.heading and says("special_heading", outcome.heading.parsed.text))


def _is_next_case(case: Sentence, rule: Sentence) -> bool:
    """A paragraph that gives a rule goes on to what holds in a special case, in like words or by denying it."""
    words = case.parsed.of_kind("word")
    is_next = case is rule.next and case.chunk is rule.chunk
    return is_next and (share_present(words, [rule.parsed]) >= NEXT_CASE_SHARE or any(each.negator for each in words))


def _denies(outcome: Sentence, rule: Sentence) -> bool:
    """Whether a contract's sentence negates a word that its rule affirms: 不办理退仓 beside 可以退仓."""
    denied = {token.key for token in outcome.parsed.of_kind("word") if token.negator}
    affirmed = {token.key for token in rule.parsed.of_kind("word") if not token.negator}
    return rule.source.profile.kind != "law" and not denied.isdisjoint(affirmed)


def _shares_subject(found: LeftOut, rule: Sentence, *, is_known: bool) -> bool:
    c, parts = found.claim, [each.parsed for each in found.sentences]
    is_law = rule.source.profile.kind == "law"
    words = {
        token.key: token.text
        for each in (rule, *rule.context)
        for token in each.parsed.of_kind("word")
        if token.bulk == 1 and not says("idle_word", token.text) and best_presence(token, parts) == 1
        if best_presence(token, [c.claim, c.question]) == 1
    }
    topics = [labels("topics", each.text) for each in (parts[0], rule.parsed, c.claim)]
    least = SAME_SUBJECT_OF_LAW if is_law and not is_known else SAME_SUBJECT_OF_RULE
    return sum(map(rule.source.rarity, words.values())) >= least or (not is_law and bool(set.intersection(*topics)))


def _later_step(c: Comparison, rule: Sentence) -> Iterator[LeftOut]:
    """The first year's rent is not the rent on a later day."""
    step, question = rule.next, c.question.text
    is_later = says("present", question) or any(dates_in(question)) or says("later_year", question)
    has_sum = any(
        each.value and each.value.dimension == "money" and presence(each, rule.parsed) for each in c.claim.values
    )
    if step and is_later and has_sum and not c.corpus.asks_past and says("later_step", step.parsed.text):
        yield LeftOut(c, step, step)


def _is_provision(c: Comparison, sentence: Sentence) -> bool:
    is_instruction = any(each.by is sentence and each.target and not each.is_guess for each in c.corpus.changes)
    is_formal = is_formality(sentence) and not says("excepts", sentence.parsed.text)
    return not (c.corpus.flaw(sentence) or is_formal or sentence.is_heading or is_instruction)


def _is_told(comparisons: Sequence[Comparison], found: LeftOut, rule: Sentence, facts: Facts) -> bool:
    """Whether the answer cites the exception, or says what it says. To repeat the asker's fact is not enough."""
    ruled = {key for each in rule.with_lead_in for key in each.parsed.keys}
    own = [t for each in found.sentences for t in each.parsed.content if t.key not in ruled and t.kind != "party"]
    words, known = facts.words_in(found.case, rule), facts.known_in(found.case, rule)
    share = share_present(own, [c.claim for c in comparisons])
    for c in comparisons:
        cited = [*(each.reference for each in c.written.cited), *(t.reference for t in c.claim.tokens if t.reference)]
        if any(each.steps and is_at(found.outcome, each) and not is_at(rule, each) for each in cited):
            return True
        if "不适用" in found.outcome.parsed.text and "不适用" in c.claim.text and found.outcome in c.evidence.whole:
            return True
        has_fact = known & labels("facts", c.claim.text) or any(presence(token, c.claim) == 1 for token in words)
        rests_on_it = not {*found.sentences, *found.outcome.items}.isdisjoint(c.evidence.core)
        if rests_on_it and (has_fact or share_present(own, [c.claim]) >= RESTS_ON / 2):
            return True
    values = [token for token in own if token.value and not presence(token, comparisons[0].question)]
    return share >= TELLS_EXCEPTION or bool(values and share_present(values, [c.claim for c in comparisons]) == 1)
