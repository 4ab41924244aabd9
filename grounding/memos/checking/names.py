"""A name that is nearly a party's, or that stands where the source has another, is wrong."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from core.bilingual import Bilingual
from core.folding import fold
from grounding.memos.checking import thresholds
from grounding.memos.checking.closeness import repeats
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.figures import DIFFERS
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject
from grounding.verifier.governing.sentences import Sentence

_OTHER_NAME = Bilingual("名称“{words}”与原文不符。", 'The name "{words}" is not the one in the source.')


def check(subject: Subject) -> Iterator[Comment]:
    findings = sorted(subject.findings(["name"], sure=True), key=lambda each: (each.start, -each.end))
    end = 0
    for finding in findings:
        span, about = (finding.start, finding.end), subject.sentences_of(finding.evidence)
        if about and finding.start >= end and not subject.is_quoted(span):
            end = finding.end
            yield from _check_name(subject, span, about)


def _tight(name: str) -> str:
    return fold(name, tight=True).text


def _check_name(subject: Subject, span: Span, about: list[Sentence]) -> Iterator[Comment]:
    written = subject.text[slice(*span)]
    name = _tight(written)
    # The first word of a sentence has a capital whatever it is.
    rest = _tight(written.partition(" ")[2]) if span[0] == 0 else ""
    if name in subject.memo.own_names or any(each and each in about[0].source.tight.text for each in (name, rest)):
        return
    known = {
        each: list(source.overlapping(party.start, party.end))
        for source in reversed(subject.sources)
        for party in source.reading.definitions
        for each in party.names
    }
    closest = max(known, key=lambda each: fuzz.ratio(name, _tight(each)), default="")
    # A memo applies a law to parties that the law does not name, and capitalises words that are no names.
    could_be = about[0].source in subject.contracts and len(name) > 2 and not (written.isascii() and written.isalpha())
    if thresholds.MISSPELT_NAME <= fuzz.ratio(name, _tight(closest)) < 100:
        yield subject.comment(span, "error", "name", DIFFERS, known[closest], closest, stated=closest)
    elif could_be and repeats(subject, span, about[0]):
        yield subject.comment(span, "error", "name", _OTHER_NAME, about)
