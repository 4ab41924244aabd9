"""The governing text to show beside an answer, held or not."""

from collections.abc import Iterator, Sequence

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.governed.exceptions import left_out
from grounding.verifier.governing.qualifying import qualifiers_of
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.verdict import Provision

_MOST_QUALIFIERS = 8  # for one sentence


def provisions(comparisons: Sequence[Comparison]) -> tuple[Provision, ...]:
    found = [each for c in comparisons for sentence in c.evidence.core for each in _governing(c, sentence)]
    if exception := left_out(comparisons):
        found += [Provision(each.source.cite(each), "exception") for each in exception.sentences]
    first = {(each.citation.source, each.citation.start): each for each in reversed(found)}
    return tuple(each for each in found if first[each.citation.source, each.citation.start] is each)


def _governing(c: Comparison, sentence: Sentence) -> Iterator[Provision]:
    """Text that is wholly out of force, or is not the document's own, governs nothing and is left out."""
    governing = c.corpus
    matter = governing.matter_of(sentence.source)
    if matter not in governing.matters:
        return
    if sentence.is_former or not governing.flaw(sentence):
        is_own = sentence.source.key == matter.key or sentence.source.is_superseded
        yield Provision(sentence.source.cite(sentence), "evidence" if is_own else "amendment")
    yield from (Provision(each.source.cite(each), "amendment") for each in sentence.amended_by)
    for each, role in qualifiers_of(sentence, governing.amended(matter).sources)[:_MOST_QUALIFIERS]:
        if not governing.flaw(each):
            yield from (Provision(part.source.cite(part), role) for part in (each, *each.items))
