"""A figure or date that differs from the passage it repeats is wrong. Any other is the writer's own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from core.bilingual import Bilingual
from grounding.memos.checking import thresholds
from grounding.memos.checking.closeness import is_fact_beside, is_writers_own, least_weight, names_same_thing, repeats
from grounding.memos.checking.comments import Comment, Severity
from grounding.memos.checking.counterparts import Counterparts, date_parts_shared
from grounding.memos.checking.standing import REPLACED, amended
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject
from grounding.memos.checking.words import says
from grounding.verifier import Finding
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.tokens import Token

DIFFERS = Bilingual("此处为“{words}”，原文是“{stated}”。", 'This says "{words}" where the source says "{stated}".')
_UNFOUND = Bilingual("所查文件中没有与“{words}”对应的内容。", 'Nothing in the documents corresponds to "{words}".')
_NEAREST = Bilingual(
    "此处为“{words}”，而最相近的原文是“{stated}”。", 'This says "{words}" where the nearest passage says "{stated}".'
)
_LAST_LINES = 5  # of a contract, each of as few words
_VALUE_RULES = ("value", "value_field")


def check(subject: Subject) -> Iterator[Comment]:
    for token in subject.parsed.values:
        span = subject.parsed.span(token)
        if token.value and not subject.is_quoted(span) and not _is_slight(subject, span, token.value):
            yield from _check_figure(subject, token, token.value)


def _is_slight(subject: Subject, span: Span, value: Quantity) -> bool:
    """Such as the 一 of 一方 or the 两 of 两种方案, unless a source counts the same thing otherwise."""
    is_small = value.dimension in ("count", "number", "ordinal") and (value.amount or 0) <= thresholds.SLIGHT_COUNT
    return is_small and not (value.dimension == "count" and subject.findings(["value"], span, sure=True))


def _check_figure(subject: Subject, token: Token, value: Quantity) -> Iterator[Comment]:
    span = subject.parsed.span(token)
    figure, counterparts = _Figure(subject, span, value), Counterparts(subject, token, value)
    signed = _signing_lines(subject) if value.dimension == "date" else []
    if subject.is_out_of_scope:
        yield subject.comment(span, "unchecked", "value", _UNFOUND)
    elif signing := next((each for each in signed if _states(subject, each, value)), None):
        subject.borne_out.append((span, signing))
    elif finding := _finding_on_old_figure(figure):
        yield amended(subject, span, finding)
    elif spot := _replacing(figure, counterparts):
        about = [_as_it_stands(spot.sentence)]
        yield subject.comment(span, "warning", "amended", REPLACED, about, stated=spot.written)
    elif (rival := figure.rival) and _misstates(figure, rival, counterparts):
        yield _wrong(figure, rival, "error")
    elif spot := _other_counterpart(figure, counterparts):
        yield subject.comment(span, "warning", "value", _NEAREST, [_as_it_stands(spot.sentence)], stated=spot.written)
    elif figure.same:
        subject.borne_out.append((span, figure.same))
    elif rival := next((each for each in signed if _is_slip_for(value, each)), None):
        yield _wrong(figure, rival, "warning")
    else:
        yield subject.comment(span, "unchecked", "value", _UNFOUND)


def _finding_on_old_figure(figure: "_Figure") -> Finding | None:
    subject, span = figure.subject, figure.span
    if subject.knows_change or not any(figure.value.key in each.old_keys for each in subject.governing.changes):
        return None
    # Advice may use an old figure for its own ends.
    is_relied_on = figure.same and subject.governing.flaw(figure.same) and not is_writers_own(subject, span)
    return next((each for each in subject.findings(["amended"], span) if each.final or is_relied_on), None)


def _replacing(figure: "_Figure", counterparts: Counterparts) -> Spot | None:
    subject = figure.subject
    return None if subject.knows_change or is_writers_own(subject, figure.span) else counterparts.replacing()


def _misstates(figure: "_Figure", rival: Sentence, counterparts: Counterparts) -> bool:
    subject, span = figure.subject, figure.span
    is_repeated = repeats(subject, span, rival) and not _is_own(subject, span, figure.value, rival)
    return is_repeated and (rival in subject.cited or not counterparts.is_borne_out_apart_from(rival))


def _other_counterpart(figure: "_Figure", counterparts: Counterparts) -> Spot | None:
    subject, span = figure.subject, figure.span
    best = counterparts.ranked[0].spot.sentence if counterparts.ranked else None
    is_plainly_right = figure.same and not figure.findings and repeats(subject, span, figure.same)
    if (
        is_plainly_right and best not in (*subject.cited, *subject.cited_before)
    ) or figure.value.dimension == "ordinal":
        return None
    is_doubted = figure.same is None and any(each.spot.sentence is figure.rival for each in counterparts.likeliest)
    spot = counterparts.other_than_given(least_weight(subject, span, figure.value, is_doubted=is_doubted))
    return spot if spot and not _is_own(subject, span, figure.value, spot.sentence) else None


def _as_it_stands(sentence: Sentence) -> Sentence:
    return sentence.amended_by[-1] if sentence.edits else sentence


@dataclass
class _Figure:
    subject: Subject
    span: Span
    value: Quantity

    @cached_property
    def findings(self) -> list[Finding]:
        return self.subject.findings(_VALUE_RULES, self.span)

    @cached_property
    def doubted(self) -> list[Sentence]:
        return [each for finding in self.findings for each in self.subject.sentences_of(finding.evidence)]

    @cached_property
    def passages(self) -> list[Sentence]:
        evidence = (each for c in self.subject.comparisons for each in c.evidence.whole)
        found = [*self.subject.cited, *self.doubted, *evidence]
        return list(dict.fromkeys([*found, *(other for each in found for other in each.amended_by)]))

    @cached_property
    def further(self) -> list[Sentence]:
        return list(dict.fromkeys([*self.subject.search_around(self.span), *self.subject.candidates]))

    @cached_property
    def same(self) -> Sentence | None:
        """The sentence that best bears it out."""
        stating = [each for each in self.passages if _states(self.subject, each, self.value)]
        if self.findings or not stating:
            stating += [
                each for each in self.further if _states(self.subject, each, self.value) and self._is_near(each)
            ]
        return max(stating, key=lambda each: self._weight(each, self.value.follows_from), default=None)

    @cached_property
    def rival(self) -> Sentence | None:
        """The sentence that has another figure in its place, if that fits better than any that bears it out."""
        # One that has the figure is a rival only if the verifier is sure that it has it for something else.
        mixed_up = self.doubted if self.findings and not self.findings[0].by_model else []
        others = (each for each in self.passages if each in mixed_up or not _states(self.subject, each, self.value))
        weights = {
            each: self._weight(each, self.value.rivals) for each in others if _rivals(self.subject, each, self.value)
        }
        rival = max(weights, key=weights.__getitem__, default=None)
        if rival is None or self.same in (None, rival):
            return rival
        lead = thresholds.RIVAL_LEAD_IF_DOUBTED if self.findings else thresholds.RIVAL_LEAD
        return (
            rival if self.same and weights[rival] - self._weight(self.same, self.value.follows_from) >= lead else None
        )

    def _is_near(self, sentence: Sentence) -> bool:
        """A law has every usual period somewhere."""
        is_general = self.subject.governing.matter_of(sentence.source).is_general
        return not is_general or self.subject.closeness(self.span, [sentence])[1] >= thresholds.CLOSE

    def _weight(self, sentence: Sentence, wanted: Callable[[Quantity], bool]) -> float:
        near = self.subject.closeness(self.span, [sentence])[0]
        return near + (sentence in self.subject.cited) + names_same_thing(self.subject, self.span, sentence, wanted)


def _signing_lines(subject: Subject) -> list[Sentence]:
    """A contract's date stands alone under its signatures, with none of the words that a memo says it in."""
    if not says("signs", subject.text):
        return []
    lines = (each for source in subject.governing.matter_sources for each in source.sentences[-_LAST_LINES:])
    return [each for each in lines if len(each.parsed.content) <= _LAST_LINES]


