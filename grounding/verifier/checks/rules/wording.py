"""A claim may reword its source, but may not bring in things that the source never mentions."""

import re
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Prefix

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import Spot, best_presence, presence, share_present
from grounding.verifier.language.lexicon import meaning
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    ADDITION_BULK,
    ADDITION_SHARE,
    FOLLOWING_SHARE,
    FULL_SIGNAL_UNKNOWN_NOUNS,
    FULL_SIGNAL_UNKNOWN_RUN,
    FULL_SIGNAL_UNKNOWN_WORDS,
    LEAST_FOLLOWING_WORDS,
    LEAST_NEAR_COPY_WORDS,
    MOST_REPLACED_WORDS,
    NEARBY_PRESENCE,
    REPLACED_CLAUSE_SHARE,
    REPLACED_WORDS_SHARE,
    SOMEWHAT_STRANGE,
    STRANGE,
    SURE_ADDITION_BULK,
    SURE_ADDITION_SHARE,
    VERY_STRANGE,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding, Risk

_ADDED = Bilingual(
    "原文没有提到“{words}”。最接近的是：“{passage}”",
    'The source does not mention "{words}". The closest it has is: "{passage}"',
)
_REPLACED = Bilingual(
    "原文从未使用“{words}”，此处写的是“{stated}”：“{passage}”",
    'The source never says "{words}". Here it says "{stated}": "{passage}"',
)
_CROSSED = Bilingual(
    "原文列举的是“{item}”，不是“{words}”：“{passage}”", 'The source lists "{item}", not "{words}": "{passage}"'
)
_ITEM = re.compile(r"(?<=、)[^\W\da-z和及或]+")

# How far each token of a claim is strange to the source and the question, from 0 to 1.
Strangeness = dict[Token, float]


def check(c: Comparison) -> Iterator[Finding]:
    if not c.claim.content:
        return
    nearby = [sentence.parsed for sentence in c.nearby]
    strange = {
        token: 0.0
        if found == 1
        else 1 - max(found, presence(token, c.question), NEARBY_PRESENCE * best_presence(token, nearby))
        for token, found in c.found.items()
    }
    runs = [list(run) for is_new, run in groupby(strange, lambda token: strange[token] > SOMEWHAT_STRANGE) if is_new]
    _signal(c, strange, runs)
    for piece in _pieces(c) if runs else ():
        yield from _check_addition(c, piece, strange)
    for run in runs:
        if replaced := _replaced(c, run):
            c.signal("word_replaced", 1)
            if all(strange[token] > VERY_STRANGE for token in run):
                yield _replacement(c, run, replaced, is_only=len(runs) == 1)
    yield from _check_borrowed(c, strange)
    yield from _check_crossed(c)


def _check_borrowed(c: Comparison, strange: Strangeness) -> Iterator[Finding]:
    """Finds a near copy with one word exchanged for another that the source uses elsewhere, for something else."""
    absent = [token for token, found in c.found.items() if found < WORD_IS_PRESENT and token.bulk == 1]
    if (
        len(absent) != 1
        or absent[0].kind != "word"
        or strange[absent[0]] > SOMEWHAT_STRANGE
        or presence(absent[0], c.question)
    ):
        return
    if (
        len(c.found) >= LEAST_NEAR_COPY_WORDS
        and len(replaced := _replaced(c, absent)) == 1
        and replaced[0].token.bulk == 1
    ):
        c.signal("word_replaced", 1)
        are_things = all(token.tag.startswith("n") for token in (absent[0], replaced[0].token))
        yield c.finding("term", absent, DIFFERS, replaced[0], replace=True, sure=are_things)


def _check_crossed(c: Comparison) -> Iterator[Finding]:
    """Finds a listed item made of halves of two others: 董事会记录, out of 股东会记录、董事会决议."""
    text = c.main.parsed.text
    stated = [each[0] for each in _ITEM.finditer(text)]
    for item in (each for each in _ITEM.finditer(c.claim.text) if each[0] not in text):
        for other in (each for each in stated if each not in c.claim.text):
            start = other[: Prefix.similarity(item[0], other)]
            end = item[0].removeprefix(start)
            is_crossed = len(start) > len(end) > 1 and len(other) > len(start) + 1
            if is_crossed and re.search(f"{end}[、和及或,;。]", text):
                yield c.finding("term", c.claim.locate(*item.span()), _CROSSED, item=other)


def _amount(tokens: list[Token], strange: Strangeness) -> float:
    return sum(token.bulk * strange[token] for token in tokens)


