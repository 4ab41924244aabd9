from django import forms
from django.contrib import messages
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from accounts.invitations import invite
from accounts.models import Role
from accounts.projects import set_roles


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(label=_("Roles"), choices=Role.choices, widget=forms.CheckboxSelectMultiple)


class MemberForm(RolesForm):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        validators=[UnicodeUsernameValidator()],
        help_text=_("A new person gets a link to choose a password. Enter them again for a fresh link."),
    )
    display_name = forms.CharField(label=_("Full name"), max_length=100, required=False)
    email = forms.EmailField(label=_("Email"), required=False)
    field_order = ["username", "display_name", "email", "roles"]


@project_page(ADMINS)
def members(request: ProjectRequest) -> HttpResponse:
    form, link = MemberForm(request.POST or None), None
    if form.is_valid():
        link = invite(request.project, **form.cleaned_data, actor=request.user)
        form = MemberForm()
    rows = request.project.memberships.select_related("user").order_by("pk")
    context = {"form": form, "members": rows, "roles": Role.choices, "secret": link}
    return render(request, "accounts/members.html", context)


@project_page(ADMINS)
@require_POST
def change_roles(request: ProjectRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.project.memberships, pk=member_id)
    form = RolesForm(request.POST)
    if "remove" in request.POST:
        set_roles(request.project, member.user, [], actor=request.user)
    elif form.is_valid():
        set_roles(request.project, member.user, form.cleaned_data["roles"], actor=request.user)
        messages.success(request, _("Saved."))
    else:
        messages.error(request, _("Choose at least one role."))
    return redirect("home") if member.user == request.user else redirect("members", request.project.slug)
