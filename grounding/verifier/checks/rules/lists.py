"""A list that is given as complete must be complete."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import Spot, share_present
from grounding.verifier.governing.addresses import is_at
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.numerals import number
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import ITEM_IS_TOLD, LEAST_LISTED, MOST_OF_IT
from grounding.verifier.verdict import Finding

_INCOMPLETE = Bilingual(
    "回答列举不全，遗漏了“{stated}”：“{passage}”",
    'The answer\'s list is incomplete. It leaves out "{stated}": "{passage}"',
)
_ASKS_ALL, _GIVES_ALL, _IS_PARTIAL = (pattern(name, "proving") for name in ("asks_all", "gives_all", "is_partial"))

Item = tuple[Sentence, list[Token]]


def check(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    first, said = comparisons[0], [c.claim for c in comparisons]
    is_closed = any(_GIVES_ALL.search(each.text) for each in said)
    if not is_closed and (not _ASKS_ALL.search(first.question.text) or any(map(_is_partial, comparisons))):
        return
    seen: set[Sentence] = set()
    for c in comparisons:
        for sentence in c.evidence.core:
            if (opening := sentence.lead_in or sentence) not in seen:
                seen.add(opening)
                yield from _check_items(c, [*_items(opening), *_added(c, opening)], said, _total(c))


def _is_partial(c: Comparison) -> bool:
    """The source's own 下列情形之一 or 主要债务 does not say that the answer gives only some."""
    text, stated = c.claim.text, "".join(each.parsed.text for each in c.evidence.whole)
    marks = _IS_PARTIAL.finditer(text)
    return any(text[max(mark.start() - 2, 0) : mark.end() + 1] not in stated or mark[0] == "等" for mark in marks)


def _total(c: Comparison) -> Fraction | None:
    """How many items the claim says there are in all: the 3 of 共有以下三种."""
    words = _GIVES_ALL.search(c.claim.text)
    return number(words["count"]) if words and words["count"] else None


def _check_items(
    c: Comparison, items: list[Item], said: Sequence[ParsedText], total: Fraction | None
) -> Iterator[Finding]:
    is_numbered = bool(items and items[0][0].lead_in)
    if len(items) < LEAST_LISTED - is_numbered:
        return
    keys = [{token.key for token in tokens} for _, tokens in items]
    # An item is known by the words that the others lack.
    own = [[token for token in tokens if sum(token.key in each for each in keys) == 1] or tokens for _, tokens in items]
    untold = [item for item, words in zip(items, own, strict=True) if share_present(words, said) < ITEM_IS_TOLD]
    missing = [item for item in untold if not c.corpus.flaw(item[0])]
    standing = {at: share_present(own[at], said) for at, item in enumerate(items) if not c.corpus.flaw(item[0])}
    if total and is_numbered and total < len(standing):
        missing = [items[min(standing, key=standing.__getitem__)]]
    is_listing = len(items) - len(untold) > 1 or (c.is_translated and c.main.lead_in)
    # One item is a whole answer too, where the question repeats the list's lead-in.
    lead_in = items[0][0].lead_in
    if lead_in and not c.siblings and len(untold) < len(items):
        is_listing = is_listing or share_present(c.question.of_kind("word"), [lead_in.parsed]) > MOST_OF_IT
    if missing and is_listing:
        sentence, tokens = missing[0]
        stated = sentence.parsed.written(tokens[0], tokens[-1])
        yield c.finding("incomplete", c.whole, _INCOMPLETE, Spot(sentence, tokens[0]), risk="medium", stated=stated)


def _added(c: Comparison, opening: Sentence) -> Iterator[Item]:
    """The items that amendments have put into the list."""
    for change in c.corpus.changes if opening.items else ():
        parsed = change.by.parsed
        named = [token for token in parsed.of_kind("reference") if token.reference and token.reference.steps]
        if change.kind == "added" and named and named[0].reference and is_at(opening, named[0].reference):
            yield change.by, [token for token in parsed.content if token.start > named[-1].end] or parsed.content


def _items(opening: Sentence) -> list[Item]:
    """The items under a lead-in, or those that one sentence runs through."""
    if opening.items:
        return [
            (each, each.parsed.content) for each in opening.items if each.lead_in is opening and each.parsed.content
        ]
    parsed = opening.parsed
    runs = [list(run) for _, run in groupby(parsed.content, lambda token: token.segment)]
    if not parsed.is_chinese:
        return [(opening, run) for run in runs] if pattern("lists_inline", "proving").search(parsed.text) else []
    clauses = [list(group) for _, group in groupby(runs, lambda run: run[0].clause)]
    longest = max(clauses, key=len, default=[])
    if len(longest) > 1:
        # The last two of A、B或者C.
        joint = next((each for each in parsed.after(longest[-1][0]) if each.key == "or"), None)
        longest[-1:] = [list(run) for _, run in groupby(longest[-1], lambda each: joint and each.start > joint.start)]
    return [(opening, run) for run in longest]
