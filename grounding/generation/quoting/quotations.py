"""The draft that quotes a question's provisions as they now stand, with their exceptions."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from grounding.generation.briefing import search_governing
from grounding.generation.drafting.drafter import Drafted
from grounding.generation.drafting.words import language_of
from grounding.generation.quoting.choosing import answering
from grounding.generation.quoting.matching import article_of, clause_of
from grounding.generation.quoting.topic import topic_of
from grounding.runs import generator_findings
from grounding.runs.drafts import MAX_ANSWER_CHARACTERS, Draft
from grounding.verifier import SuppliedCitation
from grounding.verifier.governing.qualifying import qualifiers_of
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.text import GoverningText
from ingestion.models import Snapshot

SEARCHED = 12  # provisions
MATTERS_SHOWN = 3
_LEFT_HANGING = re.compile(r"[，,；;]\s*(?=[，,；;。.])")  # by words that were deleted


def quote_provisions(snapshot: Snapshot, question: str, governing: GoverningText) -> Drafted:
    """An empty draft if no provision answers, and a held one if the question fits several contracts."""
    topic = topic_of(question, governing)
    query = topic.text if topic.terms else question
    chosen = answering(governing, topic, search_governing(snapshot, governing, query, SEARCHED))[:MATTERS_SHOWN]
    # "Clause 4.3 is deleted" answers nothing: the contract is now silent.
    chosen = [each for each in chosen if not _is_only_deleted(governing, each)]
    sentences = dict.fromkeys(
        each for sentence in chosen for each in _with_exceptions(governing, sentence, is_whole=not topic.terms)
    )
    passages = list(_passages(list(sentences)))
    answer = "\n\n".join(map(_framed, passages))
    if len(answer) > MAX_ANSWER_CHARACTERS:
        return Drafted(Draft(""))
    citations = (
        SuppliedCitation(start=each[0].start, end=each[-1].end, source=each[0].source.key) for each in passages
    )
    contracts = {matter for each in chosen if not (matter := governing.matter_of(each.source)).is_general}
    is_open = len(contracts) > max(len(governing.asked.groups), 1)
    findings = (generator_findings.remark(generator_findings.SEVERAL_FIT),) if is_open else ()
    return Drafted(Draft(answer, tuple(citations)), findings)


def _with_exceptions(governing: GoverningText, sentence: Sentence, *, is_whole: bool) -> Iterator[Sentence]:
    clause = article_of(sentence) if is_whole or sentence.source.profile.kind == "law" else clause_of(sentence)
    sources = governing.amended(governing.matter_of(sentence.source)).sources
    exceptions = [each for part in clause for each, role in qualifiers_of(part, sources) if role == "exception"]
    for each in (*clause, *(part for other in exceptions for part in (*other.with_lead_in, *other.items))):
        yield from _as_amended(governing, each)


def _is_only_deleted(governing: GoverningText, sentence: Sentence) -> bool:
    changes = governing.changes_to(sentence)
    return bool(changes) and all(each.kind == "deleted" and each.is_whole and not each.by.next for each in changes)


def _as_amended(governing: GoverningText, sentence: Sentence) -> Iterator[Sentence]:
    """What has been amended gives way to its amendment. What was never the document's own is left out."""
    if not governing.flaw(sentence) and not sentence.is_heading:
        yield sentence
    for each in sentence.amended_by:
        if each.source is not sentence.source or each.index > sentence.index:
            yield from _as_amended(governing, each)


def _passages(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Runs of sentences that follow one another in a provision. An edited sentence stands alone."""

    def run_of(placed: tuple[int, Sentence]) -> object:
        place, each = placed
        return each if each.edits else (each.source, each.chunk.provision, each.index - place)

    return ([each for _, each in run] for _, run in groupby(enumerate(sentences), run_of))


def _framed(passage: Sequence[Sentence]) -> str:
    first, reading = passage[0], passage[0].source.reading
    if first.edits:
        # With its new values in place it is no quotation. The amendment's own words follow.
        return _LEFT_HANGING.sub("", first.reads)
    text = reading.text[first.start : passage[-1].end].strip()
    title = (reading.title or "").replace("《", "〈").replace("》", "〉")
    return f"《{title}》：“{text}”" if title and language_of(text) == "zh" else f"“{text}”"
