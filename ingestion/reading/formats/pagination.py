"""Text saved from a paged document has page numbers, running headers and line numbers in its sentences."""

import re
from collections import Counter
from itertools import pairwise

from core.characters import plain
from ingestion.reading.structure.labels import find_label
from ingestion.reading.structure.vocabulary import NAMED_PAGE_NUMBER, SENTENCE_END

_PAGE_LINE = re.compile(
    rf"(?:^|(?<=\f))[ \t\xa0]*(?:{NAMED_PAGE_NUMBER}|<PAGE>[ \t]*\d*)[ \t\xa0]*(?:\n|\Z|(?=\f))", re.M
)
_LONE_NUMBER = re.compile(r"(?:(?<=\n\n)|(?<=\n\n\0)|(?<=\n\0\n))[ \t\xa0]*(\d{1,4})[ \t\xa0]*\n(?=[\n\f\0]|\Z)")
_LINE_NUMBER = re.compile(r"[ \t]*(\d{1,2})(?:[ \t]+|$)")
_SHORTEST_PAGE = 400
_LONGEST_HEADER = 120
_FEWEST_NUMBERED_LINES = 8
_REMOVED = "\0"  # where a page number stood; decoding leaves none of these in a text


def without_pagination(text: str) -> str:
    """`text` has its form feeds."""
    text = _without_lone_numbers(_PAGE_LINE.sub(_REMOVED, text))
    pages = _without_running_lines(re.split(f"(?<=[{_REMOVED}\f])", text))
    # A form feed at the start of a line ends a page, and no paragraph.
    text = "".join(pages).replace(_REMOVED, "").replace("\n\f", "\n").replace("\f", "\n")
    return _without_line_numbers(text)


def _without_lone_numbers(text: str) -> str:
    in_step: set[int] = set()
    for before, after in pairwise(_LONE_NUMBER.finditer(text)):
        if int(after[1]) == int(before[1]) + 1 and after.start() - before.end() > _SHORTEST_PAGE:
            in_step |= {before.start(), after.start()}
    return _LONE_NUMBER.sub(lambda number: _REMOVED if number.start() in in_step else number[0], text)


def _without_running_lines(pages: list[str]) -> list[str]:
    """A line that opens, or closes, most pages. The first page keeps it, as it may be the title."""
    for edge in (0, -1):
        lines = [_edge_line(page, edge) for page in pages]
        counts = Counter(filter(None, lines))
        running = {line for line, count in counts.items() if count >= max(2, counts.total() / 2) and _could_run(line)}
        pages = [
            _less_line(page, line, edge) if line in running and (number or edge) else page
            for number, (page, line) in enumerate(zip(pages, lines, strict=True))
        ]
    return pages


def _edge_line(page: str, edge: int) -> str:
    return page.replace(_REMOVED, "").strip().split("\n")[edge].strip()


def _could_run(line: str) -> bool:
    line = plain(line)
    return len(line) <= _LONGEST_HEADER and not SENTENCE_END.search(line) and not find_label(line, 0, len(line))


def _less_line(page: str, line: str, edge: int) -> str:
    before, _, after = page.rpartition(line) if edge else page.partition(line)
    return before.rstrip(" \t") + after.lstrip(" \t").removeprefix("\n")


def _without_line_numbers(text: str) -> str:
    """Nearly every line opens with the next number, and sentences run on past them, as no list's do."""
    lines = [line for line in text.split("\n") if line.strip()]
    numbered = [match for line in lines if (match := _LINE_NUMBER.match(line))]
    in_step = sum(int(after[1]) in (1, int(before[1]) + 1) for before, after in pairwise(numbered))
    if in_step < max(_FEWEST_NUMBERED_LINES - 1, 0.8 * len(lines)):
        return text
    ends = [SENTENCE_END.search(plain(line.rstrip()[-12:])) is not None for line in lines if len(line.strip()) > 20]
    if not any(ends) or sum(ends) > 0.7 * len(ends):
        return text
    return "\n".join(_LINE_NUMBER.sub("", line, 1) if _LINE_NUMBER.match(line) else line for line in text.split("\n"))
