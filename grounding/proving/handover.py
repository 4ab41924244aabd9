"""Passes a run from the built-in prover to the LLM, so that no worker with models in memory waits for a server."""

from core.changes import changing
from grounding.models import Run
from grounding.proving.models import Consultation
from grounding.runs.verdict_json import verdict_json
from grounding.verifier import Verdict
from grounding.verifier.provers.llm.prover import prover_settings
from grounding.verifier.verification import awaits_llm
from inference.hub import ModelUnavailableError


def handed_to_llm(run: Run, verdict: Verdict) -> bool:
    """False if the verdict is the run's as it stands. Otherwise the run stays unfinished until the LLM replies."""
    if not (awaits_llm(verdict) and _is_set()):
        return False
    with changing(run.project_id):
        if run.put_off(None):
            Consultation.objects.create(run=run, verdict=verdict_json(verdict)).wake_worker()
    return True


def _is_set() -> bool:
    try:
        return prover_settings() is not None
    except ModelUnavailableError:
        # The consultation will fail the run, and say which setting is wrong.
        return True
