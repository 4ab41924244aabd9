"""Tables as downloads in which text stays text: no cell can become a formula or a link."""

import csv
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import xlsxwriter
from django.http import HttpResponse
from django.utils.http import content_disposition_header

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
FORMULA_OPENINGS = tuple("=+-@\t\r＝＋－＠")
LONGEST_CELL = 32_767
WIDEST_COLUMN_PIXELS = 420

Rows = Iterable[Sequence[Any]]


def download(name: str, extension: str, header: Sequence[Any], rows: Rows) -> HttpResponse:
    """Numbers stay numbers, None is an empty cell, and everything else is text."""
    table = ([_cell(value) for value in row] for part in ([header], rows) for row in part)
    return attachment(name, extension, _xlsx(table) if extension == "xlsx" else _csv(table))


def attachment(name: str, extension: str, content: bytes) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}
    return HttpResponse(content, content_type=CONTENT_TYPES[extension], headers=headers)


def _cell(value: Any) -> str | float | Decimal:
    return value if type(value) in (int, float, Decimal) else "" if value is None else str(value)


def _csv(table: Rows) -> bytes:
    def inert(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.lstrip(" \n").startswith(FORMULA_OPENINGS)
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in table)
    # Without the byte order mark, Excel misreads Chinese.
    return text.getvalue().encode("utf-8-sig")


def _xlsx(table: Rows) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        head = book.add_format({"bold": True, "bottom": 1})
        body = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        for row, cells in enumerate(table):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    text = cell if len(cell) <= LONGEST_CELL else cell[: LONGEST_CELL - 1] + "…"
                    sheet.write_string(row, column, text, body if row else head)
                else:
                    sheet.write_number(row, column, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofit(WIDEST_COLUMN_PIXELS)
    return content.getvalue()
