"""Whether a true quote is what its field asks for, and which of its words are the value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.folding import fold
from grounding.generation.drafting.lines import Paper
from grounding.generation.drafting.quotes import Quote
from grounding.generation.drafting.rates import rates_of
from grounding.generation.drafting.template import TYPED, FieldSpec
from grounding.generation.drafting.words import (
    CLAUSE_BREAK,
    DENIAL,
    PURPOSES,
    SIDES,
    SUPPOSITION,
    absence_of,
    any_word,
    language_of,
)
from grounding.verifier.language.quantities import Found, find_quantities
from inference.overlap import grams
from ingestion.reading.types import Definition


@dataclass(frozen=True)
class Fit:
    value: Quote
    fits: bool
    key: str  # the same for two quotes that state the same value
    is_cued: bool = False  # one of the field's own cue words marks it


class _Setting:
    """A quote inside its sentence, folded."""

    def __init__(self, quote: Quote) -> None:
        self.sentence = quote.sentence()
        self.folded = fold(self.sentence.text)
        self.text = self.folded.text
        offset = self.sentence.start
        inside = [at for at in range(len(self.text)) if quote.start <= offset + self.folded.origin(at) < quote.end]
        self.start, self.end = inside[0], inside[-1] + 1

    def quote(self, start: int, end: int) -> Quote:
        first, last = self.folded.span(start, end)
        return Quote(self.sentence.line, self.sentence.start + first, self.sentence.start + last)

    def around(self, start: int, end: int) -> tuple[str, str]:
        """The words of the clause before a span, and after it. In a table, the column's name comes first."""
        before, after = CLAUSE_BREAK.split(self.text[:start])[-1], CLAUSE_BREAK.split(self.text[end:])[0]
        at = self.quote(start, end).start
        column = next((cell.column for cell in self.sentence.line.chunk.cells if cell.start <= at < cell.end), "")
        return f"{before} {fold(column).text}".rstrip(), after


def fit(spec: FieldSpec, quote: Quote, siblings: Sequence[FieldSpec]) -> Fit:
    """`siblings` are all the template's fields: a value that stands by another's cue is that one's."""
    setting = _Setting(quote)
    rivals = tuple(cue for other in siblings if other.kind == spec.kind and other != spec for cue in other.cues)
    if spec.kind in TYPED:
        found = _typed(spec, setting, rivals)
    elif spec.kind == "name":
        found = _name(spec, setting)
    elif spec.kind == "text":
        found = _phrase(setting)
    else:
        clause = quote.clause()
        found = Fit(clause, True, fold(clause.text).text)
    return Fit(found.value, found.fits and is_on_topic(spec, quote), found.key, found.is_cued)


def fit_denial(spec: FieldSpec, quote: Quote) -> Fit:
    """A document says no only where one of its sentences plainly says that there is none."""
    sentence = quote.sentence()
    absence = absence_of((*spec.cues, spec.label.zh, spec.label.en))
    clauses = CLAUSE_BREAK.split(fold(sentence.text).text)
    is_plain = not any(SUPPOSITION.search(clause) for clause in clauses)
    return Fit(sentence, is_plain and any(map(absence.search, clauses)) and is_on_topic(spec, quote), "")


def favours_opposite(verdict: str, opposite: str, quotes: Sequence[Quote]) -> bool:
    """Whether the quotes have more of the words that set the opposite verdict apart than of this one's."""
    own, other = set(grams(verdict)), set(grams(opposite))
    quoted = {gram for quote in quotes for gram in grams(quote.sentence().text)}
    return len((other - own) & quoted) > len((own - other) & quoted)


def is_on_topic(spec: FieldSpec, quote: Quote) -> bool:
    line = quote.line
    # Cues in Chinese alone say nothing about an English document.
    if language_of(line.paper.reading.text) not in map(language_of, spec.cues):
        return True
    context = [quote.sentence().text, line.text, *line.chunk.path, *(earlier.text for earlier in line.introduction())]
    context += [
        each.written for target in line.paper.changed_by(quote.start, quote.end) for each in (*target.context, target)
    ]
    names = [name for party in _definitions(quote) if party.is_party for name in party.names]
    return has_cue(spec, " / ".join(context + names))


def has_cue(spec: FieldSpec, text: str) -> bool:
    plurals = (f"{cue}s" for cue in spec.cues if cue.isascii())
    return bool(re.search(any_word((*spec.cues, *plurals)), fold(text).text))


def is_the_amendments_own(spec: FieldSpec, quote: Quote, contract: Paper) -> bool:
    """The day on which an amendment was signed is not the contract's. Only what it changes or adds is."""
    paper = quote.line.paper
    return spec.kind in TYPED and paper is not contract and not paper.changes_by(quote.start, quote.end)


