"""Puts together fragments that belong together, though the page draws them apart."""

import re
from bisect import bisect_left
from itertools import pairwise

from ingestion.reading.pdf.geometry import Fragment, Glyph, Rule, in_rows
from ingestion.reading.structure.vocabulary import ARTICLE_LABEL, ARTICLE_LABEL_BEGUN

_BLANK = re.compile(r"[_＿]+|\.{4,}|…{2,}")
_WORDS_MEET = re.compile(r"[A-Za-z\d:,][A-Za-z\d($£€]")
_LETTER_SPACED = re.compile("(?:[\u3400-\u9fff，、] ){3,}[\u3400-\u9fff，、。]")


def without_letter_spacing(glyphs: list[Glyph]) -> list[Glyph]:
    text = "".join([glyph[0] for glyph in glyphs])
    if text.count(" ") < 3:
        return glyphs
    spaced = {index for run in _LETTER_SPACED.finditer(text) for index in range(run.start() + 1, run.end(), 2)}
    return [glyph for index, glyph in enumerate(glyphs) if index not in spaced or text[index - 1] in "条章节"]


def as_justified(groups: list[list[Glyph]]) -> list[list[Glyph]]:
    """Single words with equal gaps between them are one stretched line, and no row of cells."""
    if len(groups) < 3:
        return groups
    gaps = [after[0][1] - before[-1][2] for before, after in pairwise(groups)]
    words = ["".join(glyph[0] for glyph in group) for group in groups]
    if (
        max(gaps) > 1.1 * min(gaps)
        or " " in "".join(words)
        or sum(word.islower() or word.isupper() for word in words) < 2
    ):
        return groups
    line = list(groups[0])
    for group in groups[1:]:
        line += [(" ", line[-1][2], group[0][1], ()), *group]
    return [line]


def joined(fragments: list[Fragment], horizontals: list[Rule], verticals: list[Rule]) -> list[Fragment]:
    rows = [_across_blanks(_interleaved(row), horizontals, verticals) for row in in_rows(fragments)]
    for at, row in enumerate(rows):
        if row and len(row[0].glyphs) < 14 and ARTICLE_LABEL_BEGUN.fullmatch(row[0].text):
            _finish_label(row[0], rows[at + 1 : at + 5])
    return [fragment for row in rows for fragment in row]


def _interleaved(row: list[Fragment]) -> list[Fragment]:
    """Characters in another font, or filled into a blank, are often drawn after the line around them."""
    result = [row[0]]
    for fragment in row[1:]:
        host = result[-1]
        is_level = abs(host.bottom - fragment.bottom) < 0.5 * host.size
        if is_level and fragment.left < host.right - 0.4 * host.size:
            kept = _without_blank(host.glyphs, fragment)
            ink = (glyph for glyph in fragment.glyphs if not glyph[0].isspace())
            if not any(other[1] < (left + right) / 2 < other[2] for _, left, right, _ in ink for other in kept):
                added = [
                    glyph for glyph in fragment.glyphs if not any(o[1] < (glyph[1] + glyph[2]) / 2 < o[2] for o in kept)
                ]
                glyphs = sorted(kept + added, key=lambda glyph: glyph[1] + glyph[2])
                host.glyphs = _spaced(glyphs) if len(kept) < len(host.glyphs) else glyphs
                continue
        result.append(fragment)
    return result


def _without_blank(glyphs: list[Glyph], value: Fragment) -> list[Glyph]:
    """Less the spaces under the value, and the whole of the line of underscores or dots that it is written on."""
    blank = {at for at, glyph in enumerate(glyphs) if glyph[0].isspace() and _is_under(glyph, value)}
    for line in _BLANK.finditer("".join(glyph[0] for glyph in glyphs)):
        if any(_is_under(glyph, value) for glyph in glyphs[line.start() : line.end()]):
            blank |= set(range(*line.span()))
    return [glyph for at, glyph in enumerate(glyphs) if at not in blank]


def _spaced(glyphs: list[Glyph]) -> list[Glyph]:
    """With a space in each gap that a blank left between English words."""
    result = glyphs[:1]
    for before, glyph in pairwise(glyphs):
        if glyph[1] - before[2] > 1.5 and _WORDS_MEET.fullmatch(before[0] + glyph[0]):
            result.append((" ", before[2], glyph[1], ()))
        result.append(glyph)
    return result


def _across_blanks(row: list[Fragment], horizontals: list[Rule], verticals: list[Rule]) -> list[Fragment]:
    """A value on a drawn line belongs to the words on either side of the line, however far off they are."""
    result = [row[0]]
    for before, fragment in pairwise(row):
        host, baseline = result[-1], before.bottom - 0.2 * before.size
        first, last = (bisect_left(horizontals, (at,)) for at in (baseline - 1, before.bottom + 4))
        lines = [line for line in horizontals[first:last] if _is_blank(line, host, fragment, verticals)]
        if fragment.left > host.right and any(_is_filled(line, row) for line in lines):
            host.glyphs += _spaced([host.glyphs[-1], fragment.glyphs[0]])[1:] + fragment.glyphs[1:]
        else:
            result.append(fragment)
    return result


def _is_blank(line: Rule, before: Fragment, after: Fragment, verticals: list[Rule]) -> bool:
    """Whether the line spans the gap from within the words before it, and is no side of a table's cell."""
    reach = 0.8 * before.size
    spans_gap = before.left + reach < line.start < before.right + reach and line.end > after.left - reach
    walls = (wall for wall in verticals if wall.end - wall.start > 2.2 * before.size)  # lower ones frame a field
    return spans_gap and not any(
        wall.start - 3 < line.at < wall.end + 3 and line.start - 3 < wall.at < line.end + 3 for wall in walls
    )


def _is_filled(line: Rule, row: list[Fragment]) -> bool:
    return any(line.start < (glyph[1] + glyph[2]) / 2 < line.end for fragment in row for glyph in fragment.glyphs)


def _is_under(glyph: Glyph, fragment: Fragment) -> bool:
    return fragment.left < (glyph[1] + glyph[2]) / 2 < fragment.right


def _finish_label(label: Fragment, rows_below: list[list[Fragment]]) -> None:
    """A label in a narrow margin wraps by itself: 第五条 on one line and 之一 on the next."""
    rest: list[list[Fragment]] = []
    bottom = label.bottom
    for row in rows_below:
        if row and row[0].left < label.right and row[0].top - bottom < 1.5 * label.size and len(rest) < 2:
            rest.append(row)
            bottom = row[0].bottom
    for count in (2, 1):
        if len(rest) >= count and ARTICLE_LABEL.fullmatch(label.text + "".join(row[0].text for row in rest[:count])):
            right = label.right
            label.glyphs += [(glyph[0], right, right, glyph[3]) for row in rest[:count] for glyph in row.pop(0).glyphs]
            return
