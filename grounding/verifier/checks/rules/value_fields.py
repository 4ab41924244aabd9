"""A value that the source does have must be the value of the thing claimed, and not of its neighbour."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.word_presence import Spot, best_presence, contest, presence, share_present
from grounding.verifier.language.bounds import admits, bound_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import (
    CASE_CLAUSES,
    COMPANION_REACH,
    DATE_CUE_CHARACTERS,
    FAIR_VALUE_SUPPORT,
    LABEL_WORDS,
    LEAST_LEAD,
    LED_SHARE,
    MOST_REPEATS_OF_VALUE,
    NO_VALUE_SUPPORT,
    OUTWEIGHED_SHARE,
    STRONG_VALUE_SUPPORT,
    VALUE_MARGIN,
    VALUE_SIGNAL_DAMPING,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding

_BORROWED = Bilingual(
    "“{words}”在原文中另有所指；此处原文是“{stated}”：“{passage}”",
    '"{words}" belongs to something else in the source. Here it says "{stated}": "{passage}"',
)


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
    return any(c.affinity(other, spot) >= c.affinity(token, spot) - VALUE_MARGIN for other in others)


def in_form_of(token: Token, spots: list[Spot]) -> Spot:
    """Of 伍佰万元 and 500万元, the one written as the claim writes its value."""
    return max(spots, key=lambda spot: any(map(str.isdigit, spot.token.text)) == any(map(str.isdigit, token.text)))


def check_field(c: Comparison, token: Token, same: Spot, rivals: list[Spot], free: list[Spot]) -> Iterator[Finding]:
    c.signal("value_elsewhere", same.sentence not in c.evidence.core)
    # Whether an amended value may be given is for the governing stage to say.
    if same.sentence.is_former or c.corpus.flaw(same.sentence) == "amended":
        return
    applies = _applies(c, same)
    instead = _other_end(c, token, same, rivals) or _under_label(c, same, free)
    if applies is False:
        instead = instead or c.best(token, [spot for spot in free if _applies(c, spot)])
    if instead:
        yield c.finding("value_field", [token], _BORROWED, instead, replace=True)
    elif not applies and (rival := c.best(token, free)) and token.value and token.value.dimension != "ordinal":
        yield from _check_rival(c, token, same, rival)


def _under_label(c: Comparison, same: Spot, rivals: list[Spot]) -> Spot | None:
    """For a label and a value, as in a table's row: the label's own value, if the claim's has nothing of that label."""
    label = c.claim.of_kind("word")
    if len(c.claim.values) > 1 or not 0 < len(label) <= LABEL_WORDS or not all(word.bulk == 1 for word in label):
        return None
    holders = [spot.sentence for spot in c.matches(same.token, c.nearby)]
    # A heading such as 租金及押金 stands over both values.
    own = [other.parsed for each in holders for other in (each, *each.lead_ins, *each.amended_by)]
    if any(best_presence(word, own) >= WORD_IS_PRESENT for word in label):
        return None
    named = (spot for spot in rivals if {word.key for word in label} <= {each.key for each in spot.clause})
    return next((spot for spot in named if not spot.sentence.is_former), None)


def _check_rival(c: Comparison, token: Token, same: Spot, rival: Spot) -> Iterator[Finding]:
    own, other = contest(c.around(token), same, rival)
    lead = c.lead(token, rival, same)
    c.signal("value_rival", other / (own + other + VALUE_SIGNAL_DAMPING))
    if lead > LEAST_LEAD and other > own:
        is_clear = (
            (other >= STRONG_VALUE_SUPPORT and own < OUTWEIGHED_SHARE * other)
            or (other >= FAIR_VALUE_SUPPORT and own < NO_VALUE_SUPPORT)
            or (lead > VALUE_MARGIN and own < other * LED_SHARE)
        )
        is_clear = is_clear and (rival.sentence in c.evidence.core or c.is_bare)
        sure = (is_clear or c.takes_place_of(token, same, rival)) and not _has_own_reasons(c, token, same, rival)
        yield c.finding(
            "value_field",
            [token],
            _BORROWED,
            in_form_of(token, [rival, *c.matches(rival.token, [rival.sentence])]),
            replace=True,
            sure=sure,
        )


