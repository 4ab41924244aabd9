"""Reads an amendment as instructions: which provisions each names, and what each of its clauses does to them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal

from core.folding import fold
from grounding.verifier.governing.dating import is_start
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence, Span
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token

Act = Literal["keep", "delete", "replace", "add", "state"]

_QUOTATION = re.compile(r'"[^"]*"?')


@dataclass(frozen=True, eq=False)
class Clause:
    """The words of an instruction between two commas."""

    tokens: list[Token]
    text: str
    act: Act


class Instruction:
    """One sentence of an amendment, with any further sentences of the wording that it quotes."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentence = sentences[0]
        self.span: Span = sentences[0].start, sentences[-1].end
        source = self.sentence.source
        self.is_row = bool(self.sentence.chunk.cells) and len(sentences) == 1
        written = source.reading.text[slice(*self.span)]
        self.parsed = self.sentence.sealed if self.is_row else ParsedText(written, range(*self.span), source.parties)
        self.text = self.parsed.text
        self.quotations = [match.span() for match in _QUOTATION.finditer(self.text) if len(match[0]) > 2]

    @cached_property
    def restatement(self) -> int | None:
        """Where the whole new wording of a provision starts, if that is what it gives."""
        found = phrasing("restates").search(self.text)
        if not found or not self._references_before(found.end()):
            return None
        swaps_words = any(end <= found.start() for _, end in self.quotations) and self.text.isascii()
        return None if swaps_words or says("replaces", self._unquoted(found.end(), len(self.text))) else found.end()

    @cached_property
    def references(self) -> list[Token]:
        """The provisions that it acts on."""
        return self._references_before(self.restatement or len(self.text))

    @cached_property
    def clauses(self) -> list[Clause]:
        numbers: list[tuple[int, int, Token]] = []
        for token in self.parsed.tokens:
            # New wording, and a swap such as 由30日，改为60日, stay with the clause that they continue.
            runs_on = numbers and (self.is_quoted(token) or self._only_joins(token))
            is_same = numbers and token.clause == numbers[-1][1]
            numbers.append((numbers[-1][0] if runs_on or is_same else token.clause, token.clause, token))
        return [self._clause([token for *_, token in group]) for _, group in groupby(numbers, lambda each: each[0])]

    def is_quoted(self, token: Token) -> bool:
        return any(start < token.start < end for start, end in self.quotations)

    def subject(self, tokens: Sequence[Token]) -> list[Token]:
        """The words that say what is changed."""
        words = (token for token in tokens if token.kind in ("word", "party", "rate"))
        return [word for word in words if not phrasing("drafting_word").fullmatch(word.text)]

    def figures(self, clause: Clause) -> list[Token]:
        """Its values, other than the day from which it applies."""
        return [
            token
            for token in clause.tokens
            if token.value
            and token.value.dimension != "ordinal"
            and not (token.value.dimension == "date" and is_start(self.text[: token.start], self.text[token.end :]))
        ]

    def _references_before(self, end: int) -> list[Token]:
        return [
            token
            for token in self.parsed.of_kind("reference")
            if token.reference and token.reference.steps and token.end <= end and not self.is_quoted(token)
            if not says("before_own_reference", self.text[: token.start])
            if not phrasing("after_own_reference").match(self.text, token.end)
        ]

    def _only_joins(self, token: Token) -> bool:
        return bool(phrasing("goes_on_restating").match(self.text, token.start)) or self.text[token.start - 1] == ":"

    def _unquoted(self, start: int, end: int) -> str:
        return _QUOTATION.sub('""', self.text[start:end])

    def _clause(self, tokens: list[Token]) -> Clause:
        start = tokens[0].start - (self.text[tokens[0].start - 1 : tokens[0].start] == '"')
        return Clause(tokens, self.text[start : tokens[-1].end], _act(self._unquoted(start, tokens[-1].end)))


def _act(text: str) -> Act:
    if says("replaces", text) and not (says("adds", text) and text.isascii()):
        is_kept = says("keeps", text) and not any(map(str.isdigit, text))
        return "keep" if is_kept else "replace"
    if says("keeps", text):
        return "keep"
    if says("deletes", text):
        return "replace" if says("adds", text) else "delete"
    return "add" if says("adds", text) else "state"


def read_instructions(sentences: Sequence[Sentence]) -> Iterator[Instruction]:
    run: list[Sentence] = []
    numbered = next((each.index for each in sentences if each.address[1]), 0)
    for sentence in sentences:
        if sentence.index < numbered and not _has_reference(sentence):
            continue
        if run and not _continues(run, sentence):
            yield Instruction(run)
            run = []
        if run or not (sentence.is_heading or is_formality(sentence)):
            run.append(sentence)
    if run:
        yield Instruction(run)


def is_formality(sentence: Sentence) -> bool:
    """Whether it is a recital, a signature or the like, and says nothing else."""
    text = sentence.parsed.text
    changes = says("replaces", text) or says("deletes", text)
    is_operative = changes and (
        _has_reference(sentence) or not (sentence.introduces or text.startswith(("鉴于", "wh")))
    )
    return (says("formality", text) or (sentence.only_names and not sentence.parsed.values)) and not is_operative


def _has_reference(sentence: Sentence) -> bool:
    return says("has_reference", sentence.parsed.text)


def _continues(run: Sequence[Sentence], sentence: Sentence) -> bool:
    first, following = run[0], sentence.parsed.text
    text = fold(first.source.reading.text[first.start : run[-1].end]).text
    if phrasing("goes_on_restating").match(following):
        return True
    is_instruction = _has_reference(sentence) and _act(following) in ("replace", "delete")
    if text.count('"') % 2:
        return sentence.chunk is run[-1].chunk or not is_instruction
    restated = phrasing("restates").search(text)
    if not restated or (text[restated.end() :].startswith('"')) or _act(following) in ("replace", "delete"):
        return False
    return run[-1].introduces or sentence.chunk is run[-1].chunk or sentence.lead_in in run[1:]
