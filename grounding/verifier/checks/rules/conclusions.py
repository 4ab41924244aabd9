"""A conclusion must follow from the asker's figures: 20 days' arrears against 超过30日 is a no."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Span
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.limits import Measured, facts_in, measured_against
from grounding.verifier.checks.rules.conditions import is_ruled_out
from grounding.verifier.checks.word_presence import Spot, best_presence
from grounding.verifier.language.bounds import bound_of
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.verdict import Finding

_CONTRARY = Bilingual(
    "以“{fact}”对照原文的“{stated}”，得不出“{words}”的结论：“{passage}”",
    '"{words}" does not follow from {fact} against the source\'s "{stated}": "{passage}"',
)
_FAULT, _DUTY, _ASKS_VIEW, _ASKED_PART, _YES_OR_NO, _INFERS, _DENIES, _OBLIGES = (
    pattern(name, "proving")
    for name in ("fault", "duty", "asks_view", "asked_part", "asks_yes_or_no", "infers", "denies", "obliges")
)
_RELIEVES, _FURTHER, _PLACES = (
    pattern(name, "proving") for name in ("relieves", "further_condition", "places_in_tier")
)


@dataclass(frozen=True)
class Conclusion:
    span: Span
    about: str  # the words that it affirms or denies
    affirms: bool

    @property
    def is_of_duty(self) -> bool:
        return bool(_DUTY.search(self.about))

    @property
    def is_of_burden(self) -> bool:
        """Whether affirming it puts the asker under a duty, or in the wrong."""
        return self.is_of_duty or bool(_FAULT.search(self.about))


def check(c: Comparison) -> Iterator[Finding]:
    if not c.measured:
        return
    yield from _check_placed(c)
    if not (conclusion := _conclusion(c)):
        yield from _check_outside(c)
        return
    if not conclusion.affirms and c.evidence.core:
        yield from _check_alternative(c, conclusion)
    # Where a limit and the conclusion are about different things, only the wording can settle it.
    measured = [each for each in c.measured if _bears_on(each, conclusion) and not c.corpus.flaw(each.limit.sentence)]
    if conclusion.affirms:
        given = [c.claim, *c.siblings]
        offered = [spot.clause for spot, _ in _worded_alternatives(c) if best_presence(spot.token, given)]
        measured = [each for each in measured if each.limit.clause not in offered]
    if not measured:
        return
    # Every limit must be kept for the asker to be in the right, and one that is broken puts them in the wrong.
    is_in_the_right = conclusion.affirms != conclusion.is_of_burden
    agreeing = [each for each in measured if _allows(each, conclusion.is_of_burden) == is_in_the_right]
    if len(agreeing) == len(measured) or (agreeing and not is_in_the_right):
        c.signal("reply_follows", 1)
        return
    against = next(each for each in measured if each not in agreeing)
    # A no may rest on another of the provision's conditions, which the answer goes on to give.
    has_further = _FURTHER.search(against.limit.parsed.text) and _FURTHER.search(c.answer)
    if against.is_met and not conclusion.affirms and has_further:
        return
    yield c.finding("conclusion", conclusion.span, _CONTRARY, against.limit, risk="medium", fact=against.fact.written)


def _check_outside(c: Comparison) -> Iterator[Finding]:
    """All that the answer gives is the rule for a case which the asker's figure falls outside."""
    is_unaware = not (c.siblings or any(token.negates or token.kind == "limiting" for token in c.claim.tokens))
    outside = [each for each in c.measured if _is_case(each) and not each.is_met]
    if is_unaware and outside == c.measured and (first := outside[0]).fact.value.key not in c.claim.keys:
        yield c.finding("conclusion", c.whole, _CONTRARY, first.limit, risk="medium", fact=first.fact.written)


def _check_alternative(c: Comparison, conclusion: Conclusion) -> Iterator[Finding]:
    """A no for want of one limit, where the asker meets another that the same sentence offers after an "or"."""
    if any(each.is_met for each in c.measured):
        return
    parsed, facts = c.main.parsed, list(facts_in(c.facts))
    after_or = (token for token in parsed.values if parsed.clauses[token.clause][0].key == "or")
    untold = (Spot(c.main, token) for token in after_or if not best_presence(token, c.told))
    for met in (each for limit in untold for each in measured_against(limit, facts) if each.is_met):
        yield c.finding("conclusion", conclusion.span, _CONTRARY, met.limit, risk="medium", fact=met.fact.written)
    for offered, asked in _worded_alternatives(c):
        if not best_presence(offered.token, [c.claim, *c.siblings]):
            fact = c.question.written(asked)
            yield c.finding("conclusion", conclusion.span, _CONTRARY, offered, risk="medium", fact=fact)


