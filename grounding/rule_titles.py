from django.utils.translation import gettext as _

from core.localization import localized
from grounding.runs import generator_findings
from grounding.runs.verdicts import STANDING_RULE
from grounding.verifier import RULES


def rule_title(rule: str) -> str:
    """A rule's name for the current reader. A project's own rules go by the names that it gave them."""
    return (
        _("Standing of the source")
        if rule == STANDING_RULE
        else localized(RULES.get(rule) or generator_findings.RULES.get(rule)) or rule
    )
