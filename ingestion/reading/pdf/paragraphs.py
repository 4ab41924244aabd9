"""Joins a page's lines into paragraphs, across columns and pages."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from core.characters import is_wide, plain
from ingestion.reading.blocks import Block, Prose, Run, Table, sliced
from ingestion.reading.pdf.lines import Line, opens_note
from ingestion.reading.pdf.spacing import across_line_end, side_by_side
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import find_label
from ingestion.reading.structure.paragraphs import find_paragraphs
from ingestion.reading.types import Cue, CueKind

_LARGER = 1.14
_WORD = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)?")
# What cannot be broken at the start of a line, with the punctuation that may not begin the next.
_UNBREAKABLE = re.compile(r"[（(《“「]*(?:[!-~]+|.)[，。、；：？！）》”」]*")


@dataclass(frozen=True, slots=True)
class _Habits:
    """How this document sets its paragraphs."""

    size: float
    pitch: float  # from line to line within a paragraph, in font sizes
    spaces_paragraphs: bool
    indents_paragraphs: bool
    heading_sizes: list[int]
    words: Counter[str]


def flowed(parts: list[Line | Table], size: float) -> list[Block]:
    lines = [part for part in parts if isinstance(part, Line)]
    habits = _habits([line for line in lines if not line.is_note], size)
    blocks: list[Block] = []
    stretch: list[Line] = []
    for part in [*parts, None]:
        if isinstance(part, Line):
            stretch.append(part)
        else:
            blocks += [*_paragraphs(stretch, habits), *([part] if part else [])]
            stretch = []
    return blocks


def _pitch(before: Line, line: Line) -> float | None:
    return (line.main.bottom - before.main.bottom) / line.main.size if line.measure is before.measure else None


def _is_full(before: Line, line: Line) -> bool:
    """Whether the next line's first word would not have fitted."""
    first = line.pieces[0]
    word = _UNBREAKABLE.match(first.text)
    length = word.end() if word else 1
    if is_wide(first.text[:length]):
        return before.room < length + 0.9
    return before.room < length * 0.6 + 1.2


def _habits(lines: list[Line], size: float) -> _Habits:
    pairs = [(a, b, pitch) for a, b in pairwise(lines) if (pitch := _pitch(a, b))]
    wraps = [pitch for a, b, pitch in pairs if _is_full(a, b) and not a.ends_sentence]
    pitch = median(wraps) if wraps else min((pitch for _, _, pitch in pairs), default=1.5)
    breaks = [(b, gap) for a, b, gap in pairs if not _is_full(a, b) and a.ends_sentence]
    sizes = {round(line.main.size) for line in lines if line.main.size > _LARGER * size and not line.measure.scanned}
    return _Habits(
        size,
        pitch,
        sum(gap > pitch * 1.15 for _, gap in breaks) > 0.7 * len(breaks),
        sum(line.indent > 0.8 for line, _ in breaks) > 0.7 * len(breaks),
        sorted(sizes, reverse=True),
        Counter(word.lower() for line in lines for word in _WORD.findall(line.text)),
    )


def _paragraphs(stretch: list[Line], habits: _Habits) -> list[Prose]:
    """The page says which lines were full. What their words say is judged as for any other text."""
    lines = [line for line in stretch if not line.is_note]
    runs = [side_by_side(line.pieces) for line in lines]
    texts = ["".join(run.text for run in line) for line in runs]
    starts = [0, *accumulate(len(text) + 1 for text in texts)]
    cues: list[Cue] = []
    kind: CueKind | None = None
    for index, line in enumerate(lines):
        kind = _cue(lines[index - 1], line, kind != "join", habits) if index else None
        if kind not in ("join", "wrapped") and _is_heading(line, habits):
            cues.append(Cue(starts[index], "heading", habits.heading_sizes.index(round(line.main.size)) + 1))
        elif kind:
            cues.append(Cue(starts[index], kind))
    text = plain("\n".join(text.replace("\n", " ") for text in texts))
    openings = {
        bisect_right(starts, found.start) - 1: found for found in find_paragraphs(text, cues, (), paged=True)[::-1]
    }
    paragraphs: list[Prose] = []
    notes: list[Prose] = []
    index = 0
    for line in stretch:
        if line.is_note:
            _add_note(notes, line, habits)
            continue
        found = openings.get(index)
        opens = not paragraphs or (found is not None and not text[starts[index] : found.start].strip())
        if opens:
            level = found.cues.get("heading", 0) if found else 0
            paragraphs += [*notes, Prose(runs[index], "heading" if level else None, level)]
        else:
            # Notes go before a paragraph that runs on past them, so that they stay on their page.
            paragraphs[-1:-1] = notes
            _run_on(paragraphs[-1], runs[index], habits)
        notes, index = [], index + 1
    return paragraphs + notes


