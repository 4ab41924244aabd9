from datetime import timedelta

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from accounts.keys import create_key, revoke_key, rotate_key
from accounts.models import Scope


class KeyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    scopes = forms.MultipleChoiceField(
        label=_("Scopes"),
        choices=[choice for choice in Scope.choices if choice[0] != Scope.INGEST],
        initial=[Scope.VERIFY],
        widget=forms.CheckboxSelectMultiple,
    )
    days = forms.IntegerField(
        label=_("Days until it expires"),
        min_value=1,
        max_value=3650,
        required=False,
        help_text=_("Empty for never."),
    )


@project_page(ADMINS)
def keys(request: ProjectRequest) -> HttpResponse:
    form = KeyForm(request.POST or None)
    if not form.is_valid():
        return _page(request, form)
    name, scopes, days = (form.cleaned_data[field] for field in ("name", "scopes", "days"))
    expires_at = timezone.now() + timedelta(days=days) if days else None
    _key, secret = create_key(request.project, name, scopes, actor=request.user, expires_at=expires_at)
    return _page(request, KeyForm(), secret)


def _page(request: ProjectRequest, form: KeyForm, secret: str = "") -> HttpResponse:
    context = {"form": form, "secret": secret, "now": timezone.now(), "keys": request.project.keys.order_by("-pk")}
    return render(request, "accounts/keys.html", context)


@project_page(ADMINS)
@require_POST
def rotate(request: ProjectRequest, key_id: int) -> HttpResponse:
    key = get_object_or_404(request.project.keys, pk=key_id, revoked_at=None)
    return _page(request, KeyForm(), rotate_key(key, actor=request.user))


@project_page(ADMINS)
@require_POST
def revoke(request: ProjectRequest, key_id: int) -> HttpResponse:
    revoke_key(get_object_or_404(request.project.keys, pk=key_id), actor=request.user)
    return redirect("keys", request.project.slug)
