"""A claim may not exchange "and" for "or", or keep only one of two things that are both needed."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import Spot, best_presence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import CLOSE_FOR_ONE_WORD, NEIGHBOUR_REACH, WORD_IS_PRESENT
from grounding.verifier.verdict import Finding

_ONE_OF_TWO = Bilingual(
    "“{words}”遗漏了须同时具备的“{stated}”：“{passage}”",
    '"{words}" leaves out "{stated}", which is also needed: "{passage}"',
)
_STRICTLY_BOTH = ("且", "并且", "并", "同时")


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("connective"):
        left, right = _joined(c.claim, token)
        between = [spot for spot in c.of_kind("connective") if _joins(spot, left, right)]
        if between and all(spot.token.key != token.key for spot in between):
            c.signal("connective_changed", 1)
            if _matters(token, between[0]):
                # "The earlier of A and B" is "A or B, whichever is earlier".
                is_new_clause = not c.claim.before(token) and any(each.kind == "force" for each in c.claim.after(token))
                sure = (
                    "whichever" not in c.claim.text
                    and not is_new_clause
                    and _is_exact(c.claim, token, between[0])
                    and c.closeness(token) > CLOSE_FOR_ONE_WORD
                )
                yield c.finding("connective", [token], DIFFERS, between[0], replace=True, sure=sure)


def check_dropped(c: Comparison) -> Iterator[Finding]:
    """Finds a copy that drops one of two requirements: 自签字之日起生效 for 自签字并盖章之日起生效."""
    content = c.main.parsed.content
    for token in c.main.parsed.of_kind("connective") if c.is_verbatim else ():
        pair, rest = content[max(token.place - 1, 0) : token.place + 1], content[token.place + 1 : token.place + 2]
        is_inside = len(pair) == 2 and rest and pair[0].clause == rest[0].clause and rest[0].key in c.claim.keys
        lost = [each for each in pair if best_presence(each, c.told) < WORD_IS_PRESENT]
        if token.text in _STRICTLY_BOTH and not token.force and is_inside and len(lost) == 1:
            yield c.finding("condition", c.whole, _ONE_OF_TWO, Spot(c.main, lost[0]))


def _joined(parsed: ParsedText, connective: Token) -> tuple[set[str], set[str]]:
    place = connective.place
    left, right = (
        parsed.content[max(place - NEIGHBOUR_REACH, 0) : place],
        parsed.content[place : place + NEIGHBOUR_REACH],
    )
    return {token.key for token in left}, {token.key for token in right}


def _joins(spot: Spot, left: set[str], right: set[str]) -> bool:
    first, second = _joined(spot.parsed, spot.token)
    return bool((left & first and right & second) or (left & second and right & first))


def _is_exact(claim: ParsedText, token: Token, spot: Spot) -> bool:
    """Whether the very words beside the connective are the same, and not only words near it."""
    mine, theirs = (
        {each.key for each in parsed.content[max(centre.place - 1, 0) : centre.place + 1]}
        for parsed, centre in ((claim, token), (spot.parsed, spot.token))
    )
    return mine == theirs


def _matters(token: Token, stated: Spot) -> bool:
    """Whether the exchange alters the meaning. In a list of what is forbidden, allowed or included, it does not."""
    is_condition = any(stated.token in each.tokens and not each.is_exception for each in stated.sentence.qualifiers)
    if token.text in _STRICTLY_BOTH or stated.token.text in _STRICTLY_BOTH:
        return True
    if token.negator or stated.token.negator or "between" in stated.parsed.text:
        return False
    return token.key == "or" or is_condition or bool(token.force and token.force.key == "must")
