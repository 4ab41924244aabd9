"""Who "we" are in a question, and so who "you" are in its answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.folding import fold
from grounding.verifier.governing.parties import Parties
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Names, Token
from grounding.verifier.language.wordlists import pattern

_ASKER, _ADDRESSEE, _OUR_COMPANY, _OTHER_SIDE, _IS_THE = (
    pattern(name, "proving") for name in ("asker", "addressee", "our_company", "other_side", "is_the")
)
_OUR_SIDE = pattern("our_side", "proving")


@dataclass(frozen=True)
class _WithPronouns:
    parties: Parties
    pronouns: dict[re.Pattern[str], str]  # each with the key of the party that it stands for

    def find(self, text: str) -> Iterator[Token]:
        yield from (names := list(self.parties.find(text)))
        for pronoun, key in self.pronouns.items():
            for match in pronoun.finditer(text):
                if not any(name.start < match.end() and match.start() < name.end for name in names):
                    yield Token("party", key, *match.span(), match[0], "pronoun")

    def resolve(self, token: Token) -> None:
        self.parties.resolve(token)


def names_for(parties: Parties, asked: str, house: str) -> tuple[Names, Names]:
    """How to read the names in the answer, and those in the question. `asked` is all that the asker has said.

    Where that does not show who asks, 我们 and 我司 are `house`, the company whose library it is.
    """
    ours = next((token.key for token in parties.find(house)), None)
    if not (own := _own_party(parties, asked) or (ours if _OUR_SIDE.search(fold(asked).text) else None)):
        return _WithPronouns(parties, {_OUR_COMPANY: ours}) if ours else parties, parties
    others = [key for key in parties.by_key if key != own]
    opposed = {_OTHER_SIDE: others[0]} if len(others) == 1 else {}
    return _WithPronouns(parties, {_ADDRESSEE: own, **opposed}), _WithPronouns(parties, {_ASKER: own, **opposed})


def _own_party(parties: Parties, asked: str) -> str | None:
    if not parties.by_key or not _ASKER.search(fold(asked).text):
        return None
    parsed = ParsedText(asked, None, parties)
    named = [token for token in parsed.of_kind("party") if token.key in parties.by_key]
    for pronoun in _ASKER.finditer(parsed.text):
        for token in named:
            if token.start >= pronoun.end() and _IS_THE.fullmatch(parsed.text, pronoun.end(), token.start):
                return token.key
    # Of two parties, one who speaks of the other is that other's counterpart.
    unnamed = parties.by_key.keys() - {token.key for token in named}
    return unnamed.pop() if len(parties.by_key) == 2 and len(unnamed) == 1 else None
