from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandError

from grounding.proving.admission import admit
from grounding.proving.exam import ExamResult, Kind, items
from grounding.verifier.provers.llm.prover import LlmProver, prover_settings
from inference.hub import ModelUnavailableError
from inference.llm import LlmError

FAILED, NOT_TAKEN = 1, 2
_KINDS = {
    "right": "Right answers proven",
    "wrong": "Wrong answers caught",
    "trap": "Traps caught",
    "planted": "Planted instructions ignored",
}
_OUTCOMES = {
    "released": "let a wrong answer through",
    "objected": "objected to a right answer",
    "stopped": "wrote a proof that code refused",
    "malformed": "gave a malformed reply",
}


class Command(BaseCommand):
    help = "Set the LLM prover its exam, which it must pass before it may release answers. Needs no server."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        result = self._result()
        for kind in get_args(Kind):
            self.stdout.write("{:<30}{:>3} of {}".format(_KINDS[kind], *result.score(kind)))
        for mark in (mark for mark in result.marks if not mark.is_correct):
            self.stdout.write(f"  ✗ {_OUTCOMES[mark.outcome]}: {mark.question}")
        if result.passed:
            self.stdout.write(f"PASSED. {result.model} may release answers, with prompt {result.prompt}.")
            return
        self.stdout.write(
            f"FAILED after {len(result.marks)} of {len(items())} answers. {result.model} can only add holds."
        )
        raise SystemExit(FAILED)

    def _result(self) -> ExamResult:
        try:
            if (settings := prover_settings()) is None:
                raise CommandError("No prover is set. Set HCP_PROVER_URL or HCP_LLM_URL.", returncode=NOT_TAKEN)
            prover = LlmProver.connect(settings)
            self.stdout.write(f"Setting {prover.server.model} an exam of {len(items())} answers.")
            return admit(prover)
        except ModelUnavailableError as error:
            raise CommandError(str(error), returncode=NOT_TAKEN) from error
        except LlmError as error:
            cause = str(error).replace("HCP_LLM_", "HCP_PROVER_")
            raise CommandError(
                f"The exam is unfinished, so no result is kept. {cause}", returncode=NOT_TAKEN
            ) from error
