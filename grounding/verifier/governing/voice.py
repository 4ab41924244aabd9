"""Finds the text that is not a document's own statement: options not chosen, blanks, and what a party only alleges."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, Literal

from core.folding import fold
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence, Span
from grounding.verifier.language.references import steps
from grounding.verifier.thresholds import RULING_SENTENCES

if TYPE_CHECKING:
    from grounding.verifier.governing.source import Source

VoidKind = Literal["unselected", "blank", "allegation"]

_CLAUSE = re.compile(r"(?:[^，,；;。|\n]|(?<=\d),(?=\d))+")


@dataclass(frozen=True, slots=True)
class Void:
    kind: VoidKind
    sentence: Sentence
    span: Span
    instead: Sentence | None = None  # the option that was chosen

    @property
    def is_whole(self) -> bool:
        text, sentence = self.sentence.source.reading.text, self.sentence
        return not any(map(str.isalnum, text[sentence.start : self.span[0]] + text[self.span[1] : sentence.end]))


def find_voids(source: "Source") -> dict[Sentence, list[Void]]:
    found: dict[Sentence, list[Void]] = {}
    if source.profile.kind == "law":
        return found
    views = _allegations(source.sentences) if source.profile.kind == "judgment" else _quoted_views(source.sentences)
    for void in (*_unticked(source), *_not_chosen(source.sentences), *_blanks(source), *views):
        found.setdefault(void.sentence, []).append(void)
    return found


def _unticked(source: "Source") -> Iterator[Void]:
    """An option runs from its box to the next box or to the end of its paragraph, unless it stands before its box."""
    text = source.reading.text
    for box in phrasing("unticked").finditer(text):
        if label := _label_before(text, box):
            for sentence in source.overlapping(*label):
                yield Void("unselected", sentence, (max(label[0], sentence.start), min(box.end(), sentence.end)))
            continue
        first = next(source.overlapping(box.end(), box.end() + 3), None)
        if first is None or _is_legend(text, box.end()):
            continue
        following = phrasing("box").search(text, box.end(), first.chunk.end)
        shares_line = any(map(str.isalnum, text[max(first.start, text.rfind("\n", 0, box.start())) : box.start()]))
        end = following.start() if following else first.chunk.end
        if shares_line and (stop := re.compile(r"[，。；,;|\n]|\.(?= [A-Z])").search(text, box.end(), end)):
            end = stop.start()
        elif not following and text[first.chunk.start : box.start()].rstrip(" ").endswith(("；", ";")):
            # The last of several options on one line ends with its sentence, as the others did.
            end = first.end
        chosen = next((each for each in _siblings(first) if says("ticked", each.written) and not each.introduces), None)
        for sentence in source.overlapping(box.end(), end):
            yield Void("unselected", sentence, (max(box.start(), sentence.start), min(end, sentence.end)), chosen)


def _label_before(text: str, box: re.Match[str]) -> Span | None:
    """In 现金☐ 转账☑ the line ends with a box, so each option stands before its own."""
    start, end = text.rfind("\n", 0, box.start()) + 1, (text.find("\n", box.end()) + 1 or len(text))
    boxes = list(phrasing("box").finditer(text, start, end))
    if not boxes or any(map(str.isalnum, text[boxes[-1].end() : end])):
        return None
    start = max((each.end() for each in boxes if each.end() <= box.start()), default=start)
    label = phrasing("option_before_box").search(text, start, box.start())
    return label.span() if label else None


def _is_legend(text: str, at: int) -> bool:
    return text[at : at + 1] in ("为", "内", "中", "”", '"', "表")


def _siblings(sentence: Sentence) -> list[Sentence]:
    """The sentences of its provision, nearest first."""
    own = [each for each in sentence.source.sentences if each.shares_provision(sentence)]
    return sorted(own, key=lambda each: abs(each.index - sentence.index))


def _not_chosen(sentences: Sequence[Sentence]) -> Iterator[Void]:
    """The options after 按下列第（二）种方式, other than the second. If the number is blank, all of them."""
    for lead_in in sentences:
        found = phrasing("choice").search(re.sub(r"\( (\w) \)", r"(\1)", fold(lead_in.written).text))
        if not found:
            continue
        written = found[found.lastgroup or 0]
        chosen = set() if says("blank", written) else {step.number for step in steps(_bracketed(written))}
        options = list(_options(lead_in, sentences[lead_in.index + 1 :]))
        instead = next((sentence for number, sentence in options if number in chosen), lead_in)
        if len({number for number, _ in options}) > 1:
            yield from (
                Void("unselected", each, each.span, instead) for number, each in options if number not in chosen
            )


def _bracketed(written: str) -> str:
    return re.sub(r"\b([a-z])\b", r"(\1)", written.strip("() "))


def _options(lead_in: Sentence, following: Sequence[Sentence]) -> Iterator[tuple[str, Sentence]]:
    """Each sentence of the list under `lead_in`, with the number of its option."""
    above = lead_in.address[1]
    for sentence in takewhile(lambda each: each.address[1][: len(above)] == above, following):
        below = sentence.address[1][len(above) :]
        label = phrasing("option_label").match(fold(f"{sentence.label}{sentence.written}").text)
        if below and (sentence.chunk.kind == "item" or sentence.label or sentence.lead_in or len(below) == 1):
            yield below[0].number, sentence
        elif label:
            yield steps(f"({label['label']})")[0].number, sentence
        else:
            return


def _blanks(source: "Source") -> Iterator[Void]:
    text = source.reading.text
    sentences = (each for blank in phrasing("blank").finditer(text) for each in source.overlapping(*blank.span()))
    for sentence in dict.fromkeys(sentences):
        for clause in _CLAUSE.finditer(text, *sentence.span):
            if says("blank", clause[0]):
                yield Void(
                    "blank",
                    sentence,
                    sentence.span if sentence.chunk.cells and len(sentence.chunk.cells) < 3 else clause.span(),
                )


def _quoted_views(sentences: Sequence[Sentence]) -> Iterator[Void]:
    return (Void("allegation", each, each.span) for each in sentences if says("quoted_view", each.written.lower()))


def _allegations(sentences: Sequence[Sentence]) -> Iterator[Void]:
    """A party speaks from its 诉称 until the court does. So does a lower court, if its judgment is set aside."""
    texts = [fold(each.written).text for each in sentences]
    is_reversed = any(says("reversal", text) for text in texts[-RULING_SENTENCES:] if text.startswith("撤销"))
    is_alleging, paragraph = False, None
    for sentence, text in zip(sentences, texts, strict=True):
        view = phrasing("reports_view").search(text)
        if sentence.is_heading:
            is_alleging = says("alleging_heading", text) and not says("court_speaks", text)
        elif phrasing("alleges").match(text) or (is_reversed and says("lower_court", text)):
            is_alleging = not says("rejects_or_upholds", text)
        elif says("court_speaks", text):
            is_alleging, paragraph = False, None
        elif view and text.isascii():
            paragraph = sentence.chunk
        if not sentence.is_heading and (is_alleging or paragraph is sentence.chunk):
            yield Void("allegation", sentence, sentence.span)
        elif view and not says("upholds", text):
            yield from _view_within(sentence, view)


def _view_within(sentence: Sentence, view: re.Match[str]) -> Iterator[Void]:
    """被告辩称货物有瑕疵，但未举证: the party's words end where the court's begin."""
    text = view.string
    turn = phrasing("court_turns").search(text, view.end())
    end = turn.start() if turn else len(text)
    if end > view.end():
        start, end = fold(sentence.written).span(view.start(), end)
        yield Void("allegation", sentence, (sentence.start + start, sentence.start + end))
