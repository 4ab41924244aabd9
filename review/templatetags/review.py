"""What the desk's templates, and its parts of other apps' pages, need to look up."""

from typing import Any

from django import template
from django.utils import timezone

from accounts.models import Membership, Role
from grounding.models import Run
from grounding.pages.answer_html import answer_text, claim_text
from grounding.rule_titles import rule_title
from ingestion.models import Document
from review.models import Notification, Referral, SignedClaim, Suspension, Task
from review.oversight.inquiries import may_finish
from review.oversight.suspensions import in_force, suspension_on
from review.tasks.levels import REVIEWERS
from review.tasks.lists import by_tab, counted

register = template.Library()
register.filter(rule_title)
register.filter(may_finish)
register.filter(answer_text)
register.filter(claim_text)


@register.simple_tag
def desk_status(membership: Membership) -> dict[str, Any]:
    unread = Notification.objects.filter(user=membership.user_id, project=membership.project_id, read_at=None)
    mine = by_tab(Task.objects.filter(project=membership.project_id), membership)["mine"]
    return {"unread": unread[:99].count(), "mine": counted(mine) if membership.has(*REVIEWERS) else None}


@register.simple_tag
def tasks_on(run: Run) -> list[Task]:
    ids = run.tasks.values("pk").union(Referral.objects.filter(run=run).values("task"))
    tasks = Task.objects.filter(pk__in=ids).select_related("assignee").prefetch_related("signatures__signer")
    return list(tasks.order_by("pk"))


@register.simple_tag
def recalled_by(run: Run) -> list[SignedClaim]:
    """The claims of this run that were signed in another's task."""
    return list(run.signed_claims.exclude(decision__task__referrals__run=run).select_related("decision__verdict"))


@register.simple_tag(takes_context=True)
def suspension_of(context: template.Context, document: Document) -> Suspension | None:
    """A page asks once for each of its documents, so it keeps the project's suspensions on its request."""
    request = context["request"]
    if not hasattr(request, "suspensions"):
        request.suspensions = list(in_force(document.project_id))
    return suspension_on(document, request.suspensions)


@register.simple_tag
def server_time() -> str:
    return timezone.now().isoformat()


@register.filter
def role_names(roles: list[str]) -> str:
    return " / ".join(str(role.label) for role in Role if role in roles)


@register.filter
def looked_up(key: str, labels: dict[str, Any]) -> Any:
    return labels.get(key, key)
