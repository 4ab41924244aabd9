"""Splits an answer into assertions, lifting off list marks, courtesies and frames such as 根据第五条."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from core.folding import Folded, fold
from grounding.verifier.language.references import Reference, find_references
from grounding.verifier.language.wordlists import pattern

_MARKUP, _END, _FRAME, _ASIDE = map(pattern, ("markup", "sentence_end", "frame", "aside"))
_POINTER, _COURTESY, _YES, _NO = map(pattern, ("pointer", "courtesy", "yes", "no"))
_QUOTATION = re.compile(
    r"“(?:[^“”]|“[^“”]*+”)++”|「[^「」]++」|『[^『』]++』|(?<!\d)[\"＂][^\"＂]++[\"＂]"
    r"|‘[^‘’\n]++’(?![a-z])|(?<![\w.,])'(?=\w)[^'\n]{4,}+'(?!\w)"
)
_CLAUSE = re.compile(r"[^,;:。.!?()\[\]]+[,;:。.!?()\[\] ]*")
_TABLE_BODY = re.compile(r"\s*\|?\s*:?--.*\n\s*\|.*\w")
_IDLE_HEADER = pattern("idle_header")
_ECHO, _CAVEAT = pattern("echo"), pattern("caveat")
_STOPS = ",;:。.!?()[] "
_WRAPPED = 24  # a shorter line that ends without a stop is an item, not wrapped text

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Cited:
    reference: Reference
    span: Span


@dataclass(slots=True)
class Claim:
    """`text` is what is asserted; `positions` has the answer's offset for each of its characters."""

    start: int
    end: int
    text: str
    positions: list[int]
    cited: list[Cited] = field(default_factory=list)
    quotations: list[Span] = field(default_factory=list)
    reply: bool | None = None  # the yes or no that opens it
    reply_span: Span = (0, 0)
    body: int = 0  # where `text` goes on after that yes or no

    def prefix(self, other: "Claim", joint: str = "") -> None:
        self.text = other.text + joint + self.text
        self.positions = other.positions + other.positions[-1:] * len(joint) + self.positions
        self.cited = other.cited + self.cited
        self.quotations = other.quotations + self.quotations


@dataclass(frozen=True, slots=True)
class _Line:
    sentences: list[Claim]
    is_item: bool
    is_lead_in: bool


def split_answer(answer: str) -> list[Claim]:
    marks = [match for match in _MARKUP.finditer(answer) if match[0]]
    hidden = {at for match in marks for at in range(*match.span())}
    items = {match.start() for match in marks if match[0].strip(" \t*") or match[0].lstrip().startswith("* ")}
    quotations = [match.span() for match in _QUOTATION.finditer(answer)]
    lines = list(_lines(answer, hidden, items, quotations))
    claims = _with_replies(_with_pointers(_with_lead_ins(lines)))
    _cover(claims, answer)
    return claims


def _lines(answer: str, hidden: set[int], items: set[int], quotations: list[Span]) -> Iterator[_Line]:
    quoted = {at for start, end in quotations for at in range(start + 1, end - 1)}
    header: list[list[int]] = []
    for start, end in _line_spans(answer, items, quoted):
        kept = [at for at in range(start, end) if at not in hidden]
        line = answer[start:end].strip()
        if not any(answer[at].isalnum() for at in kept):
            continue
        if line.startswith("|") and (cells := _cells(answer, kept)):
            if header:
                yield _Line([_row(answer, header, cells, quotations)], is_item=True, is_lead_in=False)
            elif _TABLE_BODY.match(answer, end):
                header = cells
            else:
                yield _Line([_row(answer, [], cells, quotations)], is_item=True, is_lead_in=False)
            continue
        header = []
        is_heading = line.startswith("#") or bool(re.fullmatch(r"\*\*[^*。.]{1,30}\*\*", line))
        sentences = [_claim(answer, piece, quotations) for piece in _sentences(answer, kept, quoted)]
        _carry_opening(sentences)
        yield _Line(sentences, start in items and not is_heading, is_heading or line.rstrip("* ")[-1] in ":：")


