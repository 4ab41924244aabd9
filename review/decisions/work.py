"""A draft cut into parts, each of which a reviewer rules on. Parts keep their numbers however the text changes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal

import msgspec

from audit.hashing import canonical_sha256
from grounding.runs.drafts import Draft
from grounding.verifier import SuppliedCitation
from grounding.verifier.answer.replies import polarity
from grounding.verifier.verdict import Verdict

# A document's id, and a start and an end in its sealed text.
Place = tuple[str, int, int]

WHOLE = 0
LIST_NUMBER = re.compile(r"( *)(\d{1,3})([.)、] *)")
_LINE_MARKS = re.compile(r"\s*(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s+)*")
# Or a lead-in, or a blank line.
_HEADING = re.compile(r"\s*(?:#.*|\*\*[^*]*\*\*|.*[:：]\**)?\s*")
_EMPHASIS = "*_~`"
_SENTENCE_ENDS = ("。", ".", "！", "!")


@dataclass(frozen=True)
class Part:
    """A claim, the markup between two claims, or a field. The `whole` stands for what is about none of them alone."""

    kind: Literal["whole", "claim", "gap", "field"]
    was: str = ""
    text: str = ""
    field: str | None = None
    ruling: Literal["", "accepted", "edited"] = ""
    cited: tuple[Place, ...] = ()
    uncited: tuple[Place, ...] = ()

    @property
    def in_answer(self) -> bool:
        return self.kind in ("claim", "gap")

    @property
    def is_lead_in(self) -> bool:
        """Words between claims, such as a heading."""
        return self.kind == "gap" and any(map(str.isalpha, self.text))

    @property
    def is_changed(self) -> bool:
        """The markup that goes with a struck claim is no change of its own, and neither is an item's new number."""
        if self.kind == "gap" and LIST_NUMBER.fullmatch(self.was) and LIST_NUMBER.fullmatch(self.text):
            return False
        if self.kind == "gap" and not self.text.strip():
            return any(map(str.isalpha, self.was))
        return self.text.strip() != self.was.strip()

    @property
    def is_struck(self) -> bool:
        return self.is_changed and not self.text.strip(f"{_EMPHASIS} \n")


@dataclass(frozen=True)
class Work:
    """`citations` are those that came with the answer and have not been removed."""

    parts: tuple[Part, ...]
    citations: tuple[SuppliedCitation, ...] = ()

    @property
    def answer(self) -> str:
        return "".join(part.text for part in self.parts if part.in_answer)

    @property
    def digest(self) -> str:
        """Names what a signature would release: the words and the citations, however they were arrived at."""
        fields = [part.text for part in self.parts if part.kind == "field"]
        cited = [(index, part.cited, part.uncited) for index, part in enumerate(self.parts)]
        return canonical_sha256(msgspec.json.decode(msgspec.json.encode([self.answer, fields, cited, self.citations])))

    def draft(self, original: Draft) -> Draft:
        values = {part.field: part.text for part in self.parts if part.kind == "field" and part.text != part.was}
        fields = tuple(
            replace(each, value=values[each.name], quote=None, confidence=None) if each.name in values else each
            for each in original.fields
        )
        return Draft(self.answer, self.citations, fields)

    def spans(self, lengths: Iterable[int] | None = None) -> list[tuple[int, int]]:
        """Where each part is in the answer, as it is now or if the parts had these lengths."""
        lengths = [len(part.text) for part in self.parts] if lengths is None else lengths
        inside = (length if part.in_answer else 0 for part, length in zip(self.parts, lengths, strict=True))
        return list(pairwise(accumulate(inside, initial=0)))

    def original_spans(self) -> list[tuple[int, int]]:
        return self.spans(len(part.was) for part in self.parts)

    def with_part(self, index: int, part: Part) -> "Work":
        return replace(self, parts=(*self.parts[:index], part, *self.parts[index + 1 :]))


def fresh_work(draft: Draft, verdict: Verdict) -> Work:
    parts, position = [Part("whole")], 0
    for claim in sorted(verdict.claims, key=lambda claim: claim.start):
        start, end = words_of(draft.answer, max(claim.start, position), claim.end)
        if start < end:
            start = max(start, position)
            words = draft.answer[start:end]
            parts += [*_gaps(draft.answer[position:start]), Part("claim", words, words)]
            position = end
    parts += _gaps(draft.answer[position:])
    parts += [Part("field", field.value, field.value, field.name) for field in draft.fields]
    return Work(tuple(parts), draft.citations)


def words_of(answer: str, start: int, end: int) -> tuple[int, int]:
    """A claim's span without the headings above it, its list mark or the space around it, and with its emphasis."""
    end = start + len(answer[start:end].rstrip())
    while (line_end := answer.find("\n", start, end)) >= 0:
        if not _is_heading(answer[answer.rfind("\n", 0, start) + 1 : line_end]):
            break
        start = line_end + 1
    start += len(answer[start:end]) - len(answer[start:end].lstrip())
    if not answer[answer.rfind("\n", 0, start) + 1 : start].strip() and (
        marks := _LINE_MARKS.match(answer, start, end)
    ):
        start = marks.end()
    if start < end:
        start = len(answer[:start].rstrip(_EMPHASIS))
        end = len(answer) - len(answer[end:].lstrip(_EMPHASIS))
    return start, end


def _is_heading(line: str) -> bool:
    """A yes or no is often set as one, and is judged with the sentence after it, so it goes on that one's card."""
    words = line.strip(f"{_EMPHASIS}# \t")
    is_reply = words.endswith(_SENTENCE_ENDS) or polarity(words, question="") is not None
    return bool(_HEADING.fullmatch(line)) and not is_reply


def _gaps(markup: str) -> Iterator[Part]:
    """One for each line, and one even where there is nothing, so that a new sentence has somewhere to go."""
    for line in re.split(r"(?<=\n)", markup):
        yield Part("gap", line, line)
