"""A citation supplied by the caller must exist, and must support a claim of the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.checks.comparison import Comparison, excerpt
from grounding.verifier.checks.quotation_search import Place, pieces, places
from grounding.verifier.checks.rules.quotations import check_cuts
from grounding.verifier.governing.addresses import bearing, is_at, sentences_at
from grounding.verifier.governing.corpus import Corpus
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.language.references import Reference, find_references, steps
from grounding.verifier.submission import SuppliedCitation
from grounding.verifier.verdict import Finding

_MISSING = Bilingual(
    "所附引用“{cited}”在所查文件中不存在。", 'The supplied citation "{cited}" is not in the documents in scope.'
)
_NO_SUPPORT = Bilingual(
    "所附引用“{cited}”不能支持回答；回答的依据是：“{passage}”",
    'The supplied citation "{cited}" does not support the answer, which rests on: "{passage}"',
)


@dataclass(frozen=True)
class Resolved:
    citation: SuppliedCitation
    places: list[Place]  # of its quote or its offsets
    sentences: list[Sentence]

    @property
    def label(self) -> str:
        given = self.citation
        offsets = f"[{given.start}, {given.end})" if given.start is not None or given.end is not None else ""
        return excerpt(" ".join(filter(None, (given.article, given.quote, offsets))) or given.source or "")


def resolve(citations: Sequence[SuppliedCitation], corpus: Corpus) -> list[Resolved]:
    return [_resolve(citation, corpus) for citation in citations]


def _resolve(citation: SuppliedCitation, corpus: Corpus) -> Resolved:
    sources: Sequence[Source] = [source for source in corpus.sources if citation.source in (None, source.key)]
    label = fold(citation.article or "").text
    references = [reference for _, _, reference in find_references(label)] or [Reference(steps(label))]
    article = next((reference for reference in references if reference.steps), None)
    sources = bearing(sources, references)
    if citation.article and article is None:
        return Resolved(citation, [], [])
    if citation.start is None and citation.end is None and not citation.quote:
        whole = [sentence for source in sources if citation.source for sentence in source.sentences]
        return Resolved(citation, [], sentences_at(article, sources) if article else whole)
    has_offsets = citation.start is not None or citation.end is not None
    found = list(_at_offsets(citation, sources)) if has_offsets else places(citation.quote or "", sources)
    found = [place for place in found if not article or any(is_at(each, article) for each in place.sentences)]
    return Resolved(citation, found, [sentence for place in found for sentence in place.sentences])


def _at_offsets(citation: SuppliedCitation, sources: Sequence[Source]) -> Iterator[Place]:
    start, end = citation.start, citation.end
    for source in sources:
        text = source.reading.text
        if start is None or end is None or not 0 <= start < end <= len(text):
            continue
        if not citation.quote or pieces(citation.quote) == pieces(text[start:end]):
            yield Place(source, ((start, end),))


def check(supplied: Sequence[Resolved], comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    first = comparisons[0]
    whole = first.whole[0], comparisons[-1].whole[1]
    for each in supplied:
        supported = [c for c in comparisons if _supports(each, c)]
        if not supported:
            message = _NO_SUPPORT if each.sentences and first.evidence.core else _MISSING
            yield first.finding("citation", whole, message, cited=each.label)
        elif each.places:
            yield from check_cuts(supported[0], supported[0].whole, each.places, is_shown=False)


def _supports(supplied: Resolved, c: Comparison) -> bool:
    rests_on = {other for sentence in c.evidence.core for other in (sentence, *sentence.lead_ins)}
    cited = rests_on.union(c.evidence.provisos).intersection(supplied.sentences)
    if not cited or not supplied.places:
        return bool(cited)
    # A real quote from the right sentence may still be about another of its values.
    quoted = [
        token
        for place in supplied.places
        for spot in place.spots
        if spot.sentence in cited and (token := spot.token).value
    ]
    claimed = c.claim.of_kind("value")
    if not (quoted and claimed):
        return not c.is_bare or not claimed
    return any(
        mine.value and theirs.value and mine.value.follows_from(theirs.value) for mine in claimed for theirs in quoted
    )
