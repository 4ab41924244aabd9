"""Reads a table row as a sentence in which each cell follows its column's name and carries its unit."""

import re

from core.folding import fold
from grounding.verifier.language.quantities import find_quantities
from ingestion.reading.types import Chunk, Reading

_STATED_UNIT = re.compile(r"(?:\(|单位:|/)(?:人民币|单位:|in )?([^(),:;/ ]{1,8}?)(?:人民币)?(?:[),;/ ]|币种|$)")
_BARE_NUMBER = re.compile(r"-?[\d,]+(?:\.\d+)?")


def stated_unit(text: str) -> str:
    """The unit in 金额（万元） or 单位：万元, or an empty string."""
    for match in _STATED_UNIT.finditer(fold(text).text):
        sample = f"2{match[1]}"
        found = find_quantities(sample)
        if found and found[0].end == len(sample) and found[0].quantity.unit and not match[1][0].isdigit():
            return match[1]
    return ""


def spelled_out(reading: Reading, row: Chunk, table_unit: str) -> tuple[str, list[int]]:
    """The row's text, and for each character of it an offset inside the row."""
    text = ""
    positions: list[int] = []
    row_unit = stated_unit(reading.text[row.cells[0].start : row.cells[0].end])
    for cell in row.cells:
        written = reading.text[cell.start : cell.end]
        if not written.strip():
            continue
        is_bare = cell is not row.cells[0] and _BARE_NUMBER.fullmatch(fold(written).text)
        unit = (stated_unit(cell.column) or row_unit or table_unit) if is_bare else ""
        name = f"{cell.column} " if cell.column and cell.column != written else ""
        if name and name[-2].isdigit():
            name = f"{cell.column}= "
        ending = f"{unit}, " if written.isascii() and name.isascii() else f"{unit}，"
        text += name + written + ending
        positions += [cell.start] * len(name) + [*range(cell.start, cell.end)] + [cell.end - 1] * len(ending)
    return text, positions