def _signal(c: Comparison, strange: Strangeness, runs: list[list[Token]]) -> None:
    total = sum(token.bulk for token in strange)
    unknown = [token for token in strange if strange[token] > STRANGE]
    c.signal("uncovered", sum(token.bulk * (1 - found) for token, found in c.found.items()) / total)
    c.signal("unknown", _amount(c.claim.content, strange) / total)
    c.signal("unknown_words", sum(token.bulk for token in unknown) / FULL_SIGNAL_UNKNOWN_WORDS)
    nouns = [token for token in unknown if token.tag.startswith("n") and len(token.text) > 1]
    c.signal("unknown_nouns", len(nouns) / FULL_SIGNAL_UNKNOWN_NOUNS)
    c.signal("unknown_run", max((_amount(run, strange) for run in runs), default=0) / FULL_SIGNAL_UNKNOWN_RUN)


def _pieces(c: Comparison) -> Iterator[list[Token]]:
    """The claim's clauses, cut again at each 并 or "and"."""
    for clause in c.claim.clauses:
        for is_joint, tokens in groupby(
            clause, lambda token: token.key == "and" and token.text not in ("和", "及", "以及")
        ):
            if not is_joint and (piece := [token for token in tokens if token.kind in ("word", "value", "rate")]):
                yield piece


def _check_addition(c: Comparison, piece: list[Token], strange: Strangeness) -> Iterator[Finding]:
    size, missing = sum(token.bulk for token in piece), _amount(piece, strange)
    c.signal("unknown_clause", missing / (size + 1))
    if missing >= ADDITION_BULK and missing / size > ADDITION_SHARE:
        # Beside words that follow the source closely, a strange clause is an addition, not a paraphrase.
        rest = [found for token, found in c.found.items() if token not in piece]
        follows = len(rest) >= LEAST_FOLLOWING_WORDS and sum(rest) / len(rest) >= FOLLOWING_SHARE
        yield c.finding(
            "wording",
            piece,
            _ADDED,
            risk=c.risk(c.claim.clauses[piece[0].clause]),
            sure=follows and missing >= SURE_ADDITION_BULK and missing / size > SURE_ADDITION_SHARE,
        )


def _replaced(c: Comparison, run: list[Token]) -> list[Spot]:
    """The source's words in the very place where the claim has `run`."""
    content = c.claim.content
    before, after = content[: run[0].place][-1:], content[run[-1].place + 1 :][:1]
    left, right = (c.aligned(side[0]) if side and len(run) <= MOST_REPLACED_WORDS else None for side in (before, after))
    anchor = left or right
    if (
        anchor is None
        or (before and not left)
        or (after and not right)
        or (right and right.sentence is not anchor.sentence)
    ):
        return []
    start = left.token.place + 1 if left else max(anchor.token.place - 1, 0)
    between = anchor.parsed.content[start : right.token.place if right else start + 1]
    is_unsaid = all(token.kind == "word" for token in between) and (
        share_present(between, [c.claim]) < REPLACED_WORDS_SHARE or all(c.omits(token.key) for token in between)
    )
    return (
        [Spot(anchor.sentence, token) for token in between] if is_unsaid and len(between) <= MOST_REPLACED_WORDS else []
    )


def _replacement(c: Comparison, run: list[Token], replaced: list[Spot], *, is_only: bool) -> Finding:
    """The finding is sure only for specific nouns, since general words have too many synonyms."""
    spot, theirs = replaced[-1], [each.token for each in replaced]
    are_things = spot.token.tag.startswith("n") and any(token.tag.startswith("n") for token in run)
    are_things = are_things and not any(meaning(token.text) for token in (*run, *theirs))
    is_new = not any(token.text in spot.sentence.source.tight.text for token in run if token.bulk == 1)
    is_alike = run[-1].end - run[0].start <= theirs[-1].end - theirs[0].start + 1
    is_lone = is_only and is_new and is_alike and share_present(spot.clause, c.told) >= REPLACED_CLAUSE_SHARE
    sure = are_things and (is_lone or run[-1].tag == spot.token.tag == "ns")
    stated = spot.parsed.written(theirs[0], theirs[-1])
    is_name = spot.token.tag in ("nr", "ns", "nt")
    risk: Risk = "high" if is_name and sure else "medium"
    return c.finding("name" if is_name else "wording", run, _REPLACED, spot, risk=risk, sure=sure, stated=stated)
