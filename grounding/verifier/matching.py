"""How far a token of a claim is found in a sentence, and how alike the words around two tokens are."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.sentences import Sentence

_PARTLY = 0.6  # what a Chinese word earns when its characters are there, but not as that word
_OTHER_SEGMENT = 0.7
_OTHER_CLAUSE = 0.55
_CONTEXT = 0.45
_FLOOR = 0.2
_PAIR = 0.35


@dataclass(frozen=True, slots=True)
class Spot:
    """A token of a source, in its sentence."""

    sentence: Sentence
    token: Token

    @property
    def clause(self) -> list[Token]:
        return self.sentence.statement.clauses[self.token.clause]

    @property
    def written(self) -> str:
        return self.sentence.statement.written(self.token)


def presence(token: Token, statement: Statement) -> float:
    """1 where the statement has the token or a synonym, 0 where it has nothing like it."""
    if token.key in statement.keys:
        return 1.0
    if token.value:
        return float(any(other.value and token.value.follows_from(other.value) for other in statement.content))
    if token.kind != "word":
        return float(token.kind == "party" and token.text in statement.text) * _PARTLY
    text = statement.text
    if token.text.isascii():
        return 0.8 if len(token.key) > 4 and token.key[:6] in text else 0.0
    if token.text in text or token.key in text:
        return 1.0 if len(token.text) > 1 else 0.8
    return _PARTLY * sum(character in text for character in token.text) / len(token.text)


def best_presence(token: Token, statements: Iterable[Statement]) -> float:
    return max((presence(token, statement) for statement in statements), default=0.0)


def bulk(token: Token) -> float:
    """How much a token says: a lone Chinese character says half as much as a word."""
    return 0.5 if len(token.key) == 1 else 1.0


def share_present(tokens: Sequence[Token], statements: Sequence[Statement]) -> float:
    content = [token for token in tokens if token.is_content]
    total = sum(map(bulk, content))
    return sum(bulk(token) * best_presence(token, statements) for token in content) / total if total else 1.0


def rarity(tokens: Iterable[Token], sentences: Sequence[Sentence]) -> dict[Token, float]:
    """A token that few of the candidate sentences hold says more about which of them is meant."""
    scale = math.log(len(sentences) + 2)
    return {
        token: bulk(token) * (1 - 0.7 * math.log(max(1, count)) / scale)
        for token in tokens
        for count in [sum(token.key in sentence.statement.keys for sentence in sentences)]
    }


def nearness(token: Token, centre: Token) -> float:
    gap = abs(token.place - centre.place)
    tie = 1 if token.segment == centre.segment else _OTHER_SEGMENT if token.clause == centre.clause else _OTHER_CLAUSE
    return max(_FLOOR, tie / (0.88 + 0.12 * max(gap, 1)))


def surroundings(spot: Spot) -> dict[str, float]:
    """How near to the spot each word, and each character of a Chinese word, stands."""
    sentence = spot.sentence
    if (found := sentence.surroundings.get(spot.token)) is None:
        found = {atom: _CONTEXT for other in sentence.context for atom in other.statement.atoms}
        for token in sentence.statement.content:
            if token is not spot.token:
                is_row_name = sentence.chunk.cells and token.clause == 0
                near = 0.8 if is_row_name else _closeness(token, spot.token)
                for atom in token.atoms:
                    found[atom] = max(near, found.get(atom, 0))
        sentence.surroundings[spot.token] = found
    return found


def affinity(around: Mapping[Token, float], pairs: Mapping[tuple[str, str], float], spot: Spot) -> float:
    """How many of the weighted words and pairs of words around a token of the claim also stand near the spot."""
    near = surroundings(spot)
    total = 0.0
    for token, weight in around.items():
        total += weight * _near(token, near)
    own = spot.sentence.statement.pairs
    for pair, weight in pairs.items():
        if pair in own:
            total += _PAIR * weight * _closeness(own[pair], spot.token)
        elif spot.sentence.lead_in and pair in spot.sentence.lead_in.statement.pairs:
            total += _PAIR * weight * _CONTEXT
    return total


def _near(token: Token, near: Mapping[str, float]) -> float:
    if token.key in near:
        return near[token.key]
    characters = token.atoms[1:]
    shared = [near[character] for character in characters if character in near]
    return 0.8 * sum(shared) * len(shared) / len(characters) ** 2 if shared else 0.0


def contest(around: Mapping[Token, float], first: Spot, second: Spot) -> tuple[float, float]:
    """The weight of the words that clearly go with each of two spots. Words that fit both count for neither."""
    sides = surroundings(first), surroundings(second)
    won = [0.0, 0.0]
    for token, weight in around.items():
        one, other = (_near(token, near) for near in sides)
        if abs(one - other) > 0.1:
            won[other > one] += weight * min(1.0, abs(one - other) / 0.35)
    return won[0], won[1]


def _closeness(token: Token, centre: Token) -> float:
    """Nearness in a source, where being in the sentence at all already says much."""
    return 0.3 + 0.7 * nearness(token, centre)
