"""Whether a regression run shows that something was fixed, and the words that say why."""

from collections.abc import Iterable
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.generation.results import field_of
from grounding.models import Run, RunStatus, StoredVerdict
from grounding.rule_titles import rule_name
from grounding.runs.drafts import GONE, Draft
from grounding.runs.verdicts import citations_of, with_standing
from grounding.verifier.verdict import Finding, Verdict
from review.incidents.lookup import wrong_verdict
from review.incidents.models import Incident

RELEASED = Bilingual("新回答未经修改即获放行。", "The new answer was released with no correction.")
NO_EVIDENCE = Bilingual(
    "这次没有作答，复核人确认确无依据。", "It gave no answer, and a reviewer confirmed no evidence."
)
CORRECTED = Bilingual("新回答仍须复核人修正。", "A reviewer had to correct the new answer too.")
SAME_MISTAKE = Bilingual("回答与依据均未改变，错误仍在。", "The answer and its evidence are as before, so still wrong.")
NOT_RELEASED = {
    RunStatus.REJECTED: Bilingual("新回答也被驳回。", "The new answer was rejected too."),
    RunStatus.WITHDRAWN: Bilingual("新回答已被撤回。", "The new answer has been withdrawn."),
    RunStatus.FAILED: Bilingual("核验未能完成。", "The run failed."),
}
NOW_HELD = Bilingual("错误回答现已被拦截：{rules}。", "The wrong answer is now held: {rules}.")
STILL_PASSES = Bilingual("错误回答仍能通过核验。", "The wrong answer still passes the verifier.")
NO_VERDICT = Bilingual("核验未能正常完成，结果不作数。", "The check did not run properly, so it proves nothing.")
HELD_AS_BEFORE = Bilingual(
    "拦截它的仍是当初的规则，而当初它照样被放行了，因此问题并未修复。",
    "Only the rules that held it the first time hold it now. It got out despite those, so nothing is fixed.",
)
OTHER_FIELD = Bilingual(
    "被拦截的是其他字段，出错的字段仍能通过。", "Another field is held. The wrong one still passes."
)


def run_outcome(incident: Incident, run: Run) -> tuple[bool, Bilingual]:
    if run.status == RunStatus.NO_EVIDENCE:
        return True, NO_EVIDENCE
    if run.status != RunStatus.RELEASED:
        return False, NOT_RELEASED[RunStatus(run.status)]
    assert run.release is not None
    wrong = wrong_verdict(incident)
    released, names = run.release, _at_issue(incident, wrong.draft) | _at_issue(incident, run.release.draft)
    if _said(released.draft, names) != _said(run.draft, names):
        return False, CORRECTED
    # A looser policy or another reviewer lets the same mistake through; neither mends it.
    is_same = _said(released.draft, names) == _said(wrong.draft, names)
    return (
        (False, SAME_MISTAKE) if is_same and _grounds(released, names) == _grounds(wrong, names) else (True, RELEASED)
    )


def replay_outcome(
    incident: Incident, run: Run, draft: Draft, verdict: Verdict | tuple[str, Bilingual]
) -> tuple[bool, Bilingual]:
    """It passes on a finding about the wrong part that the answer did not have when it got out."""
    if not isinstance(verdict, Verdict) or draft.answer == GONE:
        return False, NO_VERDICT
    if any(finding.rule == "rule_error" for finding in verdict.findings):
        return False, NO_VERDICT
    names = _at_issue(incident, wrong_verdict(incident).draft)
    if not (about := with_standing(run, draft, _narrowed(verdict, names)).findings):
        return False, OTHER_FIELD if verdict.findings else STILL_PASSES
    earlier = [stored.detail for stored in (run.verdict, run.release) if stored]
    overruled = {_kind(finding) for each in earlier for finding in each.findings}
    new = {finding.rule for finding in about if _kind(finding) not in overruled}
    return (True, _now_held(new)) if new else (False, HELD_AS_BEFORE)


def _narrowed(verdict: Verdict, names: set[str]) -> Verdict:
    """To these fields, if there are any."""
    if not (fields := tuple(field for field in verdict.fields if field.name in names)):
        return verdict
    findings = tuple(finding for field in fields for finding in field.findings)
    return replace(verdict, claims=(), fields=fields, findings=findings)


def _kind(finding: Finding) -> tuple[str, str | None, str]:
    # A project's own rules share one name, and differ in their message.
    return finding.rule, finding.field, finding.message.en if finding.rule == "custom" else ""


def _now_held(rules: Iterable[str]) -> Bilingual:
    names = [rule_name(rule) for rule in sorted(rules)]
    zh, en = "、".join(name.zh for name in names), ", ".join(name.en for name in names)
    return Bilingual(NOW_HELD.zh.format(rules=zh), NOW_HELD.en.format(rules=en))


def _at_issue(incident: Incident, stored_draft: object) -> set[str]:
    """The names of the draft's fields that the incident is about. None at all means the whole draft."""
    fields = Draft.from_json(stored_draft).fields if incident.field else ()
    return {each.name for each in fields if incident.field in (each.name, field_of(each.name), each.label)}


def _said(stored_draft: object, names: set[str]) -> object:
    draft = Draft.from_json(stored_draft)
    return [draft.values.get(name) for name in sorted(names)] or (draft.answer, draft.values)


def _grounds(verdict: StoredVerdict, names: set[str]) -> tuple[object, ...]:
    draft = Draft.from_json(verdict.draft)
    quotes = [field.quote for field in draft.fields if field.name in names or not names]
    if not names:
        return {citation.quote for citation in citations_of(verdict.detail)}, quotes, draft.citations
    fields = [field for field in verdict.detail.fields if field.name in names]
    return {citation.quote for field in fields for citation in field.citations}, quotes
