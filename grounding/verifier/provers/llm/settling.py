"""What an LLM's opinion changes in a verdict: its objections always hold, and its checked proofs may settle doubts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Span
from grounding.verifier.checks import governed
from grounding.verifier.checks.comparison import Comparison, excerpt
from grounding.verifier.checks.proof import Checked
from grounding.verifier.governing.source import Source
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.policy import Policy
from grounding.verifier.provers.builtin.finality import is_paraphrase
from grounding.verifier.provers.llm.proofs import Edit, overlaps
from grounding.verifier.provers.llm.reply import Opinion
from grounding.verifier.thresholds import CHECKED_PROOF_CONFIDENCE, LEFT_IF_UNSETTLED
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Verdict
from inference.llm import LlmError

_OBJECTS = Bilingual("大模型对此有异议：{problem}", "The LLM objects: {problem}")
_OVERLOOKED = Bilingual(
    "大模型认为回答遗漏了会改变结论的条款：“{passage}”",
    'The LLM finds that the answer overlooks a provision: "{passage}"',
)
_NO_OPINION = Bilingual("大模型未能给出证明。", "The LLM gave no proof. ")
# These are about the caller's citations, the source's state or the project's rules, not about what a claim means.
_NEVER_LIFTED = frozenset({"citation", "doubtful_source", "no_claim", "numeral_form", "rule_error", "similarity"})
# Where the built-in prover is sure of one of these, it is seldom wrong unless it has read the wrong text.
_SELDOM_WRONG = frozenset({"allegation", "condition", "exception", "force", "incomplete", "negation"})
_OPEN = ("unproven", "refuted")


def with_objections(verdict: Verdict, opinion: Opinion) -> Verdict:
    findings = list(_objections(verdict, opinion))
    objected = [each.span for each in opinion.sentences if each.problem]
    claims = [_doubted(claim) if _touches(claim, objected) else claim for claim in verdict.claims]
    return replace(verdict, claims=tuple(claims), findings=(*findings, *verdict.findings))


def with_failure(verdict: Verdict, error: LlmError) -> Verdict:
    """It marks a claim that is held already, if there is one, so that the proven ones stay of use."""
    claim = next((each for each in verdict.claims if each.status in _OPEN), verdict.claims[0])
    message = Bilingual(_NO_OPINION.zh + error.message.zh, _NO_OPINION.en + error.message.en)
    finding = Finding("judge", message, claim.start, claim.end, "low", by_model=True)
    return replace(verdict, findings=(*verdict.findings, finding))


def with_proofs(verdict: Verdict, checked: Sequence[Checked], opinion: Opinion, policy: Policy) -> Verdict:
    objected = [each.span for each in opinion.sentences if each.problem]
    offered = {
        claim: proof
        for claim in verdict.claims
        for proof in checked
        if proof.comparison.written.start == claim.start and claim.status in _OPEN and not _touches(claim, objected)
    }
    standing = {
        claim: proof
        for claim, proof in offered.items()
        if not (proof.findings or _is_unanswered(claim, proof, verdict))
    }
    failures = [finding for proof in offered.values() for finding in proof.findings]
    settled = with_proven(
        verdict, {claim: _proven(claim, proof, opinion.read_whole) for claim, proof in standing.items()}, policy
    )
    resting = [proof.comparison for proof in standing.values() if proof.comparison.evidence.core]
    cited = {(each.source, each.start) for claim in settled.claims for each in claim.citations}
    # The built-in prover's guess at the evidence gives way to the proof's.
    kept = [
        each
        for each in verdict.provisions
        if each.role != "evidence" or (each.citation.source, each.citation.start) in cited
    ]
    provisions = {
        (each.citation.source, each.citation.start): each
        for each in (*kept, *(governed.provisions(resting) if resting else ()))
    }
    findings = dict.fromkeys([*settled.findings, *failures])
    settled = replace(settled, findings=tuple(findings), provisions=tuple(provisions.values()))
    # Steps that end in another figure are an objection: the built-in prover may have passed a sum on the wrong base.
    others = (each for proof in checked for each in proof.other_results if each not in findings)
    return _with_doubts(settled, [replace(each, rule="judge") for each in others if not _touches(each, objected)])


def _with_doubts(verdict: Verdict, findings: Sequence[Finding]) -> Verdict:
    spans = list(map(_span, findings))
    claims = [_doubted(claim) if _touches(claim, spans) else claim for claim in verdict.claims]
    return replace(verdict, claims=tuple(claims), findings=(*findings, *verdict.findings))


def with_proven(verdict: Verdict, proven: Mapping[ClaimResult, ClaimResult], policy: Policy) -> Verdict:
    """Puts proven claims in the place of open ones, and lifts the doubts that lay on nothing else."""
    firm = [(each.start, each.end) for each in verdict.findings if not _can_be_lifted(each, policy)]
    proven = {old: new for old, new in proven.items() if not _touches(old, firm) and _meets(old, policy)}
    claims = [proven.get(claim, claim) for claim in verdict.claims]
    # An answer with no assertion is not a pass.
    if not proven or all(claim.status == "no_assertion" for claim in claims):
        return verdict
    lifted, still_open = [_span(each) for each in proven], [_span(each) for each in claims if each.status in _OPEN]
    # A doubt of an item may mark words of its lead-in, so it is not always found on its own claim.
    findings = [
        each
        for each in verdict.findings
        if not _can_be_lifted(each, policy)
        or (still_open and (_touches(each, still_open) or not _touches(each, lifted)))
    ]
    return replace(verdict, claims=tuple(claims), findings=tuple(findings)) if findings or not still_open else verdict


def with_recorded(verdict: Verdict, before: Verdict, policy: Policy) -> Verdict:
    recorded = {_span(claim): claim for claim in before.claims if claim.proved_by == "llm"}
    proven = {
        claim: recorded[_span(claim)] for claim in verdict.claims if claim.status in _OPEN and _span(claim) in recorded
    }
    objections = [each for each in before.findings if each.rule == "judge"]
    return _with_doubts(with_proven(verdict, proven, policy), objections)


def with_suggestions(verdict: Verdict, answer: str, edits: Sequence[Edit], opinion: Opinion) -> Verdict:
    """A claim gets one only if each sentence of it that the model objects to has been mended."""
    claims = []
    for claim in verdict.claims:
        own = [(start, end, words) for start, end, words in edits if claim.start <= start and end <= claim.end]
        objected = [each for each in opinion.sentences if each.problem and overlaps(each.span, _span(claim))]
        text = answer[: claim.end]
        for start, end, words in reversed(own):
            text = text[:start] + words + text[end:]
        is_mended = claim.status in _OPEN and own and len(own) == len(objected)
        claims.append(replace(claim, suggestion=text[claim.start :].strip()) if is_mended else claim)
    return replace(verdict, claims=tuple(claims))


def _is_unanswered(claim: ClaimResult, proof: Checked, verdict: Verdict) -> bool:
    """Whether the proof only points at the very text in which a rule has found a fault, and could read it well."""
    c = proof.comparison
    return any(
        any(_is_cited(c, each) for each in (fault.evidence, *claim.citations[:1])) and _is_well_read(c, fault)
        for fault in verdict.findings
        if fault.rule in _SELDOM_WRONG and not fault.by_model and _touches(fault, [_span(claim)])
    )


def _is_well_read(c: Comparison, fault: Finding) -> bool:
    """A rule misreads a claim that is built otherwise than its source."""
    # What a definition leaves out shares words with many a question that it does not bear on.
    if fault.rule == "exception" and _is_definition(c, fault.evidence):
        return False
    # No wording makes up for an exception that the proof itself finds relevant, or completes a list.
    is_left_out = (fault.rule == "exception" and _is_cited(c, fault.evidence)) or (
        fault.rule == "incomplete" and bool(pattern("asks_all", "proving").search(c.question.text))
    )
    return is_left_out or not (c.is_translated or is_paraphrase(c, fault))


def _is_cited(c: Comparison, cited: Citation | None) -> bool:
    return cited is not None and (cited.source, cited.start) in (
        (each.source.key, each.start) for each in c.evidence.core
    )


def _is_definition(c: Comparison, cited: Citation | None) -> bool:
    return cited is not None and any(
        overlaps((each.start, each.end), (cited.start, cited.end))
        for source in c.corpus.sources
        if source.key == cited.source
        for each in source.reading.definitions
        if not each.is_party
    )


def _objections(verdict: Verdict, opinion: Opinion) -> Iterator[Finding]:
    for sentence in (each for each in opinion.sentences if each.problem):
        start, end = sentence.span
        inside = [claim for claim in verdict.claims if overlaps(sentence.span, _span(claim))]
        spans = [(max(start, claim.start), min(end, claim.end)) for claim in inside] or [sentence.span]
        evidence = next((line.source.cite(line) for line in sentence.proof.lines), None)
        message = _OBJECTS.format(problem=sentence.problem)
        yield from (Finding("judge", message, *span, "high", evidence, by_model=True) for span in spans)
    whole = opinion.sentences[0].span[0], opinion.sentences[-1].span[1]
    if opinion.problem:
        yield Finding("judge", _OBJECTS.format(problem=opinion.problem), *whole, "high", by_model=True)
    for line in opinion.overlooked:
        message = _OVERLOOKED.format(passage=excerpt(line.written))
        yield Finding("judge", message, *whole, "high", line.source.cite(line), by_model=True)


def _doubted(claim: ClaimResult) -> ClaimResult:
    if claim.status in _OPEN:
        return claim
    confidence = claim.confidence * LEFT_IF_UNSETTLED
    return replace(claim, status="unproven", basis=None, proved_by=None, confidence=confidence)


def _proven(claim: ClaimResult, proof: Checked, read_whole: Sequence[Source]) -> ClaimResult:
    c = proof.comparison
    # What proves an absence is the whole document, for which its opening stands.
    lines = c.cited if c.evidence.core else [source.sentences[0] for source in read_whole]
    asserts = proof.basis != "no_assertion"
    return replace(
        claim,
        confidence=CHECKED_PROOF_CONFIDENCE,
        decay=1.0,
        citations=tuple(line.source.cite(line) for line in lines) if asserts else (),
        signals={},
        status="proven" if asserts else "no_assertion",
        basis=proof.basis,
        steps=proof.steps,
        proved_by="llm",
    )


def _can_be_lifted(finding: Finding, policy: Policy) -> bool:
    own_words = {"term": policy.look_alike_terms, "operative": policy.operative_words}
    return not (finding.final or finding.rule in _NEVER_LIFTED or own_words.get(finding.rule))


def _meets(claim: ClaimResult, policy: Policy) -> bool:
    """A project may ask for more confidence than a proof gives, or for wording close to the source's."""
    least = 0 if "similarity" in policy.disabled_rules else policy.min_similarity
    similarity = max((citation.similarity for citation in claim.citations), default=0.0)
    return policy.min_confidence <= CHECKED_PROOF_CONFIDENCE and (not least or similarity >= least)


def _span(part: ClaimResult | Finding) -> Span:
    return part.start, max(part.end, part.start + 1)


def _touches(part: ClaimResult | Finding, spans: Sequence[Span]) -> bool:
    return any(overlaps(_span(part), span) for span in spans)
