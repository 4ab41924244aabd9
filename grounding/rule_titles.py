from django.utils.translation import gettext as _

from grounding import remarks
from grounding.verdicts import STANDING_RULE
from grounding.verifier import RULES
from ingestion.wording import localized


def rule_title(rule: str) -> str:
    """A rule's name for the current reader. A project's own rules go by the names that it gave them."""
    return (
        _("Standing of the source")
        if rule == STANDING_RULE
        else localized(RULES.get(rule) or remarks.RULES.get(rule)) or rule
    )
