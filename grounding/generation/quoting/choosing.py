"""Finding the sentences of the governing text that answer a question."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grounding.generation.quoting.matching import clause_of, focus, has_values, share_met
from grounding.generation.quoting.relevance import is_beside_the_point
from grounding.generation.quoting.topic import Topic
from grounding.retrieval.search import Hit
from grounding.verifier.governing.phrasing import says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.provers.builtin.recall import recall_by_meaning

# The share of a question's terms that a provision must have. More, outside a named contract: in a whole
# library some provision has most of them by chance.
LEAST_SHARE = 0.6
LEAST_SHARE_AT_LARGE = 0.75
# A question with no listed subject must be this near in meaning, since its words alone may meet by chance.
LEAST_SIMILARITY = 0.4
LEAST_SIMILARITY_OF_LAW = 0.6
MEANING_WEIGHT = 0.5
# What the article that search ranks first gains. The second gains half as much, and so on.
RANK_WEIGHT = 0.15
# Provisions that score this close answer equally well. More than a few such means that none is the answer.
CLOSE = 0.03
MOST_PROVISIONS = 2
COMPARED = 24  # sentences
# With more terms than this, a question that points to no contract is not about any of them.
MOST_TERMS_OF_BARE_QUESTION = 2


@dataclass(frozen=True)
class Candidate:
    sentence: Sentence
    score: float


def answering(governing: GoverningText, topic: Topic, hits: Sequence[Hit]) -> list[Sentence]:
    """The best sentence of each provision that answers. Those of several matters, if the question fits several."""
    if cited := _cited(governing, hits) if not topic.terms else []:
        return cited[:1] if len({each.source for each in cited}) == 1 else []
    found = _candidates(governing, topic, hits) if topic.terms else []
    if not governing.asked.groups and not says("own_document", governing.question):
        # A question that points to no contract is one for the law, unless it is as bare as "What is the rent?".
        is_for_law = len(topic.terms) > 1 or topic.asks_the_law
        found = [each for each in found if _is_law(governing, each.sentence) == is_for_law] or found
    if not found:
        return []
    by_matter: dict[object, list[Candidate]] = {}
    for each in found:
        matter = governing.matter_of(each.sentence.source)
        by_matter.setdefault(None if matter.is_general else matter, []).append(each)
    if len(by_matter.keys() - {None}) > 1:
        return [own[0].sentence for matter, own in by_matter.items() if matter]
    [best, *_] = own = next(own for matter, own in by_matter.items() if matter or len(by_matter) == 1)
    close = {clause_of(each.sentence)[0]: each.sentence for each in own[::-1] if best.score - each.score <= CLOSE}
    return list(close.values())[::-1] if len(close) <= MOST_PROVISIONS else []


def _cited(governing: GoverningText, hits: Sequence[Hit]) -> list[Sentence]:
    """Search gives full relevance to an article that the question names."""
    return [each for hit in hits if hit.relevance == 1 for each in _within(governing, hit)]


def _within(governing: GoverningText, hit: Hit) -> Iterable[Sentence]:
    source = next(each for each in governing.sources if each.key == str(hit.document))
    return source.overlapping(hit.start, hit.end)


def _candidates(governing: GoverningText, topic: Topic, hits: Sequence[Hit]) -> list[Candidate]:
    ranks = {each: rank for rank, hit in reversed(list(enumerate(hits, start=1))) for each in _within(governing, hit)}
    shares = {each: share_met(topic, each) for each in _pool(governing, topic, ranks) if _may_answer(governing, each)}
    enough = [each for each, share in shares.items() if share >= _least_share(governing, each)]
    fitting = [each for each in sorted(enough, key=lambda each: -shares[each]) if has_values(topic, each)]
    fitting = [each for each in fitting if not is_beside_the_point(topic, each)]
    if pattern("asks_all", "proving").search(topic.text):
        fitting = [each for each in fitting if each.items or each.lead_in or not _is_law(governing, each)]
    is_listed = any(term.is_specific for term in topic.terms)
    found = [
        Candidate(
            each,
            shares[each]
            + focus(topic, each)
            + MEANING_WEIGHT * similarity
            + RANK_WEIGHT / ranks.get(each, len(hits) + 1),
        )
        for each, similarity in recall_by_meaning(topic.text, fitting[:COMPARED])
        if similarity >= (LEAST_SIMILARITY_OF_LAW if _is_law(governing, each) else 0 if is_listed else LEAST_SIMILARITY)
    ]
    found.sort(key=lambda each: -each.score)
    laws = [each for each in found if _is_law(governing, each.sentence)]
    # A statute has many articles on one subject, so search must agree on which is the best.
    return [each for each in found if each not in laws or ranks[laws[0].sentence] == ranks[each.sentence] == 1]


def _pool(governing: GoverningText, topic: Topic, ranks: Mapping[Sentence, int]) -> list[Sentence]:
    """A statute's default is no answer about a named contract, nor a contract's term an answer about the law."""
    laws = [each for each in ranks if _is_law(governing, each)]
    if topic.asks_the_law:
        return laws
    own = [sentence for source in governing.matter_sources for sentence in source.sentences]
    is_bare = len(topic.terms) <= MOST_TERMS_OF_BARE_QUESTION
    may_be_any = governing.asked.groups or is_bare or says("own_document", governing.question)
    others = [each for each in ranks if not _is_law(governing, each)]
    others = [each for each in others if may_be_any or governing.matter_of(each.source).is_general]
    return [each for each in dict.fromkeys([*own, *others]) if _knows(governing, topic, each)] + (
        [] if governing.asked.groups else laws
    )


def _knows(governing: GoverningText, topic: Topic, sentence: Sentence) -> bool:
    """Whether its matter has every name in the question."""
    sources = governing.amended(governing.matter_of(sentence.source)).sources
    return all(any(name in each.tight.text or name in each.name.lower() for each in sources) for name in topic.names)


def _is_law(governing: GoverningText, sentence: Sentence) -> bool:
    return governing.matter_of(sentence.source).profile.kind == "law"


def _least_share(governing: GoverningText, sentence: Sentence) -> float:
    is_named = governing.asked.groups or len(governing.matters) == 1
    return LEAST_SHARE if is_named and not _is_law(governing, sentence) else LEAST_SHARE_AT_LARGE


def _may_answer(governing: GoverningText, sentence: Sentence) -> bool:
    """Amended text may: it has the words of the question, and leads to what replaced it."""
    return not sentence.only_names and governing.flaw(sentence) in (None, "amended")
