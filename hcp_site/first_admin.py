"""The first account of a new installation."""

from django.db import transaction

from accounts.models import User
from accounts.projects import create_project, new_password
from hcp_site.home import Home

PASSWORD_FILE = "first-admin-password"


@transaction.atomic
def set_up(home: Home) -> str:
    """Make the first admin and their project unless there is one, and say how to sign in."""
    admin = User.objects.filter(is_superuser=True).order_by("pk").first()
    if admin is None:
        password = new_password()
        admin = User.objects.create_superuser("admin", password=password)
        create_project("HCP", "main", actor=admin)
        # Kept until the first sign-in, in case this start is cut short or its output is lost.
        home.write_private(PASSWORD_FILE, password)
    kept = home.root / PASSWORD_FILE
    if admin.last_login is None and kept.exists():
        return f"Sign in as {admin.username} with the password {kept.read_text()}"
    kept.unlink(missing_ok=True)
    return f"If you have lost the admin's password, run: hcp changepassword {admin.username}"
