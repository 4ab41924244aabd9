"""How far a token of a claim is found in a sentence, and how alike the words around two tokens are."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    DECISIVE_WORD_LEAD,
    LEAST_LEAD,
    LEAST_NEARNESS,
    LEAST_NEARNESS_IN_SOURCE,
    NEARNESS_ACROSS_CLAUSES,
    NEARNESS_ACROSS_LIST,
    NEARNESS_DECAY,
    NEARNESS_OF_CONTEXT,
    NEARNESS_OF_ROW_NAME,
    PRESENCE_OF_CHARACTERS,
    PRESENCE_OF_FRAGMENT,
    SHARED_CHARACTER_WEIGHT,
    SHORT_STEM_LETTERS,
    STEM_OPENING_LETTERS,
    WORD_PAIR_WEIGHT,
)


class Spot(NamedTuple):
    """A token of a source, in its sentence."""

    sentence: Sentence
    token: Token

    @property
    def parsed(self) -> ParsedText:
        return self.sentence.parsed

    @property
    def clause(self) -> list[Token]:
        return self.parsed.clauses[self.token.clause]

    @property
    def written(self) -> str:
        return self.parsed.written(self.token)


class Around(NamedTuple):
    """The words, and the pairs of words, that say what a token of a claim is about, each with its weight."""

    words: dict[Token, float]
    pairs: dict[tuple[str, str], float]


def presence(token: Token, parsed: ParsedText) -> float:
    """1 where the text has the token or a synonym, 0 where it has nothing like it."""
    if token.key in parsed.keys:
        return 1.0
    text, word = parsed.text, token.text
    if token.kind != "word":
        if value := token.value:
            return float(any(other.value and value.follows_from(other.value) for other in parsed.values))
        return PRESENCE_OF_CHARACTERS if token.kind == "party" and word in text else 0.0
    if word.isascii():
        has_opening = len(token.key) > SHORT_STEM_LETTERS and token.key[:STEM_OPENING_LETTERS] in text
        return PRESENCE_OF_FRAGMENT if has_opening else 0.0
    if word in text or token.key in text:
        return 1.0 if len(word) > 1 else PRESENCE_OF_FRAGMENT
    return PRESENCE_OF_CHARACTERS * sum(map(text.__contains__, word)) / len(word)


def best_presence(token: Token, parsed_texts: Iterable[ParsedText]) -> float:
    best = 0.0
    for parsed in parsed_texts:
        if (found := presence(token, parsed)) == 1:
            return 1.0
        best = max(best, found)
    return best


def share_present(tokens: Sequence[Token], parsed_texts: Sequence[ParsedText]) -> float:
    content = [token for token in tokens if token.is_content]
    total = sum([token.bulk for token in content])
    return sum([token.bulk * best_presence(token, parsed_texts) for token in content]) / total if total else 1.0


def nearness(token: Token, centre: Token) -> float:
    apart = NEARNESS_ACROSS_LIST if token.clause == centre.clause else NEARNESS_ACROSS_CLAUSES
    tie = 1 if token.segment == centre.segment else apart
    near = tie / (1 - NEARNESS_DECAY + NEARNESS_DECAY * (abs(token.place - centre.place) or 1))
    return near if near > LEAST_NEARNESS else LEAST_NEARNESS


def _nearness_in_source(token: Token, centre: Token) -> float:
    return LEAST_NEARNESS_IN_SOURCE + (1 - LEAST_NEARNESS_IN_SOURCE) * nearness(token, centre)


def _surroundings(spot: Spot) -> dict[str, float]:
    """How near to the spot each word, and each character of a Chinese word, stands."""
    sentence, centre = spot
    found = {
        atom: NEARNESS_OF_CONTEXT for each in sentence.context for token in each.parsed.content for atom in token.atoms
    }
    is_row = bool(sentence.chunk.cells)
    for token in sentence.parsed.content:
        if token is not centre:
            near = NEARNESS_OF_ROW_NAME if is_row and token.clause == 0 else _nearness_in_source(token, centre)
            for atom in token.atoms:
                if near > found.get(atom, 0):
                    found[atom] = near
    return found


def _near(token: Token, near: Mapping[str, float]) -> float:
    if token.key in near:
        return near[token.key]
    characters = token.atoms[1:]
    shared = [near[character] for character in characters if character in near]
    return SHARED_CHARACTER_WEIGHT * sum(shared) * len(shared) / len(characters) ** 2 if shared else 0.0


def _near_pair(pair: tuple[str, str], spot: Spot) -> float:
    if first := spot.parsed.pairs.get(pair):
        return _nearness_in_source(first, spot.token)
    lead_in = spot.sentence.lead_in
    return NEARNESS_OF_CONTEXT if lead_in and pair in lead_in.parsed.pairs else 0.0


def affinity(around: Around, spot: Spot) -> float:
    """How much of what stands around a token of the claim also stands near the spot."""
    near = _surroundings(spot)
    words = sum([weight * _near(token, near) for token, weight in around.words.items()])
    return words + WORD_PAIR_WEIGHT * sum([weight * _near_pair(pair, spot) for pair, weight in around.pairs.items()])


def contest(around: Around, first: Spot, second: Spot) -> tuple[float, float]:
    """The weight of the words that clearly go with each of two spots. Words that fit both count for neither."""
    sides = _surroundings(first), _surroundings(second)
    leads = [
        (weight, _near(token, sides[0]) - _near(token, sides[1]))
        for token, weight in around.words.items()
        if token.key != second.token.key
    ]
    leads += [
        (WORD_PAIR_WEIGHT * weight, _near_pair(pair, first) - _near_pair(pair, second))
        for pair, weight in around.pairs.items()
    ]
    won = [0.0, 0.0]
    for weight, lead in leads:
        if abs(lead) > LEAST_LEAD:
            won[lead < 0] += weight * min(1.0, abs(lead) / DECISIVE_WORD_LEAD)
    return won[0], won[1]
