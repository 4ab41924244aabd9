"""Shortens evidence that is longer than the entailment model reads."""

import re
from collections import Counter
from collections.abc import Callable

from inference.overlap import grams

# A clause, or a stretch of a text with no punctuation.
_CLAUSE = re.compile(r".{1,200}?(?:[。；，：！？\n]|[.;,:](?=\s)|\Z)|.{1,200}\s|.{1,200}", re.DOTALL)
# A condition or proviso shares few words with the claim, but stands next to a clause that shares many.
_NEIGHBOUR_SHARE = 0.5


def trim_evidence(evidence: str, claim: str, length: Callable[[str], int], budget: int) -> str:
    """Keeps, in their order, the clauses that bear most on the claim and fit the budget."""
    if length(evidence) <= budget:
        return evidence
    clauses = _CLAUSE.findall(evidence)
    bearing = _bearing(clauses, claim)
    kept = []
    for index in sorted(range(len(clauses)), key=lambda index: -bearing[index]):
        if (cost := length(clauses[index])) <= budget:
            kept.append(index)
            budget -= cost
    return "".join(clauses[index] for index in sorted(kept))


def _bearing(clauses: list[str], claim: str) -> list[float]:
    wanted = set(grams(claim))
    shared = [wanted.intersection(grams(clause)) for clause in clauses]
    frequency = Counter(gram for found in shared for gram in found)
    own = [sum(1 / frequency[gram] for gram in sorted(found)) for found in shared]
    for order in (range(1, len(own)), range(len(own) - 2, -1, -1)):
        for index in order:
            is_parted = clauses[min(index, index - order.step)].endswith(("。", "."))
            own[index] = max(own[index], own[index - order.step] * _NEIGHBOUR_SHARE ** (2 if is_parted else 1))
    return own
