"""A batch's results as files, with citations and with held values left out."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _

from core.bilingual import Bilingual
from core.localization import localized
from grounding.api.replies import field_reply
from grounding.generation.batches import items_of
from grounding.generation.drafting import values
from grounding.generation.labels import OUTCOMES, STATUSES
from grounding.generation.models import Batch, BatchItem
from grounding.generation.results import Result, results_of, value_text
from grounding.generation.spreadsheets import attachment, download
from grounding.verifier.verdict import Citation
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
    header += [_("Citations"), _("Quote"), _("Note"), "SHA-256", _("Run"), _("Number"), _("Unit")]
    return download(name, extension, header, (cells for row in rows for cells in _as_cells(row)))


def _files_of(row: Row) -> dict[str, tuple[str, str]]:
    """Its document, and the amendments that its values are taken from."""
    cited = {each.source for result in row.results for each in result.citations} - {str(row.document.pk)}
    documents = [row.document, *Document.objects.filter(pk__in=cited)]
    return {str(each.pk): (each.name, each.sha256) for each in documents}


def _as_json(row: Row) -> dict[str, Any]:
    files = _files_of(row)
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
    amendments = {key: name for key, (name, _sha256) in _files_of(row).items() if key != str(row.document.pk)}
    for result in row.results:
        places = [_place(each, amendments.get(each.source, "")) for each in result.citations]
        notes = [(result.incomplete, _("The list may be incomplete")), (result.derived, _("Computed"))]
        notes.append((any(each.ocr for each in result.citations), _("Read by OCR")))
        yield [
            row.document.name,
            result.label,
            result.name,
            STATUSES[result.status],
            OUTCOMES[result.outcome],
            result.value,
            result.parsed and value_text(result.parsed),
            "\n".join(places),
            "\n".join(each.quote for each in result.citations),
            "; ".join(note for applies, note in notes if applies),
            *source,
            *_number_and_unit(result.parsed),
        ]


def _place(citation: Citation, file: str) -> str:
    page = _("p. %d") % citation.page if citation.page else ""
    return " ".join(filter(None, [file, *citation.path, page, f"[{citation.start}, {citation.end})"]))


def _number_and_unit(value: values.Value | None) -> tuple[float | None, str]:
    """In cells of their own, so that a column can be summed."""
    if value is None or (amount := value.measured[0]) is None:
        return None, ""
    unit = localized(Bilingual(values.unit_text(value, "zh"), values.unit_text(value, "en")))
    return int(amount) if amount.denominator == 1 else float(amount), unit
