"""Each party must play the part that the source gives it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.lexicon import key_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.roles import Parts, Role, find_parts
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import groups, load, phrases
from grounding.verifier.thresholds import (
    CLOSE_AS_A_COPY,
    CLOSE_FOR_IMPLIED_PARTY,
    CLOSE_FOR_ONE_WORD,
    CLOSE_FOR_PLAIN_SWAP,
    FULL_SIGNAL_OPPOSED_PARTY,
    FULL_SIGNAL_OTHER_PARTY,
    PARTY_MARGIN_ACROSS_SENTENCES,
    PARTY_MARGIN_IN_SENTENCE,
    SURE_PARTY_LEAD,
    VOTE_FROM_OTHER_CLAUSE,
)
from grounding.verifier.verdict import Finding

_LISTS = load("parties")
_NAMING, _CONVERSE = (frozenset(map(key_of, phrases(_LISTS[name]))) for name in ("naming", "converse"))
_SIDES = [set(side) for side in groups(_LISTS["sides"])]


class Rival(NamedTuple):
    """The party to whom the source gives a part instead."""

    spot: Spot
    lead: float  # how many more of the claim's words give the part to this party
    is_explicit: bool = True  # named in the clause itself, and not carried over from another


def check(c: Comparison) -> Iterator[Finding]:
    if not (named := c.claim.of_kind("party")):
        return
    yield from _check_identity(c)
    parts = find_parts(c.claim)
    c.signal("party_unmatched", any(c.found[party] < 1 for party in named))
    rivals = {party: rival for party in named if (rival := _rival(c, party, parts))}
    for party, rival in rivals.items():
        keys = {(other.key, each.spot.token.key) for other, each in rivals.items()}
        is_mutual, are_opposed = (rival.spot.token.key, party.key) in keys, _are_opposed(party, rival.spot)
        c.signal("party_rival", rival.lead / (FULL_SIGNAL_OPPOSED_PARTY if are_opposed else FULL_SIGNAL_OTHER_PARTY))
        if is_mutual or are_opposed or c.closeness(party) > CLOSE_AS_A_COPY:
            sure = c.closeness(party) >= CLOSE_FOR_PLAIN_SWAP if is_mutual else _is_firm(c, party, rival)
            yield c.finding("party", [party], DIFFERS, rival.spot, replace=True, sure=sure)
    if c.is_bare and not any(parts.values()):
        yield from _check_asked(c, named[0])


def _check_identity(c: Comparison) -> Iterator[Finding]:
    """Where a claim equates a role and a name (出租人是某公司), the source must make them one party."""
    tokens = [*(c.question.tokens if c.is_bare else ()), *c.claim.tokens]
    named = [token for token in tokens if token.kind == "party"]
    keys, parties = list(dict.fromkeys(token.key for token in named)), c.main.source.parties.by_key
    is_plain = all(token.kind in ("party", "stop") or token.key in _NAMING for token in tokens)
    if (
        is_plain
        and len(keys) == 2
        and parties.keys() >= set(keys)
        and [token.key for token in named].count(keys[0]) == 1
    ):
        yield c.finding("party", [named[-1]], DIFFERS, stated=" / ".join(dict.fromkeys(parties[keys[0]].names)))


def _check_asked(c: Comparison, party: Token) -> Iterator[Finding]:
    """A bare name must be the party that the source has where the question has "who"."""
    role: Role = "receiver" if c.asks("receiver") else "doer"
    spots = [spot for word in c.question.of_kind("word") for spot in c.matches(word, [c.main])]
    players = [each for spot in spots for each in _players(spot, role) if each.token.key not in c.question.keys]
    if players and not any(each.token.key in c.claim.keys for each in players):
        marked = [each for each in players if any(token.key == "by" for token in each.parsed.before(each.token)[:1])]
        spot = (marked or players)[-1]
        c.signal("party_rival", len(players) / FULL_SIGNAL_OPPOSED_PARTY)
        # "At the Discloser's expense" and "the approval of the Landlord" answer a "who" with no verb of their own.
        owners = {each.key for roles in c.main.parts.values() for each in roles.get("owner", ())}
        sure = _are_opposed(party, spot) and len(players) > 1 and party.key not in owners
        yield c.finding("party", [party], DIFFERS, spot, replace=True, sure=sure)


def _players(spot: Spot, role: Role) -> list[Spot]:
    sentence = spot.sentence
    players = [Spot(sentence, token) for token in sentence.parts.get(spot.token, {}).get(role, ())]
    if players or role != "doer" or sentence.lead_in is None or not sentence.lead_in.parsed.content:
        return players
    return _players(Spot(sentence.lead_in, sentence.lead_in.parsed.content[-1]), role)


def _rival(c: Comparison, party: Token, parts: Parts) -> Rival | None:
    """Each word in which the claim gives the party a part votes for whoever has that part in the source."""
    votes: dict[str, float] = defaultdict(float)
    rivals: dict[str, Rival] = {}
    played = [(word, role, named) for word, roles in parts.items() for role, named in roles.items() if party in named]
    for word, role, named in played:
        spots = c.matches(word)
        if len({each.token.key for spot in spots for each in _players(spot, role)}) > 1:
            in_one_sentence = len({spot.sentence for spot in spots}) == 1
            spots = c.likely(word, PARTY_MARGIN_IN_SENTENCE if in_one_sentence else PARTY_MARGIN_ACROSS_SENTENCES)
        players = [(spot, each) for spot in spots for each in _players(spot, role)]
        weight = word.bulk * (1 if word.clause == party.clause else VOTE_FROM_OTHER_CLAUSE)
        if any(each.token.key == party.key for _, each in players):
            # In 门票收入归甲方，其他收入归乙方 the word 收入 speaks for neither.
            is_shared = role == "doer" and len({each.token.key for _, each in players}) > 1
            votes[party.key] += 0 if is_shared else weight
        elif others := [pair for pair in players if all(pair[1].token.key != each.key for each in named)]:
            spot, other = others[0]
            votes[other.token.key] += weight
            rivals.setdefault(other.token.key, Rival(other, 0, other.token in spot.clause))
    key = max(rivals, key=votes.__getitem__, default=None)
    return rivals[key]._replace(lead=votes[key] - votes[party.key]) if key and votes[key] > votes[party.key] else None


def _are_opposed(party: Token, spot: Spot) -> bool:
    keys = {party.key, spot.token.key}
    return keys <= spot.sentence.source.parties.by_key.keys() or any(keys <= side for side in _SIDES)


def _is_firm(c: Comparison, party: Token, rival: Rival) -> bool:
    """Whether the source names the rival between the same words as the claim names its party, and never that party."""
    spot = rival.spot
    needed = CLOSE_FOR_ONE_WORD if rival.is_explicit else CLOSE_FOR_IMPLIED_PARTY
    if rival.lead < SURE_PARTY_LEAD or c.closeness(party) < needed or _is_turned(c, party, spot):
        return False
    mine, theirs = _neighbours(c.claim, party), _neighbours(spot.parsed, spot.token)
    if any(
        mine[1] and mine[1] == _neighbours(match.parsed, match.token)[1] for match in c.matches(party, [spot.sentence])
    ):
        return False
    if not _are_opposed(party, spot):
        return mine == theirs and party.key in spot.sentence.source.tight.text
    is_in_place = any(word and word == other for word, other in zip(mine, theirs, strict=True))
    return is_in_place or not c.matches(party, c.evidence.core)


def _neighbours(parsed: ParsedText, party: Token) -> tuple[str, ...]:
    """The keys of the words before and after a party, in its clause."""
    sides = parsed.before(party), parsed.after(party)
    return tuple(next((token.key for token in side if token.kind in ("word", "value")), "") for side in sides)


def _is_turned(c: Comparison, party: Token, spot: Spot) -> bool:
    """Whether one side pays where the other receives or claims: the same fact from the other end."""
    mine, theirs = (
        {token.key for token in takewhile(lambda each: each.kind != "connective", parsed.after(own))}
        | {token.key for token in takewhile(lambda each: each.kind != "connective", parsed.before(own))}
        for parsed, own in ((c.claim, party), (spot.parsed, spot.token))
    )
    return bool((mine ^ theirs) & _CONVERSE)
