"""Marking one output against its reference."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.folding import fold
from grounding.generation.drafting.words import DENIAL
from grounding.verifier.language.quantities import find_quantities
from inference.overlap import overlap

SHARED_WORDING = 0.8

# Null means that nothing should be found. A list gives a list's entries, or points that an answer must all make.
Reference = str | list[str] | None


@dataclass(frozen=True)
class Mark:
    item: str
    is_right: bool
    stands: bool  # it would need no reviewer's correction


def states(text: str, reference: str) -> bool:
    """Values must be equal, however they are written. The other words need only be mostly there."""
    said, wanted = fold(text).text, fold(reference).text
    stated = [each.quantity for each in find_quantities(said)]
    words = wanted
    for value in reversed(find_quantities(wanted)):
        if not any(value.quantity.follows_from(quantity) for quantity in stated):
            return False
        words = f"{words[: value.start]} {words[value.end :]}"
    if DENIAL.search(wanted) and not DENIAL.search(said):
        return False
    return not any(map(str.isalnum, words)) or words.strip() in said or overlap(words, said) >= SHARED_WORDING


def matches(outputs: Sequence[str], reference: Reference) -> bool:
    """Every point of the reference is made, and no output is beside all of them."""
    points = [reference] if isinstance(reference, str) else reference or []
    made = [[states(output, point) for point in points] for output in outputs]
    return all(map(any, made)) and all(any(row[at] for row in made) for at in range(len(points)))
