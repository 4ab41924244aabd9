"""Sorts a claim's findings into those that are final, those that hold it, and doubts for the score to weigh.

`python -m training.reliability` measures how often each rule is right, which is what these sets rest on.
"""

from dataclasses import replace

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.thresholds import LEAST_COPIED_WORDS, OWN_WORDS_OF_COPY, OWN_WORDS_OF_PARAPHRASE
from grounding.verifier.verdict import Finding

# These state a fact about the text or the policy, whatever the wording.
_ALWAYS_FINAL = frozenset({"quotation", "numeral_form", "value_conflict", "rule_error"})
# Right at least 19 times in 20 on a claim that copies its source but for the words in question.
_FINAL_IN_A_COPY = frozenset({"force", "party", "rate", "value", "widening"})
# On a free paraphrase these are wrong so often that the model judges better.
_DOUBTS_IN_A_PARAPHRASE = frozenset({"force", "negation", "wording"})


def graded(c: Comparison, finding: Finding) -> Finding:
    if finding.rule in _ALWAYS_FINAL or (finding.rule in _FINAL_IN_A_COPY and _is_copy(c, finding)):
        return replace(finding, final=not finding.by_model)
    if (
        not finding.by_model
        and finding.rule in _DOUBTS_IN_A_PARAPHRASE
        and _own_words(c, finding) > OWN_WORDS_OF_PARAPHRASE
    ):
        c.signal("firm_doubt", 1)
        finding = replace(finding, by_model=True, replacement=None)
    return replace(finding, risk="medium") if finding.by_model and finding.risk == "high" else finding


def _is_copy(c: Comparison, finding: Finding) -> bool:
    """A claim that works on the asker's figures, or joins several sentences, is no copy however few its own words."""
    if finding.by_model or c.is_translated or c.question.values or len(c.evidence.core) != 1:
        return False
    # A value with no plain counterpart in the source may be a result that another prover can work out.
    if finding.rule == "value" and (finding.replacement is None or any(each.values for each in c.siblings)):
        return False
    return len(c.claim.content) >= LEAST_COPIED_WORDS and _own_words(c, finding) <= OWN_WORDS_OF_COPY


def _own_words(c: Comparison, finding: Finding) -> float:
    """The share of the claim's words that its evidence lacks, leaving aside those that the finding is about."""
    others = [token for token in c.claim.content if not finding.start <= c.claim.span(token)[0] < finding.end]
    tokens = others or c.claim.content
    return sum(token.bulk * (1 - c.found[token]) for token in tokens) / (sum(token.bulk for token in tokens) or 1)
