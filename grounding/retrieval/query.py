"""From what a person typed to weighted terms."""

from functools import cache

from grounding.retrieval.vocabulary import QUESTION_WORDS
from grounding.verifier.language.wordlists import load
from ingestion.index.terms import is_character, stems_of, terms_of
from ingestion.index.vocabulary import STATE_PREFIX

SYNONYM_WEIGHT = 0.55
# Past this, single characters go first: they cost the most to look up, and a long query has no need of them.
MOST_TERMS = 150


def own_terms(folded: str) -> list[str]:
    terms = terms_of(QUESTION_WORDS.sub("|", folded.replace(STATE_PREFIX, ""))) or terms_of(folded)
    terms = list(dict.fromkeys(terms))
    if len(terms) > MOST_TERMS:
        return [term for term in terms if not is_character(term)] or terms
    return terms


def weigh_terms(folded: str) -> dict[str, float]:
    """The query's own terms at 1, and those of the legal words for its everyday ones at less."""
    own, stems = own_terms(folded), set(stems_of(folded))
    added = [
        term
        for word, terms in _synonyms()
        if (word in stems if word.isascii() else word in folded) and len(own) < MOST_TERMS
        for term in terms
    ]
    return dict.fromkeys(list(dict.fromkeys(added))[:MOST_TERMS], SYNONYM_WEIGHT) | dict.fromkeys(own, 1.0)


@cache
def _synonyms() -> list[tuple[str, list[str]]]:
    pairs = []
    for line in "".join(load("synonyms")["search"].values()).splitlines():
        everyday, legal = (side.split() for side in line.split(">"))
        terms = [term for word in legal for term in terms_of(word)]
        pairs += [(stems_of(word)[0] if word.isascii() else word, terms) for word in everyday]
    return pairs
