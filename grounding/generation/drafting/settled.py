"""Which copied values code has tied to their field by itself. The verifier need then prove only their sentences."""

from collections.abc import Iterator, Sequence

from core.folding import fold
from grounding.generation.drafting.fitting import Fit, fit, has_cue
from grounding.generation.drafting.lines import Line, Paper
from grounding.generation.drafting.quotes import Quote
from grounding.generation.drafting.template import TYPED, FieldSpec
from grounding.verifier.governing.changes import overlap
from grounding.verifier.governing.phrasing import says
from grounding.verifier.language.quantities import find_quantities


def is_settled(spec: FieldSpec, quote: Quote, siblings: Sequence[FieldSpec], papers: Sequence[Paper]) -> bool:
    """A document states its main term before the special ones: the lease's end before that of a rent-free period."""
    paper = quote.line.paper
    if paper.changes_at(quote.start, quote.end) or spec.kind not in (*TYPED, "name", "clause"):
        return False
    if spec.kind == "clause":
        # A list is longer than the one sentence that would then be proven.
        return quote == quote.sentence() and _is_headed(spec, quote)
    found = fit(spec, quote, siblings)
    if old := _replaced_by(quote, papers):
        return found.fits and _is_first(spec, fit(spec, old, siblings), siblings)
    # An amending sentence may state the old value too.
    is_amending = says("replaces", fold(quote.sentence().text).text)
    return not is_amending and _is_first(spec, found, siblings)


def _is_headed(spec: FieldSpec, quote: Quote) -> bool:
    """Whether a cue is in its heading, or in that of the clause which it replaces."""
    paper = quote.line.paper
    sentences = paper.changed_by(quote.start, quote.end) or paper.source.overlapping(quote.start, quote.end)
    return any(each.heading and has_cue(spec, each.heading.written) for each in sentences)


def _is_first(spec: FieldSpec, found: Fit, siblings: Sequence[FieldSpec]) -> bool:
    if not (found.fits and found.is_cued):
        return False
    earlier = (quote for line in found.value.line.paper.lines(0, found.value.start) for quote in _values(spec, line))
    rivals = (fit(spec, quote, siblings) for quote in earlier if quote.end <= found.value.start)
    return not any(each.fits and each.is_cued and each.key != found.key for each in rivals)


def _values(spec: FieldSpec, line: Line) -> Iterator[Quote]:
    folded = fold(line.text)
    for each in find_quantities(folded.text):
        if each.quantity.dimension == spec.kind:
            start, end = folded.span(each.start, each.end)
            yield Quote(line, line.start + start, line.start + end)


def _replaced_by(quote: Quote, papers: Sequence[Paper]) -> Quote | None:
    """The old value, if the quote is its replacement."""
    for change in quote.line.paper.changes:
        is_new = change.by.source.key == quote.line.paper.key and overlap(change.new, (quote.start, quote.end))
        if is_new and change.kind == "replaced" and change.old_value and change.target and change.old:
            key = change.target.source.key
            lines = (line for paper in papers if paper.key == key for line in paper.lines(*change.old))
            return next((Quote(line, *change.old) for line in lines if line.end > change.old[0]), None)
    return None
