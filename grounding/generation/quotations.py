"""Answering with no LLM: the best provisions, word for word."""

from collections.abc import Sequence

from grounding.generation.briefing import Passage
from grounding.generation.drafting.words import language_of
from grounding.retrieval.search import RELEVANT
from grounding.runs.drafts import MAX_ANSWER_CHARACTERS, Draft
from grounding.verifier import SuppliedCitation

MOST_QUOTATIONS = 3
# A provision far less relevant than the best would only pad the answer.
SHARE_OF_BEST = 0.85


def quote_provisions(passages: Sequence[Passage]) -> Draft:
    """An empty draft if no provision is relevant enough. A provision is quoted whole or not at all."""
    least = max([RELEVANT, *(SHARE_OF_BEST * passage.hit.relevance for passage in passages)])
    paragraphs: list[str] = []
    citations = []
    for passage in [passage for passage in passages if passage.hit.relevance >= least][:MOST_QUOTATIONS]:
        paragraph = _framed(passage)
        if len("\n\n".join([*paragraphs, paragraph])) <= MAX_ANSWER_CHARACTERS:
            paragraphs.append(paragraph)
            citations.append(
                SuppliedCitation(start=passage.hit.start, end=passage.hit.end, source=str(passage.hit.document))
            )
    return Draft("\n\n".join(paragraphs), tuple(citations))


def _framed(passage: Passage) -> str:
    text, title = passage.hit.text.strip(), passage.hit.title
    return f"《{title}》：“{text}”" if title and language_of(text) == "zh" else f"“{text}”"