def _has_own_reasons(c: Comparison, token: Token, same: Spot, rival: Spot) -> bool:
    """Whether something other than nearby words ties the claim's value to its own place."""
    companions = [
        each for each in c.claim.values if each is not token and abs(each.place - token.place) < COMPANION_REACH
    ]
    if any(presence(each, same.parsed) > presence(each, rival.parsed) for each in companions):
        return True
    if same.sentence is not rival.sentence:
        # A list's item has its subject in the lead-in.
        words = [each for each in c.claim.clauses[token.clause] if each.kind == "word"]
        is_item = same.sentence.lead_in and same.sentence in c.evidence.core and rival.sentence.lead_in is None
        return bool(is_item and words) and share_present(words, parsed_texts_of([same.sentence])) == 1
    # A sentence that keeps repeating its figures, or pairs two lists, is too tangled to judge by nearness.
    if len(c.matches(rival.token, [rival.sentence])) > MOST_REPEATS_OF_VALUE or any(
        word in same.parsed.text for word in ("分别", "respectively")
    ):
        return True
    rates = [_rate_of(spot) for spot in (same, rival)]
    if rates[0] != rates[1] and rates[0] in c.claim.keys | c.question.keys:
        return True
    wants_limit = bound_of(c.claim, token) or (c.is_bare and c.question.of_kind("bound"))
    return bool(wants_limit and bound_of(same.parsed, same.token) and not bound_of(rival.parsed, rival.token))


def _rate_of(spot: Spot) -> str | None:
    """The rate that stands last before a value in its clause: the "monthly" of "monthly instalments of $500"."""
    return next((token.key for token in spot.parsed.before(spot.token) if token.kind == "rate"), None)


def _applies(c: Comparison, spot: Spot) -> bool | None:
    """Whether the asker's own figure, such as an age, is within the case that the spot belongs to."""
    clauses = range(spot.token.clause, max(spot.token.clause - CASE_CLAUSES, -1), -1)
    for token in c.question.values:
        if not (figure := token.value) or presence(token, spot.parsed):
            continue
        is_alike = spot.token.value and figure.unit == spot.token.value.unit
        cases = [each for each in clauses[1:] if _is_about(c, token, spot, each)] if is_alike else clauses
        verdicts = (admits(spot.parsed, clause, figure) for clause in cases)
        if (verdict := next((each for each in verdicts if each is not None), None)) is not None:
            return verdict
    return None


def _is_about(c: Comparison, figure: Token, spot: Spot, case: int) -> bool:
    """两年的劳动合同 is a contract's length, and so belongs to the case, though a probation is a period too."""
    asked = {token.key for token in c.question.clauses[figure.clause] if token.kind == "word"}
    in_case, in_outcome = ({token.key for token in each} & asked for each in (spot.parsed.clauses[case], spot.clause))
    return in_case > in_outcome


def _other_end(c: Comparison, token: Token, same: Spot, rivals: list[Spot]) -> Spot | None:
    """The right date, where the claim gives a period's last day as its first, or the other way round."""
    if not (token.value and token.value.date[1]):
        return None
    asked = [end for end in ("opening", "closing") if c.is_bare and c.asks(end)]
    mine = _end_of_span(c.claim, token) or (asked[0] if len(asked) == 1 else "")
    if not mine or any(
        _end_of_span(match.parsed, match.token) in (mine, "") for match in c.matches(same.token, c.nearby)
    ):
        return None
    ends = (spot for spot in rivals if spot.sentence is same.sentence)
    return next((spot for spot in ends if _end_of_span(spot.parsed, spot.token) == mine), None)


def _end_of_span(parsed: ParsedText, date: Token) -> str:
    before = parsed.text[max(date.start - DATE_CUE_CHARACTERS, 0) : date.start]
    for end in ("opening", "closing"):
        if pattern(f"before_{end}").search(before) or pattern(f"after_{end}").match(parsed.text, date.end):
            return end
    return ""
