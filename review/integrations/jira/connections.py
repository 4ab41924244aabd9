"""Changes to a project's Jira connection."""

import secrets

from accounts.models import User
from audit.encryption import encrypt
from audit.hashing import sha256_of
from audit.log import record
from core.changes import changing
from review.integrations.jira.models import Connection
from review.integrations.jira.tickets import retry, tickets_of


def save_connection(connection: Connection, new_token: str, *, actor: User) -> None:
    """Whatever went wrong under the old settings is tried again under these."""
    with changing(connection.pk):
        if new_token:
            connection.token = encrypt(new_token)
        connection.poll_error = None
        connection.save()
        facts = {name: getattr(connection, name) for name in ("enabled", "project_key", "include_text", "corrections")}
        record(connection.pk, "jira.saved", connection, actor=actor, url_sha256=sha256_of(connection.url), **facts)
        troubled = tickets_of(connection).filter(error__isnull=False)
        if connection.enabled and troubled.exists():
            retry(connection, troubled, actor=actor)


def new_hook_secret(connection: Connection, *, actor: User) -> str:
    secret = secrets.token_urlsafe(32)
    with changing(connection.pk):
        Connection.objects.filter(pk=connection.pk).update(hook_secret=encrypt(secret))
        record(connection.pk, "jira.hook_secret_made", connection, actor=actor)
    return secret
