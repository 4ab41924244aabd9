"""CPU time of the rules alone: answers of five reworded claims, each against ten articles of the Civil Code.

Usage: python -m benchmarks.rules FOLDER, where FOLDER has documents/zh_civil_code.md.
"""

import random
import statistics
import sys
import time
from itertools import groupby
from pathlib import Path

from grounding.verifier import MemoryCorpus, Policy, Source, Submission
from grounding.verifier.provers.builtin.examination import examine
from ingestion.reading import read_text

ANSWERS = 300
CLAIMS, ARTICLES = 5, 10
# A copy would skip most of the rules, so each claim is reworded a little.
REWORDINGS = {"应当": "必须", "可以": "有权", "或者": "或", "人民法院": "法院", "的": "之"}


def answer_from(source: Source, chance: random.Random) -> str:
    sentences = [each.written for each in source.sentences if each.written.endswith("。") and not each.lead_in]
    answer = "".join(chance.sample(sentences, CLAIMS))
    for word, other in REWORDINGS.items():
        answer = answer.replace(word, other)
    return answer


def milliseconds(answer: str, source: Source) -> float:
    start = time.thread_time()
    examine(Submission(answer, None, MemoryCorpus([source])), Policy())
    return 1000 * (time.thread_time() - start)


def report(name: str, times: list[float]) -> None:
    print(
        f"{name:<42} median {statistics.median(times):5.1f} ms   p99 {statistics.quantiles(times, n=100)[98]:5.1f} ms"
    )


def main(folder: Path) -> None:
    code = Source.from_text("code", (folder / "documents" / "zh_civil_code.md").read_text(encoding="utf-8"))
    chunks = [chunk for chunk in code.reading.chunks if chunk.article]
    articles = [
        "\n".join(code.reading.text[chunk.start : chunk.end] for chunk in own)
        for _, own in groupby(chunks, lambda chunk: chunk.provision)
    ]
    chance = random.Random(0)
    starts = chance.choices(range(len(articles) - ARTICLES), k=ANSWERS)
    readings = [read_text("\n".join(articles[start : start + ARTICLES])) for start in starts]
    answers = [answer_from(Source("", "", reading), chance) for reading in readings]
    milliseconds(answers[0], Source("", "", readings[0]))  # loads the dictionary
    first, later = [], []
    for answer, reading in zip(answers, readings, strict=True):
        source = Source("ten", "ten", reading)
        first.append(milliseconds(answer, source))
        later.append(milliseconds(answer, source))
    report("Ten articles, already indexed", later)
    report("Ten articles, indexing them too", first)
    print(f"Indexing all {len(articles):,} articles: {milliseconds(answers[0], code):.0f} ms")
    report("All the articles, already indexed", [milliseconds(answer, code) for answer in answers])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
