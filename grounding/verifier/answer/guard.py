"""Code's guard on words said to assert nothing. No classifier or LLM can exempt what it refuses."""

import re
from collections.abc import Iterator

from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import patterns
from grounding.verifier.thresholds import IDLE_COUNT

_HARMLESS, _EFFECT, _BREACH, _PREMISE = patterns("assertions", "harmless", "legal_effect", "breach", "premise")
_NAME, _SURNAME, _PREDICATE = patterns("assertions", "name", "surname", "heading_predicate")
_PLACE_TAGS = ("ns", "nt")


def asserted_words(text: str, question: str = "", told: str = "") -> str | None:
    """The first words that make a sentence an assertion, or None where it may be mere advice.

    They are a value that is not the asker's own, a name or provision that neither the question nor the rest of the
    answer (`told`) has, a right, a duty, a legal effect, a premise, or a call to break an agreement.
    """
    parsed = ParsedText(text)
    plain = _HARMLESS.sub(lambda match: "_" * len(match[0]), parsed.text)
    tokens = [token for token in parsed.tokens if plain[token.start] != "_"]
    binding = (token.text for token in tokens if token.kind == "force" or token.negates)
    worded = (match[0] for kind in (_EFFECT, _BREACH, _PREMISE) if (match := kind.search(plain)))
    return next(_novelties(parsed, tokens, question, told), None) or next(binding, None) or next(worded, None)


def asserted_in_heading(text: str, question: str = "", told: str = "") -> str | None:
    """The same for a heading, which may name a legal effect (违约金) but not say when or for whom it holds."""
    parsed = ParsedText(text)
    limiting = (
        token.text
        for token in parsed.tokens
        if token.kind in ("force", "party", "value", "rate", "widening", "limiting") or token.negates
    )
    predicate = _PREDICATE.search(parsed.text)
    novelty = next(_novelties(parsed, parsed.tokens, question, told), None)
    return novelty or next(limiting, None) or (predicate[0] if predicate else None)


def _novelties(parsed: ParsedText, tokens: list[Token], question: str, told: str) -> Iterator[str]:
    known = f"{question} {told}".casefold()
    for token in tokens:
        if token.value and not _is_askers_own(parsed, token, question):
            yield token.text
        if (token.reference or _is_name(token)) and parsed.written(token).casefold() not in known:
            yield token.text
    yield from (name[0] for name in _NAME.finditer(parsed.raw) if name[0].casefold() not in known)


def _is_name(token: Token) -> bool:
    """The dictionary tags many common words as people, so a person must also have a surname."""
    is_person = token.tag.startswith("nr") and bool(_SURNAME.match(token.text))
    return token.kind == "word" and len(token.text) > 1 and (is_person or token.tag in _PLACE_TAGS)


def _is_askers_own(parsed: ParsedText, token: Token, question: str) -> bool:
    """Even the asker's figure is an assertion once it is made a limit: 建议在30日内提出."""
    value = token.value
    assert value
    if value.dimension in ("count", "ordinal", "number") and not re.search(r"\d", token.text):
        return value.amount is not None and value.amount <= IDLE_COUNT
    is_limit = bool(parsed.of_kind("bound", "limit", "order"))
    return not is_limit and any(token.key == asked.key for asked in ParsedText(question).values)
