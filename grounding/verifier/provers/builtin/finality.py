"""Sorts a claim's findings into those that are final, those that hold it, and doubts for the score to weigh.

`python -m training.reliability` measures how often each rule is right, which is what these sets rest on.
"""

from dataclasses import replace

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.thresholds import NEAR_COPY_UNCOVERED
from grounding.verifier.verdict import Finding

# These compare how a claim is built with how its evidence is, and a free paraphrase is built otherwise.
STRUCTURAL = frozenset(
    {
        *("comparator", "condition", "connective", "fit", "force", "negation", "operative", "party", "rate"),
        *("starting_point", "term", "value_field", "widening", "wording"),
    }
)
# Right at least 19 times in 20 on a claim that nearly copies its source.
_FINAL_IN_A_COPY = frozenset(
    {"value", "value_field", "party", "force", "negation", "comparator", "rate", "term", "name"}
)
# These state a fact about the text or the policy, whatever the wording.
_ALWAYS_FINAL = frozenset({"quotation", "numeral_form", "value_conflict", "rule_error"})
# In a paraphrase these are right more often than not, so the claim waits for a better proof.
_HOLDING = frozenset({"value_field", "term", "rate", "starting_point", "comparator", "fit"})


def is_near_copy(c: Comparison) -> bool:
    """A claim that applies its source to the asker's figures is no copy, however few its own words."""
    uncovered = c.signals.get("uncovered", 0.0)
    return uncovered <= NEAR_COPY_UNCOVERED and not c.is_translated and not any(map(c.is_asked, c.claim.values))


def graded(c: Comparison, finding: Finding) -> Finding:
    if finding.by_model:
        return replace(finding, risk="medium" if finding.risk == "high" else finding.risk)
    if finding.rule in _ALWAYS_FINAL:
        return replace(finding, final=True)
    if is_near_copy(c):
        is_calculated = bool(c.question.values) or "=" in c.claim.text
        return replace(finding, final=finding.final or (finding.rule in _FINAL_IN_A_COPY and not is_calculated))
    if finding.rule in STRUCTURAL - _HOLDING and not (
        finding.final or c.policy.look_alike_terms or c.policy.operative_words
    ):
        c.signal("firm_doubt", 1)
        return replace(finding, by_model=True, replacement=None, risk="medium")
    return finding
