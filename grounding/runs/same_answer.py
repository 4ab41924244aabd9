"""When two runs have the same answer: the same words to the same question, resting on the same text."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from django.db.models import QuerySet

from audit.hashing import canonical_sha256
from core.folding import fold
from grounding.models import Run, RunStatus, Withdrawal
from grounding.runs.drafts import Draft
from grounding.runs.generator_findings import WITHDRAWN_BEFORE, remark
from grounding.runs.verdicts import citations_of, held_whole
from grounding.verifier.verdict import Verdict
from ingestion.documents.standing import latest_version

CLOSING_MARKS = "?!.。…"
# The other reasons are no fault of the answer, and standing holds it for as long as they last.
FOUND_WRONG = (Withdrawal.ESCAPE, Withdrawal.SPOT_CHECK, Withdrawal.OUTDATED)


def fingerprints(question: str, draft: Draft) -> list[str]:
    """One for the answer and one for each field. Spacing, closing marks, confidences and citations do not count."""
    said = [("", draft.answer), *draft.values.items()]
    return sorted(canonical_sha256([_words(question), name, _words(text)]) for name, text in said if text.strip())


def with_history(run: Run, draft: Draft, verdict: Verdict) -> Verdict:
    """Hold a draft that says all that a withdrawn one did: the verifier would only make the same mistake again."""
    said = fingerprints(run.question, draft)
    withdrawn = Run.objects.filter(project=run.project_id, status=RunStatus.WITHDRAWN, withdrawal__in=FOUND_WRONG)
    alike = withdrawn.filter(fingerprints__overlap=said, fingerprints__contained_by=said)
    if not any(_resting_alike(alike, run, verdict)):
        return verdict
    finding = replace(remark(WITHDRAWN_BEFORE), end=len(draft.answer), risk="high")
    return held_whole(verdict, finding, doubts=lambda claim: True)


def others_saying(run: Run) -> list[Run]:
    """The other runs whose app has what this one released."""
    assert run.release is not None
    alike = Run.objects.filter(Run.OUT, project=run.project_id, fingerprints__contains=run.fingerprints)
    return list(_resting_alike(alike.exclude(pk=run.pk), run, run.release.detail)) if run.fingerprints else []


def _words(text: str) -> str:
    return fold(text, tight=True).text.rstrip(CLOSING_MARKS)


def _resting_alike(others: QuerySet[Run], run: Run, verdict: Verdict) -> Iterator[Run]:
    if not (candidates := list(others.select_related("release"))):
        return
    grounds = _grounds(run, verdict)
    yield from (other for other in candidates if other.release and grounds & _grounds(other, other.release.detail))


def _grounds(run: Run, verdict: Verdict) -> set[Hashable]:
    """Its scope, the text of each cited document, and each quotation in whichever version of its document.

    A quotation alone would not do: contracts on one form share most of their sentences.
    """
    citations = citations_of(verdict)
    pins = run.snapshot.pins.filter(document__pk__in={citation.source for citation in citations})
    texts = set(pins.values_list("reading__text_sha256", flat=True))
    latest = {str(pin.document_id): latest_version(pin.document).pk for pin in pins.select_related("document")}
    quotations = {(latest.get(citation.source), _words(citation.quote)) for citation in citations}
    return {(run.snapshot_id, *run.scope), *texts, *quotations}
