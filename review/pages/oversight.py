"""What inquiries leave behind: suspensions in force, and action items."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import WORKERS, ProjectRequest, project_page
from accounts.models import Role
from review.models import ActionItem
from review.oversight.inquiries import finish_action
from review.oversight.suspensions import in_force, lift_suspension


@project_page()
def follow_up(request: ProjectRequest) -> HttpResponse:
    items = ActionItem.objects.filter(task__project=request.project, done_at=None)
    context = {
        "suspensions": in_force(request.project.pk).select_related("document", "ordered_by").order_by("-pk"),
        "items": items.select_related("owner").order_by("due_on", "pk"),
    }
    return render(request, "review/follow_up.html", context)


@project_page(write=(Role.PARTNER,))
@require_POST
def lift(request: ProjectRequest, suspension_id: int) -> HttpResponse:
    lift_suspension(get_object_or_404(request.project.suspensions, pk=suspension_id), actor=request.user)
    messages.success(request, _("The suspension is lifted."))
    return redirect("follow-up", request.project.slug)


@project_page(write=WORKERS)
@require_POST
def finish(request: ProjectRequest, item_id: int) -> HttpResponse:
    finish_action(get_object_or_404(ActionItem, task__project=request.project, pk=item_id), actor=request.user)
    messages.success(request, _("The action item is done."))
    return redirect("follow-up", request.project.slug)
