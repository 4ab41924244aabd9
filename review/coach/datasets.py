"""A project's decisions as training data, in the chat and preference layouts that fine-tuning tools read."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from accounts.models import Actor, Project
from audit.hashing import sha256_of
from audit.log import record
from core.bilingual import Bilingual
from grounding.generation.drafting.words import language_of
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import citations_of
from review.incidents.regression_set import Judged, regression_set

SYSTEM = Bilingual(
    "只依据所给材料作答，保留原文的条件和例外。",
    "Answer from the given material alone, and keep its conditions and exceptions.",
)
PROMPT = Bilingual("材料：\n{evidence}\n\n{task}", "Material:\n{evidence}\n\n{task}")
NO_QUESTION = Bilingual("请说明材料的规定。", "State what the material provides.")
FILL_IN = Bilingual("请以 JSON 填写以下字段：{names}", "Fill in these fields, as JSON: {names}")


class Sample(NamedTuple):
    task: str
    evidence: str
    right: str
    wrong: str


def export_dataset(project: Project, layout: str, *, actor: Actor) -> str:
    """JSON Lines. Only what a reviewer signed, or a lawyer approved, is ever the answer to learn."""
    samples = [sample for sample in dict.fromkeys(_samples(project)) if sample.evidence and sample.right]
    rows = [_row(sample, layout) for sample in samples if layout == "chat" or sample.wrong not in ("", sample.right)]
    content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    record(
        project.pk, "dataset.exported", project, actor=actor, layout=layout, rows=len(rows), sha256=sha256_of(content)
    )
    return content


def _samples(project: Project) -> Iterator[Sample]:
    judged = regression_set(project)
    wrong = {each.run.pk: _output(each.draft) for each in judged if not each.is_right}
    for each in judged:
        if each.is_right:
            yield Sample(_task(each), _evidence(each), _output(each.draft), wrong.get(each.run.pk, ""))
    lessons = project.lessons.filter(example__isnull=False).order_by("pk")
    yield from (Sample(*row) for row in lessons.values_list("question", "evidence", "right", "wrong"))


def _row(sample: Sample, layout: str) -> dict[str, Any]:
    language = language_of(sample.task + sample.right)
    prompt = [
        {"role": "system", "content": SYSTEM.in_language(language)},
        {"role": "user", "content": PROMPT.in_language(language).format(evidence=sample.evidence, task=sample.task)},
    ]
    chosen, rejected = ([{"role": "assistant", "content": text}] for text in (sample.right, sample.wrong))
    return (
        {"messages": prompt + chosen}
        if layout == "chat"
        else {"prompt": prompt, "chosen": chosen, "rejected": rejected}
    )


def _task(judged: Judged) -> str:
    draft, question = judged.draft, judged.run.question
    language = language_of(question + _output(draft))
    if not draft.fields:
        return question or NO_QUESTION.in_language(language)
    names = ", ".join(field.name for field in draft.fields)
    return f"{question}\n{FILL_IN.in_language(language).format(names=names)}".strip()


def _evidence(judged: Judged) -> str:
    """What the answer cites among what else was retrieved, in the documents' order, so that its place is no hint."""
    verdict = judged.verdict.detail
    passages = sorted({(each.source, each.start, each.quote) for each in [*citations_of(verdict), *verdict.passages]})
    return "\n".join(quote for _source, _start, quote in passages if quote)


def _output(draft: Draft) -> str:
    if not draft.fields:
        return draft.answer
    values = json.dumps({field.name: field.value or None for field in draft.fields}, ensure_ascii=False)
    return f"{draft.answer}\n{values}".strip()
