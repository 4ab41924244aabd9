"""A yes or no must follow from the asker's figures: 20 days' arrears against 超过30日 is a no."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.limits import Measured
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.verdict import Finding

_CONTRARY = Bilingual(
    "以“{fact}”对照原文的“{stated}”，得不出“{words}”的结论：“{passage}”",
    '"{words}" does not follow from {fact} against the source\'s "{stated}": "{passage}"',
)
_ASKS_FAULT, _DENIES, _ASKED_PART = (pattern(name, "proving") for name in ("asks_fault", "denies", "asked_part"))


def check(c: Comparison) -> Iterator[Finding]:
    if c.written.reply is None or not (measured := c.measured):
        return
    asked = _ASKED_PART.search(c.question.text.split("?")[0].rstrip("。. "))
    asks_fault = bool(asked and _ASKS_FAULT.search(asked[0]))
    allowed = {each: _allows(each, asks_fault) for each in measured}
    # Every limit must be kept for the asker to be in the right, and one that is broken puts them in the wrong.
    is_in_the_right = c.written.reply != asks_fault
    agreeing = [each for each in measured if allowed[each] == is_in_the_right]
    if len(agreeing) == len(measured) or (agreeing and not is_in_the_right):
        c.signal("reply_follows", 1)
        return
    against = next(each for each in measured if each not in agreeing)
    yield c.finding(
        "conclusion", c.written.reply_span, _CONTRARY, against.limit, risk="medium", fact=against.fact.written
    )


def _allows(measured: Measured, asks_fault: bool) -> bool | None:
    """Whether this limit leaves the asker in the right. None where code cannot tell."""
    limit = measured.limit
    cases = [each for each in limit.sentence.qualifiers if limit.token in each.tokens]
    if not cases and limit.clause[-1].text != "的":
        return measured.is_met
    # 九十日内没有行使的: the case is that the time has run out.
    is_missed = not measured.bound.is_floor and any(
        token.kind == "negation" for token in limit.parsed.after(limit.token)
    )
    applies = measured.is_met != is_missed
    if any(each.excepts for each in cases):
        return None
    if _DENIES.search(_outcome(measured)):
        return None if asks_fault and not is_missed else not applies
    return applies != asks_fault


def _outcome(measured: Measured) -> str:
    """What the source says happens in the case that the limit belongs to."""
    sentence = measured.limit.sentence
    in_cases = {token for each in sentence.qualifiers for token in each.tokens}
    clauses = [each for each in sentence.parsed.clauses if in_cases.isdisjoint(each) and each[-1].text != "的"]
    later = [each for each in clauses if each[0].start > measured.limit.token.start]
    if clause := next(iter(later or clauses), None):
        return sentence.parsed.text[clause[0].start : clause[-1].end]
    return sentence.lead_in.parsed.text if sentence.lead_in else ""
