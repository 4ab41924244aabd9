"""Placing a document that has just been read among the versions that the project already has."""

from django.db.models import Q, QuerySet

from audit.hashing import sha256_of
from core.bilingual import Bilingual
from ingestion.alerts import alert_admins
from ingestion.documents.file_store import DamagedError
from ingestion.documents.readings import load_reading, text_sha256
from ingestion.documents.standing import latest_version
from ingestion.documents.version_detection import are_versions, party_names, surely_replaces, title_stem
from ingestion.documents.versions import supersede
from ingestion.models import Document, DocumentStatus, Standing
from ingestion.reading.types import Reading

MOST_COMPARED = 20
PARTY_KEY_LENGTH = 8
TAKEN_AS_VERSION = Bilingual(
    "新收到的《{name}》已视为同名文档的新版本，引用已修改条文的回答将被拦截。如两者无关，请在文档页撤销。",
    "The new {name} was taken for a version of the document of that name, so answers that cite changed text are held. "
    "If the two are unrelated, undo this on its page.",
)
MAY_BE_VERSION = Bilingual(
    "《{name}》可能是《{other}》的另一版本。在您确认之前，两者均视为有效。",
    "{name} may be another version of {other}. Both stay in force until you say so.",
)


def party_keys(reading: Reading) -> list[str]:
    return sorted(sha256_of(name)[:PARTY_KEY_LENGTH] for name in party_names(reading))


def lookalike_of(document: Document, reading: Reading) -> Document | None:
    """The document in force that this one reads like a version of. Slow, so ask before taking the project's lock."""
    if document.replaces_id or document.amends_id:
        return None
    keys = party_keys(reading)
    others = _in_force(document).filter(Q(party_keys__contains=keys) | Q(party_keys__contained_by=keys))
    titles = list(others.order_by("-created_at").values_list("pk", "source", "name", "reading__title"))
    named = [pk for pk, *origin, _ in titles if origin == [document.source_id, document.name]][:MOST_COMPARED]
    stem = title_stem(reading.title)
    stems = {title: title_stem(title) for title in {row[-1] for row in titles}}
    titled = [pk for pk, *_, title in titles if stem and stems[title] == stem][:MOST_COMPARED]
    # Under another name, the same text is a copy and raises no question.
    is_candidate = Q(pk__in=named) | Q(pk__in=titled) & ~Q(reading__text_sha256=text_sha256(reading))
    candidates = others.filter(is_candidate).order_by("-created_at") if named or titled else []
    alike = {other: old for other in candidates if (old := _reading_of(other)) and are_versions(old, reading)}
    # Of two leases under one name, it is a version of the one for the same premises.
    return min(
        alike, key=lambda other: (other.pk not in named, not surely_replaces(alike[other], reading)), default=None
    )


def place_among_versions(document: Document, lookalike: Document | None) -> None:
    """Act on what is known of a document that has just been read. Call inside `changing`.

    It supersedes another only if its sender said so, or if it came later under the same name from the same source
    and the two texts leave no doubt.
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
    if lookalike and lookalike.batch != document.batch and lookalike in namesakes and _is_sure(lookalike, document):
        old, new = _by_age(lookalike, document)
        supersede(old, new, actor=None, basis="name")
        if old.reading and new.reading and old.reading.text_sha256 != new.reading.text_sha256:
            alert_admins(
                document.project, TAKEN_AS_VERSION.format(name=new.name), "document", new.pk, fragment="standing"
            )
    elif not document.amends_id and (other := lookalike or namesakes.order_by("created_at").last()):
        Document.objects.filter(pk=document.pk).update(resembles=other)
        message = MAY_BE_VERSION.format(name=document.name, other=other.name)
        alert_admins(document.project, message, "document", document.pk, fragment="standing")


def _is_sure(one: Document, other: Document) -> bool:
    old, new = map(_reading_of, _by_age(one, other))
    return bool(old and new and surely_replaces(old, new))


def _reading_of(document: Document) -> Reading | None:
    try:
        return load_reading(document.reading_id) if document.reading_id else None
    except DamagedError:
        return None


def _by_age(one: Document, other: Document) -> tuple[Document, Document]:
    """Workers need not finish reading in the order that files arrived."""
    return (other, one) if other.created_at < one.created_at and one.standing == Standing.CURRENT else (one, other)


def _in_force(document: Document) -> QuerySet[Document]:
    return Document.objects.in_force().filter(project=document.project_id).exclude(pk=document.pk)
