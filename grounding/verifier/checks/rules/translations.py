"""Must, may and need not mean the same in any language, so a translation must keep them."""

from collections.abc import Iterator

from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.limits import limit_of
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.forces import strength
from grounding.verifier.verdict import Finding

# For each force of a claim, the source's forces that bear it out, and those that speak against it.
_FORCES = {
    "must": ({"must", "must_not"}, {"may", "need_not"}),
    "may": ({"may", "only", "need_not"}, {"must_not"}),
    "need_not": ({"need_not", "may"}, {"must", "must_not"}),
    "must_not": ({"must_not", "must", "only"}, {"may", "need_not"}),
}


def check(c: Comparison) -> Iterator[Finding]:
    stated = {
        strength(each.parsed, force): Spot(each, force)
        for each in c.main.with_lead_in
        for force in each.parsed.of_kind("force")
    }
    # "May end it on notice" and "must give notice" say the same.
    if any(limit_of(c.main.parsed, token) for token in c.main.parsed.values) and c.claim.values:
        return
    for force in c.claim.of_kind("force"):
        agreeing, opposed = _FORCES.get(strength(c.claim, force), (set(), set()))
        if agreeing.isdisjoint(stated) and (against := sorted(opposed & stated.keys())):
            yield c.finding("force", [force], DIFFERS, stated[against[0]], risk="medium")
