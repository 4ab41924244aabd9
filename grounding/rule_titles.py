from core.bilingual import Bilingual
from core.localization import localized
from grounding.runs import generator_findings
from grounding.runs.verdicts import STANDING_RULE
from grounding.verifier import RULES

TITLES = {STANDING_RULE: Bilingual("原文效力", "Standing of the source"), **generator_findings.RULES, **RULES}


def rule_name(rule: str) -> Bilingual:
    """A project's own rules go by the names that it gave them."""
    return TITLES.get(rule) or Bilingual(rule, rule)


def rule_title(rule: str) -> str:
    """A rule's name for the current reader."""
    return localized(rule_name(rule))
