"""Released answers that rested on text which is no longer in force."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Actor, Project
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from grounding.models import Run, RunStatus
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import submit_run
from grounding.runs.verdicts import citations_of
from grounding.verifier.verdict import Verdict
from ingestion.alerts import alert_admins
from ingestion.documents.standing import Currency, Span, latest_version
from ingestion.models import Document, Snapshot

AFFECTED = Bilingual(
    "有已放行的回答所依据的条文已失效，请重新核验或撤回。",
    "Some released answers rest on text that is no longer in force. Check them again or withdraw them.",
)


class Affected(NamedTuple):
    run: Run
    reason: Bilingual


def lapsed_documents(project: Project) -> QuerySet[Document]:
    lapsed = Q(superseded_by__isnull=False) | Q(withdrawn_at__isnull=False) | Q(source__revoked_at__isnull=False)
    return project.documents.filter(lapsed)


def affected_runs(project: Project, documents: Iterable[Document]) -> Iterator[Affected]:
    """Newest first. A request for the law as it then stood is never affected."""
    ids = {str(document.pk) for document in documents}
    released = project.runs.filter(status=RunStatus.RELEASED, historical=False)
    citing = released.filter(release__cited_documents__overlap=list(ids)).select_related("release")
    currency = Currency()
    for run in citing.order_by("-created_at").iterator(200):
        assert run.release is not None
        if reason := currency.objection(run.snapshot_id, _spans_in(run.release.detail, ids)):
            yield Affected(run, reason)


def _spans_in(verdict: Verdict, document_ids: set[str]) -> list[Span]:
    return [(cited.source, cited.start, cited.end) for cited in citations_of(verdict) if cited.source in document_ids]


def alert_to_impact(project: Project, documents: Iterable[Document]) -> None:
    if next(affected_runs(project, documents), None):
        alert_admins(project, AFFECTED, "impact")


def check_again(run: Run, snapshot: Snapshot, *, actor: Actor) -> Run:
    """Verify the very text that was released, as a new run on this snapshot. The old run stays as it is."""
    with changing(run.project_id):
        run.refresh_from_db()
        if run.status != RunStatus.RELEASED or run.release is None:
            raise RefusedError("run_changed", _("This run has changed in the meantime."))
        released = Draft.from_json(run.release.draft)
        # Supplied citations and quotes point into the old text.
        draft = Draft(released.answer, fields=tuple(replace(field, quote=None) for field in released.fields))
        latest = [latest_version(document).pk for document in Document.objects.filter(pk__in=run.scope)]
        question = "" if run.quoted else run.question
        return submit_run(run.project, snapshot.pk, draft, actor=actor, question=question, scope=latest, repeats=run)
