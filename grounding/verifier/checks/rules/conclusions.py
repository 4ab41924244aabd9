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
_ASKS_FAULT, _ASKS_DUTY, _ASKED_PART = (pattern(name, "proving") for name in ("asks_fault", "asks_duty", "asked_part"))
_DENIES, _OBLIGES = pattern("denies", "proving"), pattern("obliges", "proving")


def check(c: Comparison) -> Iterator[Finding]:
    if c.written.reply is None or not c.measured or pattern("asks_view", "proving").search(c.question.text):
        return
    match = _ASKED_PART.search(c.question.text.split("?")[0].rstrip("。. "))
    asked = match[0] if match else ""
    asks_fault = bool(_ASKS_FAULT.search(asked) or _ASKS_DUTY.search(asked))
    # Where the limit and the question are about different things, only the wording can settle the reply.
    measured = [each for each in c.measured if _bears_on(each, asked)]
    if not measured:
        return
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


def _bears_on(measured: Measured, asked: str) -> bool:
    """A limit that sets off a duty settles a question about that duty, and any other limit a question about a right."""
    if not _is_case(measured):
        return not _ASKS_DUTY.search(asked)
    if _OBLIGES.search(outcome := _outcome(measured)) and not _DENIES.search(outcome):
        return bool(_ASKS_DUTY.search(asked) or _ASKS_FAULT.search(asked) or not measured.is_met)
    return not _ASKS_DUTY.search(asked)


def _is_case(measured: Measured) -> bool:
    """超过30日的 marks a case, where 不得超过30日 sets a limit."""
    limit = measured.limit
    return (
        measured.bound.is_threshold
        or limit.clause[-1].text == "的"
        or any(limit.token in each.tokens for each in limit.sentence.qualifiers)
    )


def _allows(measured: Measured, asks_fault: bool) -> bool | None:
    """Whether this limit leaves the asker in the right. None where code cannot tell."""
    limit = measured.limit
    cases = [each for each in limit.sentence.qualifiers if limit.token in each.tokens]
    if not _is_case(measured):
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
