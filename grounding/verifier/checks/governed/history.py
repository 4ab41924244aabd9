"""Tells a statement about what a term used to be from one that passes the old term off as current."""

from collections.abc import Sequence

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import best_presence, presence, share_present
from grounding.verifier.governing.changes import Change
from grounding.verifier.governing.dating import dates_in
from grounding.verifier.governing.phrasing import says
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import TELLS_NEW_TERM


def tells_history(c: Comparison, change: Change, words: Sequence[Token]) -> bool:
    """Whether the old term is given as old: it is asked for, or the answer also says what became of it."""
    clause = c.claim.clauses[words[0].clause]
    text, answer = c.claim.text[clause[0].start : clause[-1].end], c.corpus.answer
    if c.corpus.asks_past:
        return True
    if says("says_current", text) and not says("says_past", text) and not says("says_changed", c.claim.text):
        return False
    is_dated = change.effective and any(each.day <= change.effective for each in dates_in(c.claim.text) if each.day)
    if not c.question.raw and (says("says_past", c.claim.text) or (is_dated and says("until_then", c.claim.text))):
        return True
    told = [c.claim, *c.siblings]
    if change.kind == "deleted" or not change.new:
        return any(
            says("says_deleted", each.text) and (each is c.claim or says("names_provision", each.text)) for each in told
        )
    new = [change.new_value] if change.new_value else _news(change)
    is_told = share_present(new, told) >= TELLS_NEW_TERM and all(
        best_presence(token, told) for token in new[:1] if token.value
    )
    is_reversed = _is_given_as_new(c.claim, words[0]) and not any(
        _is_given_as_new(each, token) for each in told for token in each.values if token.key == new[0].key
    )
    return is_told and not is_reversed and (says("says_changed", answer) or says("says_past", answer))


def _news(change: Change) -> list[Token]:
    """What the new wording has that the old has not: its values, if it has new ones."""
    assert change.target
    (wording,) = new_wording(change)
    words = [token for token in wording.content if not presence(token, change.target.sealed)]
    return [token for token in words if token.value and token.value.dimension != "date"][:1] or words or wording.content


def _is_given_as_new(claim: ParsedText, value: Token) -> bool:
    return says("before_new_value", claim.text[: value.start])


def new_wording(change: Change) -> list[ParsedText]:
    return [ParsedText(change.wording, None, change.by.source.parties)] if change.new else []
