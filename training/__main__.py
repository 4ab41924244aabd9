"""Rebuilds the adapter and the score weights: `python -m training`."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from tqdm import tqdm

from grounding.verifier.provers.builtin.scoring.confidence import WEIGHTS
from inference.entailment import DEFAULT_MODEL
from inference.entailment.adapted import ADAPTER, AdaptedModel
from inference.hub import locate
from training.adapter import train_adapter
from training.casebook import CASES_FOLDER, WrittenCase, is_held_out, load_cases
from training.examples import Example, examples_of, without_evidence
from training.variants import extracted
from training.weights import fitted, observe

STEPS = 3300
# How many right cases are also checked with their evidence cut out.
WITHOUT_EVIDENCE_SHARE = 0.15
# The written right answers are all freely reworded. Without close ones, the fit would take overlap for a bad sign.
CLOSE_WORDING_SHARE = 0.15


def gather(cases: Sequence[WrittenCase]) -> list[Example]:
    random = Random(0)
    examples: list[Example] = []
    for case in tqdm(cases, "Finding evidence", unit="case", mininterval=10):
        examples += (written := list(examples_of(case)))
        if random.random() < WITHOUT_EVIDENCE_SHARE:
            examples += without_evidence(case)
        if written and random.random() < CLOSE_WORDING_SHARE and (close := extracted(written[0], random)):
            answer = close.request.claim
            examples += examples_of(
                replace(case, question="", answer=answer, supported=True, kind="verbatim", wrong=())
            )
    return examples


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS, help="0 only fits the weights")
    parser.add_argument("--cases", type=Path, default=CASES_FOLDER, help="folder of case files")
    parser.add_argument("--output", type=Path, default=ADAPTER.parent, help="folder for the adapter and weights")
    options = parser.parse_args(arguments)
    model, adapter = locate(DEFAULT_MODEL), options.output / ADAPTER.name
    options.output.mkdir(parents=True, exist_ok=True)
    examples = gather(load_cases(options.cases))
    if options.steps:
        # The adapter in service stays as it is until the new one is finished.
        draft = adapter.with_suffix(".draft")
        taught = [each for each in examples if not is_held_out(each.document)]
        train_adapter(model, taught, options.steps, draft)
        draft.replace(adapter)
    print("Fitting the weights", file=sys.stderr)
    weights = fitted(observe(examples, AdaptedModel(model, adapter if adapter.exists() else ADAPTER)))
    (options.output / WEIGHTS.name).write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
