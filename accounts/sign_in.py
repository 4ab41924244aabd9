"""Who may sign in. Admins add members, and an account has one email address: the one in its profile."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib.auth import password_validation
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User


class ClosedSignupAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def authenticate_by_email(self, sociallogin: SocialLogin) -> tuple[User, str] | None:
        data = sociallogin.account.extra_data
        email = _vouched_email({**data.get("id_token", {}), **data.get("userinfo", {})})
        user = User.objects.filter(email__iexact=email).first() if email else None
        if user is None:
            return None
        # allauth erases the password of an account whose address it does not know to be verified.
        EmailAddress.objects.filter(email=email).delete()
        EmailAddress.objects.create(user=user, email=email, verified=True)
        return user, email


def _vouched_email(claims: dict[str, Any]) -> str:
    """Entra ID sends no `email_verified`. It can send `xms_edov`, or the operator can name the firm's domains."""
    email = str(claims.get("email") or "").lower()
    in_own_domain = email.rpartition("@")[2] in settings.HCP_OIDC_DOMAINS
    is_verified = claims.get("email_verified", claims.get("xms_edov", in_own_domain))
    return email if str(is_verified).lower() in ("true", "1") else ""


class MinimumLengthValidator(password_validation.MinimumLengthValidator):
    """Django's own message has no Chinese translation."""

    def get_error_message(self) -> str:
        return _("This password is too short. Use at least %(count)d characters.") % {"count": self.min_length}
