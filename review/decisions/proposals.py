"""A reviewer's text with all that is known of it, and what signing it would take."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from core.errors import RefusedError
from grounding.runs.drafts import Draft
from grounding.verifier.gate import highest
from grounding.verifier.verdict import Citation, Verdict
from ingestion.documents.file_store import DamagedError
from review.decisions.assessment import Assessment, assess
from review.decisions.citations import signed_verdict
from review.decisions.corrections import Check, check_of, held_verdict, outcome_of, run_of
from review.decisions.passages import passage_at
from review.decisions.work import Place, Work
from review.memory.keys import keys_by_part
from review.memory.recalling import signed_wordings
from review.models import Level, Outcome, Task
from review.tasks.levels import Demands, demands_at


@dataclass
class Proposal:
    """`start` is the work as it was last signed or put forward, or else as it came."""

    task: Task
    work: Work
    start: Work

    @cached_property
    def original(self) -> Draft:
        return Draft.from_json(held_verdict(self.task).draft)

    @cached_property
    def draft(self) -> Draft:
        return self.work.draft(self.original)

    @cached_property
    def check(self) -> Check | None:
        return check_of(self.task, self.draft)

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.original, self.draft)

    @property
    def is_as_proposed(self) -> bool:
        return self.task.proposal is not None and self.work.digest == self.start.digest

    @cached_property
    def passages(self) -> dict[Place, Citation]:
        """Those that the reviewer cited. One that has been purged or damaged since is left out."""
        found = {}
        for place in {place for part in self.work.parts for place in part.cited}:
            with suppress(RefusedError, DamagedError):
                found[place] = passage_at(run_of(self.task), *place).citation
        return found

    @cached_property
    def keys(self) -> dict[int, str]:
        """For each part that was in doubt as it came, the key by which that doubt is known elsewhere."""
        return keys_by_part(run_of(self.task), self.original, held_verdict(self.task).detail, self.work)

    @cached_property
    def assessments(self) -> list[Assessment]:
        wordings = signed_wordings(self.task.project_id, self.keys)
        checked = self.check.verdict if self.check else None
        return assess(self.work, held_verdict(self.task).detail, checked, self.passages, wordings)

    @property
    def needs_reason(self) -> bool:
        return any(each.needs_reason for each in self.assessments)

    @cached_property
    def demands(self) -> Demands:
        """The signers follow the text, up or down. The level never falls, and neither do a signed text's signers."""
        needed = demands_at(highest(each.risk for each in self.assessments))
        promised = self.task.signatures_required if self.is_as_proposed else 1
        return Demands(Level(max(self.task.signing_level, needed.level)), max(promised, needed.signatures), needed.risk)

    @cached_property
    def signed(self) -> Verdict:
        assert self.check is not None
        return signed_verdict(self.work, self.check.verdict, self.passages)
