"""How well one sentence meets a question's topic."""

import re
from collections.abc import Iterable
from itertools import takewhile

from grounding.generation.quoting.relevance import only_supposes
from grounding.generation.quoting.topic import Topic, is_unasked_breach, searchable, specific_terms
from grounding.verifier.governing.sentences import Sentence
from inference.overlap import overlap

# A term counts for less elsewhere in the clause than in the sentence itself.
NEARBY = 0.7
# A subject in the heading counts for a sentence, and each subject that was not asked about against it.
FOR_HEADING = 0.1
AGAINST_OTHER_SUBJECT = 0.04
AGAINST_BREACH = 0.3  # default interest is not the interest rate
AGAINST_SUPPOSITION = 0.3
WORDING_WEIGHT = 0.4
LONGEST_PARAGRAPH = 1200  # characters


def clause_of(sentence: Sentence) -> list[Sentence]:
    """Its paragraph, with any list, table or options that the paragraph opens. A row stands with its header."""
    if sentence.chunk.kind == "row":
        return sentence.with_lead_in
    first = last = sentence
    while first.previous and first.previous.paragraph == sentence.paragraph:
        first = first.previous
    while last.next and last.next.paragraph == sentence.paragraph:
        last = last.next
    if last.end - first.start > LONGEST_PARAGRAPH:
        return [*sentence.with_lead_in, *sentence.items]
    own = sentence.source.sentences[first.index : last.index + 1]
    openings = {each.chunk.path for each in own if each.introduces}

    def is_opened(each: Sentence) -> bool:
        return each.shares_provision(last) and (each.chunk.path in openings or each.chunk.kind == "row")

    return [*own, *takewhile(is_opened, sentence.source.sentences[last.index + 1 :])] if openings else own


def article_of(sentence: Sentence) -> list[Sentence]:
    return [each for each in sentence.source.sentences if each.shares_provision(sentence)]


def share_met(topic: Topic, sentence: Sentence) -> float:
    """Nothing, if its clause lacks one of the question's specific subjects, or has only the asker's circumstances."""
    is_opening = sentence.previous is None or sentence.previous.is_heading
    before = sentence.context if is_opening else sentence.lead_ins
    own = searchable(" ".join(each.parsed.raw for each in (*before, sentence)))
    if not any(term.words.search(own) for term in topic.terms):
        return 0.0
    nearby = searchable(" ".join(each.written for each in (*sentence.context, *clause_of(sentence))))
    met = {term: 1.0 if term.words.search(own) else NEARBY * bool(term.words.search(nearby)) for term in topic.terms}
    stated = searchable(" ".join(each.written for each in (*before, *clause_of(sentence))))
    if any(term.is_specific and not (term.words.search(own) or term.words.search(stated)) for term in met):
        return 0.0
    if topic.point and not any(met[term] for term in topic.point):
        return 0.0
    return sum(term.weight * share for term, share in met.items()) / sum(term.weight for term in met)


def focus(topic: Topic, sentence: Sentence) -> float:
    """Tells apart sentences that have the same terms, such as those on late payment and on late delivery."""
    others = specific_terms(sentence.written) - set(topic.terms)
    is_headed = sentence.heading and specific_terms(sentence.heading.written) & set(topic.terms)
    # Pairs of Chinese characters show the order of words. Single English words would add nothing to the terms.
    wording = WORDING_WEIGHT * overlap(re.sub("[a-z]+", " ", topic.text), sentence.written)
    against = AGAINST_OTHER_SUBJECT * len(others) + AGAINST_BREACH * is_unasked_breach(topic, sentence.written)
    against += AGAINST_SUPPOSITION * only_supposes(topic, sentence)
    return wording + FOR_HEADING * bool(is_headed) - against


def has_values(topic: Topic, sentence: Sentence) -> bool:
    """A question that asks how much is not answered by a sentence with no amount."""

    def kinds(sentences: Iterable[Sentence]) -> set[str]:
        return {token.value.dimension for each in sentences for token in each.parsed.values if token.value}

    own, nearby = kinds([sentence, *sentence.items]), kinds(clause_of(sentence))
    return not topic.wanted or (
        any(each & own for each in topic.wanted) and all(each & nearby for each in topic.wanted)
    )
