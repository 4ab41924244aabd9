"""Teaching items: drafted from each L2 rejection, and used only once a lawyer has approved them."""

from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from accounts.models import User
from audit.hashing import canonical_sha256
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.generation.briefing import EXAMPLE_CHARACTERS
from grounding.generation.drafting.words import language_of
from grounding.generation.models import Example
from grounding.runs.drafts import GONE, Draft
from grounding.verifier import Field
from review.coach.models import Lesson, LessonCheck, LessonStatus
from review.decisions.corrections import with_source_values
from review.decisions.findings import by_weight
from review.incidents.lookup import passage_of, wrong_verdict
from review.incidents.models import Incident, Origin
from review.models import Level

MOST_FINDINGS = 3
LONGEST_WRONG_ANSWER = 1000


def draft_lesson(incident: Incident) -> None:
    """Called in the transaction that records the incident. A mended answer is filled in once it has passed."""
    if not (incident.origin == Origin.REJECTION and incident.decision and incident.decision.level >= Level.L2):
        return
    verdict = wrong_verdict(incident)
    draft = Draft.from_json(verdict.draft)
    question, wrong = _at_issue(incident, draft)
    _question, mended = _at_issue(incident, with_source_values(draft, draft, verdict.detail.findings))
    findings = [each for each in by_weight(verdict.detail) if (each.field or "") == incident.field][:MOST_FINDINGS]
    reasons = [incident.note, *(finding.message.in_language(language_of(question + wrong)) for finding in findings)]
    lesson = Lesson.objects.create(
        project_id=incident.project_id,
        incident=incident,
        run_id=incident.run_id,
        question=question,
        wrong=wrong,
        evidence=passage_of(incident),
        reason="\n".join(filter(None, reasons)),
    )
    if mended != wrong:
        LessonCheck.objects.create(lesson=lesson, parts={"question": question, "right": mended}).wake_worker()


def submit_lesson(lesson: Lesson, *, actor: User, overrules: bool, **parts: str) -> LessonCheck:
    """Approve it, if its right answer passes the verifier. Until then an earlier wording stays in prompts."""
    if (size := sum(map(len, _example_of(lesson, parts).values()))) > EXAMPLE_CHARACTERS:
        message = _("An item goes into prompts whole. Shorten it by %d characters.") % (size - EXAMPLE_CHARACTERS)
        raise RefusedError("too_long", message, 400)
    with changing(lesson.project_id):
        lesson.refresh_from_db()
        if lesson.wrong == GONE:
            raise RefusedError("purged", _("This item's text has been purged."), 410)
        if parts["right"] == lesson.wrong.strip():
            raise RefusedError("same_answer", _("The right answer must differ from the wrong one."), 400)
        earlier = LessonCheck.objects.filter(lesson=lesson)
        doubted = earlier.filter(parts__right=parts["right"], parts__question=parts["question"]).exclude(findings=[])
        overrules = overrules and doubted.exists()
        earlier.delete()
        check = LessonCheck.objects.create(lesson=lesson, approver=actor, parts=parts, overrules=overrules)
        record(lesson.project_id, "lesson.submitted", lesson, actor=actor)
        check.wake_worker()
    return check


def approve_lesson(check: LessonCheck) -> None:
    """Approving again replaces the example with the new wording. Call inside `changing`."""
    lesson = Lesson.objects.get(pk=check.lesson_id)
    lesson.leave_prompts()
    for name, text in check.parts.items():
        setattr(lesson, name, text)
    parts = _example_of(lesson, check.parts)
    lesson.example = Example.objects.create(project_id=lesson.project_id, **parts)
    lesson.status, lesson.approved_by = LessonStatus.APPROVED, check.approver
    lesson.approved_at = lesson.approved_at or timezone.now()
    lesson.save()
    facts = {"example": lesson.example.pk, "sha256": canonical_sha256(parts), "overruled": check.overrules}
    record(lesson.project_id, "lesson.approved", lesson, actor=check.approver, **facts)


def retire_lesson(lesson: Lesson, *, actor: User | None) -> None:
    with changing(lesson.project_id):
        lesson.refresh_from_db()
        lesson.leave_prompts()
        LessonCheck.objects.filter(lesson=lesson).delete()
        Lesson.objects.filter(pk=lesson.pk).update(status=LessonStatus.RETIRED)
        record(lesson.project_id, "lesson.retired", lesson, actor=actor)


def retire_lesson_of(incident: Incident) -> None:
    for lesson in Lesson.objects.filter(incident=incident).exclude(status=LessonStatus.RETIRED):
        retire_lesson(lesson, actor=None)


def field_at_issue(incident: Incident, draft: Draft) -> Field | None:
    fields = [field for field in draft.fields if field.name == incident.field]
    return next(iter(fields or (() if draft.answer else draft.fields)), None)


def _example_of(lesson: Lesson, parts: dict[str, str]) -> dict[str, str]:
    """Only the wrong answer is ever cut, since the lawyer cannot shorten it."""
    return parts | {"wrong": Truncator(lesson.wrong).chars(LONGEST_WRONG_ANSWER, "…")}


def _at_issue(incident: Incident, draft: Draft) -> tuple[str, str]:
    """The question and the answer, or the label and the value of the field that was wrong."""
    field = field_at_issue(incident, draft)
    return (field.label or field.name, field.value) if field else (incident.run.question, draft.answer)
