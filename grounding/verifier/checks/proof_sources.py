"""The values that a proof's lines can vouch for."""

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import in_context
from grounding.verifier.governing.phrasing import says
from grounding.verifier.language.quantity import Quantity


def stated_values(c: Comparison) -> list[Quantity]:
    """Those in force. Amended ones count only for a claim that tells of the change."""
    lines = in_context(c.evidence.core)
    if _tells_of_change(c):
        return [token.value for line in lines for token in (*line.parsed.values, *line.sealed.values) if token.value]
    # An amendment repeats the value that it replaces: 由80万元提高至120万元.
    replaced = {(change.by, change.old_value.key) for change in c.corpus.changes if change.old_value}
    return [
        token.value
        for line in lines
        if c.corpus.flaw(line) != "amended"
        for token in line.parsed.values
        if token.value and (line, token.key) not in replaced
    ]


def _tells_of_change(c: Comparison) -> bool:
    governing, text = c.corpus, c.claim.text
    new_values = {change.new_value.key for change in governing.changes if change.new_value}
    looks_back = says("says_past", text) or says("says_deleted", text) or not new_values.isdisjoint(c.claim.keys)
    is_told = says("says_changed", governing.answer) or says("says_deleted", governing.answer)
    return governing.asks_past or (looks_back and is_told)
