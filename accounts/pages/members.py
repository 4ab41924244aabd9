from django import forms
from django.contrib import messages
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from accounts.invitations import admit, correct_account, invite, issue_link, may_manage
from accounts.models import Role, User
from accounts.password_links import has_mail, mail_link
from accounts.projects import set_roles
from core.errors import RefusedError


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(label=_("Roles"), choices=Role.choices, widget=forms.CheckboxSelectMultiple)


class AccountForm(forms.Form):
    display_name = forms.CharField(label=_("Full name"), max_length=100, required=False)
    email = forms.EmailField(label=_("Email"), required=False, max_length=254)


class MemberForm(RolesForm, AccountForm):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        validators=[UnicodeUsernameValidator()],
        help_text=_("A new person gets a link to choose a password."),
    )
    has_account = forms.BooleanField(
        label=_("This person already has an account under this username, in another project or from before"),
        required=False,
    )
    field_order = ["username", "has_account", "display_name", "email", "roles"]


@project_page(ADMINS)
def members(request: ProjectRequest) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        try:
            return _add(request, **form.cleaned_data)
        except RefusedError as refusal:
            form.add_error("email" if refusal.code == "email_taken" else "username", refusal.message)
    return _page(request, form)


def _add(
    request: ProjectRequest, username: str, has_account: bool, display_name: str, email: str, roles: list[str]
) -> HttpResponse:
    project, actor = request.project, request.user
    if not has_account:
        return _hand_over(
            request, *invite(project, username, roles, actor=actor, display_name=display_name, email=email)
        )
    user = admit(project, username, roles, actor=actor, email=email)
    messages.success(request, _("%(name)s was added, and signs in as before.") % {"name": user})
    return redirect("members", project.slug)


def _hand_over(request: ProjectRequest, user: User, link: str) -> HttpResponse:
    """Mails the link where that is possible, and shows it in any case."""
    if user.email and has_mail():
        if mail_link(request.project, user, link):
            messages.success(request, _("The link was sent to %(email)s.") % {"email": user.email})
        else:
            messages.warning(request, _("The email to %(email)s could not be sent.") % {"email": user.email})
    return _page(request, MemberForm(), secret=link, recipient=user)


def _page(request: ProjectRequest, form: MemberForm, **link: object) -> HttpResponse:
    rows = request.project.memberships.select_related("user").order_by("pk")
    managed = [row for row in rows if row.user != request.user and may_manage(request.user, row.user)]
    context = {"form": form, "members": rows, "managed": managed, "roles": Role.choices, **link}
    return render(request, "accounts/members.html", context)


@project_page(ADMINS)
def edit_account(request: ProjectRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.project.memberships, pk=member_id)
    user = member.user
    form = AccountForm(request.POST or None, initial={"display_name": user.display_name, "email": user.email})
    if form.is_valid():
        try:
            correct_account(member, actor=request.user, **form.cleaned_data)
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
        else:
            user.refresh_from_db()
            if user.is_invited and "email" in form.changed_data:
                return _hand_over(request, user, issue_link(member, actor=request.user))
            messages.success(request, _("Saved."))
            return redirect("members", request.project.slug)
    explanation = _("If you change the address, links that were sent to the old one stop working.")
    return render(request, "form_page.html", {"title": user.username, "explanation": explanation, "form": form})


@project_page(ADMINS)
@require_POST
def new_link(request: ProjectRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.project.memberships, pk=member_id)
    return _hand_over(request, member.user, issue_link(member, actor=request.user))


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
