"""A value that the source does have must be the value of the thing claimed, and not of its neighbour."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.word_presence import Spot, contest, presence, share_present
from grounding.verifier.language.bounds import admits, bound_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.verdict import Finding

_BORROWED = Bilingual(
    "“{words}”在原文中另有所指；此处原文是“{stated}”：“{passage}”",
    '"{words}" belongs to something else in the source. Here it says "{stated}": "{passage}"',
)
_MARGIN = 0.6


def is_taken(c: Comparison, token: Token, spot: Spot) -> bool:
    """Whether the question, or another value of the claim that fits it as well, already stands for the spot."""
    if presence(spot.token, c.question) and not presence(token, c.question) and c.written.reply is None:
        return True
    stated = spot.token.value
    others = [
        each
        for each in c.claim.values
        if each is not token and each.value and stated and each.value.follows_from(stated)
    ]
    return any(c.affinity(other, spot) >= c.affinity(token, spot) - _MARGIN for other in others)


def in_form_of(token: Token, twins: list[Spot]) -> Spot:
    """Of 伍佰万元 and 500万元, the one written as the claim writes its value."""
    return max(twins, key=lambda twin: any(map(str.isdigit, twin.token.text)) == any(map(str.isdigit, token.text)))


def check_field(c: Comparison, token: Token, same: Spot, rivals: list[Spot], free: list[Spot]) -> Iterator[Finding]:
    c.signal("value_elsewhere", same.sentence not in c.evidence.core)
    applies = _applies(c, same)
    instead = _other_end(c, token, same, rivals)
    if applies is False:
        instead = instead or c.best(token, [spot for spot in free if _applies(c, spot)])
    if instead:
        yield c.finding("value_field", [token], _BORROWED, instead, replace=True)
    elif not applies and (rival := c.best(token, free)) and token.value and token.value.dimension != "ordinal":
        yield from _check_rival(c, token, same, rival)


def _check_rival(c: Comparison, token: Token, same: Spot, rival: Spot) -> Iterator[Finding]:
    own, other = contest(c.around(token), same, rival)
    lead = c.lead(token, rival, same)
    c.signal("value_rival", other / (own + other + 0.5))
    if lead > 0.1 and other > own:
        is_clear = (
            (other >= 0.6 and own < 0.3 * other) or (other >= 0.4 and own < 0.1) or (lead > _MARGIN and own < other / 2)
        )
        is_clear = is_clear and (rival.sentence in c.evidence.core or c.is_bare)
        sure = (is_clear or c.takes_place_of(token, same, rival)) and not _has_own_reasons(c, token, same, rival)
        yield c.finding(
            "value_field",
            [token],
            _BORROWED,
            in_form_of(token, [rival, *c.twins(rival.token, [rival.sentence])]),
            replace=True,
            sure=sure,
        )


def _has_own_reasons(c: Comparison, token: Token, same: Spot, rival: Spot) -> bool:
    """Whether something other than nearby words ties the claim's value to its own place."""
    companions = [each for each in c.claim.values if each is not token and abs(each.place - token.place) < 8]
    if any(presence(each, same.parsed) > presence(each, rival.parsed) for each in companions):
        return True
    if same.sentence is not rival.sentence:
        # A list's item has its subject in the lead-in.
        words = [each for each in c.claim.clauses[token.clause] if each.kind == "word"]
        is_item = same.sentence.lead_in and same.sentence in c.evidence.core and rival.sentence.lead_in is None
        return bool(is_item and words) and share_present(words, parsed_texts_of([same.sentence])) == 1
    # A sentence that keeps repeating its figures, or pairs two lists, is too tangled to judge by nearness.
    if len(c.twins(rival.token, [rival.sentence])) > 2 or any(
        word in same.parsed.text for word in ("分别", "respectively")
    ):
        return True
    rates = [_rate_of(spot) for spot in (same, rival)]
    if rates[0] != rates[1] and rates[0] in c.claim.keys | c.question.keys:
        return True
    wants_limit = c.question.of_kind("bound") if c.is_bare else bound_of(c.claim, token)
    return bool(wants_limit and bound_of(same.parsed, same.token) and not bound_of(rival.parsed, rival.token))


def _rate_of(spot: Spot) -> str | None:
    """The rate that stands last before a value in its clause: the "monthly" of "monthly instalments of $500"."""
    return next((token.key for token in spot.parsed.before(spot.token) if token.kind == "rate"), None)


def _applies(c: Comparison, spot: Spot) -> bool | None:
    """Whether the asker's own figure, such as an age, is within the case that the spot belongs to."""
    figures = [token.value for token in c.question.values if token.value and not presence(token, spot.parsed)]
    clauses = range(spot.token.clause, max(spot.token.clause - 3, -1), -1)
    for figure in figures:
        if spot.token.value and figure.unit == spot.token.value.unit:
            continue
        verdicts = (admits(spot.parsed, clause, figure) for clause in clauses)
        if (verdict := next((each for each in verdicts if each is not None), None)) is not None:
            return verdict
    return None


def _other_end(c: Comparison, token: Token, same: Spot, rivals: list[Spot]) -> Spot | None:
    """The source's first day where the claim gives its last as the first, or the other way round."""
    if not (token.value and token.value.date[1]):
        return None
    asked = [end for end in ("opening", "closing") if c.is_bare and c.asks(end)]
    mine = _end_of_span(c.claim, token) or (asked[0] if len(asked) == 1 else "")
    if not mine or any(_end_of_span(twin.parsed, twin.token) in (mine, "") for twin in c.twins(same.token, c.nearby)):
        return None
    ends = (spot for spot in rivals if spot.sentence is same.sentence)
    return next((spot for spot in ends if _end_of_span(spot.parsed, spot.token) == mine), None)


def _end_of_span(parsed: ParsedText, date: Token) -> str:
    before = parsed.text[max(date.start - 20, 0) : date.start]
    for end in ("opening", "closing"):
        if pattern(f"before_{end}").search(before) or pattern(f"after_{end}").match(parsed.text, date.end):
            return end
    return ""
