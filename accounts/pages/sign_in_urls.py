from django.urls import include, path
from django.views.generic import RedirectView

from accounts.pages.forgotten_password import ForgottenPassword

urlpatterns = [
    path("password/reset/", ForgottenPassword.as_view()),
    # An account has one address, which the profile changes.
    path("email/", RedirectView.as_view(pattern_name="profile")),
    path("", include("allauth.urls")),
]
