"""What a database superuser or the owner of the disk can do, and the command that should notice."""

import io

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from core.caches import announce_purge
from ingestion.documents.file_store import storage_path


def past_triggers(sql, *values):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(sql, values or None)
        assert cursor.rowcount, "The statement changed nothing"
        cursor.execute("SET LOCAL session_replication_role = origin")
    # As after a restart, nothing is cached.
    announce_purge()


def overwrite_file(document, text):
    default_storage.save(storage_path(document.project_id, document.sha256), ContentFile(text.encode()))


def hcp_audit(*arguments):
    """The exit code and the output."""
    output = io.StringIO()
    try:
        call_command("audit", *map(str, arguments), stdout=output)
    except CommandError as error:
        return error.returncode, f"{output.getvalue()}{error}"
    return 0, output.getvalue()


def assert_audit_passes():
    code, output = hcp_audit()
    assert code == 0, output


def alerts_to(firm):
    from review.models import Notification

    return [each.message["en"] for each in Notification.objects.filter(user=firm.users["admin"]).order_by("pk")]
