"""Gathering from a snapshot what the model is to be shown."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, fields
from uuid import UUID

from core.bilingual import Bilingual
from grounding.generation.drafting.balance import lopsidedness
from grounding.generation.drafting.lines import Line, Paper
from grounding.generation.drafting.prompts import Brief, Lesson
from grounding.generation.drafting.template import ANSWER, Template
from grounding.generation.drafting.words import language_of
from grounding.generation.models import Example
from grounding.retrieval.search import Hit, search
from grounding.verifier import Policy
from grounding.verifier.verdict import Citation
from inference.overlap import grams
from ingestion.documents.readings import load_reading
from ingestion.models import Snapshot

PASSAGES = 8
MOST_EXAMPLES = 3
EXAMPLES_COMPARED = 2000
SIMILAR_ENOUGH = 0.3
LONGEST_EXAMPLE_PART = 200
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
    passages: tuple[Passage, ...] = ()
    examples: tuple[int, ...] = ()
    lopsided: Bilingual | None = None


def brief_question(snapshot: Snapshot, question: str, scope: Sequence[UUID], policy: Policy) -> Briefing:
    hits = search(snapshot, question, scope, PASSAGES)
    in_scope = list(scope) or list(snapshot.pins.values_list("document", flat=True)[: SMALL_SCOPE + 1])
    together = in_scope if hits and len(in_scope) <= SMALL_SCOPE else []
    papers = _papers(snapshot, [*(hit.document for hit in hits), *together])
    found = (Passage(hit, tuple(papers[hit.document].lines(hit.start, hit.end))) for hit in hits)
    passages = tuple(passage for passage in found if passage.lines)
    shown = (line for passage in passages for line in (*passage.lines[0].introduction(), *passage.lines))
    examples = _similar_examples(snapshot.project_id, [question])
    brief = Brief(language_of(question), tuple(dict.fromkeys(shown)), (ANSWER,), question, tuple(examples.values()))
    return Briefing(brief, passages, tuple(examples), lopsidedness(list(papers.values()), policy))


def brief_extraction(snapshot: Snapshot, document: UUID, template: Template) -> Briefing:
    paper = _papers(snapshot, [document])[document]
    language = language_of(paper.reading.text)
    examples = _similar_examples(snapshot.project_id, [spec.label.in_language(language) for spec in template.asked])
    brief = Brief(language, tuple(paper.lines()), template.asked, lessons=tuple(examples.values()))
    return Briefing(brief, examples=tuple(examples))


def _papers(snapshot: Snapshot, documents: Sequence[UUID]) -> dict[UUID, Paper]:
    pins = snapshot.pins.filter(document__in=documents).values_list("document", "document__name", "reading")
    papers = {document: Paper(str(document), name, load_reading(reading)) for document, name, reading in pins}
    return {document: papers[document] for document in documents}


def _similar_examples(project_id: int, topics: Sequence[str]) -> dict[int, Lesson]:
    wanted = [set(grams(topic)) for topic in topics]

    def similarity(question: str) -> float:
        own = set(grams(question))
        return max(2 * len(own & topic) / (len(own) + len(topic) or 1) for topic in wanted)

    examples = Example.objects.filter(project=project_id)
    newest = examples.order_by("-pk").values_list("pk", "question")[:EXAMPLES_COMPARED]
    best = heapq.nlargest(MOST_EXAMPLES, ((similarity(question), pk) for pk, question in newest))
    chosen = examples.filter(pk__in=[pk for score, pk in best if score >= SIMILAR_ENOUGH]).order_by("pk")
    return {example.pk: lesson_of(example) for example in chosen}


def lesson_of(example: Example) -> Lesson:
    return Lesson(*(getattr(example, part.name)[:LONGEST_EXAMPLE_PART] for part in fields(Lesson)))
