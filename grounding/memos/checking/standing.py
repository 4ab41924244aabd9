"""A statement may be true to its passage, and the passage no longer in force."""

from collections.abc import Callable, Iterator
from itertools import chain

from core.bilingual import Bilingual
from grounding.memos.checking.comments import Comment, Severity
from grounding.memos.checking.subject import Subject, overlap
from grounding.memos.checking.words import says

_AMENDED = Bilingual("此处依据的条款已被变更或删除。", "This rests on text that has since been amended or deleted.")

# Why a span of a source, given by its key, can no longer be relied on.
Lapsed = Callable[[str, int, int], Bilingual | None]


def never_lapsed(source: str, start: int, end: int) -> None:
    """Files have no standing apart from what they say."""


def check(subject: Subject, lapsed: Lapsed) -> Iterator[Comment]:
    if not subject.knows_change and (comment := next(chain(_amended(subject), _lapsed(subject, lapsed)), None)):
        subject.borne_out = []
        yield comment


def _amended(subject: Subject) -> Iterator[Comment]:
    for finding in subject.findings(["amended"]):
        # Advice may use an old figure for its own ends, and no amendment changes the day of signing.
        before = subject.text[: finding.end]
        if not finding.final and (says("own_sentence", before) or says("signs", before)):
            continue
        spans = [span for span, _ in subject.borne_out if overlap(span, (finding.start, finding.end))]
        is_figure = (finding.start, finding.end) in spans
        if is_figure or finding.final or any(each.amended_by for _, each in subject.borne_out):
            span = next((span for span, _ in subject.borne_out if not is_figure), (finding.start, finding.end))
            severity: Severity = "error" if finding.final else "warning"
            replacement = finding.replacement if is_figure else None
            yield subject.comment(
                span, severity, "amended", _AMENDED, subject.sentences_of(finding.evidence), replacement
            )
    for span, sentence in subject.borne_out:
        if sentence in subject.cited and subject.governing.flaw(sentence) == "amended":
            yield subject.comment(span, "warning", "amended", _AMENDED, sentence.amended_by)


def _lapsed(subject: Subject, lapsed: Lapsed) -> Iterator[Comment]:
    for span, sentence in subject.borne_out:
        if reason := lapsed(sentence.source.key, sentence.start, sentence.end):
            yield subject.comment(span, "error", "standing", reason, [sentence], is_template=False)
