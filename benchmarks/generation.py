"""What stands when a scripted model is right, and when it is wrong; HCP's own cost; and answers with no LLM.

    python -m benchmarks.generation FOLDER [fields|cost|quotations] [--verbose]

FOLDER holds documents/zh_civil_code.md and STARD's cases/stard-*.jsonl (MIT licence). docs/generation.md gives the
method.
"""

import json
import random
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.database import scratch_database
from benchmarks.search import Library, file_a_law
from tests.support.llm import KEY, LoopbackLlm

DEMO = Path(__file__).parents[1] / "hcp_site" / "demo" / "documents"
QUESTIONS = 200
VERBOSE = "--verbose" in sys.argv


def paper_of(path: Path) -> Any:
    from grounding.generation.drafting.lines import Paper
    from ingestion.reading import read_file

    return Paper(path.name, path.name, read_file(path.read_bytes(), path.name))


def draft(llm: LoopbackLlm, paper: Any, fields: tuple[Any, ...]) -> tuple[Any, Any]:
    from grounding.generation.drafting.drafter import Drafter
    from grounding.generation.drafting.prompts import Brief
    from grounding.generation.drafting.words import language_of
    from inference.llm import LlmSettings

    brief = Brief(language_of(paper.reading.text), tuple(paper.lines()), fields)
    drafter = Drafter(LlmSettings(llm.environment["HCP_LLM_URL"], key=KEY), brief)
    return drafter.draft(), drafter.counts


def trials(paper: Any, spec: Any, right: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each thing that the model might say of a field: what sort of reply it is, its status and its quote."""
    from core.folding import fold
    from grounding.generation.drafting.template import TYPED
    from grounding.verifier.language.quantities import find_quantities

    if spec.kind == "check":
        yield "right", right[0], right[1]
        yield "opposite verdict", "met" if right[0] == "not_met" else "not_met", right[1]
        return
    for words in right:
        yield "right", "found", words
        yield "invented quote", "found", words[: len(words) // 2] + "9" + words[len(words) // 2 :]
        yield "false denial", "says_no", words
    text = paper.reading.text
    if spec.kind in TYPED:
        folded, wanted = fold(text), find_quantities(fold(right[0]).text)[0].quantity
        for each in find_quantities(folded.text):
            if each.quantity.dimension == spec.kind and each.quantity.key != wanted.key:
                yield "another field's value", "found", text[slice(*folded.span(each.start, each.end))]
    elif spec.kind == "name":
        names = (max(party.names, key=len) for party in paper.reading.definitions if party.is_party)
        yield from (("another party's name", "found", name) for name in names if name not in right)


def measure_fields(llm: LoopbackLlm, _: Path) -> None:
    from grounding.generation.library import shipped_templates
    from grounding.runs.generator_findings import Remarks, with_remarks
    from grounding.runs.role_fields import as_defined
    from grounding.verifier import MemoryCorpus, Source, verify

    tried: Counter[str] = Counter()
    stood: Counter[str] = Counter()
    references = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for name, by_template in references.items():
        paper = paper_of(DEMO / name)
        corpus = MemoryCorpus([Source(paper.key, name, paper.reading)])
        for template, reference in by_template.items():
            fields = shipped_templates()[template].asked
            for spec in (spec for spec in fields if spec.name in reference):
                for sort, status, words in dict.fromkeys(trials(paper, spec, reference[spec.name])):

                    def reply(ask: Any, name: str = spec.name, status: str = status, words: str = words) -> Any:
                        quotes = ask.quoting(words)["quotes"] or [{"line": "L1", "quote": words}]
                        return ask.fill(**{name: {"quotes": quotes, "status": status}})

                    llm.reply = reply
                    drafted, _counts = draft(llm, paper, fields)
                    stated = [as_defined(field, corpus) for field in drafted.draft.fields if field.value]
                    remarks = Remarks(tuple(each for each in drafted.findings if each.risk != "low"))
                    verdict = with_remarks(drafted.draft, verify("", "", corpus, fields=stated), remarks)
                    stands = bool(stated) and verdict.passed
                    tried[sort] += 1
                    stood[sort] += stands
                    if VERBOSE and stands != (sort == "right"):
                        why = [(each.rule, each.message.en[:110]) for each in verdict.findings]
                        print(f"  {sort}: {name} {template}.{spec.name} {words} {why}")
    for sort, count in tried.items():
        print(f"{sort}: {stood[sort]} of {count} stand")


def measure_cost(llm: LoopbackLlm, folder: Path) -> None:
    from grounding.generation.library import shipped_templates

    paper = paper_of(folder / "documents" / "zh_civil_code.md")
    llm.says()
    llm.asks.clear()
    started = time.perf_counter()
    _, counts = draft(llm, paper, shipped_templates()["contract"].asked)
    seconds = time.perf_counter() - started
    sent = {line for ask in llm.asks for line in ask.lines.values()}
    missed = sum(" ".join(line.text.split()) not in sent for line in paper.lines())
    print(f"Civil Code, {len(paper.reading.text):,} characters: {counts.windows} windows, {counts.requests} requests")
    print(f"{seconds:.1f} s with a server that answers at once; {missed} of {len(paper.lines()):,} lines not sent")


def measure_quotations(_: LoopbackLlm, folder: Path) -> None:
    from tests.support.cast import work

    articles, queries = (
        [json.loads(line) for line in (folder / "cases" / f"stard-{name}.jsonl").read_text().splitlines()]
        for name in ("articles", "queries")
    )
    library, texts = Library(), {article["id"]: article["text"].strip() for article in articles}
    files = file_a_law(articles)
    snapshot = library.seal([library.add(name, "\n".join(text for _, text in parts)) for name, parts in files.items()])
    outcomes: Counter[str] = Counter()
    for query in random.Random(0).sample(queries, QUESTIONS):
        body = {"snapshot": snapshot, "question": query["query"]}
        run = library.client.post("/api/v1/answers/", body, content_type="application/json").json()
        work()
        run = library.client.get(f"/api/v1/runs/{run['id']}/").json()
        if run["answer"]:
            is_apt = any(texts[each][:30] in run["answer"] for each in query["relevant"])
            outcomes["released, with a relevant article" if is_apt else "released, with none"] += 1
        elif run["findings"]:
            outcomes["no evidence"] += 1
        else:
            outcomes[run["status"]] += 1
            if VERBOSE:
                verdict = library.project.runs.get(pk=run["id"]).verdict
                print(f"  {[(each.rule, each.message.en[:200]) for each in verdict.detail.findings]}")
    for outcome, count in outcomes.most_common():
        print(f"{outcome}: {count} of {QUESTIONS}")


PARTS = {"fields": measure_fields, "cost": measure_cost, "quotations": measure_quotations}

if __name__ == "__main__":
    with scratch_database(), LoopbackLlm() as server:
        for part in [name for name in sys.argv[2:] if name in PARTS] or PARTS:
            PARTS[part](server, Path(sys.argv[1]))
