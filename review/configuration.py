"""A project's deadlines, thresholds and reason codes."""

from collections.abc import Iterable

from django.forms import model_to_dict

from accounts.models import User
from audit.log import record
from core.changes import changing
from review.models import DeskSettings, ReasonCode

# Code, Chinese label, English label, and the rules that suggest it.
DEFAULT_REASONS = [
    (
        "R1",
        "数值不一致",
        "Figures differ",
        "value value_field value_conflict numeral_form rate comparator calculation starting_point",
    ),
    (
        "R2",
        "逻辑矛盾",
        "Contradiction",
        "force negation connective condition widening logic disagreement conclusion exception incomplete",
    ),
    ("R3", "术语错误", "Wrong term", "term operative"),
    ("R4", "主体错误", "Wrong party", "party name"),
    (
        "R5",
        "引证错误",
        "Wrong citation",
        "quotation cut_quotation citation reference stitching standing bad_quote misfit amended other_matter",
    ),
    (
        "R6",
        "缺乏依据",
        "No support",
        "wording fit similarity confidence judge proof spread no_evidence no_claim not_found "
        "absence unselected blank allegation doubtful_source",
    ),
]


def settings_of(project_id: int) -> DeskSettings:
    return DeskSettings.objects.filter(pk=project_id).first() or DeskSettings(project_id=project_id)


def save_settings(settings: DeskSettings, *, actor: User) -> None:
    """Open tasks keep the deadlines that they were given."""
    with changing(settings.project_id):
        settings.save()
        values = {name: str(value) for name, value in model_to_dict(settings, exclude=["project"]).items()}
        record(settings.project_id, "review_settings.saved", settings, actor=actor, **values)


def reason_codes(project_id: int) -> list[ReasonCode]:
    """All of a project's codes, retired ones included."""
    codes = ReasonCode.objects.filter(project_id=project_id)
    if found := list(codes):
        return found
    defaults = [
        ReasonCode(project_id=project_id, code=code, label_zh=zh, label_en=en, rules=rules.split())
        for code, zh, en, rules in DEFAULT_REASONS
    ]
    ReasonCode.objects.bulk_create(defaults, ignore_conflicts=True)
    return list(codes.all())


def suggested_reason(codes: Iterable[ReasonCode], rules: Iterable[str]) -> str:
    """The code in use for the first of these rules that has one, or nothing."""
    by_rule = {rule: code.code for code in reversed(list(codes)) if code.active for rule in code.rules}
    return next((by_rule[rule] for rule in rules if rule in by_rule), "")


def save_reason_code(reason: ReasonCode, *, actor: User) -> None:
    with changing(reason.project_id):
        reason.save()
        facts = {"code": reason.code, "active": reason.active, "rules": reason.rules}
        record(reason.project_id, "reason_code.saved", reason, actor=actor, **facts)
