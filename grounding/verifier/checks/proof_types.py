"""What a prover hands to code for one claim."""

from dataclasses import dataclass

from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.verdict import Basis


@dataclass(frozen=True, slots=True)
class Proof:
    basis: Basis
    lines: tuple[Sentence, ...] = ()
    steps: tuple[str, ...] = ()  # as its author wrote them
    searched: tuple[str, ...] = ()  # words that the documents would have, if they had what the claim says they lack
