"""Whether the words around a figure or a name set out to say what a passage says."""

from collections.abc import Callable

from grounding.memos.checking import thresholds
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject, overlap
from grounding.memos.checking.words import phrasing, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.tokens import Token


def repeats(subject: Subject, span: Span, sentence: Sentence) -> bool:
    amended = (each.target for each in subject.governing.changes if each.by is sentence and each.target)
    passage = [sentence, *sentence.amended_by, *amended]
    near, share = subject.closeness(span, passage)
    whole = subject.shared(passage)
    if says("own_fact", _clause(subject.text, span)) and not any(says("own_fact", each.written) for each in passage):
        return False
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


def is_writers_own(subject: Subject, span: Span) -> bool:
    """Whether it is worded as a fact of the case, a sum, an estimate or advice."""
    clause = _clause(subject.text, span)
    return says("own_fact", clause) or says("own_figure", clause) or says("own_sentence", subject.text[: span[0]])


def _clause(text: str, span: Span) -> str:
    breaks = [match.end() for match in phrasing("clause_end").finditer(text)]
    start = max((at for at in breaks if at <= span[0]), default=0)
    end = min((at for at in breaks if at >= span[1]), default=len(text))
    return text[start:end]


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
