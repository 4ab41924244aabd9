"""Checks a memo statement by statement, with the verifier's rules and no model."""

from dataclasses import replace

from core.bilingual import Bilingual
from grounding.memos.checking import citations, figures, meaning, names, parties, people, places, quotations, standing
from grounding.memos.checking.comments import Comment, Report
from grounding.memos.checking.matter import naming_words
from grounding.memos.checking.statements import Memo, Statement
from grounding.memos.checking.subject import Subject, overlap
from grounding.memos.checking.titles import MISSING_LAW
from grounding.verifier import Corpus, Policy, Submission
from grounding.verifier.provers.builtin.examination import examine

_NOT_EXAMINED = Bilingual("此句过长或核验规则出错，未能核验。", "This was too long to check, or a rule failed on it.")


def check_statement(
    memo: Memo,
    statement: Statement,
    corpus: Corpus,
    policy: Policy,
    report: Report,
    lapsed: standing.Lapsed = standing.never_lapsed,
) -> None:
    """Adds to the report what there is to say about it."""
    earlier = [naming_words(memo, statement, corpus.library)]
    examination = examine(Submission(statement.text, None, corpus, earlier=earlier), policy)
    subject = Subject(memo, statement, corpus, earlier, examination)
    for comment in _comments(subject, lapsed):
        # A law that is not there gets one comment, however often it is named.
        is_repeat = comment.rule == MISSING_LAW and comment.message in (each.message for each in report.comments)
        report.comments.append(replace(comment, severity="unchecked") if is_repeat else comment)
        report.sources |= {comment.passage.citation.source} if comment.passage else set()
    report.sources |= {sentence.source.key for _, sentence in subject.borne_out}
    report.confirmed += len(subject.borne_out)


def _comments(subject: Subject, lapsed: standing.Lapsed) -> list[Comment]:
    if subject.findings(["too_long", "rule_error"]):
        return [subject.comment((0, len(subject.text)), "unchecked", "too_long", _NOT_EXAMINED)]
    # Citations come first: they say which passage the quotations and figures are from.
    comments = [each for check in (citations.check, quotations.check, figures.check) for each in check(subject)]
    for check in () if subject.is_out_of_scope else (places.check, names.check, people.check, parties.check):
        for comment in check(subject):
            # Several may doubt one name, and the first knows most about it.
            if not any(_is_on_same_words(each, comment) for each in comments):
                comments.append(comment)
    has_old_figure = any(each.rule == "amended" for each in comments)
    return [*comments, *meaning.check(subject), *standing.check(subject, lapsed, has_old_figure=has_old_figure)]


def _is_on_same_words(earlier: Comment, later: Comment) -> bool:
    return earlier.severity != "unchecked" and overlap((earlier.start, earlier.end), (later.start, later.end))
