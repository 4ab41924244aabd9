"""Finds the old value that a new one in an amendment replaces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grounding.verifier.governing.changes import Change, ChangeKind
from grounding.verifier.governing.instructions import Clause, Instruction
from grounding.verifier.governing.likeness import Weights, in_context, share_in, weigh
from grounding.verifier.governing.phrasing import labels, phrasing, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.bounds import bound_of
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    LEAST_MOVED,
    LIKE_VALUE,
    MOST_MOVED,
    NEAR_VALUE,
    NEW_WORDING,
    SAME_SUBJECT,
    SAME_TOPIC,
    TIED_PLACES,
    TOLD_CHANGE,
    UNTOLD_CHANGE,
)

_DAYS = {"second": 1 / 86_400, "month": 30}

Place = tuple[Sentence, Token]


def value_changes(
    instruction: Instruction,
    clause: Clause,
    scope: Sequence[Sentence],
    earlier: Sequence[Sentence],
    *,
    is_announced: bool,
    is_told: bool = False,
) -> Iterator[Change]:
    """`is_announced` says that something is known to change, so that a weaker likeness will do.

    `is_told` takes the clause for a replacement, whatever its verb.
    """
    words, topics = _subject(instruction, clause, earlier)
    places = [(sentence, token) for sentence in scope for token in sentence.parsed.values]
    previous = instruction.clauses[: instruction.clauses.index(clause)][-1:]
    # In 提高一个百分点，按4%计 it is the second clause that gives the new value.
    is_told = is_told or clause.act == "replace" or any(says("shifts", each.text) for each in previous)
    is_shift = says("shifts", clause.text)
    pairs = list(_old_and_new(instruction, clause))
    if is_shift and any(each.act == "state" and instruction.figures(each) for each in instruction.clauses):
        return
    for old, new in pairs[-1:] if is_shift and len(pairs) > 1 else pairs:
        stated = [place for place in places if old and old.key == place[1].key]
        standing = (place for place in places if not _is_replaced(*place))
        is_difference = is_shift and len(pairs) < 2
        fitting = stated or [each for each in standing if (may_move if is_difference else _is_same_sort)(new, each[1])]
        fits = {place: _fit(words, topics, new, place) for place in fitting}
        # A difference has no size or spelling in common with its old value, so only the words can place it.
        least = TOLD_CHANGE if is_told and not is_difference else UNTOLD_CHANGE - is_announced * TOLD_CHANGE
        best = max(fits.values(), default=-1.0)
        if best < (0 if stated or (is_told and scope is not earlier) else least):
            continue
        tied = [place for place, fit in fits.items() if fit >= best - TIED_PLACES]
        if not stated and not is_shift and any(token.key == new.key for _, token in tied):
            continue
        is_clear = len({token.key for sentence, token in tied if sentence.source is tied[-1][0].source}) == 1
        # An old value that is given, and is nowhere in the text, may be the total of several.
        if old and not (stated or is_clear) and scope is earlier:
            continue
        kind: ChangeKind = "replaced" if is_clear and not is_difference else "unclear"
        for sentence, token in _with_other_forms(tied):
            spans = instruction.parsed.span(new), sentence.parsed.span(token)
            change = Change(kind, instruction.sentence, spans[0], sentence, spans[1], token, new)
            if is_told or scope is not earlier or _is_on_same_act(instruction, sentence, earlier):
                yield change
            elif new.value and new.value.dimension != "period":
                yield replace(change, kind="unclear", is_guess=True)


def _is_replaced(sentence: Sentence, token: Token) -> bool:
    """The 30日 of an earlier amendment's 由30日变更为45日."""
    later = (each for each in sentence.parsed.values if each.start > token.start and _is_same_sort(each, token))
    new = next(later, None)
    between = sentence.parsed.text[token.end : new.start] if new else ""
    return says("replaces", between) and "," not in between and sentence.source.profile.kind == "amendment"


def _is_on_same_act(instruction: Instruction, old: Sentence, earlier: Sequence[Sentence]) -> bool:
    """Many acts need notice, so the clause with a value does not tell which is meant. The whole sentence does."""
    clauses = [each for each in instruction.clauses if each.act != "keep" and not says("gives_reason", each.text)]
    if any(each.act != "state" for each in clauses) or sum(bool(instruction.subject(e.tokens)) for e in clauses) < 2:
        return True
    words = [word for each in clauses for word in instruction.subject(each.tokens) if word.kind == "word"]
    return share_in(weigh(words, earlier), in_context(old)) >= SAME_SUBJECT


