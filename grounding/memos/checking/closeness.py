"""Whether the words around a figure or a name set out to say what a passage says."""

from collections.abc import Callable

from grounding.memos.checking import thresholds
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject, overlap
from grounding.memos.checking.words import says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.tokens import Token

_AGREED = ("money", "date", "count")


def repeats(subject: Subject, span: Span, sentence: Sentence) -> bool:
    amended = (each.target for each in subject.governing.changes if each.by is sentence and each.target)
    passage = [sentence, *sentence.amended_by, *amended]
    near, share = subject.closeness(span, passage)
    whole = subject.shared(passage)
    if is_writers_own(subject, span):
        return share >= thresholds.CLOSE_DESPITE_OWN_WORDS and near >= thresholds.LEAST_SHARED_WORDS
    if sum(_states(passage, token) for token in subject.parsed.values) >= thresholds.SHARED_FIGURES:
        return near >= thresholds.LEAST_SHARED_IF_CITED
    if sentence in subject.cited:
        return share >= thresholds.CLOSE_IF_CITED or whole >= thresholds.CLOSE * subject.words
    is_much = whole >= thresholds.LEAST_SHARED_WORDS or share >= thresholds.CLOSE_DESPITE_OWN_WORDS
    return is_much and max(share, whole / (subject.words or 1)) >= thresholds.CLOSE


def _states(passage: list[Sentence], figure: Token) -> bool:
    return any(figure.key == token.key for sentence in passage for token in sentence.parsed.values)


def is_fact_beside(subject: Subject, span: Span, value: Quantity, sentence: Sentence) -> bool:
    """Whether the figure says what happened, where the sentence says what should have."""
    clause = subject.clause(span)
    if says("own_fact", clause):
        return not says("own_fact", sentence.written)
    if says("of_the_case", clause) and sentence.source not in subject.contracts and sentence not in subject.cited:
        return True
    if _is_term(subject, span) or subject.knows_change:
        return False
    # What was paid, bought or signed is mostly what the contract says. How long it took, or what it measured, is not.
    is_measured = value.dimension not in _AGREED and (says("past", clause) or says("so_far", clause))
    is_narrative = sentence.source.profile.kind == "judgment" or says("past", sentence.written)
    return (is_measured and not is_narrative) or _is_compared(subject, clause, value, sentence)


def _is_compared(subject: Subject, clause: str, value: Quantity, sentence: Sentence) -> bool:
    """Whether the memo gives the sentence's own figure close by, for the same thing."""
    stated, nearby = {each.key for each in sentence.parsed.values if value.rivals(each.value)}, subject.surroundings
    words = (word for each in nearby.values if each.key in stated for word in nearby.clauses[each.clause])
    own = ParsedText(clause).keys
    return len(stated) == 1 and any(word.kind == "word" and word.bulk == 1 and word.key in own for word in words)


def _is_term(subject: Subject, span: Span) -> bool:
    return says("term", subject.clause(span)) or "|" in subject.text


def is_writers_own(subject: Subject, span: Span) -> bool:
    """Whether it is worded as a fact of the case, a sum, an estimate or advice."""
    clause = subject.clause(span)
    is_past = says("past", clause) and not (subject.knows_change or says("signs", clause) or says("term", clause))
    return is_past or _is_marked_own(subject, span)


def _is_marked_own(subject: Subject, span: Span) -> bool:
    clause = subject.clause(span)
    return says("own_fact", clause) or says("own_figure", clause) or says("own_sentence", subject.text[: span[0]])


def least_weight(subject: Subject, span: Span, value: Quantity, *, is_doubted: bool) -> float:
    """What a counterpart must weigh, before the words around this figure are taken to be about it."""
    if is_writers_own(subject, span):
        is_performance = value.dimension in _AGREED and not _is_marked_own(subject, span)
        return thresholds.COUNTERPART if is_performance else thresholds.COUNTERPART_OF_OWN
    is_term = _is_term(subject, span) or bool(subject.cited) or is_doubted
    if is_term:
        return thresholds.COUNTERPART_OF_TERM
    return thresholds.COUNTERPART_IF_ROUND if _is_round(value) else thresholds.COUNTERPART


def _is_round(value: Quantity) -> bool:
    """Terms mostly are, and facts mostly are not: 30 days and 6,800 yuan, against 27 days and 58,300 yuan."""
    if value.written is None:
        return value.dimension == "date"
    if value.dimension == "period":
        return value.written < 5 or value.written % 5 == 0 or value.written % 6 == 0
    return len(f"{float(value.written):f}".replace(".", "").strip("0")) <= 2


def names_same_thing(subject: Subject, span: Span, sentence: Sentence, wanted: Callable[[Quantity], bool]) -> bool:
    """Whether a word beside the memo's figure, such as 押金, also stands beside a wanted figure of the sentence."""
    own = [token for token in subject.parsed.values if overlap(subject.parsed.span(token), span)]
    labels = {key for token in own for key in _labels(subject.parsed, token, thresholds.OWN_LABEL_WORDS)}
    theirs = (token for token in sentence.parsed.values if token.value and wanted(token.value))
    return any(labels & _labels(sentence.parsed, token, thresholds.SOURCE_LABEL_WORDS) for token in theirs)


def _labels(text: ParsedText, figure: Token, reach: int) -> set[str]:
    """The nearest words on each side. In a table's row, the cell before names the figure."""
    words = [token for token in text.content if token.kind == "word" and token.bulk == 1]
    before = [
        token for token in words if token.start < figure.start and token.clause >= figure.clause - ("|" in text.raw)
    ]
    after = [token for token in words if token.start > figure.start and token.clause == figure.clause]
    return {token.key for token in (*before[-reach:], *after[:reach])}
