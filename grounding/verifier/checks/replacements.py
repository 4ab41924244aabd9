"""Words the source's own value or term so that it can take the place of the answer's."""

from grounding.verifier.checks.arithmetic import show
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token


def replaced_words(claim: ParsedText, words: list[Token], spot: Spot) -> list[Token]:
    """Takes in a neighbour that the source's term already has: the 责任 of 一般保证责任, for 连带责任保证."""
    theirs = {token.text for token in (*spot.parsed.before(spot.token)[:1], *spot.parsed.after(spot.token)[:1])}

    def repeated(side: list[Token]) -> list[Token]:
        is_inside = side and side[0].bulk == 1 and side[0].kind == "word" and side[0].text in spot.token.text
        return side[:1] if is_inside and side[0].text not in theirs else []

    return [*repeated(claim.before(words[0])), *words, *repeated(claim.after(words[-1]))]


def replacement(written: str, token: Token, spot: Spot) -> str:
    """An amount keeps its currency, where the answer names it and the source's own words do not."""
    mine, theirs, stated = token.value, spot.token.value, spot.written
    if not (mine and theirs and theirs.dimension == "money" and mine.unit == theirs.unit):
        return stated
    if not any(each.value and each.value.unit == theirs.unit for each in ParsedText(stated).values):
        stated = show(theirs)
    currency = written[: next((at for at, character in enumerate(written) if character.isnumeric()), 0)]
    return currency + stated if stated[0].isnumeric() and currency.isascii() == stated.isascii() else stated
