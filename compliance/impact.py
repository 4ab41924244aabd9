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
from grounding.models import Run, RunKind, RunStatus, StoredVerdict, Withdrawal
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import Asked, submit_run
from grounding.runs.verdicts import citations_of, spans_of
from ingestion.alerts import alert_admins
from ingestion.documents.standing import Currency, Lapse, latest_version
from ingestion.models import Document, Snapshot

AFFECTED = Bilingual(
    "有已放行的回答所依据的条文已失效，请重新核验或撤回。",
    "Some released answers rest on text that is no longer in force. Check them again or withdraw them.",
)
# An extraction's proven fields are out while its others wait. A held answer's provisional text stops by itself.
RELIED_ON = Run.OUT & (Q(status=RunStatus.RELEASED) | Q(kind=RunKind.EXTRACTION))


class Affected(NamedTuple):
    run: Run
    reason: Bilingual


def affected_runs(project: Project, documents: Iterable[Document]) -> Iterator[Affected]:
    """Newest first. A request for the law as it then stood is affected only by a misreading."""
    released = project.runs.filter(RELIED_ON).select_related("release")
    citing = released.filter(release__cited_documents__overlap=[document.pk for document in documents])
    currencies = {historical: Currency(historical=historical) for historical in (False, True)}
    for run in citing.order_by("-created_at").iterator(200):
        if lapse := lapse_of(run, currencies[run.historical]):
            yield Affected(run, lapse.reason)


def withdrawn_runs(project: Project, documents: Iterable[Document]) -> QuerySet[Run]:
    """Those that were affected, until HCP or an admin withdrew them. Newest first."""
    runs = project.runs.filter(withdrawal__in=(Withdrawal.MISREAD, Withdrawal.SOURCE_LOST, Withdrawal.OUTDATED))
    citing = runs.filter(release__cited_documents__overlap=[document.pk for document in documents])
    return citing.select_related("release").order_by("-settled_at")


def lapse_of(run: Run, currency: Currency) -> Lapse | None:
    """What has befallen the text that a run's release rests on."""
    assert run.release is not None
    return currency.lapse(run.snapshot_id, spans_of(citations_of(run.release.detail)), run.release.created_at)


def plain_draft(released: StoredVerdict) -> Draft:
    """Without the supplied citations and quotes, which point into the old text."""
    draft = Draft.from_json(released.draft)
    return Draft(draft.answer, fields=tuple(replace(field, quote=None) for field in draft.fields))


def alert_to_impact(project: Project, documents: Iterable[Document]) -> None:
    if next(affected_runs(project, documents), None):
        alert_admins(project, AFFECTED, "impact")


def check_again(run: Run, snapshot: Snapshot, *, actor: Actor) -> Run:
    """Verify the very text that was released, as a new run on this snapshot. The old run stays as it is."""
    with changing(run.project_id):
        run.refresh_from_db()
        if run.release is None or not Run.objects.filter(RELIED_ON, pk=run.pk).exists():
            raise RefusedError("run_changed", _("This run has changed in the meantime."))
        latest = [latest_version(document).pk for document in Document.objects.filter(pk__in=run.scope)]
        asked = Asked(question=run.question, messages=run.messages, metadata=run.metadata)
        asked |= Asked(scope=latest, repeats=run)
        return submit_run(run.project, snapshot.pk, plain_draft(run.release), actor=actor, **asked)
