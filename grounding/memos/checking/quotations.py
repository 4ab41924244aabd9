"""Words in quotation marks must be the source's, unless they are somebody else's."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from core.bilingual import Bilingual
from core.characters import is_wide
from core.folding import fold
from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment, Severity
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject
from grounding.memos.checking.words import phrasing, says
from grounding.verifier.checks.quotation_search import Place, places
from grounding.verifier.governing.sentences import Sentence

_ALTERED = Bilingual("引文与原文不符{differences}。", "The quotation differs from the source{differences}.")
_NOT_THERE = Bilingual("所引条文中没有这段引文。", "The provision cited does not have these words.")
_UNFOUND = Bilingual("所查文件中找不到这段引文。", "These words are in none of the documents.")
_DIFFERENCES = {
    "replace": Bilingual("“{mine}”原文作“{theirs}”", '"{mine}" should be "{theirs}"'),
    "delete": Bilingual("原文没有“{mine}”", '"{mine}" is added'),
    "insert": Bilingual("漏了“{theirs}”", '"{theirs}" is left out'),
}
_MOST_DIFFERENCES = 3


def check(subject: Subject) -> Iterator[Comment]:
    for span in subject.quotations:
        quotation, before = subject.text[slice(*span)], subject.text[: span[0]]
        found = _places(quotation, subject)
        own = [each for place in found for each in place.sentences if each in subject.cited]
        if found and not own and (meant := _nearly_in_cited(subject, quotation, found)):
            yield _altered(subject, span, "warning", meant)
        elif found:
            subject.borne_out.append((span, (own or found[0].sentences)[0]))
        elif _length(quotation) >= thresholds.SHORTEST_QUOTATION and not says("names_it", before):
            yield from _check_unfound(subject, span, before)


def _places(quotation: str, subject: Subject) -> list[Place]:
    """Square brackets show the writer's own changes: "[t]he", or "[the Tenant] shall"."""
    insertion = phrasing("insertion")
    readings = dict.fromkeys([quotation, insertion.sub(r"\1", quotation), insertion.sub("…", quotation)])
    return next(filter(None, (places(each, subject.sources) for each in readings)), [])


def _nearly_in_cited(subject: Subject, quotation: str, found: list[Place]) -> list[Sentence]:
    """A few words may stand somewhere in a long law by chance, and still misquote the provision that is cited."""
    likeness, closest = _closest(quotation, subject.cited)
    if _length(quotation) < thresholds.SHORTEST_QUOTATION or not thresholds.MISQUOTED <= likeness < 100:
        return []
    return closest if all(subject.shared(each.sentences) < subject.shared(closest) for each in found) else []


def _length(quotation: str) -> float:
    """In words, of which a Chinese one has two characters."""
    return len(_units(quotation)) / (2 if is_wide(quotation) else 1)


def _units(text: str) -> list[str]:
    return phrasing("unit").findall(text)


def _check_unfound(subject: Subject, span: Span, before: str) -> Iterator[Comment]:
    quotation = subject.text[slice(*span)]
    is_speech = says("reports_speech", before)
    is_cited = bool(subject.cited) and not is_speech
    likeness, closest = _closest(quotation, [*subject.cited, *subject.candidates[: thresholds.RIVAL_SENTENCES]])
    least = thresholds.MISQUOTED_IF_CITED if is_cited else thresholds.MISQUOTED
    least = thresholds.MISQUOTED_IF_SPOKEN if is_speech and not says("attributes", before) else least
    if likeness == 100:  # only its punctuation differs
        subject.borne_out.append((span, closest[0]))
    elif likeness >= least and not subject.is_out_of_scope:
        yield _altered(subject, span, "error", closest)
    elif is_cited and says("attributes", before):
        yield subject.comment(span, "error", "quotation", _NOT_THERE, subject.cited)
    else:
        yield subject.comment(span, "unchecked", "quotation", _UNFOUND)


def _altered(subject: Subject, span: Span, severity: Severity, source: list[Sentence]) -> Comment:
    quotation = subject.text[slice(*span)]
    zh, en = (
        _ALTERED.in_language(each).format(differences=_described(quotation, source, each)) for each in ("zh", "en")
    )
    return subject.comment(span, severity, "quotation", Bilingual(zh, en), source, is_template=False)


def _closest(quotation: str, sentences: list[Sentence]) -> tuple[float, list[Sentence]]:
    """The run of sentences most like it, and how like, out of 100."""
    wanted = _units(fold(quotation).text)
    best: tuple[float, list[Sentence]] = (0, [])
    for first in dict.fromkeys(sentences):
        run = [first]
        while sum(len(_units(each.written)) for each in run) < len(wanted) and run[-1].next:
            run.append(run[-1].next)
        stated = _units(fold(" ".join(each.written for each in run)).text)
        likeness = (fuzz.partial_ratio if len(stated) >= len(wanted) else fuzz.ratio)(wanted, stated)
        best = max(best, (likeness, run), key=lambda each: (each[0], -len(each[1])))
    return best


def _described(quotation: str, source: list[Sentence], language: str) -> str:
    """The few words that differ, or nothing if they are many."""
    mine, theirs = _units(quotation), _units(" ".join(each.written for each in source))
    joint = "" if is_wide(quotation) else " "
    changes = SequenceMatcher(
        None, [each.lower() for each in mine], [each.lower() for each in theirs], False
    ).get_opcodes()
    described = []
    for kind, start, end, first, last in changes:
        # The source goes on before and after a quotation.
        if kind == "equal" or (kind == "insert" and start in (0, len(mine))):
            continue
        last = min(last, first + end - start + 2) if end == len(mine) else last
        first = max(first, last - end) if start == 0 else first
        words = {"mine": joint.join(mine[start:end]), "theirs": joint.join(theirs[first:last])}
        described.append(_DIFFERENCES[kind].in_language(language).format(**words))
    opening, between = ("：", "；") if language == "zh" else (": ", "; ")
    return opening + between.join(described) if 0 < len(described) <= _MOST_DIFFERENCES else ""
