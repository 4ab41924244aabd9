"""Removes the line numbers that pleadings, bills and transcripts carry in a margin."""

from collections import Counter
from itertools import pairwise
from statistics import median

from core.characters import plain
from ingestion.reading.pdf.geometry import Face, Fragment, in_rows
from ingestion.reading.structure.vocabulary import SENTENCE_END

_MOST = 0.8
_FULL_LINE = 0.6  # of the widest
_PLEADING_PAPER = 20  # numbers at an even pitch, however the text is set


class LineNumbers:
    """Remembers where they stood, because a last page has too few to be judged alone."""

    def __init__(self) -> None:
        self.margins: set[int] = set()

    def remove(self, face: Face) -> None:
        numbers = [each for each in face.fragments if len(each.glyphs) <= 4 and each.text.isdecimal()]
        if not numbers:
            return
        for outermost in (min(numbers, key=lambda each: each.right), max(numbers, key=lambda each: each.left)):
            column = [each for each in numbers if each.left <= outermost.right and each.right >= outermost.left]
            column.sort(key=lambda each: each.top)
            if self._are_line_numbers(column, face):
                self.margins.add(_place(column))
                face.fragments = [each for each in face.fragments if not any(each is number for number in column)]

    def _are_line_numbers(self, column: list[Fragment], face: Face) -> bool:
        left, right = min(each.left for each in column), max(each.right for each in column)
        others = [each for each in face.fragments if not any(each is number for number in column)]
        beside = [each for each in others if each.bottom > column[0].top and each.top < column[-1].bottom]
        in_margin = all(each.left > right for each in beside) or all(each.right < left for each in beside)
        if not beside or not in_margin:
            return False
        steps = [int(after.text) - int(before.text) for before, after in pairwise(column)]
        step = Counter(steps).most_common(1)[0][0] if steps else 1
        if step not in (1, 2, 5, 10) or steps.count(step) < _MOST * len(steps):
            return False
        lines = in_rows(beside)
        counts_lines = _counts_lines(column, lines, step)
        if _place(column) in self.margins:
            return counts_lines
        return len(column) >= (4 if step == 1 else 2) and counts_lines and _runs_on(lines)


def _place(column: list[Fragment]) -> int:
    return round(median(each.right for each in column) / 15)


def _counts_lines(column: list[Fragment], lines: list[list[Fragment]], step: int) -> bool:
    """The numbers of paragraphs also stand in a margin, but with more lines between them than they count."""
    pitches = [after.top - before.top for before, after in pairwise(column)]
    if len(column) >= _PLEADING_PAPER and max(pitches) - min(pitches) < 0.2 * median(pitches):
        return True
    return len(lines) <= (int(column[-1].text) - int(column[0].text) + 1) * (1 if step > 1 else 1.15)


def _runs_on(lines: list[list[Fragment]]) -> bool:
    """Whether sentences go on from line to line. The rows of a numbered table or list do not."""
    widest = max(line[-1].right - line[0].left for line in lines)
    unfinished = sum(
        any(each.right - each.left > max(_FULL_LINE * widest, 18 * each.size) for each in line)
        and not SENTENCE_END.search(plain(line[-1].text[-12:]))
        for line in lines
    )
    return unfinished >= max(1, len(lines) / 5)
