from collections.abc import Iterator
from contextlib import contextmanager

import pgtrigger
from django.db.models import Model


def append_only() -> list[pgtrigger.Trigger]:
    """Triggers for a table whose rows never change or go."""
    return [
        pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete),
        _no_truncate(),
    ]


def frozen(*fields: str) -> list[pgtrigger.Trigger]:
    """Triggers for a table whose rows never go, and never change in these fields."""
    return [
        pgtrigger.ReadOnly(name="frozen", fields=list(fields)),
        pgtrigger.Protect(name="no_delete", operation=pgtrigger.Delete),
        _no_truncate(),
    ]


@contextmanager
def erasing(model: type[Model]) -> Iterator[None]:
    """Let a purge past a table's triggers. It must log what it did, or the audit will name it."""
    names = [f"{model._meta.label}:{trigger.name}" for trigger in getattr(model._meta, "triggers", ())]
    if not names:
        # With no names, pgtrigger would ignore the triggers of every table.
        yield
        return
    with pgtrigger.ignore(*names):
        yield


def _no_truncate() -> pgtrigger.Trigger:
    return pgtrigger.Trigger(
        name="no_truncate",
        when=pgtrigger.Before,
        operation=pgtrigger.Truncate,
        level=pgtrigger.Statement,
        func="RAISE EXCEPTION 'pgtrigger: Cannot truncate %', TG_TABLE_NAME;",
    )
