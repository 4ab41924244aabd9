"""One statement beside what the verifier made of it: all that the checks of a memo may look at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.bilingual import Bilingual
from core.folding import fold
from grounding.memos.checking.comments import Comment, Passage, Severity
from grounding.memos.checking.statements import Memo, Span, Statement, quotations_in
from grounding.memos.checking.thresholds import RIVAL_SENTENCES
from grounding.memos.checking.words import phrasing, says
from grounding.verifier import Citation, Corpus, Finding, MemoryCorpus, Source
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of, support
from grounding.verifier.checks.word_presence import best_presence
from grounding.verifier.governing.addresses import sentences_at
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.provers.builtin.examination import Examination
from grounding.verifier.thresholds import FEW_MATTERS

_NEARBY = 60  # characters
_NEIGHBOURS = 3  # words on each side that count as near, in whatever clause


@dataclass
class Subject:
    """Its spans are offsets into the statement."""

    memo: Memo
    statement: Statement
    corpus: Corpus
    earlier: Sequence[str]  # the words that say which contract it is about
    examination: Examination
    cited: list[Sentence] = field(default_factory=list)  # the provisions that it cites, or should have
    is_out_of_scope: bool = False  # it speaks of a document that is not there
    borne_out: list[tuple[Span, Sentence]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.statement.text

    @cached_property
    def parsed(self) -> ParsedText:
        return ParsedText(self.text)

    @cached_property
    def quotations(self) -> list[Span]:
        return quotations_in(self.text)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [claim.comparison for claim in self.examination.claims]

    @cached_property
    def sources(self) -> Sequence[Source]:
        """Those that govern it, as amended."""
        return self.governing.sources

    @cached_property
    def contracts(self) -> list[Source]:
        """Those of them that are no law."""
        return [each for each in self.sources if not self.governing.matter_of(each).is_general]

    @cached_property
    def governing(self) -> GoverningText:
        if self.comparisons:
            return self.comparisons[0].corpus
        return GoverningText(self.corpus, "", self.text, self.earlier)

    @cached_property
    def other_contracts(self) -> MemoryCorpus:
        """A memo passes from one contract to another without always naming it.

        Among many it would have to, and so it would to pass to a look-alike.
        """
        library, governing = self.corpus.library, self.governing
        keys = sorted(library.particular) if len(library.particular) <= FEW_MATTERS else []
        families = {each.profile.family for each in governing.matters if governing.selection.is_by_name}
        others = [library.matters[key] for key in keys if library.matters[key] not in governing.matters]
        others = [each for each in others if each.profile.family not in families]
        return MemoryCorpus(dict.fromkeys(source for each in others for source in governing.amended(each).sources))

    @cached_property
    def sentence_values(self) -> set[str]:
        """The keys of the figures in the whole of its sentence."""
        return {token.key for token in ParsedText(self.memo.reading.text[slice(*self.statement.sentence)]).values}

    @cached_property
    def surroundings(self) -> ParsedText:
        """Its paragraph, for a sentence or so to each side."""
        (start, end), text = self.statement.sentence, self.memo.reading.text
        before, after = text[max(0, start - _NEARBY) : start].rpartition("\n")[2], text[end : end + _NEARBY]
        return ParsedText(before + text[start:end] + after.partition("\n")[0])

    @cached_property
    def cited_before(self) -> list[Sentence]:
        """The provision that its paragraph cited last, which it may go on to report."""
        tokens = ParsedText(self.statement.before.rpartition("\n")[2]).tokens if not self.cited else []
        references = [each.reference for each in tokens if each.reference and each.reference.steps]
        return [each for reference in references[-1:] for each in sentences_at(reference, self.sources)]

    @cached_property
    def knows_change(self) -> bool:
        """Whether its sentence, or the next, says that the text it speaks of has changed."""
        (start, end), text = self.statement.sentence, self.memo.reading.text
        if says("holds_today", text[start:end]) and not says("held_before", text[start:end]):
            return False
        following = phrasing("goes_on").match(text[end : end + _NEARBY])
        return says("knows_change", text[start:end]) or bool(following and says("undone", following[0]))

    @cached_property
    def candidates(self) -> list[Sentence]:
        found = (each for c in self.comparisons for each in (*c.evidence.core, *c.evidence.candidates))
        return list(dict.fromkeys(found))

    @cached_property
    def words(self) -> float:
        return sum(token.bulk for c in self.comparisons for token in c.claim.content)

    def shared(self, sentences: Sequence[Sentence]) -> float:
        """How many of its words the sentences have."""
        return sum(support(c.claim, sentences) for c in self.comparisons)

    def closeness(self, span: Span, sentences: Sequence[Sentence]) -> tuple[float, float]:
        """How many of the words around a span the sentences have, and what share of those words that is."""
        near, texts = self._around(span), parsed_texts_of(sentences)
        shared = sum(token.bulk * best_presence(token, texts) ** 2 for token in near)
        return shared, shared / (sum(token.bulk for token in near) or 1)

    def search_around(self, span: Span) -> list[Sentence]:
        """A statement may join several passages, and the verifier's evidence be only one of them."""
        terms = search_terms("|".join(token.text for token in self._around(span)))
        return self.governing.search(dict.fromkeys(terms, 1.0), RIVAL_SENTENCES)[:RIVAL_SENTENCES] if terms else []

    def _around(self, span: Span) -> list[Token]:
        # The verifier's reading knows the parties' other names, but has lifted off citations and advice.
        for claim in (*(c.claim for c in self.comparisons), self.parsed):
            if own := [token for token in claim.tokens if overlap(claim.span(token), span)]:
                first, last = own[0], own[-1]
                # A date that opens a sentence is a clause by itself, and belongs to the next.
                is_alone = not any(each.clause == first.clause and each not in own for each in claim.content)
                return [
                    token
                    for token in claim.content
                    if token not in own
                    and (
                        token.clause == first.clause + is_alone
                        or first.place - _NEIGHBOURS <= token.place <= last.place + 1
                    )
                ]
        return []

    def clause(self, span: Span) -> str:
        breaks = [match.end() for match in phrasing("clause_end").finditer(self.text)]
        start = max((at for at in breaks if at <= span[0]), default=0)
        return self.text[start : min((at for at in breaks if at >= span[1]), default=len(self.text))]

    def is_in_sources(self, words: str) -> bool:
        tight = fold(words, tight=True).text
        return any(tight in each.tight.text for each in (*self.sources, *self.other_contracts.sources))

    def is_quoted(self, span: Span) -> bool:
        return any(start < span[0] < end for start, end in self.quotations)

    def findings(self, rules: Iterable[str], span: Span | None = None, *, sure: bool = False) -> list[Finding]:
        doubts = () if sure else (each for claim in self.examination.claims for each in claim.suspicions)
        found = (each for each in (*self.examination.findings, *doubts) if each.rule in rules)
        return [each for each in found if span is None or overlap((each.start, each.end), span)]

    def sentences_of(self, citation: Citation | None) -> list[Sentence]:
        sources = (each for each in self.sources if citation and each.key == citation.source)
        return [each for source in sources if citation for each in source.overlapping(citation.start, citation.end)]

    def comment(
        self,
        span: Span,
        severity: Severity,
        rule: str,
        message: Bilingual,
        about: Sequence[Sentence] = (),
        replacement: str | None = None,
        *,
        is_template: bool = True,
        **values: str,
    ) -> Comment:
        start, end = (self.statement.start + at for at in span)
        words, passage = self.text[slice(*span)], passage_of(about) if about else None
        message = message.format(words=words, **values) if is_template else message
        return Comment(start, end, words, self.statement.sentence, severity, rule, message, passage, replacement)


def passage_of(sentences: Sequence[Sentence]) -> Passage:
    """The first sentence, and those that follow straight on from it."""
    first = last = sentences[0]
    for sentence in sentences[1:]:
        last = sentence if sentence is last.next else last
    return Passage.of(first.source, first.source.cite(first, (first.start, last.end)))


def paragraph_of(sentence: Sentence) -> list[Sentence]:
    return list(sentence.source.overlapping(sentence.chunk.start, sentence.chunk.end))


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
