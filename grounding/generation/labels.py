"""What pages and downloads call things."""

from django.utils.translation import gettext_lazy as _

from grounding.generation.batches import REFUSED
from grounding.models import RunStatus

OUTCOMES = {
    "found": _("Found"),
    "says_no": _("The document says no"),
    "met": _("Met"),
    "not_met": _("Not met"),
    "not_found": _("Not found"),
    "unsure": _("Unsure"),
}
STATUSES = {**dict(RunStatus.choices), REFUSED: _("Not started")}
KINDS = {
    "name": _("Copied: a name"),
    "money": _("Copied: an amount of money"),
    "date": _("Copied: a date"),
    "period": _("Copied: a period"),
    "ratio": _("Copied: a rate or share"),
    "measure": _("Copied: a measurement"),
    "text": _("Copied: a few words"),
    "clause": _("Copied: a whole sentence"),
    "composed": _("Composed: text that is verified as claims"),
    "check": _("Checklist item: met, not met or no evidence"),
    "derived": _("Derived: computed from two other fields"),
}
COUNTS = {
    "samples": _("Samples drawn"),
    "windows": _("Windows"),
    "requests": _("Requests"),
    "prompt_tokens": _("Prompt tokens"),
    "cached_tokens": _("Cached tokens"),
    "completion_tokens": _("Output tokens"),
    "reasoning_tokens": _("Reasoning tokens"),
    "retries": _("Retries"),
    "truncations": _("Cut off"),
    "malformed": _("Malformed"),
    "overflows": _("Too long for the context"),
    "quotes_dropped": _("Quotes dropped"),
}
FAULTS = {"truncated": COUNTS["truncations"], "malformed": COUNTS["malformed"], "overflow": COUNTS["overflows"]}
