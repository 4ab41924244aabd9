from typing import Any

from django.db import migrations

from grounding.runs.drafts import Draft
from grounding.runs.same_answer import fingerprints


def note_fingerprints(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("grounding", "Run").objects
    for pk, question, draft in runs.exclude(release=None).values_list("pk", "question", "release__draft").iterator(500):
        runs.filter(pk=pk).update(fingerprints=fingerprints(question, Draft.from_json(draft)))


def note_withdrawals(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("grounding", "Run").objects
    events = apps.get_model("audit", "AuditEvent").objects.filter(action="run.withdrawn")
    for subject, facts in events.values_list("subject", "data").iterator(500):
        runs.filter(pk=subject.removeprefix("run:")).update(withdrawal=facts["reason"])


class Migration(migrations.Migration):
    dependencies = [("grounding", "0004_conversations_and_bulks"), ("audit", "0001_initial")]

    operations = [migrations.RunPython(note_fingerprints), migrations.RunPython(note_withdrawals)]
