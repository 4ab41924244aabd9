from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import ProjectRequest, UserRequest, project_page
from accounts.models import Role


@login_required
def home(request: UserRequest) -> HttpResponse:
    membership = request.user.memberships.select_related("project").order_by("pk").first()
    if membership is None:
        return render(request, "accounts/no_project.html")
    return redirect("project-home", membership.project.slug)


@project_page()
def project_home(request: ProjectRequest) -> HttpResponse:
    setting_up = request.membership.has(Role.ADMIN) and not request.project.snapshots.exists()
    return redirect("documents" if setting_up else "queue", request.project.slug)
