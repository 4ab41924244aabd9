"""Gathering from a snapshot what the model is to be shown."""

import heapq
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from itertools import chain, zip_longest
from uuid import UUID

from core.bilingual import Bilingual
from grounding.generation.drafting.balance import lopsidedness
from grounding.generation.drafting.lines import Line, Paper, with_amendments
from grounding.generation.drafting.prompts import Brief, Lesson
from grounding.generation.drafting.template import ANSWER, Template
from grounding.generation.drafting.words import language_of
from grounding.generation.models import Example
from grounding.retrieval.search import Hit, search
from grounding.runs.corpus import corpus_for
from grounding.verifier import Policy
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.verdict import Citation
from inference.overlap import grams
from ingestion.models import Snapshot

PASSAGES = 8
FOLLOWED_TURNS = 2
FOLLOWED_PASSAGES = 4
MOST_EXAMPLES = 3
EXAMPLES_COMPARED = 2000
SIMILAR_ENOUGH = 0.3
# For all of a prompt's examples. Each goes in whole or not at all: a right answer cut short may lose its condition.
EXAMPLE_CHARACTERS = 3000
# A scope this small is what the asker means to be read together, whether or not search finds each document.
SMALL_SCOPE = 20


@dataclass(frozen=True)
class Passage:
    hit: Hit
    lines: tuple[Line, ...]

    @property
    def citation(self) -> Citation:
        return self.lines[0].cite(self.hit.start, self.hit.end, self.hit.relevance)


@dataclass(frozen=True)
class Briefing:
    brief: Brief
    governing: GoverningText
    passages: tuple[Passage, ...] = ()
    examples: tuple[int, ...] = ()
    lopsided: Bilingual | None = None


def brief_question(
    snapshot: Snapshot, question: str, scope: Sequence[UUID], policy: Policy, earlier: Sequence[str] = ()
) -> Briefing:
    governing = GoverningText(corpus_for(snapshot, scope, [*earlier, question]), question, "", earlier)
    hits = _hits(snapshot, governing, question, earlier)
    papers = _papers(governing)
    found = (Passage(hit, tuple(papers[str(hit.document)].lines(hit.start, hit.end))) for hit in hits)
    passages = tuple(passage for passage in found if passage.lines)
    shown = (line for passage in passages for line in (*passage.lines[0].introduction(), *passage.lines))
    examples = _similar_examples(snapshot.project_id, [question])
    lines = tuple(with_amendments(shown, papers))
    brief = Brief(language_of(question), lines, (ANSWER,), question, tuple(examples.values()))
    together = papers if hits and len(papers) <= SMALL_SCOPE else ()
    in_play = dict.fromkeys([*(str(hit.document) for hit in hits), *together])
    return Briefing(brief, governing, passages, tuple(examples), lopsidedness([papers[key] for key in in_play], policy))


def _hits(snapshot: Snapshot, governing: GoverningText, question: str, earlier: Sequence[str]) -> list[Hit]:
    """A follow-up such as 那20天呢？ has its subject only in the turns before it."""
    own = search_governing(snapshot, governing, question, PASSAGES)
    if not earlier:
        return own
    conversation = " ".join([question, *reversed(earlier[-FOLLOWED_TURNS:])])
    followed = search_governing(snapshot, governing, conversation, FOLLOWED_PASSAGES)
    # By turns, since a small context holds only the first few.
    hits = filter(None, chain.from_iterable(zip_longest(own, followed)))
    return list({(hit.document, hit.start): hit for hit in hits}.values())


def search_governing(snapshot: Snapshot, governing: GoverningText, query: str, limit: int) -> list[Hit]:
    """Another matter's contract is never a hit."""
    documents = [UUID(each.key) for each in governing.sources]
    return search(snapshot, query, documents, limit) if documents else []


def brief_extraction(snapshot: Snapshot, document: UUID, template: Template) -> Briefing:
    """A contract is read with its amendments. An amendment is read for itself."""
    governing = GoverningText(corpus_for(snapshot, [document], []), "", "")
    papers, matter = _papers(governing), governing.library.matters.get(str(document))
    paper = papers[str(document)]
    lines = (line for key in (matter.keys if matter else [paper.key]) for line in papers[key].lines())
    language = language_of(paper.reading.text)
    examples = _similar_examples(snapshot.project_id, [spec.label.in_language(language) for spec in template.asked])
    brief = Brief(language, tuple(with_amendments(lines, papers)), template.asked, lessons=tuple(examples.values()))
    return Briefing(brief, governing, examples=tuple(examples))


def _papers(governing: GoverningText) -> dict[str, Paper]:
    return {
        each.key: Paper(each.key, each.name, each.reading, governing.amended(governing.matter_of(each)).changes)
        for each in governing.sources
    }


def _similar_examples(project_id: int, topics: Sequence[str]) -> dict[int, Lesson]:
    wanted = [set(grams(topic)) for topic in topics]

    def similarity(question: str) -> float:
        own = set(grams(question))
        return max(2 * len(own & topic) / (len(own) + len(topic) or 1) for topic in wanted)

    examples = Example.objects.filter(project=project_id)
    newest = examples.order_by("-pk").values_list("pk", "question")[:EXAMPLES_COMPARED]
    best = heapq.nlargest(MOST_EXAMPLES, ((similarity(question), pk) for pk, question in newest))
    chosen, room = {}, EXAMPLE_CHARACTERS
    for score, pk in best:
        example = examples.filter(pk=pk).first() if score >= SIMILAR_ENOUGH else None
        if example and (size := sum(map(len, astuple(lesson_of(example))))) <= room:
            chosen[pk], room = lesson_of(example), room - size
    return dict(sorted(chosen.items()))


def lesson_of(example: Example) -> Lesson:
    return Lesson(*(getattr(example, part.name) for part in fields(Lesson)))
