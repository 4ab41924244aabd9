"""Excel workbooks, as each visible sheet shows its cells."""

import io
import zipfile
import zlib
from datetime import date, time
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText

from ingestion.reading import limits
from ingestion.reading.blocks import Block, Content, GridCell, Prose, Run
from ingestion.reading.formats.number_formats import shown_moment, shown_number
from ingestion.reading.formats.sheets import sheet_blocks
from ingestion.reading.messages import refusal, warning
from ingestion.reading.prose_builder import ProseBuilder


def read_xlsx(data: bytes) -> Content:
    content = Content()
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members if "/media/" not in member.filename) > limits.PART_BYTES:
            raise refusal("bomb")
        results = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True, keep_links=False)
        formulas = openpyxl.load_workbook(io.BytesIO(data), keep_links=False)
    # Both XML parsers' errors are syntax errors.
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        SyntaxError,
    ) as error:
        raise refusal("damaged", format="XLSX") from error
    if any(folder in member.filename for member in members for folder in ("/media/", "/drawings/drawing")):
        content.warnings.append(warning("pictures"))
    sheets = [(sheet.title, _cells(sheet, formulas[sheet.title], content)) for sheet in results.worksheets]
    sheets = [(title, cells) for title, cells in sheets if cells]
    for title, cells in sheets:
        content.blocks += [Prose([Run(title)], "heading", 1)] if len(sheets) > 1 else []
        content.blocks += sheet_blocks(cells)
    return content


def _cells(sheet: Any, formulas: Any, content: Content) -> list[GridCell]:
    merged = {(area.min_row, area.min_col): area.size for area in sheet.merged_cells.ranges}
    hidden_rows = {number for number, row in sheet.row_dimensions.items() if row.hidden}
    hidden_columns = {
        number
        for group in sheet.column_dimensions.values()
        if group.hidden
        for number in range(group.min, group.max + 1)
    }
    cells = []
    # Only the cells that exist: the public iterator makes one for each place up to the last one formatted.
    for (row, column), cell in sorted(sheet._cells.items()):
        # A formula whose result is empty text has the type of text, and one never calculated has that of a number.
        is_unknown = cell.value is None and cell.data_type == "n" and formulas.cell(row, column).data_type == "f"
        if not (blocks := _shown(cell, is_unknown)):
            continue
        if sheet.sheet_state != "visible" or row in hidden_rows or column in hidden_columns:
            content.warnings.append(warning("hidden_text"))
        else:
            cells.append(GridCell(row, column, blocks, **merged.get((row, column), {})))
    return cells


def _shown(cell: Any, is_unknown: bool) -> list[Block]:
    prose, value = ProseBuilder(), cell.value
    if is_unknown or cell.data_type == "e":
        prose.add_unreadable(value or "\ufffd")
    elif value is None or cell.number_format == ";;;":
        return []
    elif isinstance(value, date | time):
        prose.add(shown_moment(value, cell.number_format), bool(cell.font.strike))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        shown = shown_number(value, cell.number_format)
        prose.add_unreadable(str(value)) if shown is None else prose.add(shown, bool(cell.font.strike))
    else:
        for part in value if isinstance(value, CellRichText) else [value]:
            for index, line in enumerate(str(part).split("\n")):
                prose.break_line() if index else None
                prose.add(line, bool(getattr(part, "font", cell.font).strike))
    return list(prose.take())
