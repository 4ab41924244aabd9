"""How much of one passage's wording another has."""

import math
from collections.abc import Iterable, Mapping, Sequence

from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import PRESENCE_OF_CHARACTERS

Weights = Mapping[Token, float]


def weigh(words: Iterable[Token], sentences: Sequence[Sentence]) -> dict[Token, float]:
    """A word that few of the sentences have says more about which is meant."""
    return {
        word: word.bulk / (1 + math.log(sum(word.key in each.parsed.keys for each in sentences) or 1))
        for word in {word.key: word for word in words}.values()
    }


def share_in(words: Weights, tokens: Iterable[Token]) -> float:
    """Chinese words that share characters, as 采购 and 采购量 do, count in part."""
    atoms = {atom for token in tokens for atom in token.atoms}
    return sum(weight * _held(word, atoms) for word, weight in words.items()) / (sum(words.values()) or 1)


def _held(word: Token, atoms: set[str]) -> float:
    if word.key in atoms:
        return 1.0
    characters = word.atoms[1:]
    share = sum(character in atoms for character in characters) / (len(characters) or 1)
    return share if share == 1 else share * PRESENCE_OF_CHARACTERS


def in_context(sentence: Sentence) -> list[Token]:
    return [token for each in (*sentence.context, sentence) for token in each.parsed.content]