def _old_and_new(instruction: Instruction, clause: Clause) -> Iterator[tuple[Token | None, Token]]:
    """Each new value, with the old one where the clause gives that too."""
    figures = instruction.figures(clause)
    verb = _verb(instruction, clause)
    before = [each for each in figures if verb and each.end <= verb.start()]
    after = [each for each in figures if each not in before]
    if verb and not (before and after):
        before, after = figures[: len(figures) // 2], figures[len(figures) // 2 :]
        before, after = (before, after) if before and _is_same_sort(before[0], after[0]) else ([], figures)
    if before and says("old_comes_second", instruction.text[before[-1].end : after[0].start]):
        before, after = after, before
    unpaired = list({each.key: each for each in before}.values())
    for new in {each.key: each for each in after}.values():
        old = next((each for each in unpaired if _is_same_sort(new, each)), None)
        unpaired = [each for each in unpaired if each is not old]
        if not (old and old.key == new.key):
            yield old, new


def may_move(difference: Token, old: Token) -> bool:
    """A share may move any value, and a period a date. Otherwise the two are of one sort, and not far apart in size."""
    assert difference.value
    assert old.value
    sorts = difference.value.dimension, old.value.dimension
    if sorts[0] != sorts[1] or sorts[0] == "ratio":
        return sorts[0] in ("ratio", "number") or sorts == ("period", "date")
    step, size = (float(each.amount or 0) * _DAYS.get(each.unit, 1) for each in (difference.value, old.value))
    return not (step and size) or LEAST_MOVED <= size / step <= MOST_MOVED


def _is_same_sort(new: Token, old: Token) -> bool:
    assert new.value
    assert old.value
    dimensions = {new.value.dimension, old.value.dimension}
    is_counted = dimensions == {"count", "number"}
    return new.key == old.key or is_counted or new.value.rivals(old.value)


def _subject(instruction: Instruction, clause: Clause, earlier: Sequence[Sentence]) -> tuple[Weights, set[str]]:
    """The words and topics of the clause. Where it has few, those of the clauses and the heading before it."""
    before = [each for each in instruction.clauses[: instruction.clauses.index(clause)] if each.act != "keep"]
    before = [each for each in before if not instruction.figures(each) or says("shifts", each.text)]
    heading = instruction.sentence.heading
    context = [token for each in before for token in each.tokens]
    context += heading.parsed.content if heading and heading.chunk.article else []
    weights = {word: weight / 2 for word, weight in weigh(instruction.subject(context), earlier).items()}
    topics = labels("topics", clause.text) or labels("topics", " ".join(token.text for token in context))
    own = weigh(instruction.subject(clause.tokens), earlier)
    # In 到场时限缩短为接到报修后6小时内, the words before the verb say what changes. The rest is the new wording.
    verb = _verb(instruction, clause)
    if verb and any(word.start < verb.start() and word.kind == "word" for word in own):
        own = {word: weight * (NEW_WORDING if word.start >= verb.end() else 1) for word, weight in own.items()}
    return weights | own, topics


def _verb(instruction: Instruction, clause: Clause) -> re.Match[str] | None:
    return phrasing("replaces").search(instruction.text, clause.tokens[0].start) if clause.act == "replace" else None


def _fit(words: Weights, topics: set[str], new: Token, place: Place) -> float:
    sentence, old = place
    assert new.value
    assert old.value
    clause = sentence.parsed.clauses[old.clause]
    near = [token for token in clause if abs(token.place - old.place) <= NEAR_VALUE]
    views = (near, clause, sentence.parsed.content, in_context(sentence))
    heading = sentence.heading.parsed.text if sentence.heading and sentence.heading.chunk.article else ""
    texts = (sentence.parsed.text[clause[0].start : clause[-1].end], f"{heading}|{sentence.parsed.text}")
    on_topic = sum(bool(topics & labels("topics", text)) for text in texts) / len(texts)
    fit = sum(share_in(words, view) for view in views) / len(views) + SAME_TOPIC * on_topic
    bound = bound_of(sentence.parsed, old) if "cap" in topics else None
    fit += SAME_TOPIC * bool(bound and not (bound.is_floor or bound.is_threshold))
    # 到期日延至… moves the end of a span of time, not its start.
    is_last_day = old.value.dimension == "date" and not phrasing("onwards").match(sentence.parsed.text, old.end)
    is_last_day = is_last_day and not says("since", sentence.parsed.text[: old.start])
    amounts = sorted(each or 0 for each in (new.value.amount, old.value.amount))
    closeness = float(amounts[0] / amounts[1]) if amounts[1] else 0.0
    return fit + LIKE_VALUE * (is_last_day + (new.value.spelling == old.value.spelling) + closeness)


def _with_other_forms(places: Sequence[Place]) -> list[Place]:
    """壹佰万元（1,000,000元） changes in both its forms."""
    return list(
        dict.fromkeys(
            (sentence, other)
            for sentence, token in places
            for other in sentence.parsed.values
            if other.key == token.key and abs(other.place - token.place) <= NEAR_VALUE
        )
    )
