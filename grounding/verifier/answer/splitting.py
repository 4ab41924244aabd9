"""Splits an answer into claims, and accounts for every character of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.bilingual import Bilingual
from grounding.verifier.answer.assertions import without_advice
from grounding.verifier.answer.claims import Cited, Claim, Span, text_at
from grounding.verifier.answer.counts import check_counts
from grounding.verifier.answer.frames import framed_claim
from grounding.verifier.answer.lines import text_lines
from grounding.verifier.answer.markdown import Layout, Line
from grounding.verifier.answer.markup import block_markup, held_markup, inline_markup, offsets, spans_of, stray_numbers
from grounding.verifier.answer.outline import Passage, read_outline
from grounding.verifier.answer.reasoning import releasable_text
from grounding.verifier.answer.replies import join_reply, mark_conclusions, polarity
from grounding.verifier.answer.sentences import carry_opening, quote_whole, row_claim, sentence_positions
from grounding.verifier.language.wordlists import patterns
from grounding.verifier.thresholds import LONGEST_ANSWER, LONGEST_CLAIM, LONGEST_QUESTION, MOST_CHECKED, MOST_CLAIMS
from grounding.verifier.verdict import Finding

__all__ = ["Cited", "Claim", "ParsedAnswer", "Span", "parse_answer", "split_answer"]

_MOST_LOOKUPS = 2 * MOST_CLAIMS  # each quotation or citation costs a search of the sources
_MOST_UNCHECKED = 20  # findings of this kind that one answer gets

_TOO_LONG = Bilingual(
    f"回答超出可核验的长度（全文 {LONGEST_ANSWER} 字、{MOST_CLAIMS} 句、{_MOST_LOOKUPS} 处引用，"
    f"每句 {LONGEST_CLAIM} 字，问题 {LONGEST_QUESTION} 字）。",
    f"The answer is too long to check: at most {LONGEST_ANSWER} characters, {MOST_CLAIMS} sentences "
    f"and {_MOST_LOOKUPS} quotations or citations, with {LONGEST_CLAIM} characters to a sentence "
    f"and {LONGEST_QUESTION} to the question.",
)
_UNCHECKED = Bilingual(
    "“{words}”无法核验：这类标记或符号可能隐藏或改变读者看到的内容。",
    '"{words}" cannot be checked: such markup or symbols can hide or change what the reader sees.',
)
_QUOTATION, _BOX = patterns("markup", "quotation", "box")


class _TooLongError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class ParsedAnswer:
    """Offsets are into the answer as it was given. Past a limit there are no claims, and one finding."""

    claims: list[Claim]
    findings: list[Finding]


def parse_answer(answer: str, question: str = "") -> ParsedAnswer:
    try:
        return _parse(answer, question)
    except _TooLongError:
        return ParsedAnswer([], [Finding("too_long", _TOO_LONG, 0, len(answer), "medium", final=True)])


def split_answer(answer: str, question: str = "") -> list[Claim]:
    """Only the claims that assert something. To verify an answer use `parse_answer`, which also says what is held."""
    return [claim for claim in parse_answer(answer, question).claims if claim.asserts]


def _parse(answer: str, question: str) -> ParsedAnswer:
    start = len(answer) - len(releasable_text(answer))
    _limit(len(answer) - start, LONGEST_ANSWER)
    _limit(len(question), LONGEST_QUESTION)
    layout = Layout(answer, start)
    inert = inline_markup(layout, start)
    structure = block_markup(layout, start)
    quotations = [match.span() for match in _QUOTATION.finditer(answer, start)]
    quoted = offsets((first + 1, last - 1) for first, last in quotations)
    lines = text_lines(layout, inert, quoted)
    held = held_markup(answer, start, inert) | stray_numbers(answer, inert | structure)
    passages = list(_passages(answer, question, lines, quotations, quoted))
    findings = list(check_counts(passages))
    for passage in passages:
        carry_opening(passage.sentences)
    claims = _with_pointers(answer, read_outline(passages, question))
    findings += join_reply(claims, question)
    _limit_claims(claims)
    _attach_advice(passages, claims)
    listed = {at for line in lines if line.is_item for part in (line.positions, *line.cells) for at in part}
    mark_conclusions(answer, claims, listed)
    held -= _quoted_boxes(answer, claims)
    accounted = inert | structure | {at for claim in claims for at in (*claim.positions, *claim.framing)}
    held |= {at for at in range(start, len(answer)) if at not in accounted and not answer[at].isspace()}
    return ParsedAnswer(claims, [*(_unchecked(answer, span) for span in spans_of(held)[:_MOST_UNCHECKED]), *findings])


def _attach_advice(passages: list[Passage], claims: list[Claim]) -> None:
    """Advice goes with the assertion before it, so that it can be set against the same documents."""
    asserting = [claim for claim in claims if claim.asserts]
    sentences = (each for passage in passages if passage.line.kind != "heading" for each in passage.sentences)
    for advice in (each for each in sentences if asserting and not each.asserts):
        _before(asserting, advice).advice.append(advice)


def _before(asserting: list[Claim], other: Claim) -> Claim:
    return next((each for each in reversed(asserting) if each.start < other.start), asserting[0])


def _quoted_boxes(answer: str, claims: list[Claim]) -> set[int]:
    spans = {span for claim in claims if claim.asserts for span in claim.quotations}
    return offsets(box.span() for span in spans for box in _BOX.finditer(answer, *span))


def _limit(size: int, most: int) -> None:
    if size > most:
        raise _TooLongError


def _limit_claims(claims: list[Claim]) -> None:
    _limit(max((len(claim.text) for claim in claims), default=0), LONGEST_CLAIM)
    _limit(sum(len(claim.text) for claim in claims), MOST_CHECKED)
    _limit(sum(len(claim.quotations) + len(claim.cited) for claim in claims), _MOST_LOOKUPS)


def _passages(
    answer: str, question: str, lines: list[Line], quotations: list[Span], quoted: set[int]
) -> Iterator[Passage]:
    pieces = [list(sentence_positions(answer, line, quoted)) for line in lines]
    _limit(sum(len(each) or 1 for each in pieces), MOST_CLAIMS)
    _limit(max((len(piece) for each in pieces for piece in each), default=0), LONGEST_CLAIM)
    header: list[list[int]] = []
    in_rows = 0
    for line, following, own in zip(lines, [*lines[1:], None], pieces, strict=False):
        if line.kind == "header" and following and following.kind == "row":
            header = line.cells
        elif line.cells:
            names = header if line.kind == "row" else []
            in_rows += sum(len(cell) + 1 for cell in (*names, *line.cells))
            _limit(in_rows, MOST_CHECKED)
            yield Passage(line, [row_claim(answer, names, line.cells, quotations)])
        else:
            header = []
            if line.kind == "heading" and polarity(text_at(answer, line.positions), question) is not None:
                line.kind, line.level = "text", 0
            sentences = [framed_claim(answer, piece, quotations) for piece in own]
            yield Passage(line, _sorted_out(answer, question, line, sentences), answer[line.positions[-1]] in ":：")


def _sorted_out(answer: str, question: str, line: Line, sentences: list[Claim]) -> list[Claim]:
    """Marks what asserts nothing. A name counts as told once an earlier sentence has used it."""
    if line.kind != "heading":
        sentences = [
            part for each in sentences for part in without_advice(each, question, releasable_text(answer[: each.start]))
        ]
    for sentence in sentences:
        if line.is_quoted and sentence.asserts:
            quote_whole(sentence)
    return sentences


def _with_pointers(answer: str, claims: list[Claim]) -> list[Claim]:
    """Gives a sentence that only names a provision to the assertion before it. Other bare frames assert nothing."""
    asserting = [claim for claim in claims if claim.asserts and claim.text]
    kept: list[Claim] = []
    for claim in claims:
        if claim.cited and not (claim.text and claim.asserts) and asserting:
            owner = _before(asserting, claim)
            owner.cited += claim.cited
            claim.cited = []
            if not claim.text and kept and kept[-1] is owner:
                owner.end, owner.framing = claim.end, owner.framing + claim.framing
                continue
        if not claim.text and not claim.cited:
            claim.asserts, claim.positions = False, sorted(at for at in claim.framing if claim.start <= at < claim.end)
            claim.text = text_at(answer, claim.positions)
        kept.append(claim)
    return kept


def _unchecked(answer: str, span: Span) -> Finding:
    words = "".join(each if each.isprintable() else f"U+{ord(each):04X} " for each in answer[slice(*span)][:40])
    return Finding("unchecked", _UNCHECKED.format(words=words.strip()), *span, "high", final=True)