def _is_slip_for(value: Quantity, sentence: Sentence) -> bool:
    """Whether the sentence has a date that differs only in its year, its month or its day."""
    return any(token.value and date_parts_shared(value, token.value) == 2 for token in sentence.parsed.values)


def _wrong(figure: _Figure, rival: Sentence, severity: Severity) -> Comment:
    subject = figure.subject
    sure = (each.replacement for each in figure.findings if rival in subject.sentences_of(each.evidence))
    replacement = next(filter(None, sure), None)
    stated = replacement or " / ".join(_rivals(subject, rival, figure.value))
    return subject.comment(figure.span, severity, "value", DIFFERS, [_as_it_stands(rival)], replacement, stated=stated)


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


def _is_own(subject: Subject, span: Span, value: Quantity, rival: Sentence) -> bool:
    return is_fact_beside(subject, span, value, rival) or _is_worked_out(subject, span, value, rival)


def _is_worked_out(subject: Subject, span: Span, value: Quantity, rival: Sentence) -> bool:
    """Whether a sum of money is another that the memo or the passage gives, times a rate or a count beside it."""
    if value.dimension != "money" or subject.closeness(span, [rival])[1] >= thresholds.CLOSE_DESPITE_OWN_WORDS:
        return False
    texts = (subject.parsed, ParsedText(subject.statement.before.rpartition("\n")[2]), rival.parsed)
    given = [token.value for text in texts for token in text.values if token.value and token.value != value]
    sums = {each.amount for each in given if each.dimension == "money" and each.amount}
    # Round sums are multiples of each other by chance, so a period counts only where something is paid by it.
    is_by_period = bool(subject.parsed.of_kind("rate") or rival.parsed.of_kind("rate"))
    counting = ("ratio", "count", "measure", *["period"] * is_by_period)
    factors = {
        each.amount if each.dimension == "ratio" else each.written for each in given if each.dimension in counting
    } - {1}
    return any(amount * factor == value.amount for amount in sums for factor in factors if factor)
