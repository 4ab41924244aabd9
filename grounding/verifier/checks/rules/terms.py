"""Terms that look alike never stand in for each other, and a legal effect must be in the evidence."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.evidence import in_context
from grounding.verifier.checks.word_presence import Spot, presence, share_present
from grounding.verifier.language.lexicon import OPERATIVE, key_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import groups, load, phrases
from grounding.verifier.thresholds import (
    CLOSE_AS_A_COPY,
    CLOSE_FOR_LOOK_ALIKE,
    CLOSE_FOR_ONE_WORD,
    EFFECT_IS_PRESENT,
    FOLLOWS_SENTENCE_SHARE,
    FULL_SIGNAL_TERM_LEAD,
    LEAST_LEAD,
    LONE_TERM_BONUS,
    SURE_ABSENT_TERM_LEAD,
    SURE_TERM_LEAD,
    TERM_NEGATION_REACH,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding

_CONFUSED = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”，二者含义不同：“{passage}”",
    'The answer says "{words}" where the source says "{stated}", which is another thing: "{passage}"',
)
_ASKED = Bilingual(
    "问的是“{asked}”，而“{words}”的依据说的是“{stated}”：“{passage}”",
    'The question is about "{asked}", but the evidence for "{words}" is about "{stated}": "{passage}"',
)
_NO_EFFECT = Bilingual("依据中没有“{words}”：“{passage}”", 'The evidence does not say "{words}": "{passage}"')

_DOCUMENT = frozenset(map(key_of, phrases(load("terms")["document"])))
_TARGETS = frozenset(map(key_of, phrases(load("terms")["targets"])))
_SETS = [set(map(key_of, terms)) for terms in groups(load("terms")["look_alikes"])]
LOOK_ALIKES = {
    key: {other for each in _SETS if key in each for other in each} - {key} for keys in _SETS for key in keys
}


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.tokens:
        confused = list(_check_term(c, token)) if token.key in LOOK_ALIKES else []
        yield from confused
        if token.key in OPERATIVE and not confused:
            yield from _check_effect(c, token)
    yield from _check_echo(c)
    if c.is_bare and c.claim.values:
        yield from _check_asked(c)
    if c.policy.look_alike_terms or c.policy.operative_words:
        yield from _check_listed(c)


def _check_term(c: Comparison, token: Token) -> Iterator[Finding]:
    others = {key for key in LOOK_ALIKES[token.key] if key not in c.claim.keys or c.omits(key)}
    matches = c.matches(token, c.nearby)
    beside = [] if matches else [each for each in c.nearby if each.chunk is c.main.chunk]
    holders = [each for each in (*c.evidence.whole, *beside) if not others.isdisjoint(each.parsed.keys)]
    if not (rival := c.best(token, c.spots(lambda other: other.key in others, holders))):
        return
    same = c.best(token, matches)
    if same is None and c.found.get(token) == 1 and token.text not in rival.token.text:
        return
    lead = c.lead(token, rival, same) + LONE_TERM_BONUS * (same is None and len(rival.parsed.content) == 1)
    c.signal("term_rival", lead / FULL_SIGNAL_TERM_LEAD)
    if lead > LEAST_LEAD:
        is_clear = (
            lead > SURE_TERM_LEAD or _is_borrowed(c, token, same, rival) if same else lead > SURE_ABSENT_TERM_LEAD
        )
        # "The guarantee is not joint" and "voidness does not affect" turn a term into its look-alike.
        is_turned = bool(token.negator) > bool(rival.token.negator) or any(
            each.negates and each.key not in c.claim.keys
            for each in rival.parsed.after(rival.token)[:TERM_NEGATION_REACH]
        )
        sure = (
            is_clear
            and not is_turned
            and (c.closeness(token) >= CLOSE_FOR_LOOK_ALIKE or token.text not in c.main.source.tight.text)
        )
        yield c.finding("term", [token], _CONFUSED, rival, replace=True, sure=sure)


def _is_borrowed(c: Comparison, token: Token, same: Spot, rival: Spot) -> bool:
    """Whether the claim follows one sentence but for the term, which it has from another."""
    if rival.sentence is not c.main or same.sentence is c.main:
        return False
    follows = (
        c.closeness(token) >= CLOSE_AS_A_COPY
        and share_present(rival.parsed.content, [c.claim]) >= FOLLOWS_SENTENCE_SHARE
    )
    follows = follows and all(presence(value, rival.parsed) for value in c.claim.values)
    return follows or c.takes_place_of(token, same, rival)


def _is_other_topic(c: Comparison, token: Token) -> bool:
    """An item under 期限与终止 need speak of only one of the two."""
    heading, colon, _ = c.claim.text.partition(":")
    joins = any(each.key in ("and", "with") and each.end <= len(heading) for each in c.claim.tokens)
    return bool(colon) and joins and token.end <= len(heading) and heading in fold(c.written.context).text


def _check_effect(c: Comparison, token: Token) -> Iterator[Finding]:
    if (spot := c.aligned(token)) and (changed := _changed_target(c, token, spot)):
        yield c.finding("operative", [changed[0]], DIFFERS, Spot(spot.sentence, changed[1]), replace=True)
    if c.found[token] < EFFECT_IS_PRESENT and not presence(token, c.question) and not _is_other_topic(c, token):
        is_beside = any(each.shares_provision(c.main) for each, _ in c.matches(token, c.nearby))
        is_supposed = (
            token.negator
            or token.text.endswith("tion")
            or any(each.key == "regardless" for each in c.claim.before(token))
        )
        yield c.finding(
            "operative",
            [token],
            _NO_EFFECT,
            sure=not (is_beside or is_supposed) and c.closeness(token) >= CLOSE_FOR_ONE_WORD,
        )


def _changed_target(c: Comparison, token: Token, spot: Spot) -> tuple[Token, Token] | None:
    """What the effect applies to in the claim and in the source, if they differ: 合同无效 for 该条款无效."""
    is_close = all(found == 1 or abs(each.place - token.place) == 1 for each, found in c.found.items())
    for side in (ParsedText.before, ParsedText.after) if is_close and not c.question.content else ():
        mine, theirs = (
            [each for each in words if each.is_content][:1]
            for words in (side(c.claim, token), side(spot.parsed, spot.token))
        )
        if mine and theirs and mine[0].key in _TARGETS and theirs[0].key in _TARGETS:
            keys = {each.key for each in spot.clause}, {each.key for each in c.claim.clauses[token.clause]}
            if mine[0].key not in keys[0] and theirs[0].key not in keys[1]:
                return mine[0], theirs[0]
    return None


def _check_echo(c: Comparison) -> Iterator[Finding]:
    """Finds a claim, such as 合同约定了仲裁, whose only content comes from the question and is not in the evidence."""
    telling = [token for token in c.claim.content if token.bulk == 1 and token.key not in _DOCUMENT]
    is_denial = c.written.reply is False or any(token.negates for token in c.claim.tokens)
    if (
        telling
        and not is_denial
        and all(c.found[token] < WORD_IS_PRESENT and presence(token, c.question) == 1 for token in telling)
    ):
        yield c.finding("wording", telling, _NO_EFFECT, risk=c.risk())


def _check_asked(c: Comparison) -> Iterator[Finding]:
    """Finds a bare value whose evidence is about a look-alike of the term in the question."""
    core = in_context(c.evidence.core)
    stated = [
        spot
        for spot in c.spots(lambda token: token.is_content, core)
        if spot.token.key not in c.question.keys | c.claim.keys
    ]
    for token in c.question.of_kind("word", "rate"):
        others = LOOK_ALIKES.get(token.key, ())
        rivals = [spot for spot in stated if spot.token.key in others or spot.token.kind == token.kind == "rate"]
        if rivals and not c.matches(token, core):
            yield c.finding("value_field", c.whole, _ASKED, rivals[0], asked=c.question.written(token))


def _check_listed(c: Comparison) -> Iterator[Finding]:
    """The policy's own terms, which need not be words of the dictionary."""
    evidence = "|".join(parsed.text for parsed in c.evidence.parsed_texts)
    for terms in c.policy.look_alike_terms:
        claimed, stated = _terms_in(c.claim.text, terms), _terms_in(evidence, terms)
        instead = [term for term in stated if term not in claimed]
        for term, span in claimed.items() if instead else ():
            if term not in stated:
                yield c.finding("term", c.claim.locate(*span), _CONFUSED, stated=instead[0])
    for word, span in _terms_in(c.claim.text, c.policy.operative_words).items():
        if not _terms_in(evidence, [word]):
            yield c.finding("operative", c.claim.locate(*span), _NO_EFFECT)


def _terms_in(text: str, terms: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Where each term first stands on its own, and not inside a longer one."""
    found = {}
    for term in sorted(terms, key=len, reverse=True):
        folded = fold(term).text
        if folded and (at := text.find(folded)) >= 0:
            found[term] = at, at + len(folded)
            text = text.replace(folded, "|" * len(folded))
    return found
