"""Proving a claim by the signature that it already has."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from django.db.models import QuerySet

from audit.log import record
from core.errors import RefusedError
from grounding.models import Run
from grounding.policies import load_policy
from grounding.verifier.gate import highest
from grounding.verifier.verdict import Citation, ClaimResult, Verdict
from ingestion.documents.file_store import DamagedError
from review.decisions.citations import as_signed
from review.decisions.findings import findings_on
from review.decisions.passages import found_again
from review.models import SignedClaim


def standing_claims(project_id: int) -> QuerySet[SignedClaim]:
    """Most lookups find nothing, so the decisions are fetched afterwards and not joined."""
    return SignedClaim.objects.filter(project=project_id, withdrawn_at=None).prefetch_related("decision__verdict")


def recall(run: Run, verdict: Verdict, keys: Mapping[int, str]) -> tuple[Verdict, tuple[SignedClaim, ...]]:
    """The verdict without the doubts that reviewers have settled before, and the signatures that settle them."""
    if not keys:
        return verdict, ()
    remembered = standing_claims(run.project_id).filter(key__in=keys.values(), corrected=False).order_by("pk")
    signed = {each.key: each for each in remembered}
    claims, findings, used = list(verdict.claims), verdict.findings, []
    for index, key in keys.items():
        if key in signed and (citations := _citations(run, signed[key])) is not None:
            settled = findings_on(claims[index], verdict)
            claims[index] = replace(as_signed(claims[index]), citations=citations)
            findings = tuple(each for each in findings if each not in settled)
            used.append(signed[key])
    if not used or not (findings or _may_pass(run, claims)):
        return verdict, ()
    verdict = replace(verdict, claims=tuple(claims), findings=findings)
    if findings:
        # The provisional text stays as the verifier made it, so that nothing in it rests on a signature.
        return replace(verdict, risk=highest(each.risk for each in findings)), tuple(used)
    return replace(verdict, passed=True, provisional=None), tuple(used)


def _may_pass(run: Run, claims: Iterable[ClaimResult]) -> bool:
    """A finding on a shared lead-in can hold several claims. And a sign-off is asked for only once no doubt is left."""
    all_proven = all(claim.status in ("proven", "no_assertion") for claim in claims)
    return all_proven and not load_policy(run.policy_id).sign_off_high_risk


def note_reliance(run: Run, recalled: Iterable[SignedClaim]) -> None:
    """Call inside the change that stores a verdict with these in it."""
    if recalled := list(recalled):
        run.signed_claims.add(*recalled)
        decisions = sorted({each.decision.sha256 for each in recalled})
        tasks = sorted({each.decision.task_id for each in recalled})
        record(run.project_id, "run.signatures_recalled", run, actor=None, tasks=tasks, decisions=decisions)


def rests_on_withdrawn(run: Run) -> bool:
    return run.signed_claims.filter(withdrawn_at__isnull=False).exists()


def signed_wordings(project_id: int, keys: Mapping[int, str]) -> dict[int, str]:
    """What reviewers last signed in place of each of these doubts."""
    corrections = standing_claims(project_id).filter(key__in=keys.values(), corrected=True).order_by("pk")
    wordings = {each.key: each.text for each in corrections}
    return {index: wordings[key] for index, key in keys.items() if key in wordings}


def _citations(run: Run, signed: SignedClaim) -> tuple[Citation, ...] | None:
    """What the reviewers cited, as this run's snapshot has it. None if any of it has changed or is out of scope."""
    claims = (claim for claim in signed.verdict.detail.claims if (claim.start, claim.end) == (signed.start, signed.end))
    with suppress(RefusedError, DamagedError):
        for claim in claims:
            return tuple(found_again(run, citation) for citation in claim.citations)
    return None
