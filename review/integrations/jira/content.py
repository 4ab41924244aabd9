"""What a ticket says: ids, codes and a link, and the document's own passage only where the project allows it."""

import re
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.bilingual import Bilingual
from review.configuration import reason_codes
from review.incidents.lookup import incident_path, passage_of
from review.incidents.models import Incident
from review.integrations.jira.client import RefusalError
from review.integrations.jira.models import Connection, Ticket

SUMMARY_CHARACTERS = 255
# Jira allows a description 32,767 UTF-16 units, and one character may take two.
BLOCK_CHARACTERS = 7000
OWN_FIELDS = ("project", "issuetype", "summary", "description")

NO_SUCH_FIELD = Bilingual("Jira 中没有字段“{field}”。", "Jira has no field “{field}”.")
AMBIGUOUS_FIELD = Bilingual(
    "Jira 中有多个字段名为“{field}”，请改填其 ID。", "Jira has several fields “{field}”. Use its id."
)
OWN_FIELD = Bilingual("字段“{field}”由 HCP 填写，不能映射。", "HCP fills in “{field}” itself, so it cannot be mapped.")
NOT_A_NUMBER = Bilingual("Jira 字段“{field}”只接受数字。", "Jira's field “{field}” takes a number.")

REOPENED = (
    "该事件尚未通过回归验证，因此工单不能结束。\n"
    "This ticket cannot be done yet: its incident has no passing regression run.\n{link}"
)
PASSED = "回归验证已通过，可以结束此工单。\nThe regression run has passed, so this ticket may be marked done.\n{link}"
DISMISSED = (
    "该事件属误报，已撤销，可以结束此工单。\nThe incident was dismissed, so this ticket may be marked done.\n{link}"
)


class Fact(models.TextChoices):
    FIXED = "fixed", _("A fixed value")
    INCIDENT = "incident", _("Incident number")
    RUN = "run", _("Run id")
    SNAPSHOT = "snapshot", _("Snapshot")
    DOCUMENT = "document", _("Document id")
    ORIGIN = "origin", _("How it was found")
    REASON_CODE = "reason_code", _("Reason code")
    RULES = "rules", _("Rules")
    STAGE = "stage", _("Stage that failed")
    LINK = "link", _("Link")


def link_to(incident: Incident) -> str:
    return settings.HCP_URL + incident_path(incident)


def facts_of(incident: Incident) -> dict[str, str]:
    return {
        Fact.INCIDENT: str(incident.pk),
        Fact.RUN: str(incident.run_id),
        Fact.SNAPSHOT: incident.run.snapshot_id,
        Fact.DOCUMENT: str(incident.document_id or ""),
        Fact.ORIGIN: incident.origin,
        Fact.REASON_CODE: incident.reason_code,
        Fact.RULES: ", ".join(incident.rules),
        Fact.STAGE: incident.stage,
        Fact.LINK: link_to(incident),
    }


def ticket_fields(connection: Connection, ticket: Ticket, known_fields: Sequence[dict[str, Any]]) -> dict[str, Any]:
    incident, issue_type = ticket.incident, connection.issue_type
    facts = facts_of(incident)
    mapped = mapped_fields(connection.mapping, facts, known_fields)
    return mapped | {
        "project": {"key": connection.project_key},
        "issuetype": {"id" if issue_type.isdecimal() else "name": issue_type},
        "summary": _summary(incident),
        "description": _description(connection, incident, facts),
        "labels": ["hcp", ticket.label, *mapped.get("labels", ())],
    }


def inert(text: str) -> str:
    """Wiki markup that shows `text` as it is: no link, mention, image or macro in it works."""
    unbreakable = re.sub(r"\{(?=\s*noformat)", "｛", text[:BLOCK_CHARACTERS], flags=re.IGNORECASE)
    return f"{{noformat}}\n{unbreakable}\n{{noformat}}"


def mapped_fields(
    mapping: Sequence[dict[str, str]], facts: dict[str, str], known_fields: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    fields = {}
    for row in mapping:
        field = find_field(row["field"], known_fields)
        if value := row["text"] if row["fact"] == Fact.FIXED else facts[row["fact"]]:
            try:
                fields[field["id"]] = _shaped(value, field.get("schema", {}))
            except ValueError:
                raise RefusalError("mapping", NOT_A_NUMBER.format(field=row["field"]), final=True) from None
    return fields


def find_field(name: str, known_fields: Sequence[dict[str, Any]]) -> dict[str, Any]:
    found = [field for field in known_fields if field["id"] == name]
    found = found or [field for field in known_fields if field["name"].casefold() == name.casefold()]
    if len(found) == 1 and found[0]["id"] not in OWN_FIELDS:
        return found[0]
    problem = AMBIGUOUS_FIELD if len(found) > 1 else OWN_FIELD if found else NO_SUCH_FIELD
    raise RefusalError("mapping", problem.format(field=name), final=True)


def _shaped(value: str, schema: dict[str, str]) -> Any:
    """The value in the form that a field of this type takes."""
    kind = schema.get("type", "string")
    if kind == "array":
        items = [item.strip() for item in re.split("[,，、]", value) if item.strip()]
        if schema["items"] == "string":
            return ["_".join(item.split())[:SUMMARY_CHARACTERS] for item in items]
        return [_shaped(item, {"type": schema["items"]}) for item in items]
    if kind == "number":
        return float(value)
    if kind == "option":
        return {"value": value}
    if kind == "issuelink":
        return {"key": value}
    if kind == "user" and re.fullmatch(r"[0-9a-f]{24}|\w+:[0-9a-f:-]{36,}", value):
        return {"accountId": value}
    return value[:SUMMARY_CHARACTERS] if kind in ("string", "date", "datetime", "any") else {"name": value}


def _summary(incident: Incident) -> str:
    labels = {each.code: f"{each.label_zh} / {each.label_en}" for each in reason_codes(incident.project_id)}
    summary = f"[HCP #{incident.pk}] {incident.reason_code} {labels.get(incident.reason_code, '')}"
    return " ".join(summary.split())[:SUMMARY_CHARACTERS]


def _description(connection: Connection, incident: Incident, facts: dict[str, str]) -> str:
    lines = [f"{name}: {value}" for name, value in facts.items() if value and name != Fact.LINK]
    parts = [facts[Fact.LINK], inert("\n".join(lines))]
    if connection.include_text and incident.document:
        parts.append(inert(f"{incident.document.name} {incident.article}\n\n{passage_of(incident)}"))
    return "\n\n".join(parts)
