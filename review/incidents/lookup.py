"""Finding an incident, and what it is about."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Project
from core.errors import RefusedError
from grounding.models import Run, RunKind, StoredVerdict
from grounding.verifier.verdict import Citation
from ingestion.documents.file_store import DamagedError
from ingestion.models import StoredChunk
from review.decisions.passages import passage_at
from review.incidents.models import Incident, Method, Origin

ESCAPES = (Origin.SPOT_CHECK, Origin.ESCAPE)


def incidents_of(project: Project) -> QuerySet[Incident]:
    return project.incidents.select_related("document")


def load_incident(project: Project, incident_id: int) -> Incident:
    return get_object_or_404(incidents_of(project), pk=incident_id)


def about_run(run_id: UUID) -> Q:
    """Runs that shared a review share its incident."""
    return Q(run=run_id) | Q(pk__in=Incident.objects.filter(decision__task__referrals__run=run_id).values("pk"))


def incident_path(incident: Incident) -> str:
    return reverse("incident", args=[incident.project.slug, incident.pk])


def method_for(incident: Incident) -> Method:
    if incident.origin in ESCAPES:
        return Method.REPLAY
    return Method.NEW_ANSWER if incident.run.kind == RunKind.VERIFICATION else Method.REPEAT


def wrong_verdict(incident: Incident) -> StoredVerdict:
    """The verdict on the text that was wrong."""
    verdict = incident.run.release if incident.origin in ESCAPES else incident.run.verdict
    assert verdict is not None
    return verdict


def passage_of(incident: Incident) -> str:
    """The document's words at the incident's place. Empty if it has none, or if they were purged or damaged."""
    if incident.start is None or incident.end is None:
        return ""
    try:
        return passage_at(incident.run, str(incident.document_id), incident.start, incident.end).citation.quote
    except (RefusedError, DamagedError):
        return ""


def find_article(run: Run, document_id: UUID, article: str) -> Citation:
    """An article of one of the run's documents, by its label."""
    chunks = StoredChunk.objects.filter(reading__pins__snapshot=run.snapshot_id, reading__document=document_id)
    first = chunks.filter(article__iexact=article).order_by("position").first()
    if first is None:
        raise RefusedError("no_article", _("That document has no article labelled “%s”.") % article, 400)
    last = chunks.filter(provision=first.provision).latest("position")
    return passage_at(run, str(document_id), first.start, last.end).citation
