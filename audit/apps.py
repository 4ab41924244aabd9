from typing import Any

from django.apps import AppConfig


class AuditConfig(AppConfig):
    name = "audit"

    def ready(self) -> None:
        from audit.log import record
        from core.changes import account_changed

        def record_account_change(sender: Any, action: str, subject: Any, actor: Any, data: Any, **_: Any) -> None:
            record(sender.pk, action, subject, actor=actor, **data)

        account_changed.connect(record_account_change, weak=False)
