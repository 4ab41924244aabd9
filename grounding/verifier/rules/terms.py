"""Terms that look alike never stand in for each other, and a legal effect must be in the evidence."""

from collections.abc import Iterator
from functools import cache

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.lexicon import key_of
from grounding.verifier.language.statement import Token
from grounding.verifier.language.wordlists import groups, load, phrases
from grounding.verifier.matching import presence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual
from ingestion.reading.folding import fold

_CONFUSED = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”，二者含义不同：“{passage}”",
    'The answer says "{words}" where the source says "{stated}", which is another thing: "{passage}"',
)
_ASKED = Bilingual(
    "问的是“{asked}”，而“{words}”的依据说的是“{stated}”：“{passage}”",
    'The question is about "{asked}", but the evidence for "{words}" is about "{stated}": "{passage}"',
)
_NO_EFFECT = Bilingual("依据中没有“{words}”：“{passage}”", 'The evidence does not say "{words}": "{passage}"')
OPERATIVE = frozenset(map(key_of, phrases(load("terms")["operative"])))


@cache
def look_alikes() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for group in groups(load("terms")["look_alikes"]):
        keys = set(map(key_of, group))
        for key in keys:
            found.setdefault(key, set()).update(keys - {key})
    return found


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("word"):
        confused = list(_check_term(c, token)) if token.key in look_alikes() else []
        yield from confused
        if token.key in OPERATIVE and not confused and c.found[token] < 0.8 and not presence(token, c.question):
            c.signal("effect_unmatched", 1)
            is_near = any(
                token.key in sentence.statement.keys
                for each in c.evidence.core
                for sentence in (each.previous, each.next)
                if sentence
            )
            yield c.finding(
                "operative", [token], _NO_EFFECT, sure=not (token.negator or is_near) and c.closeness(token) >= 0.7
            )
    if c.is_bare:
        yield from _check_asked(c)
    yield from _check_listed(c)


def _check_term(c: Comparison, token: Token) -> Iterator[Finding]:
    others = look_alikes()[token.key]
    rival = c.best(token, c.spots(lambda other: other.key in others and other.key not in c.claim.keys))
    if rival is None:
        return
    same = c.best(token, c.spots(lambda other: other.key == token.key, c.nearby))
    lead = rival.affinity - (same.affinity if same else 0)
    if same is None and c.found[token] == 1 and token.text not in rival.spot.token.text:
        return
    c.signal("term_rival", lead / 3)
    if lead > 0.2:
        sure = lead > (0.9 if same else 0.4) and bool(token.negator) <= bool(rival.spot.token.negator)
        yield c.finding("term", [token], _CONFUSED, rival.spot, replace=True, sure=sure)


def _check_asked(c: Comparison) -> Iterator[Finding]:
    """A bare value is about the term in the question."""
    core = [other for sentence in c.evidence.core for other in (sentence, *sentence.context)]
    for token in c.question.of_kind("word", "rate") if c.claim.of_kind("value") else ():
        others = look_alikes().get(token.key, ())
        rivals = c.spots(lambda other: other.key in others or other.kind == token.kind == "rate", core)  # noqa: B023
        rivals = [spot for spot in rivals if spot.token.key not in c.question.keys | c.claim.keys]
        if rivals and not any(token.key in sentence.statement.keys for sentence in core):
            yield c.finding("value_field", c.whole, _ASKED, rivals[0], asked=c.question.written(token))


def _check_listed(c: Comparison) -> Iterator[Finding]:
    """The policy's own terms, which need not be words of the dictionary."""
    evidence = "|".join(statement.text for statement in c.evidence.statements)
    for group in c.policy.look_alike_terms:
        terms = {term: fold(term).text for term in group}
        claimed, stated = (_terms_in(text, terms) for text in (c.claim.text, evidence))
        for term in claimed.keys() - stated.keys():
            if instead := sorted(stated.keys() - claimed.keys()):
                yield c.finding("term", c.claim.locate(*claimed[term]), _CONFUSED, stated=instead[0])
    words = {word: fold(word).text for word in c.policy.operative_words}
    for word, span in _terms_in(c.claim.text, words).items():
        if words[word] not in evidence:
            yield c.finding("operative", c.claim.locate(*span), _NO_EFFECT)


def _terms_in(text: str, terms: dict[str, str]) -> dict[str, tuple[int, int]]:
    """Where each term first stands on its own, and not inside a longer one."""
    found = {}
    for term, folded in sorted(terms.items(), key=lambda item: -len(item[1])):
        if folded and (at := text.find(folded)) >= 0:
            found[term] = at, at + len(folded)
            text = text.replace(folded, "|" * len(folded))
    return found