def _cue(before: Line, line: Line, before_is_first: bool, habits: _Habits) -> CueKind | None:
    pitch, scanned = _pitch(before, line), line.measure.scanned or before.measure.scanned
    is_large = max(line.main.size, before.main.size) > _LARGER * habits.size and not scanned
    if is_large and not 1 / _LARGER < line.main.size / before.main.size < _LARGER:
        return "split"
    opening = plain(line.text[:40])
    labelled = find_label(opening, 0, len(opening)) is not None
    spaced = pitch is not None and pitch > habits.pitch * (1.5 if scanned else 1.2)
    if spaced and pitch is not None and pitch < 3.5 and not scanned and not before.ends_sentence:
        spaced = labelled or line.indent > 0.8 or before.indent > 3  # a passage set with looser lines than the rest
    if not _is_full(before, line) or spaced:
        is_title = is_large and pitch is not None and pitch < 2 and before.indent > 1 and _is_heading(before, habits)
        return "join" if is_title and not labelled and not opening.startswith("(") else None
    if before.ends_sentence:
        if labelled:
            return "wrapped" if opening.startswith("(") and opening.isascii() else None
        return "join" if _is_mid_paragraph(before, line, before_is_first, habits) else None
    is_set_right = before.indent > before.room + 8 and before_is_first
    if is_set_right or words.PAGE_REFERENCE.search(plain(before.text[-24:])):
        return None
    if labelled:
        return None if habits.indents_paragraphs and line.indent > max(1.2, before.indent - 0.5) else "wrapped"
    is_field = before_is_first and words.FIELD.match(plain(before.text[:40]))
    return None if is_field and (words.FIELD.match(opening) or len(before.pieces) > 1) else "join"


def _is_mid_paragraph(before: Line, line: Line, before_is_first: bool, habits: _Habits) -> bool:
    """A sentence ended with a full line. Only the document's habits tell whether the paragraph did."""
    shift = line.indent - before.indent
    if before.text.endswith(("；", ";")) and line.indent < 0.8 and line.measure is not before.measure:
        return True
    if (habits.spaces_paragraphs and line.measure is before.measure) or (before_is_first and shift < -0.8):
        return True
    return habits.indents_paragraphs and abs(shift) < 0.8 and not before_is_first


def _is_heading(line: Line, habits: _Habits) -> bool:
    is_large = line.main.size > _LARGER * habits.size and round(line.main.size) in habits.heading_sizes
    return is_large and not words.NOT_IN_CAPTION.search(plain(line.text))


def _add_note(notes: list[Prose], line: Line, habits: _Habits) -> None:
    if notes and not (opens_note(line) and (line.indent > 0.3 or not line.text[0].isascii())):
        _run_on(notes[-1], side_by_side(line.pieces), habits)
    else:
        notes.append(Prose(side_by_side(line.pieces), "note"))


def _run_on(prose: Prose, runs: list[Run], habits: _Habits) -> None:
    before, after = "".join(run.text for run in prose.runs[-6:]), "".join(run.text for run in runs)
    halves = re.search(r"([A-Za-z]+)[-\xad]\n([a-z]+)", f"{before[-30:]}\n{after[:30]}")
    if halves:
        whole, hyphenated = (habits.words[between.join(halves.groups()).lower()] for between in ("", "-"))
        is_compound = (
            all(habits.words[half.lower()] > 1 for half in halves.groups()) or halves[1].lower() in words.PREFIXES
        )
        if before.endswith("\xad") or whole > hyphenated or not (hyphenated or is_compound):
            prose.runs[-1] = sliced(prose.runs[-1], 0, len(prose.runs[-1].text) - 1)
        prose.runs += runs
    else:
        prose.runs += [Run(across_line_end(before, after)), *runs]
