"""Taking a brief through the model to a draft."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from core.bilingual import Bilingual
from grounding.generation.drafting.entries import Returns
from grounding.generation.drafting.prompts import Brief, room_for_lines
from grounding.generation.drafting.sampling import Sampler
from grounding.generation.drafting.settled import is_settled
from grounding.generation.drafting.template import ANSWER, FieldSpec
from grounding.generation.drafting.voting import Proposal, vote
from grounding.runs import generator_findings
from grounding.runs.drafts import MAX_ANSWER_CHARACTERS, Draft
from grounding.verifier import Field, SuppliedCitation
from grounding.verifier.verdict import Finding
from inference.llm import LlmError, LlmSettings
from inference.llm.client import Client, Counts
from inference.llm.server import Server

FEWEST_REASONING_TOKENS = 10  # a request
WARNINGS = {
    "schema_not_enforced": Bilingual(
        "该服务没有强制执行 JSON 结构，格式错误和重试会增多。HCP 仍会自行检查每项限制。",
        "The server does not enforce JSON schemas, so expect more malformed output and retries. "
        "HCP still checks every limit itself.",
    ),
    "no_reasoning": Bilingual(
        "已开启思考，但几乎没有产生推理 token。请确认模型支持思考，且 vLLM 启动时带有 --reasoning-parser。",
        "Thinking is on, but yielded next to no reasoning tokens. "
        "Check that the model can think, and that vLLM was started with --reasoning-parser.",
    ),
    "reasoning_estimated": Bilingual(
        "该服务不统计推理 token，此处的数量为估算。",
        "The server does not count reasoning tokens, so that count is an estimate.",
    ),
}


@dataclass(frozen=True)
class Drafted:
    draft: Draft
    findings: tuple[Finding, ...] = ()
    denials: dict[str, str] = field(default_factory=dict)  # the sentence that says no, by field


class Drafter:
    """Keeps its counts and exchanges even when the server fails."""

    def __init__(
        self, settings: LlmSettings, brief: Brief, *, server: Server | None = None, first_seed: int = 1, salt: str = ""
    ) -> None:
        self.counts = Counts()
        self.client = Client(settings, self.counts, cache_salt=salt)
        self.sampler = Sampler(self.client, brief, first_seed)
        self._known = server

    def draft(self, report: Callable[[int, int], object] = lambda done, total: None) -> Drafted:
        """Slow. `report` hears of progress on the caller's thread, where it may use the database."""
        with ThreadPoolExecutor(1) as thread:
            sampling = thread.submit(asyncio.run, self._sample())
            while wait([sampling], timeout=1).not_done:
                report(self.sampler.done, self.sampler.total)
            sampling.result()
        brief = self.sampler.brief
        returns = {spec: Returns() for spec in brief.fields}
        for response in self.sampler.responses:
            returns[response.spec].add(response, brief)
        self.counts.quotes_dropped = sum(each.quotes_dropped for each in returns.values())
        proposals = {spec: vote(spec, each, self.counts.samples) for spec, each in returns.items()}
        return _answer(proposals[ANSWER]) if brief.question else _extraction(proposals, brief)

    async def _sample(self) -> None:
        async with aclosing(self.client):
            self.client.server = self._known or await self.client.probe()
            self.sampler.brief = as_sent(self.sampler.brief, self.client.server)
            try:
                await self.sampler.run()
            except ExceptionGroup as group:
                first: BaseException = group
                while isinstance(first, ExceptionGroup):
                    first = first.exceptions[0]
                raise (first if isinstance(first, LlmError) else group) from None

    def warnings(self) -> list[str]:
        counts = self.counts
        is_thoughtless = (
            counts.completion_tokens and counts.reasoning_tokens < FEWEST_REASONING_TOKENS * counts.requests
        )
        raised = {
            "schema_not_enforced": self.client.server.enforces_schemas is False,
            "no_reasoning": self.client.settings.thinking and is_thoughtless,
            "reasoning_estimated": self.client.reasoning_is_estimated,
        }
        return [code for code, is_raised in raised.items() if is_raised]


def as_sent(brief: Brief, server: Server) -> Brief:
    """A document is read whole. A question gets as many whole provisions as one window holds, best first."""
    if not brief.question:
        return brief
    room, kept = room_for_lines(brief, server), 0
    provisions = [(line.paper, line.chunk.provision) for line in brief.lines]
    for count, line in enumerate(brief.lines, start=1):
        room -= line.tokens
        if room < 0 and kept:
            break
        if provisions[count - 1] not in provisions[count : count + 1]:
            kept = count
    return replace(brief, lines=brief.lines[:kept])


def _answer(proposals: list[Proposal]) -> Drafted:
    entries = [proposal.entry for proposal in proposals if proposal.entry]
    findings = {finding.rule: finding for proposal in proposals for finding in _findings(proposal, None)}
    answer = "\n".join(entry.value for entry in entries)
    if len(answer) > MAX_ANSWER_CHARACTERS:
        return Drafted(Draft(""), (generator_findings.remark(generator_findings.UNREAD),))
    # The verifier holds an answer for any citation that it does not rest on, and models also quote for context.
    quotes = [entry.main_quote for entry in entries if entry.quotes]
    citations = [SuppliedCitation(at.text, start=at.start, end=at.end, source=at.line.paper.key) for at in quotes]
    return Drafted(Draft(answer, tuple(citations)), tuple(findings.values()))


def _extraction(proposals: dict[FieldSpec, list[Proposal]], brief: Brief) -> Drafted:
    fields, findings, denials = [], [], {}
    for spec, offered in proposals.items():
        is_numbered = len(offered) > 1 or (spec.most > 1 and offered[0].entry is not None)
        for number, proposal in enumerate(offered, start=1):
            name = f"{spec.name}[{number}]" if is_numbered else spec.name
            fields.append(_field(name, spec, proposal, brief))
            findings += _findings(proposal, name)
            if proposal.entry is None and not proposal.doubts and not spec.optional:
                findings.append(generator_findings.remark(generator_findings.NOT_FOUND, name))
            if proposal.entry and proposal.entry.status == "says_no":
                denials[name] = proposal.entry.value
    return Drafted(Draft("", fields=tuple(fields)), tuple(findings), denials)


def _field(name: str, spec: FieldSpec, proposal: Proposal, brief: Brief) -> Field:
    label, entry = spec.label.in_language(brief.language), proposal.entry
    if entry is None:
        return Field(name, "", label=label)
    quote = entry.main_quote.sentence().text if entry.quotes else None
    field = Field(name, entry.value, quote, entry.confidence, label)
    papers = list(dict.fromkeys(line.paper for line in brief.lines))
    is_sure = entry.status == "found" and entry.quotes and not proposal.doubts
    return field.as_settled() if is_sure and is_settled(spec, entry.main_quote, brief.fields, papers) else field


def _findings(proposal: Proposal, field: str | None) -> list[Finding]:
    rival = {generator_findings.DISAGREEMENT: proposal.rival.citation} if proposal.rival else {}
    return [
        replace(generator_findings.remark(rule, field), evidence=rival.get(rule)) for rule in sorted(proposal.doubts)
    ]
