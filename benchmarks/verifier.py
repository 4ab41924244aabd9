"""Verifies the same cases with HCP and with its two models used case by case in float32.

python -m benchmarks.verifier SHARED_FOLDER
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import median

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from grounding.evaluation.baselines import best_sentences, split_sentences
from grounding.evaluation.cases import Case, read_cases
from grounding.verifier import MemoryCorpus, Source, verify, verify_many
from grounding.verifier.provers.builtin import scoring
from inference import embedding, entailment
from inference.hub import locate


def float32_gate() -> Callable[[Case], object]:
    """Embeds the answer and the source's sentences, then asks for entailment once, on the three closest."""
    embedder = SentenceTransformer(str(locate(embedding.model_name())))
    model = CrossEncoder(str(locate(entailment.model_name())), model_kwargs={"dtype": torch.float32})

    def check(case: Case) -> object:
        sentences = split_sentences(case.texts)
        vectors = embedder.encode([case.submission.answer, *sentences], normalize_embeddings=True)
        return model.predict([(best_sentences(sentences, vectors[1:] @ vectors[0]), case.submission.answer)])

    return check


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def verify_from_text(case: Case) -> object:
    """Reads the sources afresh, so that nothing is shared between cases."""
    corpus = MemoryCorpus(Source.from_text(str(key), text) for key, text in enumerate(case.texts))
    return verify(case.submission.answer, case.submission.question, corpus)


def three_claim_times(cases: Sequence[Case]) -> list[float]:
    """Three right answers on one source, joined into one answer."""
    groups: dict[object, list[Case]] = {}
    for case in cases:
        if case.label == "supported" and not case.submission.question:
            groups.setdefault(case.texts, []).append(case)
    return [
        seconds(verify, "\n".join(case.submission.answer for case in group[:3]), None, group[0].submission.corpus)
        for group in groups.values()
        if len(group) >= 3
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--set", default="legal", help="a file in the folder's cases/")
    parser.add_argument("--sample", type=int, default=60, help="cases for the two case-by-case runs")
    options = parser.parse_args()
    path = options.shared / "cases" / f"{options.set}.jsonl"
    cases = read_cases(path)
    sample = Random(0).sample(cases, min(options.sample, len(cases)))
    scoring.prepare()
    print(f"Loading both models: {seconds(scoring.load):.1f} s")
    baseline = float32_gate()
    baseline(cases[0])
    verify_from_text(cases[0])
    whole = seconds(lambda: verify_many([case.submission for case in read_cases(path)]))
    theirs, ours = zip(*((seconds(baseline, case), seconds(verify_from_text, case)) for case in sample), strict=True)
    rates = {
        "float32, case by case": len(sample) / sum(theirs),
        "hcp, case by case": len(sample) / sum(ours),
        f"hcp, all {len(cases)} cases": len(cases) / whole,
    }
    for name, rate in rates.items():
        print(f"{name:<24}{rate:6.1f} cases a second {rate / rates['float32, case by case']:5.1f}x")
    if times := three_claim_times(cases):
        print(f"Three claims: median {median(times) * 1000:.0f} ms over {len(times)} answers")


if __name__ == "__main__":
    main()
