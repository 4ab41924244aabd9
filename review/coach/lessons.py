"""Teaching items: drafted from each L2 rejection, and used only once a lawyer has approved them."""

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from audit.hashing import canonical_sha256
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.generation.drafting.words import language_of
from grounding.generation.models import Example
from grounding.runs.drafts import GONE, Draft
from review.coach.models import PARTS, Lesson, LessonStatus
from review.decisions.corrections import with_source_values
from review.decisions.findings import by_weight
from review.incidents.lookup import passage_of, wrong_verdict
from review.incidents.models import Incident, Origin
from review.models import Level

MOST_FINDINGS = 3


def draft_lesson(incident: Incident) -> None:
    """Called in the transaction that records the incident. The right answer is blank unless the source gives it."""
    if not (incident.origin == Origin.REJECTION and incident.decision and incident.decision.level >= Level.L2):
        return
    verdict = wrong_verdict(incident)
    draft = Draft.from_json(verdict.draft)
    question, wrong = _at_issue(incident, draft)
    _question, mended = _at_issue(incident, with_source_values(draft, draft, verdict.detail.findings))
    findings = [each for each in by_weight(verdict.detail) if (each.field or "") == incident.field][:MOST_FINDINGS]
    reasons = [incident.note, *(finding.message.in_language(language_of(question + wrong)) for finding in findings)]
    Lesson.objects.create(
        project_id=incident.project_id,
        incident=incident,
        run_id=incident.run_id,
        question=question,
        wrong=wrong,
        right=mended if mended != wrong else "",
        evidence=passage_of(incident),
        reason="\n".join(filter(None, reasons)),
    )


def approve_lesson(lesson: Lesson, *, actor: User, question: str, evidence: str, right: str, reason: str) -> None:
    """Approving again replaces the example with the new wording."""
    with changing(lesson.project_id):
        lesson.refresh_from_db()
        if lesson.wrong == GONE:
            raise RefusedError("purged", _("This item's text has been purged."), 410)
        if right == lesson.wrong.strip():
            raise RefusedError("same_answer", _("The right answer must differ from the wrong one."), 400)
        lesson.leave_prompts()
        lesson.question, lesson.evidence, lesson.right, lesson.reason = question, evidence, right, reason
        parts = {name: getattr(lesson, name) for name in PARTS}
        lesson.example = Example.objects.create(project_id=lesson.project_id, **parts)
        lesson.status, lesson.approved_by = LessonStatus.APPROVED, actor
        lesson.approved_at = lesson.approved_at or timezone.now()
        lesson.save()
        facts = {"example": lesson.example.pk, "sha256": canonical_sha256(parts)}
        record(lesson.project_id, "lesson.approved", lesson, actor=actor, **facts)


def retire_lesson(lesson: Lesson, *, actor: User) -> None:
    with changing(lesson.project_id):
        lesson.refresh_from_db()
        lesson.leave_prompts()
        Lesson.objects.filter(pk=lesson.pk).update(status=LessonStatus.RETIRED)
        record(lesson.project_id, "lesson.retired", lesson, actor=actor)


def _at_issue(incident: Incident, draft: Draft) -> tuple[str, str]:
    """The question and the answer, or the label and the value of the field that was wrong."""
    fields = [field for field in draft.fields if field.name == incident.field]
    if not fields and not draft.answer:
        fields = list(draft.fields)
    return (fields[0].label or fields[0].name, fields[0].value) if fields else (incident.run.question, draft.answer)
