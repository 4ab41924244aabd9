"""A batch's results as files, with citations and with held values left out."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _

from grounding.api.replies import field_reply
from grounding.generation.batches import items_of
from grounding.generation.drafting import values
from grounding.generation.labels import OUTCOMES, STATUSES
from grounding.generation.models import Batch, BatchItem
from grounding.generation.results import Result, results_of
from grounding.generation.spreadsheets import attachment, download
from ingestion.models import Document

EXTENSIONS = ("xlsx", "csv", "json")


@dataclass(frozen=True)
class Row:
    """What a batch has for one document."""

    item: BatchItem
    status: str
    results: list[Result]

    @property
    def document(self) -> Document:
        return self.item.document

    @property
    def status_label(self) -> str:
        return str(STATUSES[self.status])


def loaded_items(batch: Batch) -> QuerySet[BatchItem]:
    return items_of(batch).select_related("document", "run__verdict", "run__release", "run__generation")


def rows_of(batch: Batch, items: Iterable[Any]) -> Iterator[Row]:
    for item in items:
        if item.run:
            item.run.generation.template = batch.template
        yield Row(item, item.status, results_of(item.run) if item.run else [])


def export(batch: Batch, extension: str) -> HttpResponse:
    name = f"{batch.template.name}-{batch.snapshot_id}"
    rows = rows_of(batch, loaded_items(batch).iterator(200))
    if extension == "json":
        content = {
            "snapshot": batch.snapshot_id,
            "template": {"name": batch.template.name, "version": batch.template.number},
            "documents": list(map(_as_json, rows)),
        }
        return attachment(name, extension, json.dumps(content, cls=DjangoJSONEncoder, ensure_ascii=False).encode())
    header = [_("Document"), _("Field"), _("Field key"), _("Status"), _("Outcome"), _("Value"), _("Parsed value")]
    header += [_("Citations"), _("Quote"), _("Note"), "SHA-256", _("Run")]
    return download(name, extension, header, (cells for row in rows for cells in _as_cells(row)))


def _as_json(row: Row) -> dict[str, Any]:
    files = {str(row.document.pk): (row.document.name, row.document.sha256)}
    return {
        "document": row.document.pk,
        "document_name": row.document.name,
        "run": row.item.run_id,
        "status": row.status,
        "fields": [field_reply(result, files) for result in row.results],
    }


def _as_cells(row: Row) -> Iterator[list[Any]]:
    source = [row.document.sha256, row.item.run_id]
    if not row.results:
        yield [row.document.name, "", "", row.status_label, "", "", "", "", "", row.item.refusal, *source]
    for result in row.results:
        places = [
            " ".join([*each.path, *([_("p. %d") % each.page] if each.page else []), f"[{each.start}, {each.end})"])
            for each in result.citations
        ]
        notes = [(result.incomplete, _("The list may be incomplete")), (result.derived, _("Computed"))]
        notes.append((any(each.ocr for each in result.citations), _("Read by OCR")))
        yield [
            row.document.name,
            result.label,
            result.name,
            STATUSES[result.status],
            OUTCOMES[result.outcome],
            result.value,
            result.parsed and values.as_text(result.parsed),
            "\n".join(places),
            "\n".join(each.quote for each in result.citations),
            "; ".join(note for applies, note in notes if applies),
            *source,
        ]
