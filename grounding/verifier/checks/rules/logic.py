"""The claims of one answer may not contradict each other."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.policy import LogicPair
from grounding.verifier.verdict import Finding

_EXCLUDES = Bilingual("“{words}”与“{other}”不能同时成立。", '"{words}" and "{other}" cannot both hold.')
_IMPLIES = Bilingual("既然“{other}”，就不能说“{words}”。", 'Given "{other}", the answer cannot also say "{words}".')
_TWO_VALUES = Bilingual(
    "“{field}”有两个不同的值：“{other}”和“{words}”。", '"{field}" is given two values: "{other}" and "{words}".'
)

Mention = tuple[Comparison, list[Token]]


def check(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    # Conditional claims are left out: they may be about different cases.
    clauses = [(c, clause) for c in comparisons if not _is_conditional(c.claim) for clause in c.claim.clauses]
    for pair in comparisons[0].policy.logic if len(clauses) > 1 else ():
        firsts = _mentions(clauses, pair.first, affirmed=True)
        if pair.relation == "single":
            yield from _check_single(pair, firsts)
        elif firsts:
            seconds = _mentions(clauses, pair.second, affirmed=pair.relation == "excludes")
            for first, (c, clause) in product(firsts, seconds):
                if first[1] is not clause and _have_one_subject(pair, first[1], clause):
                    message = _EXCLUDES if pair.relation == "excludes" else _IMPLIES
                    yield c.finding("logic", clause, message, other=_written(first))
                    break


def _is_conditional(claim: ParsedText) -> bool:
    has_marker = any(token.key in ("if", "unless") or token.text == "对于" for token in claim.tokens)
    return has_marker or any(clause[-1].text in ("的", "时") for clause in claim.clauses[:-1])


@lru_cache(maxsize=2048)
def _phrase(text: str) -> dict[str, bool]:
    """The key of each word of a phrase, and whether the phrase negates it."""
    return {token.key: bool(token.negator) for token in ParsedText(text).content}


def _mentions(clauses: Sequence[Mention], text: str, *, affirmed: bool) -> list[Mention]:
    phrase = _phrase(text)
    found = []
    for c, clause in clauses:
        if phrase and phrase.keys() <= c.claim.keys:
            own = {token.key: bool(token.negator) for token in clause if token.key in phrase}
            if own.keys() == phrase.keys() and (own == phrase) == affirmed:
                found.append((c, clause))
    return found


def _subject(clause: list[Token], phrases: Sequence[str]) -> set[str]:
    """What a clause is about: its words before the phrase."""
    keys = {key for text in phrases for key in _phrase(text)}
    last = max(token.start for token in clause if token.key in keys)
    return {token.key for token in clause if token.is_content and token.start < last and token.key not in keys}


def _have_one_subject(pair: LogicPair, first: list[Token], second: list[Token]) -> bool:
    subjects = [{key for key in _subject(each, (pair.first, pair.second)) if key[0] != "#"} for each in (first, second)]
    return subjects[0] <= subjects[1] or subjects[1] <= subjects[0]


def _check_single(pair: LogicPair, mentions: list[Mention]) -> Iterator[Finding]:
    values = [(c, clause, found[0]) for c, clause in mentions if len(found := [t for t in clause if t.value]) == 1]
    for (before, first, one), (c, second, other) in combinations(values, 2):
        is_fixed = one.value and one.value.dimension in ("date", "money", "ratio", "period")
        if one.value and is_fixed and one.value.rivals(other.value) and _have_one_subject(pair, first, second):
            yield c.finding("logic", [other], _TWO_VALUES, field=pair.first, other=before.claim.written(one))
            return


def _written(mention: Mention) -> str:
    c, clause = mention
    return c.claim.written(clause[0], clause[-1])
