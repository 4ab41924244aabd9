from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import UserRequest
from accounts.models import Project
from accounts.projects import create_project
from accounts.repeated_forms import acts_once


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "slug"]


@login_required
@acts_once
def new_project(request: UserRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect("project-home", create_project(**form.cleaned_data, actor=request.user).slug)
    explanation = _("Each project has its own members, documents and reviews, and sees nothing of the others.")
    return render(request, "form_page.html", {"title": _("New project"), "explanation": explanation, "form": form})