def _worded_alternatives(c: Comparison) -> Iterator[tuple[Spot, Token]]:
    """The asker's words that the source offers in place of a limit: 停梯24小时以上或导致人员被困."""
    for limit in (each.limit for each in c.measured):
        for joint in (token for token in limit.clause if token.key == "or" and token.start > limit.token.start):
            words = takewhile(lambda token: token.kind == "word", limit.parsed.after(joint))
            offered = {token.key: Spot(limit.sentence, token) for token in words if token.bulk == 1}
            yield from ((offered[t.key], t) for t in c.question.content if t.key in offered and not is_ruled_out(t))


def _check_placed(c: Comparison) -> Iterator[Finding]:
    """The answer puts the asker in a tier that their figure is outside: 一年 is not 不满一年."""
    if _PLACES.search(c.claim.text) and not any(token.negates for token in c.claim.tokens if token.text != "不满"):
        tiers = {(token.key, bound.is_floor) for token in c.claim.values if (bound := bound_of(c.claim, token))}
        for each in c.measured:
            if (each.limit.token.key, each.bound.is_floor) in tiers and not each.is_met:
                yield c.finding("conclusion", c.whole, _CONTRARY, each.limit, risk="medium", fact=each.fact.written)


def draws_conclusion(c: Comparison) -> bool:
    is_reply = c.previous is None and bool(_YES_OR_NO.search(c.question.text))
    return c.written.reply is not None or is_reply or bool(_INFERS.search(c.claim.text))


def _conclusion(c: Comparison) -> Conclusion | None:
    """An opening yes or no or, where there is none, the clauses that draw the inference."""
    if c.written.reply is not None:
        asked = _ASKED_PART.search(c.question.text.split("?")[0].rstrip("。. "))
        is_plain = asked and not _ASKS_VIEW.search(c.question.text)
        return Conclusion(c.written.reply_span, asked[0], c.written.reply) if asked and is_plain else None
    inference = _INFERS.search(c.claim.text)
    tokens = [token for token in c.claim.tokens if token.start >= (inference.end() if inference else 0)]
    # Words that give a value of the source's, or a result, are checked as such.
    if not tokens or not draws_conclusion(c) or any(token.value and not c.is_asked(token) for token in tokens):
        return None
    is_denied = any(token.negates or token.kind == "limiting" for token in tokens)
    return Conclusion(c.claim.span(tokens[0], tokens[-1]), c.claim.text[tokens[0].start :], not is_denied)


def _bears_on(measured: Measured, conclusion: Conclusion) -> bool:
    """A limit that sets off a duty settles a conclusion about that duty, and any other limit one about a right."""
    if _is_case(measured) and not _DENIES.search(outcome := _outcome(measured)):
        if _OBLIGES.search(outcome) and not _RELIEVES.search(outcome):
            return conclusion.is_of_burden or not measured.is_met
        return bool(_RELIEVES.search(outcome)) or not (conclusion.is_of_duty and measured.is_met)
    return not conclusion.is_of_duty


def _is_case(measured: Measured) -> bool:
    """超过30日的 marks a case, where 不得超过30日 sets a limit."""
    limit = measured.limit
    is_qualified = any(limit.token in each.tokens and not each.is_exception for each in limit.sentence.qualifiers)
    return measured.bound.is_threshold or limit.clause[-1].text == "的" or is_qualified


def _allows(measured: Measured, is_of_burden: bool) -> bool | None:
    """Whether this limit leaves the asker in the right. None where code cannot tell."""
    limit = measured.limit
    if not _is_case(measured):
        return measured.is_met
    if any(each.excepts and limit.token in each.tokens for each in limit.sentence.qualifiers):
        return None
    # 九十日内没有行使的: the case is that the time has run out.
    is_missed = not measured.bound.is_floor and any(each.kind == "negation" for each in limit.parsed.after(limit.token))
    applies = measured.is_met != is_missed
    if _DENIES.search(_outcome(measured)):
        return None if is_of_burden and not is_missed else not applies
    # The asker wants to be in time, and wants a case that lifts a burden to apply, whatever is asked.
    is_deadline = not (measured.bound.is_floor or measured.bound.is_threshold) or measured.bound.word is limit.token
    return applies if is_deadline or _RELIEVES.search(_outcome(measured)) else applies != is_of_burden


def _outcome(measured: Measured) -> str:
    """What the source says happens in the case that the limit belongs to."""
    sentence = measured.limit.sentence
    in_cases = {token for each in sentence.qualifiers for token in each.tokens}
    clauses = [each for each in sentence.parsed.clauses if in_cases.isdisjoint(each) and each[-1].text != "的"]
    later = [each for each in clauses if each[0].start > measured.limit.token.start]
    if not later and sentence.lead_in:
        return sentence.lead_in.parsed.text
    clause = next(iter(later or clauses), None)
    return sentence.parsed.text[clause[0].start : clause[-1].end] if clause else ""
