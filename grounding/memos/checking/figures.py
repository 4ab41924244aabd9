"""A figure or date that differs from the passage it repeats is wrong. Any other is the writer's own."""

from collections.abc import Iterator
from functools import partial

from core.bilingual import Bilingual
from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject
from grounding.memos.checking.words import phrasing, says
from grounding.verifier import Finding
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity

DIFFERS = Bilingual("此处为“{words}”，原文是“{stated}”。", 'This says "{words}" where the source says "{stated}".')
_UNFOUND = Bilingual("所查文件中没有与“{words}”对应的内容。", 'Nothing in the documents corresponds to "{words}".')
_VALUE_RULES = ("value", "value_field")


def check(subject: Subject) -> Iterator[Comment]:
    for token in subject.parsed.values:
        span = subject.parsed.span(token)
        if token.value and not subject.is_quoted(span) and not _is_slight(subject, span, token.value):
            yield from _check_figure(subject, span, token.value)


def _is_slight(subject: Subject, span: Span, value: Quantity) -> bool:
    """Such as the 一 of 一方 or the 两 of 两种方案, unless a source counts the same thing otherwise."""
    is_small = value.dimension in ("count", "number", "ordinal") and (value.amount or 0) <= thresholds.SLIGHT_COUNT
    return is_small and not (value.dimension == "count" and subject.findings(["value"], span, sure=True))


def _check_figure(subject: Subject, span: Span, value: Quantity) -> Iterator[Comment]:
    if subject.is_out_of_scope:
        yield subject.comment(span, "unchecked", "value", _UNFOUND)
        return
    findings = subject.findings(_VALUE_RULES, span)
    weight = partial(_weight, subject, span)
    doubted = [each for finding in findings for each in subject.sentences_of(finding.evidence)]
    passages = [*subject.cited, *doubted, *(each for c in subject.comparisons for each in c.evidence.whole)]
    passages = list(dict.fromkeys([*passages, *(other for each in passages for other in each.amended_by)]))
    further = subject.search_around(span) if findings or not passages else []
    considered = dict.fromkeys([*passages, *subject.candidates, *further])
    stating = [each for each in considered if _states(subject, each, value)]
    if not stating:
        passages += [each for each in further if each not in passages and _is_plainly_about(subject, span, each)]
    # A sentence that has the figure is a rival only if the verifier is sure that it has it for something else.
    mixed_up = doubted if findings and not findings[0].by_model else []
    rivals = [each for each in passages if (each not in stating or each in mixed_up) and _rivals(subject, each, value)]
    rival, same = max(rivals, key=weight, default=None), max(stating, key=weight, default=None)
    lead = thresholds.RIVAL_LEAD_IF_DOUBTED if findings else thresholds.RIVAL_LEAD
    is_outweighed = rival is not None and (same in (None, rival) or weight(rival) - weight(same) >= lead)
    if subject.findings(["amended"], span) and not subject.knows_change and (about := same or rival):
        subject.borne_out.append((span, about))  # the comment is on its standing
    elif rival and is_outweighed and repeats(subject, span, rival) and not _is_worked_out(subject, span, value, rival):
        yield _wrong(subject, span, value, rival, findings)
    elif same:
        subject.borne_out.append((span, same))
    else:
        yield subject.comment(span, "unchecked", "value", _UNFOUND)


def _is_plainly_about(subject: Subject, span: Span, sentence: Sentence) -> bool:
    """For a passage that the verifier did not choose. A law has a sentence for every few words, so it is left out."""
    shared, share = subject.closeness(span, [sentence])
    is_own = not subject.governing.matter_of(sentence.source).is_general and not subject.governing.flaw(sentence)
    return is_own and share >= thresholds.CLOSE and shared > thresholds.LEAST_SHARED_IF_CITED


def _wrong(subject: Subject, span: Span, value: Quantity, rival: Sentence, findings: list[Finding]) -> Comment:
    sure = (each.replacement for each in findings if rival in subject.sentences_of(each.evidence))
    replacement = next(filter(None, sure), None)
    stated = replacement or " / ".join(_rivals(subject, rival, value))
    return subject.comment(span, "error", "value", DIFFERS, rival.amended_by or [rival], replacement, stated=stated)


def _states(subject: Subject, sentence: Sentence, value: Quantity) -> bool:
    tokens = [*sentence.parsed.values, *(sentence.sealed.values if subject.knows_change else ())]
    return any(token.value and value.follows_from(token.value) for token in tokens)


def _rivals(subject: Subject, sentence: Sentence, value: Quantity) -> list[str]:
    """Its figures of the same kind, less those that the memo also gives: then it compares, and does not misstate."""
    said = [token.value for token in subject.parsed.values if token.value]
    parsed = sentence.parsed
    tokens = [each for each in parsed.values if each.value and value.rivals(each.value)]
    free = [each for each in tokens if not any(each.value and other.follows_from(each.value) for other in said)]
    return list(dict.fromkeys(parsed.written(each) for each in free))


def _weight(subject: Subject, span: Span, sentence: Sentence | None) -> float:
    return subject.closeness(span, [sentence])[0] + (sentence in subject.cited) if sentence else 0


def repeats(subject: Subject, span: Span, sentence: Sentence) -> bool:
    """Whether the words around the span set out to say what the sentence says."""
    passage = [
        sentence,
        *sentence.amended_by,
        *(each.target for each in subject.governing.changes if each.by is sentence and each.target),
    ]
    shared, share = subject.closeness(span, passage)
    if says("own_figure", _clause(subject.text, span)) or says("own_sentence", subject.text[: span[0]]):
        return share >= thresholds.CLOSE_DESPITE_OWN_WORDS and shared >= thresholds.LEAST_SHARED_WORDS
    if sentence in subject.cited:
        return share >= thresholds.CLOSE_IF_CITED or subject.shared(passage) >= thresholds.CLOSE * subject.words
    whole = subject.shared(passage)
    is_much = whole >= thresholds.LEAST_SHARED_WORDS or share >= thresholds.CLOSE_DESPITE_OWN_WORDS
    return is_much and max(share, whole / (subject.words or 1)) >= thresholds.CLOSE


def _clause(text: str, span: Span) -> str:
    breaks = [match.end() for match in phrasing("clause_end").finditer(text)]
    start = max((at for at in breaks if at <= span[0]), default=0)
    return text[start : min((at for at in breaks if at >= span[1]), default=len(text))]


def _is_worked_out(subject: Subject, span: Span, value: Quantity, rival: Sentence) -> bool:
    """Whether a sum of money is another that the memo or the passage gives, times a rate or a count beside it."""
    if value.dimension != "money" or subject.closeness(span, [rival])[1] >= thresholds.CLOSE_DESPITE_OWN_WORDS:
        return False
    texts = (subject.parsed, rival.parsed, ParsedText(subject.statement.before))
    given = [token.value for text in texts for token in text.values if token.value and token.value != value]
    sums = {each.amount for each in given if each.dimension == "money" and each.amount}
    factors = {
        each.amount if each.dimension == "ratio" else each.written for each in given if each.dimension != "money"
    }
    return any(amount * factor == value.amount for amount in sums for factor in factors if factor)
