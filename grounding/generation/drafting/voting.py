"""Comparing samples. What they all say stands; anything else is put forward with the reason to doubt it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean

from core.folding import fold
from grounding.generation.drafting.entries import Entry, Returns
from grounding.generation.drafting.quotes import Quote
from grounding.generation.drafting.template import TYPED, FieldSpec
from grounding.generation.drafting.words import DENIAL
from grounding.runs import generator_findings
from grounding.verifier.language.quantities import find_quantities
from inference.overlap import overlap

ALIKE = 0.5
NEAR_TWINS = 0.7


@dataclass(frozen=True)
class Proposal:
    """One value of a field. With no entry, it is a gap: nothing was found, or something could not be used."""

    entry: Entry | None
    doubts: frozenset[str] = frozenset()
    rival: Quote | None = None


def vote(spec: FieldSpec, returns: Returns, samples: int) -> list[Proposal]:
    entries = sorted(returns.entries, key=_position)
    if spec.most == 1 and spec.kind in TYPED:
        entries = _without_replaced(entries)
    if spec.kind == "composed":
        entries = _joined(entries)
    if spec.most > 1:
        proposals = [_propose([camp], samples) for camp in _camps(spec, entries)]
    elif spec.kind in ("composed", "clause"):
        # Each part of a long document may have its own say on these.
        by_window = groupby(sorted(entries, key=lambda entry: entry.window), lambda entry: entry.window)
        proposals = [_propose(_camps(spec, window), samples) for _, window in by_window]
        proposals = _without_repeats(proposals)
    else:
        proposals = [_propose(_camps(spec, entries), samples)] if entries else []
    if len({entry.status for entry in entries}) > 1:
        proposals = [replace(each, doubts=each.doubts | {generator_findings.DISAGREEMENT}) for each in proposals]
    problems = frozenset(returns.problems)
    if len(proposals) == 1 and spec.most == 1:
        return [replace(proposals[0], doubts=proposals[0].doubts | problems)]
    return [*proposals, Proposal(None, problems)] if problems or not proposals else proposals


def _without_replaced(entries: list[Entry]) -> list[Entry]:
    """An old value from one window does not dispute what the same sample read in its amendment."""

    def is_old(entry: Entry) -> bool:
        changes = (each for at in entry.quotes for each in at.line.paper.changes_at(at.start, at.end))
        return any(each.kind == "replaced" for each in changes)

    current = {entry.sample for entry in entries if not is_old(entry)}
    return [entry for entry in entries if not (is_old(entry) and entry.sample in current)]


def _position(entry: Entry) -> tuple[int, int, int]:
    return entry.window, entry.quotes[0].start if entry.quotes else 0, entry.sample


def _joined(entries: list[Entry]) -> list[Entry]:
    """A window that was retried in halves has a text from each."""
    joined: dict[tuple[int, int], Entry] = {}
    for entry in entries:
        first = joined.setdefault((entry.window, entry.sample), entry)
        if first is not entry:
            value = first.value if entry.value in first.value else f"{first.value}\n{entry.value}"
            both = replace(first, value=value, quotes=first.quotes + entry.quotes, flaws=first.flaws | entry.flaws)
            joined[entry.window, entry.sample] = both
    return list(joined.values())


def _camps(spec: FieldSpec, entries: Iterable[Entry]) -> list[list[Entry]]:
    """Entries in groups that say the same."""
    camps: dict[object, list[Entry]] = {}
    for entry in entries:
        name: object = (entry.status, entry.key)
        if spec.kind == "composed":
            agreeing = (name for name, camp in camps.items() if all(_agree(entry, other) for other in camp))
            name = next(agreeing, len(camps))
        camps.setdefault(name, []).append(entry)
    return list(camps.values())


def _agree(one: Entry, other: Entry) -> bool:
    """Two texts agree if they rest on the same passage, share their wording, and differ in no value or denial."""
    first, second = fold(one.value).text, fold(other.value).text
    if first == second:
        return True
    if not _passages(one) & _passages(other):
        return False
    fewer, more = sorted(({each.quantity.key for each in find_quantities(text)} for text in (first, second)), key=len)
    least, most = sorted((overlap(first, second), overlap(second, first)))
    is_flipped = least >= NEAR_TWINS and len(DENIAL.findall(first)) != len(DENIAL.findall(second))
    return fewer <= more and most >= ALIKE and not is_flipped


def _passages(entry: Entry) -> set[tuple[str, int]]:
    return {(quote.line.paper.key, quote.line.chunk.provision) for quote in entry.quotes}


def _propose(camps: list[list[Entry]], samples: int) -> Proposal:
    largest, *others = sorted(camps, key=lambda camp: (all(entry.flaws for entry in camp), -_support(camp)))
    # The fullest wording, so that a company's name is preferred to its role and no condition is left out.
    entry = min(largest, key=lambda entry: (len(entry.flaws), -len(entry.value)))
    if confidences := [each.confidence for each in largest if each.confidence is not None]:
        entry = replace(entry, confidence=round(fmean(confidences), 4))
    is_agreed = not others and _support(largest) == samples
    rival = next((quote for camp in others for quote in camp[0].quotes), None)
    return Proposal(entry, entry.flaws if is_agreed else entry.flaws | {generator_findings.DISAGREEMENT}, rival)


def _support(camp: list[Entry]) -> int:
    return len({entry.sample for entry in camp})


def _without_repeats(proposals: list[Proposal]) -> list[Proposal]:
    kept: dict[str, Proposal] = {}
    for proposal in sorted(proposals, key=lambda proposal: bool(proposal.doubts)):
        kept.setdefault(fold(proposal.entry.value).text if proposal.entry else "", proposal)
    return [proposal for proposal in proposals if proposal in kept.values()]
