"""A period runs from the event that the source names, and from no other."""

from collections.abc import Iterator
from itertools import takewhile

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.lexicon import key_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import load, phrases
from grounding.verifier.thresholds import (
    CHINESE_EVENT_TOKENS,
    DATE_WORD_REACH,
    ENGLISH_EVENT_TOKENS,
    EVENT_CHARACTER_WEIGHT,
    EVENT_IS_TOLD,
    OTHER_EVENT_SHARE,
)
from grounding.verifier.verdict import Finding

_CHANGED = Bilingual(
    "回答从“{words}”起算，原文从“{stated}”起算：“{passage}”",
    'The answer counts from "{words}"; the source counts from "{stated}": "{passage}"',
)
_LISTS = load("terms")
_FOLLOWING, _LEADING = (frozenset(phrases(_LISTS[name])) for name in ("after_event", "before_event"))
_VAGUE = frozenset(map(key_of, phrases(_LISTS["no_event"])))


def check(c: Comparison) -> Iterator[Finding]:
    claimed = list(_events(c.claim))
    stated = {Spot(each, event[-1]): event for each in c.evidence.core if claimed for _, event in _events(each.parsed)}
    for word, event in claimed if stated else ():
        shared = max(_shared(event, theirs) for theirs in stated.values())
        c.signal("start_changed", 1 - shared)
        if shared < OTHER_EVENT_SHARE and (spot := c.best(word, list(stated))):
            theirs = stated[spot]
            is_formal = word.text in _FOLLOWING or any(
                token.key == "date" for token in c.claim.after(word)[:DATE_WORD_REACH]
            )
            is_unsaid = _shared(theirs, [token for each in c.told for token in each.content]) < EVENT_IS_TOLD
            written = spot.parsed.written(theirs[0], theirs[-1])
            yield c.finding("starting_point", event, _CHANGED, spot, stated=written, sure=is_formal and is_unsaid)


def _events(parsed: ParsedText) -> Iterator[tuple[Token, list[Token]]]:
    """Each word such as 之日起 or "after", with the words of the event that it counts from."""
    for token in parsed.tokens:
        if token.key == "after" or token.text in _FOLLOWING or token.text in _LEADING:
            side = _english_event(parsed, token) if token.text.isascii() else _chinese_event(parsed, token)
            if event := [each for each in side if each.kind in ("word", "value") and each.key not in _VAGUE]:
                yield token, event


def _opens_with_period(side: list[Token]) -> bool:
    return any(token.value and token.value.dimension == "period" for token in side[:1])


def _english_event(parsed: ParsedText, word: Token) -> list[Token]:
    after = parsed.after(word)
    counts = _opens_with_period(parsed.before(word)) or (
        word.text == "from" and any(each.key == "date" for each in after[:DATE_WORD_REACH])
    )
    side = takewhile(lambda token: token.kind not in ("connective", "force"), after)
    return list(side)[:ENGLISH_EVENT_TOKENS] if counts else []


def _chinese_event(parsed: ParsedText, word: Token) -> list[Token]:
    if word.text not in _FOLLOWING and not _opens_with_period(parsed.after(word)):
        return []
    side = takewhile(
        lambda token: token.text not in ("自", "从", "在", "于") and token.kind != "force", parsed.before(word)
    )
    return list(side)[:CHINESE_EVENT_TOKENS][::-1]


def _shared(event: list[Token], other: list[Token]) -> float:
    """1 where the two have a word in common, and less where they share only characters."""
    atoms = {atom for token in other for atom in token.atoms}
    return max(
        1.0 if each.key in atoms else EVENT_CHARACTER_WEIGHT * len(atoms.intersection(each.atoms)) / len(each.key)
        for each in event
    )
