"""Joins wrapped lines into paragraphs, and tells a label from a cross-reference that begins a line."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from core.characters import is_wide
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import ArticleNumber, Label, find_label, is_caption
from ingestion.reading.structure.pipe_tables import clause_label
from ingestion.reading.types import Cue, Row

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_INSERTION = re.compile(r"之 ?[一二三四五六七八九十]")
_OWN_PARAGRAPH = frozenset({"title", "heading", "note", "contents", "split", "article"})
_FULL_LINE = 0.8
_WIDEST_WRAP = 135


@dataclass(slots=True)
class Paragraph:
    start: int
    end: int
    label: Label | None = None
    cues: dict[str, int] = field(default_factory=dict)
    row: Row | None = None

    def body(self, text: str) -> str:
        return text[self.label.end if self.label else self.start : self.end]


def find_paragraphs(text: str, cues: Sequence[Cue], rows: Sequence[Row], paged: bool) -> list[Paragraph]:
    """A page shows which lines are full, and says so in cues. For other text it is judged from their lengths."""
    lines = _lines(text, cues, rows)
    joiner = _Joiner(text, None if paged else _wrap_width(text, lines))
    for line in lines:
        joiner.add(line)
    return joiner.paragraphs


def _lines(text: str, cues: Sequence[Cue], rows: Sequence[Row]) -> list[Paragraph]:
    lines: list[Paragraph] = []
    position = 0
    splits = sorted(
        {cue.start for cue in cues if cue.kind in ("split", "article")}
        | {match.end() for pattern in (words.INLINE_LABEL, words.RUN_ON_DIVISION) for match in pattern.finditer(text)}
    )
    for row in rows:
        lines += _prose_lines(text, position, row.start, splits)
        lines.append(Paragraph(row.start, row.end, row=row))
        position = row.end
    lines += _prose_lines(text, position, len(text), splits)
    ends = [line.end for line in lines]
    for cue in cues:
        if (index := bisect_right(ends, cue.start)) < len(lines):
            lines[index].cues[cue.kind] = cue.level
    return lines


def _prose_lines(text: str, start: int, end: int, splits: list[int]) -> Iterator[Paragraph]:
    for stop in [*splits[bisect_right(splits, start) : bisect_right(splits, end)], end]:
        for match in _LINE.finditer(text, start, stop):
            yield Paragraph(match.start(), match.end())
        start = stop


def _width(line: str) -> int:
    return (len(line) + len(line.encode(errors="replace"))) // 2


def _wrap_width(text: str, lines: list[Paragraph]) -> int | None:
    """The width at which the text was hard-wrapped, if it was."""
    prose = [text[line.start : line.end] for line in lines if not line.row]
    widths = sorted(_width(line) for line in prose if not words.SENTENCE_END.search(line[-12:]))
    widths = [width for width in widths if width >= 30]
    if len(widths) < 3:
        return None
    usual = widths[len(widths) * 3 // 4]
    full = sum(_FULL_LINE * usual <= width <= usual * 1.15 for width in widths)
    longer = sum(_width(line) > usual * 1.3 for line in prose)
    return usual if usual <= _WIDEST_WRAP and full >= max(3, len(prose) / 6, longer * 4) else None


class _Joiner:
    def __init__(self, text: str, wrap_width: int | None) -> None:
        self.text = text
        self.wrap_width = wrap_width
        self.paragraphs: list[Paragraph] = []
        self.last_line = ""
        self.wrapped = False
        self.leaves_blank_lines = text.count("\n\n") > 0.1 * text.count("\n")
        self.latest: dict[str, ArticleNumber] = {}

    def add(self, line: Paragraph) -> None:
        previous = self.paragraphs[-1] if self.paragraphs else None
        self.wrapped = "wrapped" in line.cues
        if line.row:
            self.paragraphs.append(replace(line, label=clause_label(self.text, line.row)))
            self.last_line = self.text[line.start : line.end]
            return
        label = None if "not_article" in line.cues else find_label(self.text, line.start, line.end)
        if label and label.style == "1":
            label = self._bare_number(label, line, previous)
        is_reference = label is not None and self._is_reference(label, line, previous)
        line.label = None if is_reference else label
        if previous and self._continues(previous, line, is_reference):
            previous.end = line.end
            if previous.label and _INSERTION.match(self.text, line.start):
                previous.label = find_label(self.text, previous.start, previous.end)
        else:
            self.paragraphs.append(line)
        if label := self.paragraphs[-1].label:
            self.latest[label.style] = label.number
        self.last_line = self.text[line.start : line.end]

    def _bare_number(self, label: Label, line: Paragraph, previous: Paragraph | None) -> Label | None:
        """A number with no stop after it is a label only in its turn: 1 Scope, 2 Terms."""
        latest = self.latest.get("1.")
        opens = label.number.parts == (1,) and is_caption(self.text[label.end : line.end])
        runs_on = previous and self._is_unfinished(previous) and (self._was_full() or self._is_open_ended())
        return (
            replace(label, style="1.") if (opens or (latest and label.number.follows(latest))) and not runs_on else None
        )

    def _is_open_ended(self) -> bool:
        return words.OPEN_ENDED.search(self.last_line[-12:]) is not None

    def _is_reference(self, label: Label, line: Paragraph, previous: Paragraph | None) -> bool:
        if "join" in line.cues:
            return True
        if line.cues.keys() & {"article", "heading", "contents"}:
            return False
        text, latest = self.text, self.latest.get(label.style)
        in_sequence = label.number.follows(latest) if latest else label.number.parts[-1] == 1
        mid_sentence = previous is not None and self._is_unfinished(previous)
        announced = mid_sentence and words.REFERENCE_LEAD.search(self.last_line[-14:]) is not None
        if label.style in ("(a)", "(A)") and not label.roman and not in_sequence and label.number.parts != (1,):
            # One of a sentence's own (a), (b), (c), which a wrap happened to leave at the start of a line.
            adjacent = previous is not None and text.count("\n", previous.end, line.start) == 1
            if adjacent and self._was_full() and not self.last_line.endswith("."):
                return True
        if label.rank is None:
            return self._is_figure(label, line, in_sequence, announced) if mid_sentence else False
        if label.rank == 0 and not is_caption(text[label.end : line.end].replace(":", "")):
            return True
        if words.CERTAIN_REFERENCE_TAIL.match(text, label.end, line.end):
            return not (text.startswith(" 所", label.end) and not announced)
        set_off = label.end == line.end or text[label.end] in " \t*【】:、.-–—"
        likely = words.LIKELY_REFERENCE_TAIL.match(text, label.end, line.end) is not None
        if not is_wide(text[line.start]):
            runs_on = mid_sentence and self._is_open_ended()
            return runs_on or (likely and (mid_sentence or text[label.end] != "."))
        if set_off:
            return announced and not in_sequence
        if label.style != "条":
            return (announced and not in_sequence) or not is_caption(text[label.end : line.end])
        if in_sequence:
            return announced or (likely and mid_sentence)
        return likely or mid_sentence

    def _is_figure(self, label: Label, line: Paragraph, in_sequence: bool, announced: bool) -> bool:
        """A number that a wrap left at the start of a line: "within thirty / (30) days"."""
        last_word = self.last_line[-12:].rpartition(" ")[2].lower().rpartition("-")[2]
        if label.style == "(1)" and (last_word in words.ENGLISH_NUMBERS or last_word.endswith("ty")):
            return True
        if announced and not is_wide(self.last_line[-1]):
            return True
        lower = self.text[label.end : label.end + 4].lstrip()[:1].islower()
        if label.style == "1.1" and lower and not in_sequence and label.number.parts[-1] != 1:
            return True
        if label.style == "•" or not self._was_full():
            return False
        if words.CERTAIN_REFERENCE_TAIL.match(self.text, label.end, line.end):
            return True
        if self.text.count("\n", self.paragraphs[-1].end, line.start) > 1:
            return False
        return lower or not (in_sequence or label.number.parts[-1] == 1 or label.roman)

    def _is_unfinished(self, paragraph: Paragraph) -> bool:
        if (
            paragraph.row
            or paragraph.cues.keys() & {"title", "heading"}
            or words.SENTENCE_END.search(self.last_line[-12:])
        ):
            return False
        if words.PAGE_REFERENCE.search(self.last_line[-24:]):
            return False
        label = paragraph.label
        if not label and words.TITLE.search(self.last_line[-40:]) and is_caption(self.last_line):
            return self._was_full() or bool(words.REFERENCE_VERB.search(self.last_line))
        is_division = label is not None and label.rank is not None and label.rank < words.RANKS["article"]
        return not (is_division and paragraph.end - paragraph.start < 130 and is_caption(paragraph.body(self.text)))

    def _was_full(self) -> bool:
        return self.wrapped or (self.wrap_width is not None and _width(self.last_line) >= _FULL_LINE * self.wrap_width)

    def _continues(self, previous: Paragraph, line: Paragraph, is_reference: bool) -> bool:
        if previous.row:
            return False
        if "join" in line.cues:
            return True
        if line.label or line.cues.keys() & _OWN_PARAGRAPH or previous.cues.keys() & {"note", "contents"}:
            return False
        if self.wrapped:
            return True
        opening = self.text[line.start : min(line.end, line.start + 130)]
        if previous.label and previous.end - previous.label.end <= 1:
            is_division = previous.label.rank is not None and previous.label.rank < words.RANKS["条"]
            return not is_division or (is_caption(opening) and previous.label.rank != 0)
        adjacent = self.text.count("\n", previous.end, line.start) == 1
        if adjacent and opening[0].islower() and self.last_line[-1].isalpha() and "heading" not in previous.cues:
            return not self.last_line.endswith(("; and", "; or")) or self._was_full()
        if not self._is_unfinished(previous):
            return self._was_full() and adjacent and self._is_mid_paragraph(previous, line)
        if is_reference and not words.FILING.match(opening) and not self._is_captioned(previous):
            return True
        return self._finishes_sentence(previous, opening, adjacent)

    def _is_mid_paragraph(self, previous: Paragraph, line: Paragraph) -> bool:
        """A sentence ended with a full line. Blank lines or indents elsewhere tell whether the paragraph did."""
        if "heading" in previous.cues or words.PAGE_REFERENCE.search(self.last_line[-24:]):
            return False
        if self.leaves_blank_lines or self.last_line.endswith(";") or not is_wide(self.last_line):
            return True
        return self.text[previous.start - 1] == " " and self.text[line.start - 1] == "\n"

    def _is_captioned(self, paragraph: Paragraph) -> bool:
        if paragraph.end - paragraph.start > 130 or words.REFERENCE_LEAD.search(self.last_line[-14:]):
            return False
        body = paragraph.body(self.text)
        return is_caption(body) and (body.endswith("】") or not words.OBLIGES.search(body))

    def _finishes_sentence(self, previous: Paragraph, opening: str, adjacent: bool) -> bool:
        if words.FIELD.match(opening) and not self._was_full():
            return False
        if opening[0].islower() or opening[0] in ",;。、)》”" or self._is_open_ended():
            return True
        if self.wrap_width and self.leaves_blank_lines and adjacent and not previous.label and not is_wide(opening):
            return True
        if self._is_captioned(previous):
            return self._was_full() and adjacent and (is_wide(opening) or self.last_line.isupper())
        if self._was_full():
            return adjacent or not is_caption(opening)
        if words.FIELD.match(self.last_line) or is_caption(opening):
            return False
        if previous.label and previous.label.style in ("一、", "(一)") and len(opening) > 40:
            return False  # a long heading, and the paragraph under it
        if is_wide(self.last_line[-4:]):
            return bool(words.OBLIGES.search(self.last_line)) or (
                _width(self.last_line) >= 50 and "," in self.last_line
            )
        return _width(self.last_line) >= 50 and (adjacent or not previous.label)
