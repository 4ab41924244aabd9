"""A statement may be true to its passage, and the passage no longer in force."""

from collections.abc import Callable, Iterator
from itertools import chain

from core.bilingual import Bilingual
from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment, Severity
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject
from grounding.verifier import Finding

REPLACED = Bilingual("“{words}”已被变更，现为“{stated}”。", '"{words}" has been amended, and is now "{stated}".')
_AMENDED = Bilingual("此处依据的条款已被变更或删除。", "This rests on text that has since been amended or deleted.")

# Why a span of a source, given by its key, can no longer be relied on.
Lapsed = Callable[[str, int, int], Bilingual | None]


def never_lapsed(source: str, start: int, end: int) -> None:
    """Files have no standing apart from what they say."""


def check(subject: Subject, lapsed: Lapsed, *, has_old_figure: bool) -> Iterator[Comment]:
    """A comment on an old figure has said already that the text is amended."""
    comments = chain(() if has_old_figure else _amended(subject), _lapsed(subject, lapsed))
    if not subject.knows_change and (comment := next(comments, None)):
        subject.borne_out = []
        yield comment


def amended(subject: Subject, span: Span, finding: Finding) -> Comment:
    replacement = finding.replacement if span == (finding.start, finding.end) else None
    severity: Severity = "error" if finding.final else "warning"
    message, about = REPLACED if replacement else _AMENDED, subject.sentences_of(finding.evidence)
    return subject.comment(span, severity, "amended", message, about, replacement, stated=replacement or "")


def _amended(subject: Subject) -> Iterator[Comment]:
    # A word or two only name a topic.
    for finding in subject.findings(["amended"]) if subject.words >= thresholds.LEAST_SHARED_WORDS else ():
        whole = finding.start, finding.end
        relied_on = [span for span, sentence in subject.borne_out if subject.governing.flaw(sentence) == "amended"]
        if finding.final:
            yield amended(subject, next(iter(relied_on), whole), finding)
    for span, sentence in subject.borne_out:
        if sentence in subject.cited and subject.governing.flaw(sentence) == "amended":
            yield subject.comment(span, "warning", "amended", _AMENDED, sentence.amended_by)


def _lapsed(subject: Subject, lapsed: Lapsed) -> Iterator[Comment]:
    for span, sentence in subject.borne_out:
        if reason := lapsed(sentence.source.key, sentence.start, sentence.end):
            yield subject.comment(span, "error", "standing", reason, [sentence], is_template=False)
