"""Tells advice, offers, greetings and topics from assertions: a classifier proposes, and the guard may refuse."""

from core.folding import fold
from grounding.verifier.answer.claims import Claim
from grounding.verifier.answer.classifier import Model, shipped
from grounding.verifier.answer.guard import asserted_in_heading, asserted_words
from grounding.verifier.language.wordlists import patterns
from grounding.verifier.thresholds import (
    LEAST_ADVICE_PROBABILITY,
    LEAST_CLAUSE_PROBABILITY,
    LEAST_TOPIC_PROBABILITY,
    LEAST_UNMARKED_PROBABILITY,
    LONGEST_ADVICE,
    LONGEST_TOPIC,
)

_CLAUSE_BREAK, _SUBORDINATE, _TRAILING = patterns("assertions", "clause_break", "subordinate", "trailing_advice")
_ADVISING, _OPENING, _ADDRESSES = patterns("assertions", "advising", "advice_opening", "addresses_reader")


def is_advice(text: str, question: str = "", told: str = "", model: Model | None = None) -> bool:
    """Whether a sentence asserts nothing. Each clause is judged too, so that advice cannot carry an assertion."""
    model = model or shipped("advice")
    least = LEAST_ADVICE_PROBABILITY if says_it_advises(text) else LEAST_UNMARKED_PROBABILITY
    return (
        len(text) <= LONGEST_ADVICE
        and (says_it_advises(text) or bool(_ADDRESSES.search(fold(text).text)))
        and model.probability(text) >= least
        and all(model.probability(clause) >= LEAST_CLAUSE_PROBABILITY for clause in clauses(text))
        and asserted_words(text, question, told) is None
    )


def is_topic(text: str, question: str = "", told: str = "", model: Model | None = None) -> bool:
    model = model or shipped("topic")
    return (
        len(text) <= LONGEST_TOPIC
        and all(model.probability(part) >= LEAST_TOPIC_PROBABILITY for part in {text, *clauses(text)})
        and asserted_in_heading(text, question, told) is None
    )


def clauses(text: str) -> list[str]:
    """Those that could assert something, so not an "if" or a "so that", each without its 建议 or "I suggest"."""
    parts = (part.strip() for part in _CLAUSE_BREAK.split(fold(text).text))
    acts = (_OPENING.sub("", part) for part in parts if not _SUBORDINATE.search(part))
    return [act for act in acts if any(map(str.isalnum, act))]


def says_it_advises(text: str) -> bool:
    return bool(_ADVISING.search(fold(text).text))


def without_advice(sentence: Claim, question: str, told: str) -> list[Claim]:
    """The sentence, marked if it asserts nothing; or its assertion, and then the advice that trails it."""
    if sentence.text and not sentence.quotations and is_advice(sentence.text, question, told):
        sentence.asserts = False
        return [sentence]
    for joint in _TRAILING.finditer(sentence.text, max(len(sentence.text) - LONGEST_ADVICE, 0)):
        head, tail = sentence.text[: joint.start()], sentence.text[joint.end() :]
        is_quoted = any(end > sentence.positions[joint.end()] for _, end in sentence.quotations)
        if clauses(head) and not is_quoted and is_advice(tail, question, f"{told} {head}"):
            return [sentence, _cut_off(sentence, joint.start(), joint.end())]
    return [sentence]


def _cut_off(sentence: Claim, end: int, resumed: int) -> Claim:
    advice = sentence.part(resumed, len(sentence.text))
    advice.asserts, advice.end = False, sentence.end
    sentence.framing += sentence.positions[end:resumed]
    sentence.end = sentence.positions[end] + 1
    sentence.text, sentence.positions = sentence.text[:end], sentence.positions[:end]
    return advice
