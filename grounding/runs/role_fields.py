"""Fields that ask who has a role, such as 借款人."""

from dataclasses import replace

from core.folding import fold
from grounding.verifier import Corpus, Field


def as_defined(field: Field, corpus: Corpus) -> Field:
    """If the one contract in scope gives this role to this name, the words that do so are what is to be verified."""
    role, name = fold(field.label or field.name).text, fold(field.value).text
    if field.is_settled or len(corpus.library.matters) != 1 or role == name:
        return field
    reading = corpus.library.load(min(corpus.library.matters)).reading
    for party in reading.definitions:
        names = [fold(each).text for each in party.names]
        words = reading.text[party.start : party.end]
        if party.is_party and role in names and name == max(names, key=len) and name in fold(words).text:
            return replace(field, value=words)
    return field
