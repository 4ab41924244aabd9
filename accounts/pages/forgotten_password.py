import logging
from typing import Any

from allauth.account.forms import ResetPasswordForm
from allauth.account.views import PasswordResetView
from django.core import mail
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.password_links import has_mail

logger = logging.getLogger(__name__)


class CurrentAddressForm(ResetPasswordForm):
    def clean_email(self) -> str:
        """allauth would also write to every address that the account has ever had."""
        email: str = self.cleaned_data["email"]
        self.users = list(User.objects.filter(email__iexact=email, is_active=True))
        return email


class ForgottenPassword(PasswordResetView):
    form_class = CurrentAddressForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return super().dispatch(request, *args, **kwargs) if has_mail() else render(request, "account/no_mail.html")

    def form_valid(self, form: CurrentAddressForm) -> HttpResponse:
        try:
            # Tried for any address, or the error would tell which addresses have an account.
            with mail.get_connection():
                pass
            return super().form_valid(form)
        except OSError:
            logger.exception("A password link could not be mailed")
            form.add_error(None, _("No email could be sent just now. Try again later, or ask an admin for a new link."))
            return self.form_invalid(form)
