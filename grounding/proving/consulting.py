"""Takes a run that the built-in prover left open through the LLM prover, to its first verdict."""

import msgspec
from django.db import connection

from core import jobs
from core.changes import changing
from grounding.policies import load_policy
from grounding.proving.admission import admission_of, kept_result
from grounding.proving.exam import ExamResult
from grounding.proving.models import Admission, Consultation
from grounding.proving.suspension import is_suspended
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import attempt, settle_verdict
from grounding.runs.outcomes import fail_run
from grounding.runs.verdict_json import load_verdict
from grounding.runs.verdicts import citations_of, spans_of, submission_of, with_its_remarks
from grounding.verifier import Verdict
from grounding.verifier.provers.llm.prover import LlmProver, prover_settings
from grounding.verifier.verification import prove
from inference.llm import LlmError
from ingestion.snapshots.integrity import check_cited


def consult_llm(consultation_id: str) -> None:
    with jobs.leased(Consultation, consultation_id) as consultation:
        if consultation is None:
            return
        run = consultation.run
        outcome = attempt(consultation, lambda: _proven(consultation))
        with changing(run.project_id):
            if consultation.proved_by and is_suspended(run.project_id, consultation.proved_by):
                # While the model was writing. Its proofs no longer count.
                outcome, consultation.proved_by = load_verdict(consultation.verdict), ""
            kept = ("proved_by", "requests", "prompt_tokens", "completion_tokens")
            if not consultation.finish(verdict=None, **{name: getattr(consultation, name) for name in kept}):
                return
            if isinstance(outcome, Verdict):
                draft = Draft.from_json(run.draft).without_reasoning()
                settle_verdict(run, draft, with_its_remarks(run, draft, outcome))
            else:
                fail_run(run, *outcome)


def _proven(consultation: Consultation) -> Verdict:
    """Notes on the consultation what the LLM did, without saving it."""
    run = consultation.run
    submission, policy = submission_of(run, Draft.from_json(run.draft).without_reasoning()), load_policy(run.policy_id)
    prover = _prover(run.project_id)
    _free_connection()
    verdict = prove(submission, load_verdict(consultation.verdict), policy, prover)
    check_cited(run.snapshot_id, spans_of(citations_of(verdict)))
    if isinstance(prover, LlmProver):
        counts = prover.counts
        consultation.proved_by = prover.identity if any(each.proved_by == "llm" for each in verdict.claims) else ""
        consultation.requests = counts.requests
        consultation.prompt_tokens, consultation.completion_tokens = counts.prompt_tokens, counts.completion_tokens
    return verdict


def _prover(project_id: int) -> LlmProver | LlmError:
    """The server is asked each time which model it has, so that one swapped in does not inherit an admission."""
    if (settings := prover_settings()) is None:
        return LlmError("llm_not_set")
    _free_connection()
    try:
        prover = LlmProver.connect(settings)
    except LlmError as error:
        return error
    admission = _admission(prover)
    prover.may_release = bool(admission and admission.passed) and not is_suspended(project_id, prover.identity)
    prover.cache_salt = f"project-{project_id}"
    return prover


def _admission(prover: LlmProver) -> ExamResult | None:
    """The latest result, on this machine or any other."""
    shared = Admission.objects.filter(identity=prover.identity).order_by("taken_at")
    is_known = shared.exists()
    _free_connection()
    if own := kept_result(prover.identity) if is_known else admission_of(prover):
        shared.get_or_create(
            identity=own.identity, taken_at=own.taken_at, defaults={"result": msgspec.to_builtins(own)}
        )
    return latest.detail if (latest := shared.last()) else None


def _free_connection() -> None:
    """Many threads wait for the LLM at once, and would use up the database's connections."""
    if not connection.in_atomic_block:
        connection.close()
