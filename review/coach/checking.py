"""Verifying a teaching item's right answer against its run's documents."""

from dataclasses import asdict, replace

from core import jobs
from core.changes import changing
from grounding.policies import current_policy, load_policy
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import attempt
from grounding.runs.verdicts import judge
from grounding.verifier import Field
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.qualifiers import find_qualifiers
from grounding.verifier.verdict import Verdict
from review.coach.lessons import approve_lesson, field_at_issue
from review.coach.models import Lesson, LessonCheck
from review.incidents.lookup import wrong_verdict


def check_lesson(check_id: str) -> None:
    with jobs.leased(LessonCheck, check_id) as check:
        if check is None:
            return
        verdict = attempt(check, lambda: _judged(check))
        with changing(check.lesson.project_id):
            if isinstance(verdict, Verdict):
                _conclude(check, verdict)
            else:
                check.finish(verdict)


def _judged(check: LessonCheck) -> Verdict:
    lesson, right = check.lesson, check.parts["right"]
    # Rules that only ask for a lawyer's signature are met by the approval itself.
    policy = replace(load_policy(current_policy(lesson.project).pk), sign_off_high_risk=False, custom_rules=())
    if field := field_at_issue(lesson.incident, Draft.from_json(wrong_verdict(lesson.incident).draft)):
        return judge(lesson.run, Draft("", fields=(Field(field.name, right, label=field.label),)), policy)
    lesson.run.question = check.parts["question"]
    return judge(lesson.run, Draft(right), policy)


def _conclude(check: LessonCheck, verdict: Verdict) -> None:
    """A lawyer may settle a doubt, but not teach what the source contradicts."""
    is_refuted = any(claim.status == "refuted" for claim in verdict.claims)
    is_refuted |= any(finding.final or finding.replacement for finding in verdict.findings)
    if not verdict.passed and (is_refuted or not check.overrules):
        check.finish(findings=[asdict(finding.message) for finding in verdict.findings], is_refuted=is_refuted)
    elif check.finish():
        if check.approver:
            approve_lesson(check)
        elif _conditions_in(check.lesson.evidence) <= _conditions_in(*check.parts.values()):
            # The verifier lets a short answer leave a condition unsaid. One that is held up as a model should not.
            Lesson.objects.filter(pk=check.lesson_id).update(right=check.parts["right"])
        check.delete()


def _conditions_in(*texts: str) -> int:
    return sum(len(find_qualifiers(ParsedText(text), is_item=False)) for text in texts)
