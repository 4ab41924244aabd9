"""A claim may not exchange "and" for "or", or keep only one of two things that are both needed."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.word_presence import Spot, best_presence, share_present
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import CLOSE_FOR_ONE_WORD, NEIGHBOUR_REACH, WORD_IS_PRESENT
from grounding.verifier.verdict import Finding

_ONE_OF_TWO = Bilingual(
    "“{words}”遗漏了与之并列的“{stated}”：“{passage}”",
    '"{words}" leaves out "{stated}", which goes with it: "{passage}"',
)
_NOT_BOTH = Bilingual(
    "“{words}”不适用于“{subject}”；原文对此另有规定：“{passage}”",
    '"{words}" is not said of "{subject}". Of that the source says: "{passage}"',
)
_ALIKE = ("都", "均", "both")
_STRICTLY_BOTH = ("且", "并且", "并", "同时")
_SINCE = frozenset({"after", "from"})
_ASKS_ALL, _GIVES_ONLY = pattern("asks_all", "proving"), pattern("gives_only", "proving")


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
    """Finds a claim that keeps one of two things that go together: 自签字之日起生效 for 自签字并盖章之日起生效."""
    parsed = c.main.parsed
    for token in parsed.of_kind("connective"):
        if lost := _lost_from_copy(c, token) or _lost_side(c, token):
            stated = parsed.written(lost[0], lost[-1])
            yield c.finding("condition", c.whole, _ONE_OF_TWO, Spot(c.main, lost[0]), stated=stated)


def check_merged(c: Comparison) -> Iterator[Finding]:
    """Finds "risk and title both pass on delivery", where each has a sentence of its own and they differ."""
    for mark in (token for token in c.claim.tokens if token.text in _ALIKE):
        runs = groupby(c.claim.before(mark), lambda token: (token.segment, token.key == "and"))
        subjects = [words for _, run in runs if (words := [token for token in run if token.kind == "word"][::-1])]
        homes = [max(c.evidence.whole, key=lambda each: share_present(words, [each.parsed])) for words in subjects]
        said = [token for token in c.claim.after(mark) if token.kind in ("word", "value", "party")]
        for words, home in zip(subjects, homes, strict=True) if len(set(homes)) == len(homes) > 1 else ():
            others = parsed_texts_of([each for each in homes if each is not home])
            lacks = [t for t in said if best_presence(t, others) == 1 and not best_presence(t, parsed_texts_of([home]))]
            instead = [
                t for t in home.parsed.content if not best_presence(t, [c.claim]) and t.kind in {e.kind for e in lacks}
            ]
            if lacks and instead and share_present(words, [home.parsed]) == 1:
                yield c.finding("connective", lacks, _NOT_BOTH, home, subject=c.claim.written(words[0], words[-1]))


def _lost_from_copy(c: Comparison, joint: Token) -> list[Token]:
    content = c.main.parsed.content
    pair, rest = content[max(joint.place - 1, 0) : joint.place + 1], content[joint.place + 1 : joint.place + 2]
    is_inside = len(pair) == 2 and rest and pair[0].clause == rest[0].clause and rest[0].key in c.claim.keys
    lost = [each for each in pair if _is_untold(c, each)]
    is_needed = joint.text in _STRICTLY_BOTH and not joint.force
    return lost if c.is_verbatim and is_needed and is_inside and len(lost) == 1 else []


def _lost_side(c: Comparison, joint: Token) -> list[Token]:
    """Both sides count in the event that a period runs from, and in a list that is given as complete."""
    parsed = c.main.parsed
    ends = [each for each in parsed.after(joint) if each.kind in ("order", "force")][:1]
    starts_period = joint.text in _STRICTLY_BOTH and any(each.key in _SINCE & c.claim.keys for each in ends)
    is_closed = _GIVES_ONLY.search(c.claim.text) and _ASKS_ALL.search(c.question.text)
    if joint.key != "and" or not (starts_period or is_closed):
        return []
    sides = parsed.before(joint)[:NEIGHBOUR_REACH], parsed.after(joint)[:NEIGHBOUR_REACH]
    for side, other in (sides, sides[::-1]):
        acts = (each for each in side if each.kind != "party")
        lost = list(takewhile(lambda each: each.kind in ("word", "value") and _is_untold(c, each), acts))
        if sum(each.bulk for each in lost) >= 1 and other and best_presence(other[0], [c.claim]) == 1:
            return sorted(lost, key=lambda each: each.start)
    return []


def _is_untold(c: Comparison, token: Token) -> bool:
    return best_presence(token, c.told) < WORD_IS_PRESENT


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
