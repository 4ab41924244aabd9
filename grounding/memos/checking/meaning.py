"""A statement that all but copies its provision, and yet says something else."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.subject import Subject
from grounding.verifier import RULES

_RULES = ("force", "negation", "comparator", "rate", "cut_quotation", "unselected", "blank", "allegation")
_DOUBTED = Bilingual("“{words}”：{rule}。", '"{words}": {rule}.')


def check(subject: Subject) -> Iterator[Comment]:
    for finding in subject.findings(_RULES, sure=True) if not subject.is_out_of_scope else ():
        span, about = (finding.start, finding.end), subject.sentences_of(finding.evidence)
        is_near_copy = subject.shared(about) >= max(thresholds.NEAR_COPY * subject.words, thresholds.SHORTEST_COPY)
        if finding.final and is_near_copy and (finding.rule == "cut_quotation" or not subject.is_quoted(span)):
            words, title = subject.text[slice(*span)], RULES[finding.rule]
            message = Bilingual(
                _DOUBTED.zh.format(words=words, rule=title.zh), _DOUBTED.en.format(words=words, rule=title.en)
            )
            yield subject.comment(span, "warning", finding.rule, message, about, finding.replacement, is_template=False)
            return
