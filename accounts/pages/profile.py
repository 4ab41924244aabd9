from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.access import UserRequest
from accounts.invitations import check_email_is_free
from accounts.models import User
from accounts.repeated_forms import acts_once
from core.errors import RefusedError


def _zones() -> list[tuple[str, str]]:
    return [("", str(_("The server's time zone"))), *((zone, zone) for zone in sorted(available_timezones()))]


class ProfileForm(forms.ModelForm[User]):
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_zones, required=False)

    class Meta:
        model = User
        fields = ["display_name", "email", "time_zone"]

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        try:
            check_email_is_free(email, self.instance)
        except RefusedError as refusal:
            raise forms.ValidationError(refusal.message) from None
        return email


@login_required
@acts_once
def edit_profile(request: UserRequest) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("profile")
    memberships = request.user.memberships.select_related("project").order_by("pk")
    return render(request, "accounts/profile.html", {"title": _("Profile"), "form": form, "memberships": memberships})
