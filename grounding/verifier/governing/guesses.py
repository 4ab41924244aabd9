"""What an instruction may have changed, where it names no provision and shares no words with one."""

from collections.abc import Iterator, Sequence

from grounding.verifier.governing.changes import Change
from grounding.verifier.governing.instructions import Clause, Instruction
from grounding.verifier.governing.likeness import in_context, share_in, weigh
from grounding.verifier.governing.phrasing import labels, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.value_changes import may_move
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import BRIEF_INSTRUCTION, LIKE_RATE_SIZE, LIKE_SUM_SIZE, NEARLY_BEST


def guessed_changes(instruction: Instruction, earlier: Sequence[Sentence]) -> Iterator[Change]:
    yield from _moved(instruction, earlier)
    if says("besides", instruction.text) or any(each.act == "add" for each in instruction.clauses):
        return
    by = instruction.sentence
    # "Shall continue until 2029" keeps nothing as it was.
    for clause in (each for each in instruction.clauses if each.act != "keep" or says("runs_until", each.text)):
        for new in instruction.figures(clause) if clause.act == "replace" or _is_brief(instruction) else ():
            for target, old in _rivals(instruction, clause, new, earlier):
                spans = instruction.parsed.span(new), target.parsed.span(old)
                yield Change("unclear", by, spans[0], target, spans[1], old, new, is_guess=True)
        for target in (*_reversed(clause, earlier), *_borne_otherwise(instruction, clause, earlier)):
            yield Change("unclear", by, instruction.span, target, target.span, is_guess=True)


def _moved(instruction: Instruction, earlier: Sequence[Sentence]) -> Iterator[Change]:
    """比原来压缩一周 has surely moved some value, so every one that it could mean is in doubt."""
    clauses = [each for each in instruction.clauses if each.act != "keep"]
    if not any(says("shifts", each.text) or says("scales", each.text) for each in clauses):
        return
    figures = [each for clause in clauses if says("shifts", clause.text) for each in instruction.figures(clause)]
    sorts = [each for each in figures if each.value and each.value.dimension not in ("ratio", "number")]
    for target in _on_topic(clauses, earlier) if sorts else _likest(instruction, clauses, earlier):
        for old in target.parsed.values:
            if not sorts or any(may_move(each, old) for each in sorts):
                span = target.parsed.span(old)
                yield Change("unclear", instruction.sentence, instruction.span, target, span, old, is_guess=True)


def _on_topic(clauses: Sequence[Clause], earlier: Sequence[Sentence]) -> Iterator[Sentence]:
    """All but the sentences that are known to be about something else."""
    topics = labels("topics", "|".join(each.text for each in clauses))
    for target in earlier:
        own = topics and labels("topics", "|".join(each.parsed.text for each in (*target.context, target)))
        if not own or topics & own:
            yield target


def _likest(instruction: Instruction, clauses: Sequence[Clause], earlier: Sequence[Sentence]) -> list[Sentence]:
    """The sentences with a value that have nearly as many of the instruction's words as any."""
    said = (word for each in clauses for word in instruction.subject(each.tokens) if word.kind == "word")
    words = weigh(said, earlier)
    is_of_time = any(says("of_time", each.text) for each in clauses)
    valued = (each for each in earlier if any(not is_of_time or _is_period(old) for old in each.parsed.values))
    fits = {each: share_in(words, in_context(each)) for each in valued}
    least = NEARLY_BEST * max(fits.values(), default=0)
    return [each for each, fit in fits.items() if fit >= least]


def _is_period(token: Token) -> bool:
    return bool(token.value and token.value.dimension == "period")


def _is_brief(instruction: Instruction) -> bool:
    """A longer sentence that shares no words with the old text has a subject of its own."""
    words = (each for each in instruction.subject(instruction.parsed.tokens) if each.kind == "word")
    return instruction.is_row or sum(each.bulk for each in words) <= BRIEF_INSTRUCTION


def _rivals(
    instruction: Instruction, clause: Clause, new: Token, earlier: Sequence[Sentence]
) -> list[tuple[Sentence, Token]]:
    """The old values that are most like the new one, if any is like enough."""
    assert new.value
    places = [(each, old) for each in earlier for old in each.parsed.values if old.value]
    is_known = any(old.key == new.key for _, old in places) or says("before_said_value", instruction.text[: new.start])
    if (is_known and clause.act != "replace") or says("from_old", clause.text):
        return []
    fits = {
        (each, old): _likeness(instruction, clause, new, each.parsed, old)
        for each, old in places
        if new.value.rivals(old.value)
    }
    best = max(fits.values(), default=0)
    return [place for place, fit in fits.items() if fit == best > 0]


def _likeness(instruction: Instruction, clause: Clause, new: Token, text: ParsedText, old: Token) -> float:
    """Zero for a value that it cannot be taken to replace."""
    assert new.value
    assert old.value
    if new.value.dimension == "date":
        return float(
            says("before_last_day", instruction.text[: new.start]) and says("term_ends", text.text[: old.start])
        )
    low, high = sorted(each or 0 for each in (new.value.amount, old.value.amount))
    size = float(low / high) if high else 0.0
    own = text.clauses[old.clause]
    topics = labels("topics", clause.text), labels("topics", text.text[own[0].start : own[-1].end])
    rates = [{each.key for each in tokens if each.kind == "rate"} for tokens in (clause.tokens, text.tokens)]
    if topics[0] & topics[1]:
        return (1 + size) * (size >= LIKE_RATE_SIZE)
    if (topics[0] and topics[1] and not (rates[0] & rates[1])) or (rates[0] and rates[1] and not rates[0] & rates[1]):
        return 0.0
    least = {"money": LIKE_SUM_SIZE, "ratio": LIKE_RATE_SIZE if rates[0] & rates[1] else 1.0}
    return size * (clause.act == "replace" or size >= least.get(new.value.dimension, 1.0))


def _reversed(clause: Clause, earlier: Sequence[Sentence]) -> Iterator[Sentence]:
    """One allows what the other forbids, though they call it by different names."""
    acts = labels("acts", clause.text)
    for sentence in earlier if acts else ():
        text = sentence.parsed.text
        is_lifted = says("forbids", text) and _allows(clause.text)
        is_barred = says("forbids", clause.text) and _allows(text)
        if (is_lifted or is_barred) and acts & labels("acts", text):
            yield sentence


def _allows(text: str) -> bool:
    return says("allows", text) and not says("forbids", text)


def _borne_otherwise(instruction: Instruction, clause: Clause, earlier: Sequence[Sentence]) -> list[Sentence]:
    """改由甲方负担 takes some cost off another party."""
    parties = {each.key for each in clause.tokens if each.kind == "party"}
    if not (clause.act == "replace" and parties and says("bears", clause.text)) or says("shifts", clause.text):
        return []
    words = weigh([each for each in instruction.subject(clause.tokens) if each.kind == "word"], earlier)
    fits = {
        sentence: share_in(words, old)
        for sentence in earlier
        for old in sentence.parsed.clauses
        if any(says("bears", each.text) for each in old)
        and {each.key for each in old if each.kind == "party"} - parties
    }
    return [sentence for sentence, fit in fits.items() if fit == max(fits.values())]
