"""Tells advice, offers, greetings and topics from assertions."""

import re

from core.folding import fold
from grounding.verifier.answer.claims import Claim
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.wordlists import pattern


def is_topic(text: str, question: str) -> bool:
    parsed = ParsedText(text)
    is_plain = all(token.kind in ("word", "connective") or token.key == "of" for token in parsed.tokens)
    is_nominal = not parsed.tokens or parsed.tokens[-1].tag[:1] == "n" or len(parsed.tokens) == 1
    return (is_plain and is_nominal and len(parsed.content) <= 2) or _is_courtesy(text)


def without_advice(sentence: Claim, question: str) -> list[Claim]:
    sentence.asserts = not (sentence.text and _is_courtesy(sentence.text))
    return [sentence]


def _is_courtesy(text: str) -> bool:
    return all(
        pattern("courtesy", "assertions").fullmatch(each.strip())
        for each in re.findall(r"[^,;:。.!?]+", fold(text).text)
    )
