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
    is_told = is_told and not (change.new_value and _is_coincidence(c, change, change.new_value))
    is_reversed = _is_given_as_new(c.claim, words[0]) and not any(
        _is_given_as_new(each, token) for each in told for token in each.values if token.key == new[0].key
    )
    return is_told and not is_reversed and (says("says_changed", answer) or says("says_past", answer))


def _is_coincidence(c: Comparison, change: Change, new: Token) -> bool:
    """The answer has the new value only in a phrase of another provision: 离职前十二个月平均工资."""
    assert change.target
    told = [_phrases(each, new) for each in (c.claim, *c.siblings) if new.key in each.keys]
    others = (each for each in change.target.source.sentences if each not in (change.target, *change.sentences))
    theirs = [_phrases(each.parsed, new) for each in others if new.key in each.parsed.keys]
    own = _phrases(change.by.parsed, new)
    return bool(told) and all(len(each - own) > 1 and any(each <= other for other in theirs) for each in told)


def _phrases(parsed: ParsedText, value: Token) -> set[tuple[str, str]]:
    return {pair for pair in parsed.pairs if value.key in pair}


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
