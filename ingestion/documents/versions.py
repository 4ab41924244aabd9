"""A document's type and versions, and taking one out of force."""

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from ingestion.alerts import alert_admins
from ingestion.documents.file_store import DamagedError
from ingestion.documents.readings import load_reading, text_sha256
from ingestion.documents.standing import later_versions, latest_version, standing_lost
from ingestion.documents.version_detection import are_versions, edition_year, title_stem
from ingestion.models import Document, DocumentStatus, Standing
from ingestion.reading.types import Reading

MOST_COMPARED = 20
TAKEN_AS_VERSION = Bilingual(
    "新收到的《{name}》已视为同名文档的新版本，引用已修改条文的回答将被拦截。如两者无关，请在文档页撤销。",
    "The new {name} was taken for a version of the document of that name, so answers that cite changed text are held. "
    "If the two are unrelated, undo this on its page.",
)
MAY_BE_VERSION = Bilingual(
    "《{name}》可能是《{other}》的另一版本。在您确认之前，两者均视为有效。",
    "{name} may be another version of {other}. Both stay in force until you say so.",
)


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
        standing_lost.send(old.project, documents=[old, *earlier_versions(old)])


def undo_supersession(old: Document, *, actor: Actor) -> None:
    with changing(old.project_id):
        old.refresh_from_db()
        if old.superseded_by_id:
            _link(old, None, actor, "admin")


def leave_versions(document: Document, *, actor: Actor) -> None:
    """Make it as if this document had never superseded anything. Call inside `changing`."""
    for old in document.predecessors.all():
        _link(old, document.superseded_by, actor, "purge")
    document.lookalikes.update(resembles=None)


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


def reinstate_document(document: Document, *, actor: Actor) -> None:
    with changing(document.project_id):
        if Document.objects.filter(pk=document.pk, withdrawn_at__isnull=False).update(withdrawn_at=None):
            record(document.project_id, "document.reinstated", document, actor=actor)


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


def earlier_versions(document: Document) -> list[Document]:
    """Oldest first. One document may supersede several, as a code does the statutes that it gathers."""
    found: list[Document] = []
    generation = [document]
    while generation := [
        old for old in Document.objects.filter(superseded_by__in=generation) if old != document and old not in found
    ]:
        found = generation + found
    return found


def lookalike_of(document: Document, reading: Reading) -> Document | None:
    """The document in force that this one reads like a version of. Slow, so ask before taking the project's lock."""
    if document.replaces_id:
        return None
    others = _in_force(document).order_by("-created_at")
    candidates = list(others.filter(source=document.source_id, name=document.name)[:MOST_COMPARED])
    if stem := title_stem(reading.title):
        titled = [pk for pk, title in others.values_list("pk", "reading__title") if title_stem(title) == stem]
        # Under another name, the same text is a copy and raises no question.
        differing = others.filter(pk__in=titled).exclude(reading__text_sha256=text_sha256(reading))
        candidates += differing[:MOST_COMPARED]
    return next((other for other in candidates if _reads_alike(other, reading)), None)


def _reads_alike(other: Document, reading: Reading) -> bool:
    try:
        return other.reading_id is not None and are_versions(load_reading(other.reading_id), reading)
    except DamagedError:
        return False


def place_among_versions(document: Document, lookalike: Document | None) -> None:
    """Act on what is known of a document that has just been read. Call inside `changing`.

    It supersedes another only if its sender said so, or if it reads alike and came later under the same name
    from the same source.
    """
    document.refresh_from_db()
    if document.standing != Standing.CURRENT:
        return
    if document.replaces:
        old = latest_version(document.replaces)
        if old != document and old.status != DocumentStatus.PURGED:
            supersede(*_by_age(old, document), actor=None, basis="url" if document.origin else "sender")
        return
    namesakes = _in_force(document).filter(source=document.source_id, name=document.name, origin=document.origin)
    if lookalike and lookalike.batch != document.batch and lookalike in namesakes and _in_order(lookalike, document):
        old, new = _by_age(lookalike, document)
        supersede(old, new, actor=None, basis="name")
        if old.reading and new.reading and old.reading.text_sha256 != new.reading.text_sha256:
            alert_admins(
                document.project, TAKEN_AS_VERSION.format(name=new.name), "document", new.pk, fragment="standing"
            )
    elif other := lookalike or namesakes.order_by("created_at").last():
        Document.objects.filter(pk=document.pk).update(resembles=other)
        message = MAY_BE_VERSION.format(name=document.name, other=other.name)
        alert_admins(document.project, message, "document", document.pk, fragment="standing")


def _in_order(one: Document, other: Document) -> bool:
    """False when the later arrival is by its own account the earlier edition."""
    first, second = (each.reading_id and edition_year(load_reading(each.reading_id)) for each in _by_age(one, other))
    return not (first and second and second < first)


def _by_age(one: Document, other: Document) -> tuple[Document, Document]:
    """Workers need not finish reading in the order that files arrived."""
    return (other, one) if other.created_at < one.created_at and one.standing == Standing.CURRENT else (one, other)


def _in_force(document: Document) -> QuerySet[Document]:
    return Document.objects.in_force().filter(project=document.project_id).exclude(pk=document.pk)
