"""What a document amends. The link is stored beside the sealed data, and each change to it is audited."""

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from ingestion.documents.standing import all_versions, standing_lost, standing_restored
from ingestion.models import Document, DocumentStatus, LinkBasis


def set_amends(document: Document, amended: Document | None, basis: LinkBasis, *, actor: Actor) -> None:
    """Say what the document amends, or that it amends nothing. What HCP finds never overrules what a person said."""
    with changing(document.project_id):
        document.refresh_from_db()
        is_overruled = basis == LinkBasis.FOUND and document.amends_basis != LinkBasis.FOUND
        if is_overruled or (document.amends, document.amends_basis) == (amended, basis):
            return
        if amended:
            _require_amendable(document, amended)
        before = document.amends
        document.amends, document.amends_basis = amended, basis
        if before != amended:
            document.amends_since = timezone.now()
        if amended and document.resembles in amended_through(amended):
            document.resembles = None
        document.save(update_fields=["amends", "amends_basis", "amends_since", "resembles"])
        _record_link(document, actor)
        if before and before != amended:
            standing_restored.send(document.project, documents=amended_through(before))
        if before != amended:
            announce_amendment(document)


def forget_amends(document: Document, *, actor: Actor) -> None:
    """Take back what a person said, so that HCP may find the link itself. Call inside `changing`."""
    if document.amends_basis != LinkBasis.FOUND:
        document.amends_basis = LinkBasis.FOUND
        document.save(update_fields=["amends_basis"])
        _record_link(document, actor)


def _require_amendable(document: Document, amended: Document) -> None:
    if amended.status in (DocumentStatus.FAILED, DocumentStatus.PURGED):
        raise RefusedError("not_in_force", _("%s is not a readable document in force.") % amended.name)
    if document in amended_through(amended):
        message = _("A document cannot amend itself, a version of itself, or its own amendment.")
        raise RefusedError("circular_amendments", message)


def _record_link(document: Document, actor: Actor) -> None:
    amended = document.amends_id and str(document.amends_id)
    record(document.project_id, "document.linked", document, actor=actor, amends=amended, basis=document.amends_basis)


def announce_amendment(document: Document) -> None:
    """Tell higher apps that text may have lapsed, if this is an amendment that can be read. Call inside `changing`."""
    if document.amends and document.status == DocumentStatus.READY:
        standing_lost.send(document.project, documents=amended_through(document.amends))


def announce_repeal(document: Document) -> None:
    """Tell higher apps that an amendment has left force, so that the text which it changed stands again."""
    if document.amends:
        standing_restored.send(document.project, documents=amended_through(document.amends))


def amended_through(document: Document) -> list[Document]:
    """What an amendment of this document bears on: its versions, and what they amend in turn."""
    found: list[Document] = []
    waiting = [document]
    while waiting:
        fresh = [version for version in all_versions(waiting.pop()) if version not in found]
        found += fresh
        waiting += [version.amends for version in fresh if version.amends]
    return found
