"""Follows a contract through its amendments in date order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from core.folding import fold
from grounding.verifier.governing.addresses import is_at
from grounding.verifier.governing.changes import Change, following_from
from grounding.verifier.governing.dating import effective_date, lasts, signing_date, starts_on
from grounding.verifier.governing.editions import superseded
from grounding.verifier.governing.effects import Effects
from grounding.verifier.governing.guesses import guessed_changes
from grounding.verifier.governing.instructions import Instruction, is_formality, read_instructions
from grounding.verifier.governing.links import is_earlier_edition
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.revisions import revise
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.language.numerals import number
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import SHORT_INSTRUCTION

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True, eq=False)
class _Amendment:
    """A document, or a rider in its contract's own file."""

    sentences: Sequence[Sentence]
    title: str
    signed: str
    effective: str

    @property
    def ordinal(self) -> int:
        return _ordinal(self.title)


def consolidate(contract: Source, amendments: Sequence[Source]) -> list[Change]:
    """Every change, oldest first. One that changes amended text is listed for each earlier wording."""
    decisions = [each for each in amendments if each.profile.revises]
    editions = [each for each in amendments if is_earlier_edition(each.profile, contract.profile)]
    if decisions or editions:
        others = [each for each in amendments if each not in (*decisions, *editions)]
        changes = [change for each in editions for change in superseded(contract, each)]
        return [*changes, *revise(contract, decisions), *(consolidate(contract, others) if others else ())]
    body, *riders = _parts(contract)
    later = [*riders, *(part for source in amendments for part in _parts(source))]
    is_dated = all(each.signed or each.effective for each in later)
    later.sort(key=lambda each: ((each.signed or each.effective) * is_dated, each.ordinal))
    history = _History(body)
    for sentence in body.sentences:
        history.apply_own(sentence)
    for amendment in later:
        history.apply(amendment)
    return history.changes


def _parts(source: Source) -> Iterator[_Amendment]:
    sentences, profile = source.sentences, source.profile
    firsts = [fold(sentence.written.split("\n")[0]).text for sentence in sentences]
    headings = [at for at, line in enumerate(firsts) if at > 2 and phrasing("rider_heading").match(line)]
    riders = [_rider(sentences[start:end]) for start, end in pairwise([*headings, len(sentences)])]
    attached = {each for rider in riders for each in rider}
    own = [each for each in sentences if each not in attached]
    yield _Amendment(own, fold(f"{profile.title}|{profile.name}").text, profile.signed, profile.effective)
    for rider in riders:
        lines = [each.parsed.text for each in rider]
        signed = signing_date(lines[:3], lines, is_amendment=True)
        yield _Amendment(rider, firsts[rider[0].index], signed, effective_date(lines))


def _rider(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Under 第十条 补充条款 only that article is the rider."""
    article = sentences[0].address[1][:1] if sentences[0].is_heading else ()
    return list(takewhile(lambda each: each.address[1][: len(article)] == article, sentences))


def _ordinal(title: str) -> int:
    found = phrasing("amendment_ordinal").search(title)
    word = found[found.lastgroup or 0] if found else "1"
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else int(number(word) or 1)


class _History:
    def __init__(self, contract: _Amendment) -> None:
        self.changes: list[Change] = []
        self._contract = [each for each in contract.sentences if not is_formality(each)]
        self._applied: list[_Amendment] = []

    def apply_own(self, sentence: Sentence) -> None:
        """An article that changes another of its own contract, as one added in a new version may."""
        text = sentence.parsed.text
        if not (says("replaces", text) or says("deletes", text)) or not says("own_change", text):
            return
        # 罚息利率为第三条利率上浮50% derives one rate from another, and changes neither.
        if says("shifts", text) and not starts_on(text):
            return
        instruction = Instruction([sentence])
        earlier = [each for each in self._contract if each.index < sentence.index]
        named = [each for each in self._named(instruction) if each in earlier]
        found = Effects(instruction, named, earlier, follows_change=False).changes()
        self._record([each for each in found if named or each.old_value], starts_on(text))

    def apply(self, amendment: _Amendment) -> None:
        earlier = [*self._contract, *(each for change in self.changes for each in change.sentences)]
        earlier = [each for each in dict.fromkeys(earlier) if not each.is_heading]
        last: Sentence | None = None
        for instruction in read_instructions(amendment.sentences):
            sentence = instruction.sentence
            follows = last is not None and last.chunk is sentence.chunk
            named = [each for each in self._named(instruction) if each not in amendment.sentences]
            effects = Effects(instruction, named, earlier, follows)
            found = effects.changes()
            last = sentence if any(each.target for each in found) else last
            is_open = not (found or sentence.introduces or effects.is_special_case())
            guesses = list(guessed_changes(instruction, named or earlier)) if is_open else []
            if not found and any(
                each.act != "keep" and instruction.subject(each.tokens) for each in instruction.clauses
            ):
                found = [Change("added", sentence, instruction.span)] * (
                    len(instruction.parsed.content) > SHORT_INSTRUCTION
                )
            first, expires = lasts(instruction.text)
            found = [replace(each, expires=expires) for each in (*found, *guesses, *self._revoked(instruction))]
            opening = sentence.lead_in.parsed.text if sentence.lead_in else ""
            self._record(
                found, first or starts_on(f"{instruction.text}|{opening}") or amendment.effective or amendment.signed
            )
        self._applied.append(amendment)

    def _revoked(self, instruction: Instruction) -> list[Change]:
        """《补充协议（一）》作废 takes away all that it said."""
        found = phrasing("revokes").search(instruction.text)
        parts = [each for each in self._applied if found and each.ordinal == _ordinal(found["title"])]
        sentences = (each for part in parts for each in part.sentences if not (each.is_heading or is_formality(each)))
        return [Change("deleted", instruction.sentence, None, each, each.span) for each in sentences]

    def _named(self, instruction: Instruction) -> list[Sentence]:
        lead_in = instruction.sentence.lead_in or instruction.sentence.heading
        if not instruction.references and lead_in:
            instruction = Instruction([lead_in])
        found = (each for token in instruction.references for each in self._at(instruction, token))
        return [each for each in dict.fromkeys(found) if not each.is_heading]

    def _at(self, instruction: Instruction, token: Token) -> list[Sentence]:
        """The provision as first written, and all that amendments have since put in its place."""
        assert token.reference
        earlier = phrasing("before_earlier_amendment").search(instruction.text, 0, token.start)
        earlier = earlier or phrasing("after_earlier_amendment").match(instruction.text, token.end)
        if earlier:
            ordinal = _ordinal(f"协议{earlier['ordinal']}")
            sentences = (each for part in self._applied if part.ordinal == ordinal for each in part.sentences)
            return [each for each in sentences if is_at(each, token.reference)]
        own = [each for each in self._contract if is_at(each, token.reference)]
        added = [each for each in self.changes if each.kind == "added" and token.key in each.by.parsed.keys]
        restated = [each for each in self.changes if each.target in own and each.is_whole and each.kind == "replaced"]
        return [*own, *(sentence for each in (*restated, *added * (not own)) for sentence in each.sentences)]

    def _record(self, found: Sequence[Change], effective: str) -> None:
        self.changes += following_from(self.changes, found, effective)
