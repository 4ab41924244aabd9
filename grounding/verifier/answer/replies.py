"""Finds the yes or no that opens an answer, and the claims that are its conclusion."""

import re
from collections.abc import Iterator

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.answer.claims import Claim
from grounding.verifier.answer.frames import STOPS
from grounding.verifier.language.wordlists import pattern, patterns
from grounding.verifier.verdict import Finding

_UNMET = Bilingual("回答说“{words}”，却没有说明是什么。", 'The answer says "{words}", but never says what they are.')
_YES, _NO, _ECHO, _ASKS_WHETHER = patterns("answers", "yes", "no", "echo", "asks_whether")
_CAVEAT, _CONDITION, _EXCEPTION = patterns("answers", "caveat", "states_condition", "states_exception")
_CONCLUDING = pattern("concluding", "answers")
_CLAUSE = re.compile(r"([^,，。.!！;；:：—]++)[,，。.!！;；:：—]*+\s*+")
_NUMBERED = re.compile(r"No\. ?\d+(?! ?(?:days|weeks|months|years|%))")
_DRAWS_CONCLUSION = re.compile(r"因此|所以|综上|(?:so|therefore)\b")


def polarity(words: str, question: str) -> bool | None:
    """True for a yes, False for a no, and None for anything else."""
    words, question = fold(words).text.strip(STOPS), fold(question).text
    if _NO.fullmatch(words):
        return False
    if _YES.fullmatch(words):
        return True
    echo = _ECHO.fullmatch(words)
    if not (echo and _ASKS_WHETHER.search(question) and echo["verb"] in question):
        return None
    return None if echo["denial"] and echo["failure"] else not (echo["denial"] or echo["failure"])


def join_reply(claims: list[Claim], question: str) -> Iterator[Finding]:
    """Joins an opening 能。 or No. to the sentence that explains it, in place."""
    first, *rest = [claim for claim in claims if claim.asserts] or [Claim(0, 0, "", [])]
    opening = _opening(first.text, question)
    if opening is None:
        return
    reply, length, body = opening
    span = first.positions[0], first.positions[length - 1] + 1
    caveat = _CAVEAT.fullmatch(fold(first.text[body:]).text.strip(STOPS))
    if caveat and not _is_made_good(caveat, rest):
        words = first.part(body, len(first.text))
        yield Finding("logic", _UNMET.format(words=words.text.rstrip("。.")), words.start, words.end, "medium")
    elif rest and (caveat or body == len(first.text)):
        joint = _joint(first.text)
        if claims.index(rest[0]) == claims.index(first) + 1:
            rest[0].start = first.start
        rest[0].prefix(first, joint)
        claims.remove(first)
        first, body = rest[0], len(first.text) + len(joint)
    first.reply, first.reply_span, first.body = reply, span, body


def _joint(reply: str) -> str:
    """A reply that is a heading has no full stop of its own."""
    stop, space = (".", " ") if reply.isascii() else ("。", "")
    return stop + space if reply[-1].isalnum() else space


def _opening(text: str, question: str) -> tuple[bool, int, int] | None:
    """The reply, where its words end, and where the text goes on. "No, it cannot." is a reply of two clauses."""
    first = None if _NUMBERED.match(text) else _CLAUSE.match(text)
    second = first and _CLAUSE.match(text, first.end())
    for clause in filter(None, (second, first)):
        if (reply := polarity(text[: clause.end(1)], question)) is not None:
            return reply, clause.end(1), clause.end()
    return None


def _is_made_good(caveat: re.Match[str], rest: list[Claim]) -> bool:
    """The claims that state the limit are checked, and the caveat stands or falls with them."""
    limit = _EXCEPTION if caveat["exception"] or caveat["exceptions"] else _CONDITION
    return any(limit.search(fold(claim.text).text) for claim in rest)


def mark_conclusions(answer: str, claims: list[Claim], listed: set[int]) -> None:
    """The first assertion, unless it is only the first of a list, and any that draws a conclusion."""
    asserting = [claim for claim in claims if claim.asserts]
    for claim in asserting:
        opening = fold(answer[claim.start : claim.end]).text.lstrip("* ")
        topic = fold(claim.context.rpartition(" / ")[2]).text
        is_first = claim is asserting[0] and (claim.start not in listed or len(asserting) == 1)
        is_drawn = _CONCLUDING.match(opening) or _DRAWS_CONCLUSION.match(opening) or _CONCLUDING.fullmatch(topic)
        claim.is_conclusion = is_first or claim.reply is not None or bool(is_drawn)
