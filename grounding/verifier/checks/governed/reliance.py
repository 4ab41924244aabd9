"""How far a claim relies on a stretch of a source."""

from collections.abc import Sequence

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import best_presence
from grounding.verifier.governing.changes import overlap
from grounding.verifier.governing.sentences import Sentence, Span
from grounding.verifier.governing.source import Source
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token


def name_of(source: Source) -> str:
    return (source.profile.title or source.name).replace("《", "〈").replace("》", "〉")


def quoted_only_from(c: Comparison, sentence: Sentence, span: Span) -> bool:
    """Whether the claim quotes words that the documents have nowhere but in this stretch."""
    return any(
        places and all(each.source is sentence.source and overlap(each.spans[0], span) for each in places)
        for places in c.quotations.values()
    )


def tokens_in(parsed: ParsedText, span: Span) -> list[Token]:
    return [token for token in parsed.content if overlap(parsed.span(token), span)]


def own_words(claim: ParsedText, stretch: Sequence[Token], others: Sequence[ParsedText]) -> list[Token]:
    """The claim's words and values that the stretch has, and the other texts have not."""
    keys = {token.key for token in stretch}
    words = (token for token in claim.content if token.key in keys and token.kind != "party" and token.bulk == 1)
    return [token for token in words if best_presence(token, others) < 1]
