"""What has happened to a task, told from its audit events."""

from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from audit.hashing import sha256_of
from audit.log import reference
from audit.models import AuditEvent
from grounding.runs.drafts import Draft
from review.decisions.corrections import held_verdict
from review.decisions.findings import field_label
from review.decisions.wording import changes
from review.decisions.working_copies import current_work, starting_work, working_copy
from review.models import Signature, Task

MOST_EVENTS = 60
WORDING = {
    "task.opened": _("Opened at L%(level)s"),
    "task.joined": _("The same answer came in again"),
    "task.leased": _("%(actor)s opened it"),
    "task.signed_elsewhere": _("Settled when %(actor)s signed the same claims in task #%(task)s"),
    "task.lease_lapsed": _("Freed after lying idle"),
    "task.handed_back": _("%(actor)s handed it back"),
    "task.reassigned": _("Assigned to %(assignee)s"),
    "task.escalated": _("%(actor)s escalated it to L%(level)s"),
    "task.warned": _("Warned of the deadline"),
    "task.overdue": _("Overdue; now at L%(level)s"),
    "task.signatures_voided": _("%(actor)s edited it, which voided the earlier signature"),
    "task.cancelled": _("Cancelled"),
}


class Entry(NamedTuple):
    at: datetime
    text: str
    note: str = ""


def history_context(task: Task) -> dict[str, Any]:
    events = list(AuditEvent.objects.filter(subject=reference(task), action__in=WORDING).order_by("-pk")[:MOST_EVENTS])
    actors = {int(event.actor.removeprefix("user:")) for event in events if event.actor.startswith("user:")}
    people = User.objects.in_bulk(actors | {event.data.get("assignee") or 0 for event in events})
    notes = {sha256_of(note.text): note.text for note in task.notes.all()}
    signatures = list(task.signatures.select_related("signer", "verdict").order_by("pk"))
    entries = [_entry(event, people, notes) for event in events]
    for signature in signatures:
        text = _("%(actor)s signed: %(outcome)s") % {
            "actor": signature.signer,
            "outcome": signature.get_outcome_display(),
        }
        entries.append(Entry(signature.created_at, text))
    return {
        "history": sorted(entries),
        "unsigned": _unsigned(task),
        "handover_notes": [entry for entry in sorted(entries) if entry.note],
        "signatures": [signature for signature in signatures if signature.pk in task.signed],
        "void_signatures": [(each, _wording(task, each)) for each in signatures if each.pk not in task.signed],
    }


def _unsigned(task: Task) -> tuple[User, list[tuple[str, str]]] | None:
    """The edits that were under way when the task ended, and their author."""
    copy = None if task.is_open else working_copy(task)
    if copy is None or (work := current_work(task, copy)).digest == starting_work(task, copy).digest:
        return None
    original = held_verdict(task).draft
    return copy.author, changes(_text_of(original), _text_of(work.draft(Draft.from_json(original)).to_json()))


def _wording(task: Task, signature: Signature) -> list[tuple[str, str]]:
    """What the signer made of the answer or the plan, as changes to what came."""
    if signature.plan:
        return [("equal", "\n".join([signature.plan["conclusion"], *(a["text"] for a in signature.plan["actions"])]))]
    if signature.verdict is None:
        return []
    return changes(_text_of(held_verdict(task).draft), _text_of(signature.verdict.draft))


def _text_of(stored: object) -> str:
    draft = Draft.from_json(stored)
    return "\n".join(filter(None, [draft.answer, *(f"{field_label(each)}: {each.value}" for each in draft.fields)]))


def _entry(event: AuditEvent, people: dict[int, User], notes: dict[str, str]) -> Entry:
    actor = people.get(int(event.actor.removeprefix("user:"))) if event.actor.startswith("user:") else "HCP"
    values = {"actor": actor, "assignee": people.get(event.data.get("assignee"), "—"), "level": event.data.get("level")}
    values["task"] = event.data.get("task")
    return Entry(event.created_at, WORDING[event.action] % values, notes.get(event.data.get("note_sha256"), ""))
