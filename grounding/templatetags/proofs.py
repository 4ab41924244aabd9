"""A verdict's codes, in words."""

from django import template
from django.utils.translation import gettext_lazy as _

from grounding.rule_titles import rule_title
from grounding.verifier.verdict import ClaimResult

STATUSES = {
    "proven": _("Proven"),
    "refuted": _("Refuted"),
    "unproven": _("Not proven"),
    "no_assertion": _("Asserts nothing"),
}
BASES = {
    "source": _("Stated in the source"),
    "calculated": _("Calculated from the source"),
    "applied": _("The source, applied to the asker's facts"),
    "absent": _("The documents are silent on it"),
}
PROVERS = {
    "rules": _("Proof by rules"),
    "model": _("Proof by the built-in model"),
    "llm": _("Proof by an LLM, checked by code"),
    "reviewer": _("Signed by a reviewer"),
}
ROLES = {
    "evidence": _("Main provision"),
    "amendment": _("Amending provision"),
    "exception": _("Exception"),
    "definition": _("Definition"),
}
SPEAKERS = {"system": _("Instructions"), "user": _("Asker"), "assistant": _("Chatbot")}

register = template.Library()
register.filter(rule_title)
register.filter("status_title", lambda status: STATUSES[status])
register.filter("role_title", lambda role: ROLES[role])
register.filter("speaker_title", lambda role: SPEAKERS[role])


@register.filter
def proof_title(claim: ClaimResult) -> str:
    titles = [BASES.get(claim.basis or ""), PROVERS.get(claim.proved_by or "")]
    return " · ".join(str(title) for title in titles if title) if claim.status == "proven" else ""
