"""A document's type and versions, and taking one out of force."""

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from ingestion.documents.amendments import amended_through, announce_amendment, announce_repeal, set_amends
from ingestion.documents.standing import (
    earlier_versions,
    later_versions,
    latest_version,
    standing_lost,
    standing_restored,
)
from ingestion.models import Document, DocumentStatus, LinkBasis, Standing


def supersede(old: Document, new: Document, *, actor: Actor, basis: str = "admin") -> None:
    with changing(old.project_id):
        old.refresh_from_db()
        new.refresh_from_db()
        if old.superseded_by_id or old.status == DocumentStatus.PURGED:
            raise RefusedError("already_superseded", _("%s has been superseded or purged already.") % old.name)
        if new.status != DocumentStatus.READY or new.standing not in (Standing.CURRENT, Standing.SUPERSEDED):
            raise RefusedError("not_in_force", _("%s is not a readable document in force.") % new.name)
        if old in (new, *later_versions(new)):
            raise RefusedError("circular_versions", _("A document cannot supersede itself or a later version."))
        _link(old, new, actor, basis)
        Document.objects.filter(Q(pk=new.pk, resembles=old) | Q(pk=old.pk, resembles=new)).update(resembles=None)
        if not new.document_type and old.document_type:
            set_type(new, old.document_type, actor=actor)
        was_stated = old.amends_basis != LinkBasis.FOUND and new.amends_basis == LinkBasis.FOUND
        if was_stated and old.amends and new not in amended_through(old.amends):
            set_amends(new, old.amends, LinkBasis(old.amends_basis), actor=actor)
        standing_lost.send(old.project, documents=[old, *earlier_versions(old)])


def undo_supersession(old: Document, *, actor: Actor) -> None:
    with changing(old.project_id):
        old.refresh_from_db()
        if old.superseded_by_id:
            _link(old, None, actor, "admin")
            standing_restored.send(old.project, documents=[old, *earlier_versions(old)])


def restore_version(document: Document, *, actor: Actor) -> None:
    """Go back to an earlier version: it leaves its place among the versions, and supersedes the newest."""
    with changing(document.project_id):
        document.refresh_from_db()
        if (newest := latest_version(document)) != document:
            _pass_on_predecessors(document, actor, "admin")
            undo_supersession(document, actor=actor)
            supersede(newest, document, actor=actor)


def withdrawn_by_purge(document: Document) -> list[Document]:
    """The versions that only this one keeps out of force. An admin can put each back."""
    if document.superseded_by_id:
        return []
    return list(document.predecessors.filter(withdrawn_at=None).exclude(status=DocumentStatus.PURGED))


def leave_versions(document: Document, *, actor: Actor) -> None:
    """Take a document that is being purged out of its versions, and revive none of them. Call inside `changing`."""
    orphans = withdrawn_by_purge(document)
    if heir := document.superseded_by or document.predecessors.exclude(status=DocumentStatus.PURGED).first():
        for amendment in document.amendments.all():
            if amendment not in amended_through(heir):
                set_amends(amendment, heir, LinkBasis(amendment.amends_basis), actor=actor)
    _pass_on_predecessors(document, actor, "purge")
    for old in orphans:
        withdraw_document(old, actor=actor)
    document.lookalikes.update(resembles=None)


def _pass_on_predecessors(document: Document, actor: Actor, basis: str) -> None:
    for old in document.predecessors.all():
        _link(old, document.superseded_by, actor, basis)


def _link(old: Document, new: Document | None, actor: Actor, basis: str) -> None:
    old.superseded_by = new
    old.save(update_fields=["superseded_by"])
    action = "document.superseded" if new else "document.supersession_undone"
    record(old.project_id, action, old, actor=actor, by=new and str(new.pk), basis=basis)


def withdraw_document(document: Document, *, actor: Actor) -> None:
    with changing(document.project_id):
        if Document.objects.filter(pk=document.pk, withdrawn_at=None).update(withdrawn_at=timezone.now()):
            record(document.project_id, "document.withdrawn", document, actor=actor)
            standing_lost.send(document.project, documents=[document, *earlier_versions(document)])
            announce_repeal(document)


def reinstate_document(document: Document, *, actor: Actor) -> None:
    with changing(document.project_id):
        if Document.objects.filter(pk=document.pk, withdrawn_at__isnull=False).update(withdrawn_at=None):
            record(document.project_id, "document.reinstated", document, actor=actor)
            standing_restored.send(document.project, documents=[document, *earlier_versions(document)])
            announce_amendment(document)


def set_type(document: Document, document_type: str, *, actor: Actor) -> None:
    with changing(document.project_id):
        document.document_type = document_type
        document.save(update_fields=["document_type"])
        record(document.project_id, "document.type_set", document, actor=actor, type=document_type)


def keep_apart(document: Document, *, actor: Actor) -> None:
    """Say that the document is no version of the one that it resembles."""
    with changing(document.project_id):
        if Document.objects.filter(pk=document.pk, resembles__isnull=False).update(resembles=None):
            record(document.project_id, "document.kept_apart", document, actor=actor)
