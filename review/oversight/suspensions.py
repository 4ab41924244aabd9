"""A partner's power to stop new runs on a document, or on a type of document."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Membership, Role, User
from audit.hashing import sha256_of
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from grounding.models import Run
from ingestion.models import Document
from review.decisions.passages import documents_read
from review.models import Suspension, Task
from review.notifications import notify_admins

SUSPENDED = Bilingual(
    "{name} 在任务 #{id} 中暂停了文档，相关的新请求将被拒绝。",
    "{name} ordered a suspension in task #{id}. New runs on those documents are refused.",
)


def in_force(project_id: int) -> QuerySet[Suspension]:
    return Suspension.objects.filter(project=project_id, lifted_at=None)


def suspension_on(document: Document, suspensions: Iterable[Suspension]) -> Suspension | None:
    """The first of these that covers the document, by name or by its type."""
    for suspension in suspensions:
        if suspension.document_id == document.pk or "" != suspension.document_type == document.document_type:
            return suspension
    return None


def suspend(task: Task, reason: str, *, whole_type: bool, actor: User) -> None:
    """Call inside the L3 decision that orders it."""
    assert task.document is not None
    if whole_type and not task.document.document_type:
        raise RefusedError("no_type", _("This document has no type."), 400)
    suspension = task.suspensions.create(
        project_id=task.project_id,
        document=None if whole_type else task.document,
        document_type=task.document.document_type if whole_type else "",
        reason=reason,
        ordered_by=actor,
    )
    facts = {"document": str(task.document_id), "whole_type": whole_type, "reason_sha256": sha256_of(reason)}
    record(task.project_id, "suspension.ordered", suspension, actor=actor, task=task.pk, **facts)
    notify_admins(task.project_id, SUSPENDED.format(name=actor, id=task.pk), task.get_absolute_url())


def lift_suspension(suspension: Suspension, *, actor: User) -> None:
    with changing(suspension.project_id):
        partners = Membership.objects.filter(project=suspension.project_id, roles__contains=[Role.PARTNER])
        if not partners.filter(user=actor).exists():
            raise RefusedError("partner_only", _("Only a partner can lift a suspension."), 403)
        if in_force(suspension.project_id).filter(pk=suspension.pk).update(lifted_at=timezone.now(), lifted_by=actor):
            record(suspension.project_id, "suspension.lifted", suspension, actor=actor)


def refuse_if_suspended(run: Run) -> None:
    """A run that names no documents is on all of its snapshot's."""
    for suspension in in_force(run.project_id):
        pins = run.snapshot.pins.filter(document__in=documents_read(run)) if run.scope else run.snapshot.pins.all()
        covered = Q(document__document_type=suspension.document_type)
        if suspension.document_id:
            covered = Q(document=suspension.document_id)
        if name := pins.filter(covered).values_list("document__name", flat=True).first():
            message = _("A partner has suspended %(name)s: %(reason)s (To go on without it, name the other documents.)")
            raise RefusedError("document_suspended", message % {"name": name, "reason": suspension.reason})
