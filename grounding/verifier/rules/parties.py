"""Each party must play the part that the source gives it."""

from collections import Counter
from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.lexicon import key_of
from grounding.verifier.language.roles import Role
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.language.wordlists import groups, load, phrases
from grounding.verifier.matching import Spot, bulk
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_SWAPPED = Bilingual(
    "回答写的是“{words}”，原文此处是“{stated}”：“{passage}”",
    'The answer has "{words}" where the source has "{stated}": "{passage}"',
)
_MISNAMED = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”。", 'The answer says "{words}"; the source says "{stated}".'
)
_NAMING = frozenset(map(key_of, ("名称", "名字", "全称", "公司", "合同", "的", "name", "company", "agreement", "of")))
_CONVERSE = frozenset(map(key_of, phrases(load("parties")["converse"])))
_SIDES = [set(side) for side in groups(load("parties")["sides"])]


def check(c: Comparison) -> Iterator[Finding]:
    yield from _check_identity(c)
    rivals = {}
    for party in c.claim.of_kind("party"):
        c.signal("party_unmatched", c.found[party] < 1)
        if rival := (_rival(c, party) if _words(c, party) or not c.is_bare else _asked_rival(c, party)):
            rivals[party] = rival
    for party, (spot, lead) in rivals.items():
        is_mutual = any(
            other.key == spot.token.key and theirs.token.key == party.key for other, (theirs, _) in rivals.items()
        )
        are_opposed = _are_opposed(party, spot)
        c.signal("party_rival", lead / (2 if are_opposed else 6))
        if is_mutual:
            yield c.finding("party", [party], _SWAPPED, spot, replace=True, sure=c.closeness(party) >= 0.5)
        elif c.is_bare and not _words(c, party):
            yield c.finding("party", [party], _SWAPPED, spot, replace=True, sure=are_opposed and lead >= 2)
        elif are_opposed or c.closeness(party) > 0.9:
            sure = (
                lead >= 1
                and c.closeness(party) >= 0.7
                and not _is_turned(c, party, spot)
                and _is_firm(c, party, spot, are_opposed)
            )
            yield c.finding("party", [party], _SWAPPED, spot, replace=True, sure=sure)


def _check_identity(c: Comparison) -> Iterator[Finding]:
    """In 出租人是某公司, and in a name given for 出租人是谁, the two must be one party."""
    tokens = [
        token for statement in (c.question, c.claim) if statement is c.claim or c.is_bare for token in statement.tokens
    ]
    is_plain = all(token.kind in ("party", "stop") or token.key in _NAMING for token in tokens)
    named = [token for token in tokens if token.kind == "party"]
    cast = c.evidence.core[0].source.cast.parties
    if is_plain and len({token.key for token in named} & cast.keys()) == 2 and named[-1] in c.claim.tokens:
        own = next((token for token in named if token.key != named[-1].key), named[0])
        if len(named) == 2 or named[-2] not in c.claim.tokens or named[-2].key == named[-1].key:
            names = cast[own.key].names if own.key in cast else (own.text,)
            yield c.finding("party", [named[-1]], _MISNAMED, stated=" / ".join(dict.fromkeys(names)))


def _are_opposed(party: Token, spot: Spot) -> bool:
    keys = {party.key, spot.token.key}
    return keys <= spot.sentence.source.cast.parties.keys() or any(keys <= side for side in _SIDES)


def _is_firm(c: Comparison, party: Token, spot: Spot, are_opposed: bool) -> bool:
    """Whether the source's party stands in the very place of the claim's, and the claim's stands nowhere like it."""
    mine, theirs = _neighbours(c.claim, party), _neighbours(spot.sentence.statement, spot.token)
    twins = c.spots(lambda token: token.key == party.key)
    if any(
        mine[1] and mine[1] == _neighbours(twin.sentence.statement, twin.token)[1] and twin.sentence is spot.sentence
        for twin in twins
    ):
        return False
    is_in_place = any(word and word == other for word, other in zip(mine, theirs, strict=True))
    if not are_opposed:
        return mine == theirs and bool(twins or party.key in spot.sentence.source.tight.text)
    return is_in_place or not any(twin.sentence is spot.sentence for twin in twins)


def _neighbours(statement: Statement, party: Token) -> tuple[str, ...]:
    """The keys of the words before and after a party, in its clause."""
    sides = statement.before(party), statement.after(party)
    return tuple(next((token.key for token in side if token.kind in ("word", "value")), "") for side in sides)


def _words(c: Comparison, party: Token) -> list[tuple[Token, Role]]:
    """The words in which the claim gives the party a part."""
    return [(word, role) for word, cast in c.claim.parts.items() for role, players in cast.items() if party in players]


def _players(spot: Spot, role: Role) -> list[Spot]:
    sentence = spot.sentence
    players = [Spot(sentence, token) for token in sentence.statement.parts.get(spot.token, {}).get(role, ())]
    if players or role != "doer" or sentence.lead_in is None or not sentence.lead_in.statement.content:
        return players
    return _players(Spot(sentence.lead_in, sentence.lead_in.statement.content[-1]), role)


def _rival(c: Comparison, party: Token) -> tuple[Spot, float] | None:
    """The party to whom the source gives that part instead, and by how many words."""
    votes: Counter[str] = Counter()
    spots: dict[str, Spot] = {}
    for word, role in _words(c, party):
        match = c.aligned.get(word)
        if match is None:
            continue
        twins = [(spot, c.best(word, [spot])) for spot in c.spots(lambda token: token.key == word.key)]  # noqa: B023
        close = [spot for spot, other in twins if other and other.affinity >= match.affinity - 0.25]
        players = [player for spot in close for player in _players(spot, role)]
        named = {each.key for each in c.claim.parts[word][role]}
        weight = bulk(word) * (1 if word.clause == party.clause else 0.5)
        if any(player.token.key == party.key for player in players):
            votes[party.key] += weight  # type: ignore[assignment]
        elif others := [player for player in players if player.token.key not in named]:
            votes[others[0].token.key] += weight  # type: ignore[assignment]
            spots.setdefault(others[0].token.key, others[0])
    key = max(spots, key=votes.__getitem__, default=None)
    return (spots[key], votes[key] - votes[party.key]) if key and votes[key] > votes[party.key] else None


def _asked_rival(c: Comparison, party: Token) -> tuple[Spot, float] | None:
    """For a bare name: the party that the source has where the question has "who"."""
    asked = c.question.of_kind("word")
    role: Role = "receiver" if c.asks("asks_receiver") else "doer"
    spots = c.spots(lambda token: any(token.key == each.key for each in asked), c.evidence.core[:1])
    players = [player for spot in spots for player in _players(spot, role) if player.token.key not in c.question.keys]
    if not players or any(player.token.key in c.claim.keys for player in players):
        return None
    is_marked = [
        player
        for player in players
        if any(token.key == "by" for token in player.sentence.statement.before(player.token)[:1])
    ]
    return (is_marked or players)[-1], len(players)


def _is_turned(c: Comparison, party: Token, spot: Spot) -> bool:
    """Whether one side pays where the other receives or claims: the same fact from the other end."""
    mine = {token.key for token in c.claim.clauses[party.clause]}
    theirs = {token.key for token in spot.sentence.statement.clauses[spot.token.clause]}
    return bool((mine ^ theirs) & _CONVERSE)