def _typed(spec: FieldSpec, setting: _Setting, rivals: tuple[str, ...]) -> Fit:
    # Read from the sentence and not from the quote, which may have clipped 1500万元 to 500万.
    stated = [each for each in find_quantities(setting.text) if each.quantity.dimension == spec.kind]
    quoted = [each for each in stated if each.start < setting.end and each.end > setting.start]
    if not quoted:
        return Fit(setting.quote(setting.start, setting.end), False, setting.text[setting.start : setting.end])

    own = fold(" / ".join((*spec.cues, spec.label.zh, spec.label.en))).text
    purposes = PURPOSES.get(spec.kind, []) if spec.cues else []
    foreign = re.compile(any_word(tuple(word for word in purposes if word not in own)))

    def is_ours(each: Found) -> bool | None:
        before, after = setting.around(each.start, each.end)
        return False if foreign.search(f"{before} {after}") else _nearest_cue_is_ours(spec.cues, rivals, before, after)

    ours = [each for each in stated if is_ours(each)]
    if spec.kind == "measure":
        # A range such as 10℃～40℃ is one value.
        value = setting.quote(quoted[0].start, quoted[-1].end)
        is_one = not CLAUSE_BREAK.search(setting.text, quoted[0].start, quoted[-1].end)
        return Fit(value, is_one and is_ours(quoted[0]) is not False, " ".join(each.quantity.key for each in quoted))
    candidates = [each for each in quoted if each in ours] or quoted
    chosen = candidates[0]
    is_one = len({each.quantity.key for each in candidates}) == 1
    is_cued = any(each.quantity.key == chosen.quantity.key for each in ours) if ours else is_ours(chosen) is None
    # 1% out of "1% per month" would be another value.
    rates = rates_of(setting.text, chosen)
    start, end = min([chosen.start, *(each.start for each in rates)]), max([chosen.end, *(each.end for each in rates)])
    return Fit(setting.quote(start, end), is_one and is_cued, chosen.quantity.key, bool(ours))


def _nearest_cue_is_ours(cues: tuple[str, ...], rivals: tuple[str, ...], before: str, after: str) -> bool | None:
    """None if no cue stands in the clause."""
    either = re.compile(any_word((*cues, *rivals)))
    near = either.findall(before)[-1:] or either.findall(after)[:1]
    return bool(re.fullmatch(any_word(cues), near[0])) if near and cues else None


def _name(spec: FieldSpec, setting: _Setting) -> Fit:
    """A name that the document defines is taken whole, however much of it was quoted."""
    parties = [party for party in setting.sentence.line.paper.reading.definitions if party.is_party]
    places = [
        (match, party)
        for party in parties
        for name in party.names
        for match in re.finditer(any_word((name,)), setting.text)
        if match.start() < setting.end and match.end() > setting.start
    ]
    if not places:
        return _phrase(setting)
    match, party = max(places, key=lambda place: len(place[0][0]))
    quoted = setting.text[setting.start : setting.end]
    if match[0] != max((fold(name).text for name in party.names), key=len) and len(quoted) > len(match[0]):
        return _phrase(setting)
    cued = [each for each in parties if re.search(any_word(spec.cues), fold(" / ".join(each.names)).text)]
    cued = cued or _by_order(spec, parties)
    key = fold(max(party.names, key=len)).text
    return Fit(setting.quote(*match.span()), party in cued or not cued, key, party in cued)


def _by_order(spec: FieldSpec, parties: list[Definition]) -> list[Definition]:
    """Of two parties that are not called 甲方 and 乙方, the first named is the first party."""
    sides = [sides for sides in SIDES if len(sides) == len(parties)]
    return [party for pair in sides for side, party in zip(pair, parties, strict=True) if side in spec.cues]


def _phrase(setting: _Setting) -> Fit:
    start, end = setting.start, setting.end
    for word in re.finditer(r"[a-z0-9]+(?:[-./,'][a-z0-9]+)*", setting.text):
        if word.start() < end and word.end() > start:
            start, end = min(start, word.start()), max(end, word.end())
    # 转租 out of 不得转租 would say the opposite.
    is_denied = DENIAL.search(re.split("[:|]", setting.around(start, end)[0])[-1])
    return Fit(setting.quote(start, end), not is_denied, setting.text[start:end])


def _definitions(quote: Quote) -> list[Definition]:
    said = fold(quote.text).text
    return [
        definition
        for definition in quote.line.paper.reading.definitions
        if any(fold(name).text in said for name in definition.names if len(name) > 4)
    ]
