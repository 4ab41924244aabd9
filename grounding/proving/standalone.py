"""Both provers in one process, for the commands that need no server."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from grounding.proving.admission import admission_of
from grounding.verifier import Policy, Submission, Verdict, verify_many
from grounding.verifier.provers.llm.prover import LlmProver, prover_settings
from grounding.verifier.verification import awaits_llm, prove
from inference.llm import LlmError, LlmSettings


def verify_with_llm(submissions: Sequence[Submission], policy: Policy) -> list[Verdict]:
    """As `verify_many`, and then with the LLM prover, if the environment names one."""
    settings = prover_settings()
    verdicts = verify_many(submissions, policy)
    if settings is None or not any(map(awaits_llm, verdicts)):
        return verdicts
    prover = _prover(settings)

    def finished(submission: Submission, verdict: Verdict) -> Verdict:
        return prove(submission, verdict, policy, prover) if awaits_llm(verdict) else verdict

    with ThreadPoolExecutor(settings.concurrency) as pool:
        return list(pool.map(finished, submissions, verdicts))


@cache
def _prover(settings: LlmSettings) -> LlmProver | LlmError:
    try:
        prover = LlmProver.connect(settings)
    except LlmError as error:
        return error
    admission = admission_of(prover)
    prover.may_release = bool(admission and admission.passed)
    return prover