def _carry_opening(sentences: list[Claim]) -> None:
    """Reads B in 不包括：A；B。 together with the words before the colon."""
    opening = None
    for sentence in sentences:
        if colon := re.search(r"：|:(?!\d)", sentence.text):
            opening = Claim(0, 0, sentence.text[: colon.end()], sentence.positions[: colon.end()])
            opening = opening if pattern("announces_list").search(fold(opening.text).text) else None
        elif opening and sentence.text:
            sentence.prefix(opening)
        if not sentence.text.endswith((";", "；")):
            opening = None


def _line_spans(answer: str, items: set[int], quoted: set[int]) -> Iterator[Span]:
    start = 0
    for match in re.finditer(r"(?m)^([^\n]*)\n", answer):
        line, following = match[1].strip(), answer[match.end() : match.end() + 12]
        runs_on = line[-1:].isalnum() or line[-1:] in ",，、"
        is_wrapped = runs_on and following[:1].isalnum() and not re.search("[:：]", following)
        is_wrapped = is_wrapped and (len(line) >= _WRAPPED or not line[-1:].isalnum()) and line[:1] != "#"
        if match.end() - 1 not in quoted and (match.end() in items or not is_wrapped or not line):
            yield start, match.end() - 1
            start = match.end()
    yield start, len(answer)


def _cells(answer: str, kept: list[int]) -> list[list[int]]:
    line = "".join(answer[at] for at in kept)
    return [kept[slice(*match.span())] for match in re.finditer(r"(?<=\|)[^|]+", line.rstrip())]


def _row(answer: str, header: list[list[int]], cells: list[list[int]], quotations: list[Span]) -> Claim:
    row = Claim(cells[0][0], cells[-1][-1] + 1, "", [])
    for name, cell in reversed(list(zip_longest(header, cells, fillvalue=range(0)))):
        for part, joint in ((cell, "，" if row.text else ""), (name, " ")):
            piece = _claim(answer, part, quotations)
            is_idle = part is name and _IDLE_HEADER.fullmatch(fold(piece.text).text)
            row.prefix(
                replace(piece, text="", positions=[]) if is_idle else piece, joint if piece.text and not is_idle else ""
            )
    return row


def _sentences(answer: str, kept: list[int], quoted: set[int]) -> Iterator[list[int]]:
    line = "".join(answer[at] for at in kept)
    start = 0
    for match in _END.finditer(line):
        opened = line[start : match.end()]
        is_bracketed = opened.count("（") + opened.count("(") > opened.count("）") + opened.count(")")
        if kept[match.end() - 1] not in quoted and not (is_bracketed and len(opened) < 300):
            yield kept[start : match.end()]
            start = match.end()
    if line[start:].strip():
        yield kept[start:]


def _claim(answer: str, kept: Sequence[int], quotations: list[Span]) -> Claim:
    if not kept:
        return Claim(0, 0, "", [])
    folded = fold("".join(answer[at] for at in kept))
    own = [span for span in quotations if kept[0] <= span[0] <= kept[-1]]
    lifted: set[int] = set()
    cited = []
    for start, end in _lifted(folded):
        first, last = folded.span(start, end)
        if any(a < kept[first] < b for a, b in own):
            continue
        lifted.update(range(first, last))
        for a, b, reference in _references(folded.text[start:end], folded.text[end : end + 1]):
            first, last = folded.span(start + a, start + b)
            cited.append(Cited(reference, (kept[first], kept[last - 1] + 1)))
    positions = [at for index, at in enumerate(kept) if index not in lifted]
    text = "".join(answer[at] for at in positions)
    lead = len(text) - len(text.lstrip())
    text = text.strip() if any(map(str.isalnum, text)) else ""
    return Claim(kept[0], kept[-1] + 1, text, positions[lead : lead + len(text)], cited, own)


