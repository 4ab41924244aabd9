"""The worker's side: write a run's draft, keep the trace, and pass the draft to the verifier."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from django.utils.crypto import salted_hmac

from audit.hashing import canonical_sha256, sha256_of
from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from grounding.generation import servers
from grounding.generation.batches import feed_batch
from grounding.generation.briefing import Briefing, brief_extraction, brief_question
from grounding.generation.drafting import prompts
from grounding.generation.drafting.drafter import Drafted, Drafter
from grounding.generation.drafting.relay import Relay
from grounding.generation.drafting.template import Template
from grounding.generation.models import Batch, Exchange, Generation
from grounding.generation.quoting.follow_ups import spelt_out
from grounding.generation.quoting.quotations import quote_provisions
from grounding.models import Run, RunStatus
from grounding.policies import load_policy
from grounding.runs.generator_findings import Remarks
from grounding.runs.lifecycle import attempt, deliver_draft
from grounding.runs.outcomes import fail_run
from grounding.verifier.turns import taking_turns
from inference.llm import LlmError, LlmSettings
from inference.llm.protocol import Reply

PARAMETERS = ("temperature", "frequency_penalty", "samples", "thinking")
LONGEST_STORED_REPLY = 100_000

Failure = tuple[str, Bilingual]


@dataclass
class Writing:
    """One attempt at a draft. It changes nothing, so an evaluation can make one for a run that is never saved."""

    run: Run
    template: Template | None
    settings: LlmSettings
    first_seed: int = 1
    is_chat: bool = False
    briefing: Briefing | None = None
    drafter: Drafter | None = None
    server_said: str = ""

    def write(self) -> Drafted | Failure:
        try:
            with taking_turns():
                self.briefing = self._brief()
                if self.briefing.lopsided:
                    return "lopsided_evidence", self.briefing.lopsided
                if not self.template and not (self.settings.is_set and self.briefing.passages):
                    question, governing = spelt_out(self.run.question, self.run.earlier, self.briefing.governing)
                    return quote_provisions(self.run.snapshot, question, governing)
            return self._draft(self.briefing)
        except RefusedError as refusal:
            return refusal.code, Bilingual(refusal.message, refusal.message)
        except LlmError as error:
            servers.forget(self.settings)
            self.server_said = error.server_said
            return error.code, error.message

    def remarks(self, drafted: Drafted) -> Remarks:
        passages = self.briefing.passages if self.briefing else ()
        # An empty draft's verdict says so once, which makes a finding for each field needless.
        findings = [each for each in drafted.findings if each.risk != "low" or not drafted.draft.is_empty]
        return Remarks(tuple(findings), tuple(passage.citation for passage in passages))

    def _brief(self) -> Briefing:
        run = self.run
        if self.template:
            return brief_extraction(run.snapshot, run.scope[0], self.template)
        return brief_question(run.snapshot, run.question, run.scope, load_policy(run.policy_id), run.earlier)

    def _draft(self, briefing: Briefing) -> Drafted:
        known = servers.recently_probed(self.settings)
        # A salt for each project keeps one from learning by the clock what another has asked.
        salt = salted_hmac("llm-cache", str(self.run.project_id)).hexdigest()
        writer = partial(Relay, self.run.messages) if self.is_chat else Drafter
        self.drafter = writer(self.settings, briefing.brief, server=known, first_seed=self.first_seed, salt=salt)
        progress = Generation.objects.filter(pk=self.run.pk)
        drafted = self.drafter.draft(lambda done, total: progress.update(requests_done=done, requests_total=total))
        # A chat needs no schema, so it does not probe.
        if not known and not self.is_chat:
            servers.remember(self.settings, self.drafter.client.server)
        return drafted


def generate(run_id: str) -> None:
    with jobs.leased(Generation, run_id) as generation:
        if generation is None:
            return
        run = generation.run
        Run.objects.filter(pk=run.pk, status=RunStatus.QUEUED).update(status=RunStatus.RUNNING)
        template = generation.template.detail if generation.template else None
        writing = Writing(run, template, LlmSettings.from_environment(), is_chat=generation.is_chat)
        _settle(generation, writing, attempt(generation, writing.write))


def _settle(generation: Generation, writing: Writing, outcome: Drafted | Failure) -> None:
    run, trace = generation.run, _trace(writing, outcome)
    exchanges = _exchanges(writing.drafter) if writing.drafter else []
    with changing(run.project_id):
        if not generation.finish(None if isinstance(outcome, Drafted) else outcome, **trace):
            return
        # A purge may have ended the run meanwhile, and then none of its text may be written back.
        if Run.objects.filter(Run.UNFINISHED, pk=run.pk).exists():
            Exchange.objects.bulk_create(Exchange(generation=generation, **each) for each in exchanges)
            facts = {"template": generation.template_id, "prompt_version": generation.prompt_version}
            record(run.project_id, "run.generated", run, actor=None, sha256=canonical_sha256(exchanges), **facts)
            if isinstance(outcome, Drafted):
                deliver_draft(run, outcome.draft, writing.remarks(outcome), quoted=writing.drafter is None)
            else:
                fail_run(run, *outcome)
        if batch := Batch.objects.filter(items__run=run).first():
            feed_batch(batch)


def _trace(writing: Writing, outcome: Drafted | Failure) -> dict[str, Any]:
    if not (drafter := writing.drafter) or not writing.briefing:
        return {}
    denials = outcome.denials if isinstance(outcome, Drafted) else {}
    return {
        "model": _storable(drafter.client.server.model),
        "prompt_version": prompts.VERSION,
        "parameters": {name: getattr(writing.settings, name) for name in PARAMETERS},
        "counts": asdict(drafter.counts),
        "warnings": drafter.warnings(),
        "examples": list(writing.briefing.examples),
        "denials": {name: sha256_of(sentence) for name, sentence in denials.items()},
        "server_said": _storable(writing.server_said),
    }


def _exchanges(drafter: Drafter) -> list[dict[str, Any]]:
    def stored(sample: int, reply: Reply) -> dict[str, Any]:
        texts = {"content": _storable(reply.content), "reasoning": _storable(reply.reasoning)}
        return {"sample": sample + 1, "fault": reply.fault, **texts}

    return [
        asdict(prompt) | {"replies": [stored(*each) for each in sorted(replies, key=lambda each: each[0])]}
        for prompt, replies in drafter.sampler.exchanges.items()
    ]


def _storable(text: str) -> str:
    """PostgreSQL stores no NUL."""
    return text[:LONGEST_STORED_REPLY].replace("\0", "\ufffd")
