"""What a prover hands to code for one claim."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.verdict import Basis

_WORDS = tomllib.loads((files(__package__) / "proof_words.toml").read_text(encoding="utf-8"))
PROOF_WORDS = {name: re.compile(words, re.VERBOSE) for name, words in _WORDS.items()}


@dataclass(frozen=True, slots=True)
class Proof:
    basis: Basis
    lines: tuple[Sentence, ...] = ()
    steps: tuple[str, ...] = ()  # as its author wrote them
    searched: tuple[str, ...] = ()  # words that the documents would have, if they had what the claim says they lack
    place: int = 0  # where its sentence starts: the claims of one sentence have equal proofs
