"""Sorts a claim's findings into those that are final, those that hold it, and doubts for the score to weigh.

`python -m training.reliability` measures how often each rule is right, which is what these sets rest on.
"""

from dataclasses import replace

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import share_present
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import (
    FOLLOWS_SENTENCE_SHARE,
    LEAST_COPIED_WORDS,
    LONGEST_NICKNAME,
    MOST_OF_IT,
    OWN_WORDS_OF_COPY,
    OWN_WORDS_OF_PARAPHRASE,
)
from grounding.verifier.verdict import Finding

# These state a fact about the text or the policy, whatever the wording.
_ALWAYS_FINAL = frozenset({"numeral_form", "value_conflict", "rule_error"})
# Right at least 19 times in 20 on a claim that copies its source but for the words in question.
_FINAL_IN_A_COPY = frozenset({"force", "party", "rate", "value", "widening"})
# These compare how a claim is built with how its evidence is, and a free paraphrase is built otherwise.
_DOUBTS_IN_A_PARAPHRASE = frozenset({"negation", "party", "value_field", "wording"})


def graded(c: Comparison, finding: Finding) -> Finding:
    if finding.by_model:
        return _as_doubt(finding)
    if _is_final(c, finding):
        return replace(finding, final=True)
    if finding.rule in _DOUBTS_IN_A_PARAPHRASE and is_paraphrase(c, finding) and not c.policy.look_alike_terms:
        c.signal(f"firm_{finding.rule}", 1)
        return _as_doubt(finding)
    return finding


def _as_doubt(finding: Finding) -> Finding:
    return replace(finding, by_model=True, risk="medium" if finding.risk == "high" else finding.risk)


def _is_final(c: Comparison, finding: Finding) -> bool:
    if finding.rule == "quotation":
        # A few words in quotation marks may only be a nickname, such as “买卖不破租赁”.
        quoted = c.answer[finding.start : finding.end]
        return len(quoted) > LONGEST_NICKNAME or bool(pattern("quotes", "proving").search(c.claim.text))
    return finding.rule in _ALWAYS_FINAL or (finding.rule in _FINAL_IN_A_COPY and _is_copy(c, finding))


def is_paraphrase(c: Comparison, finding: Finding) -> bool:
    """A few words among other claims, such as a short conclusion, are one too."""
    is_short = bool(c.siblings) and len(c.claim.content) <= LEAST_COPIED_WORDS
    # A value and the name of its field, as in a table's row, leave no room to paraphrase.
    if c.claim.values and len(c.claim.content) <= LEAST_COPIED_WORDS:
        return False
    is_excerpt = bool(c.siblings) and share_present(c.main.parsed.content, [c.claim]) < MOST_OF_IT
    return is_short or is_excerpt or c.is_translated or _own_words(c, finding) > OWN_WORDS_OF_PARAPHRASE


def _is_copy(c: Comparison, finding: Finding) -> bool:
    """A claim that works on the asker's figures, or joins several sentences, is no copy however few its own words."""
    has_figures = any(each.values for each in c.facts)
    if c.is_translated or has_figures or c.written.reply is not None or len(c.evidence.core) != 1:
        return False
    if share_present(c.main.parsed.content, [c.claim]) < FOLLOWS_SENTENCE_SHARE:
        return False
    # A value with no plain counterpart in the source may be a result that another prover can work out.
    if finding.rule == "value" and (finding.replacement is None or any(each.values for each in c.siblings)):
        return False
    return len(c.claim.content) >= LEAST_COPIED_WORDS and _own_words(c, finding) <= OWN_WORDS_OF_COPY


def _own_words(c: Comparison, finding: Finding) -> float:
    """The share of the claim's words that its evidence lacks, leaving aside those that the finding is about."""
    others = [token for token in c.claim.content if not finding.start <= c.claim.span(token)[0] < finding.end]
    tokens = others if others or c.is_bare else c.claim.content
    return sum(token.bulk * (1 - c.found[token]) for token in tokens) / (sum(token.bulk for token in tokens) or 1)