def _references(frame: str, following: str) -> Iterator[tuple[int, int, Reference]]:
    """Those in a frame. An English title has no marks around it, and is checked all the same."""
    yield from find_references(frame)
    if (match := _FRAME.match(frame + following)) and match["title"]:
        yield 0, match.end("title"), Reference(title=match["title"])


def _lifted(folded: Folded) -> Iterator[Span]:
    text = folded.text
    if _POINTER.fullmatch(text.strip(_STOPS)) and text:
        yield 0, len(text)
        return
    position = 0
    for clause in _CLAUSE.finditer(text):
        if clause.start() < position:
            continue
        is_opening = clause.start() == position
        frame = _FRAME.match(text, clause.start())
        if frame and (is_opening or frame[0].startswith(("根据", "依", "按", "under", "per", "acc"))):
            position = frame.end()
            yield frame.span()
        elif _COURTESY.fullmatch(clause[0].strip(_STOPS)) and (is_opening or len(clause[0]) > 4):
            position = clause.end() if is_opening else position
            yield clause.span()
    yield from (match.span() for match in _ASIDE.finditer(text, position))


def _with_lead_ins(lines: list[_Line]) -> list[Claim]:
    """Reads each item of a list together with the line that introduces it."""
    found: list[Claim] = []
    lead_in: Claim | None = None
    is_used = False
    for line in lines:
        sentences = list(line.sentences)
        opening = sentences.pop() if line.is_lead_in and line is not lines[-1] else None
        if is_used and not line.is_item:
            lead_in = None
        if lead_in and (first := sentences[0] if sentences else None if is_used else opening):
            first.prefix(lead_in, "" if lead_in.text[-1:] in ":：" else "：")
            first.start = first.start if is_used else lead_in.start
            is_used = True
        found += sentences
        if opening:
            lead_in, is_used = opening, False
    return found


def _with_pointers(sentences: list[Claim]) -> list[Claim]:
    """Gives a sentence that only names a provision to the assertion beside it."""
    kept = [sentence for sentence in sentences if sentence.text]
    for sentence in sentences:
        if not sentence.text and sentence.cited:
            before = [other for other in kept if other.start < sentence.start]
            if not kept:
                kept.append(sentence)
            else:
                (before[-1] if before else kept[0]).cited += sentence.cited
    return kept


def _with_replies(claims: list[Claim]) -> list[Claim]:
    """Joins an opening 能。 or No. to the sentence that explains it."""
    if not claims or not (opening := re.match(r"[^,，。.!！;；:：—]+[,，。.!！;；:：—]*\s*", claims[0].text)):
        return claims
    first = claims[0]
    word = fold(opening[0]).text.strip(_STOPS + "-")
    is_reply = bool(_YES.fullmatch(word) or _NO.fullmatch(word))
    if not (is_reply or _ECHO.fullmatch(word)):
        return claims
    span, body = (first.positions[0], first.positions[len(word) - 1] + 1), opening.end()
    rest = fold(first.text[body:]).text.strip(_STOPS)
    if (body == len(first.text) or _CAVEAT.fullmatch(rest)) and len(claims) > 1:
        joint = " " if word.isascii() else ""
        claims[1].prefix(first, joint)
        claims[1].start, body = first.start, len(first.text) + len(joint)
        claims = claims[1:]
    if is_reply:
        claims[0].reply, claims[0].reply_span, claims[0].body = bool(_YES.fullmatch(word)), span, body
    return claims


def _cover(claims: list[Claim], answer: str) -> None:
    """Stretches the assertions over the marks and courtesies between them, so that they cover the answer."""
    start = 0
    for claim in claims:
        end = len(answer) if claim is claims[-1] else claim.end
        piece = answer[start:end]
        claim.start, claim.end = end - len(piece.lstrip()), start + len(piece.rstrip())
        start = end
