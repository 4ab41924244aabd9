"""Tables that hold a contract's clauses, one a row or in two languages side by side, are read as provisions."""

from dataclasses import replace
from itertools import groupby

from core.characters import plain
from ingestion.reading.blocks import Block, GridCell, Prose, Run, Table, flattened
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import cell_label, is_caption
from ingestion.reading.structure.languages import is_chinese

_MOST = 0.7
Row = list[GridCell]  # its filled cells


def as_clauses(table: Table) -> list[Block] | None:
    """None for a table of data."""
    filled = sorted((cell for cell in table.cells if flattened(cell.blocks)), key=lambda cell: (cell.row, cell.column))
    rows = [list(row) for _, row in groupby(filled, key=lambda cell: cell.row)]
    if _is_bilingual(rows):
        return _by_language(rows)
    clauses = [row for row in rows if _is_clause(row)]
    is_serial = all(_text(row[0]).isdecimal() for row in clauses)
    # Rows counted 1, 2, 3 under a header are a list of data, whose columns' names matter.
    if not clauses or (is_serial and len(rows[0]) > 1 and not _is_number(rows[0][0])):
        return None
    if any(len(row) > 1 and not _is_clause(row) and not all(map(_is_caption, row[1:])) for row in rows):
        return None
    return [block for row in rows for block in _clause(row)]


def _text(cell: GridCell) -> str:
    return plain("".join(run.text for run in flattened(cell.blocks)))


def _is_number(cell: GridCell) -> bool:
    """Whether the cell is a clause's number, perhaps with its caption."""
    text = _text(cell)
    label = cell_label(text, 0, len(text))
    return label is not None and (label.end >= len(text) or is_caption(text[label.end :]))


def _is_caption(cell: GridCell) -> bool:
    text = _text(cell)
    return is_caption(text) and not any(character.isdecimal() for character in text)


def _is_clause(row: Row) -> bool:
    """A number, at most a caption, and one cell of sentences. Old and new wording side by side is no clause."""
    if len(row) not in (2, 3) or not _is_number(row[0]) or not all(map(_is_caption, row[1:-1])):
        return False
    body = _text(row[-1])
    return bool(words.SENTENCE_END.search(body[-12:]) or "。" in body or words.OBLIGES.search(body))


def _clause(row: Row) -> list[Block]:
    *heads, body = row
    if not heads:
        return body.blocks
    opening = [run for cell in heads for run in (*flattened(cell.blocks), Run(" "))]
    if _text(heads[0]).isdecimal():
        opening.insert(len(flattened(heads[0].blocks)), Run("."))
    first, *rest = [block for block in body.blocks if flattened([block])]
    is_captioned = len(heads) > 1 or not _is_bare(heads[0])
    if isinstance(first, Table):
        return [Prose(opening, "split"), first, *rest]
    if is_captioned and _is_clause(row):
        return [Prose(opening, "split"), replace(first, cue="split"), *rest]
    return [Prose([*opening, *first.runs], "split"), *rest]


def _is_bare(cell: GridCell) -> bool:
    text = _text(cell)
    label = cell_label(text, 0, len(text))
    return label is not None and label.end >= len(text) - 1


def _is_bilingual(rows: list[Row]) -> bool:
    pairs = [row for row in rows if len(row) > 1]
    if not pairs or any(len(row) > 3 or (len(row) == 3 and not _is_bare(row[0])) for row in pairs):
        return False
    scripts = [tuple(is_chinese(_text(cell)) for cell in row[-2:]) for row in pairs if not _is_bare(row[-2])]
    translated = max(scripts.count((True, False)), scripts.count((False, True)))
    lines = [
        plain(block.text).strip() for row in pairs for cell in row for block in cell.blocks if isinstance(block, Prose)
    ]
    has_numbers = any(cell_label(line, 0, len(line)) for line in lines)
    has_sentences = any(all(words.SENTENCE_END.search(_text(cell)[-12:]) for cell in row[-2:]) for row in pairs)
    return translated >= _MOST * len(pairs) and has_numbers and has_sentences


def _by_language(rows: list[Row]) -> list[Block]:
    """All of one language and then all of the other, so that each keeps its own numbers and paragraphs."""
    second_column = max(row[-1].column for row in rows)
    first: list[Block] = []
    second: list[Block] = []
    for row in rows:
        number, cells = (row[:1], row[1:]) if len(row) == 3 else ([], row)
        for cell in cells:
            (second if cell.column == second_column else first).extend(_clause([*number, cell]))
    if second and isinstance(second[0], Prose):
        second[0].cue = second[0].cue or "split"
    return first + second
