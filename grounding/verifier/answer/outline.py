"""Reads each sentence under the headings and lead-ins above it.

One that is a mere topic becomes the `context` of what is under it. One that asserts something is read with each item.
"""

from bisect import bisect
from dataclasses import dataclass, field

from core.folding import fold
from grounding.verifier.answer.assertions import is_topic, says_it_advises
from grounding.verifier.answer.claims import Claim
from grounding.verifier.answer.frames import STOPS
from grounding.verifier.answer.markdown import Line
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.wordlists import pattern, patterns
from grounding.verifier.thresholds import FEWEST_WORDS_ALONE

_IDLE, _BARE_COUNT, _LACKS_SUBJECT = patterns("answers", "idle_header", "bare_count", "lacks_subject")
_COPULA = pattern("copula", "answers")
_FULL_STOPS = tuple("。.!！?？")


@dataclass(slots=True)
class Passage:
    line: Line
    sentences: list[Claim]
    ends_in_colon: bool = False


@dataclass(slots=True)
class _Opener:
    claim: Claim
    line: Line
    is_topic: bool
    last: Passage | None = None  # the latest passage under it
    readers: list[Claim] = field(default_factory=list)  # the claims that are read with it

    @property
    def words(self) -> str:
        return fold(self.claim.text).text.strip(STOPS)

    def reaches(self, passage: Passage) -> bool:
        line, own = passage.line, self.line
        if own.kind == "heading":
            return line.kind != "heading" or line.level > own.level
        if line.kind == "heading":
            return False
        if own.is_item:
            return line.level > own.level or not (line.is_item or self.last) or line.kind == "row"
        if self.last is None or line.is_item or line.is_quoted or line.level > own.level:
            return True
        # A list may have no marks at all.
        return not (self.last.line.is_item or self.last.sentences[-1].text.endswith(_FULL_STOPS)) and line.continues


def read_outline(passages: list[Passage], question: str) -> list[Claim]:
    claims: list[Claim] = []
    above: list[_Opener] = []
    openers: list[_Opener] = []
    for passage, following in zip(passages, [*passages[1:], None], strict=False):
        while above and not above[-1].reaches(passage):
            above.pop()
        sentences = list(passage.sentences)
        opening = sentences.pop() if _opens(passage, following) else None
        _read_under(above, passage, sentences)
        claims += sentences
        for each in above:
            each.last = passage
        if opening:
            opener = _Opener(opening, passage.line, _is_topic(opening, question))
            openers.append(opener)
            above.append(opener)
    for opener in reversed(openers):
        _place(opener, claims)
    return claims


def _place(opener: _Opener, claims: list[Claim]) -> None:
    """An opener that is read with the claim after it becomes part of that claim. Any other is a claim itself."""
    own = opener.claim
    own.asserts = not opener.is_topic
    index = bisect(claims, own.start, key=lambda claim: claim.start)
    if own.asserts and index < len(claims) and claims[index] in opener.readers:
        claims[index].start = own.start
    else:
        claims.insert(index, own)


def _opens(passage: Passage, following: Passage | None) -> bool:
    line, last = passage.line, passage.sentences[-1]
    if line.kind == "heading":
        return not last.text.endswith(("。", "."))
    if following is None or line.kind != "text":
        return False
    has_children = line.is_item and following.line.kind == "text" and following.line.level > line.level
    return passage.ends_in_colon or (has_children and not last.text.endswith(_FULL_STOPS))


def _is_topic(opening: Claim, question: str) -> bool:
    words = fold(opening.text).text
    if opening.cited or opening.quotations:
        return False
    is_idle = not words or _IDLE.fullmatch(words.strip(STOPS)) or _BARE_COUNT.fullmatch(words)
    return bool(is_idle) or is_topic(opening.text, question)


def _read_under(above: list[_Opener], passage: Passage, sentences: list[Claim]) -> None:
    context = " / ".join(each.claim.text.rstrip(":： ") for each in above if each.is_topic and each.claim.text)
    for sentence in sentences:
        sentence.context = context
    _restore_duties(above, passage.line, sentences)
    first = next((each for each in sentences if each.asserts and each.text), None)
    if first is None or not above:
        return
    needs_topic = _is_fragment(first)
    for opener in reversed(above):
        if opener.is_topic and not (needs_topic and _adds_a_subject(opener, first)):
            continue
        needs_topic = False
        first.prefix(opener.claim, "" if opener.claim.text.endswith((":", "：")) else "：")
        opener.readers.append(first)


def _restore_duties(above: list[_Opener], line: Line, sentences: list[Claim]) -> None:
    """In a list, 保留好单据 may be one of a party's duties. It is advice only where the answer says so."""
    if above and above[-1].is_topic and says_it_advises(above[-1].claim.text):
        return
    is_listed = line.is_item or bool(above and not above[-1].is_topic and above[-1].line.kind != "heading")
    for sentence in sentences:
        sentence.asserts |= is_listed and not says_it_advises(sentence.text)
        is_listed = sentence.asserts and sentence.text.endswith((";", "；"))


def _adds_a_subject(topic: _Opener, claim: Claim) -> bool:
    words = topic.words
    return not (words in fold(claim.text).text or _IDLE.fullmatch(words) or _BARE_COUNT.fullmatch(f"{words}:"))


def _is_fragment(claim: Claim) -> bool:
    """Under 押金, the words 6,500元 or 金额为6,500元 say something of the deposit."""
    parsed = ParsedText(claim.text)
    opens_with_value = bool(parsed.content and parsed.content[0].value)
    is_phrase = not (parsed.of_kind("force", "value", "negation") or _COPULA.search(parsed.text))
    is_short = len(parsed.of_kind("word")) < FEWEST_WORDS_ALONE
    return is_short or is_phrase or opens_with_value or bool(_LACKS_SUBJECT.match(parsed.text))
