"""Rebuilds the shipped weights: `python -m training.assertions`. It first measures on held-out examples."""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from grounding.verifier.answer import classifier
from grounding.verifier.answer.assertions import clauses, is_advice, is_topic
from training.assertions import examples
from training.assertions.examples import Example
from training.casebook import CASES_FOLDER

_INVERSE_PENALTY = 30
_LEAST_WEIGHT = 0.15  # lighter features change no decision, and would treble the file


def fit(labelled: Sequence[Example]) -> classifier.Model:
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(classifier.features(each.text) for each in labelled)
    regression = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
    regression.fit(rows, [not each.asserts for each in labelled])
    weights = zip(vectorizer.feature_names_, regression.coef_[0], strict=True)
    kept = {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= _LEAST_WEIGHT}
    return classifier.Model(round(float(regression.intercept_[0]), 2), kept)


def with_clauses(labelled: Sequence[Example]) -> list[Example]:
    """A clause is judged alone as well. Where a listed statement has several, some of them are mere advice."""
    parts = [
        Example(clause, each.asserts, each.group)
        for each in labelled
        if not (each.asserts and each.group == each.text and len(clauses(each.text)) > 1)
        for clause in clauses(each.text)
    ]
    return [*labelled, *parts]


def report(name: str, held_out: Sequence[Example], is_exempt: Callable[[str], bool]) -> None:
    for asserts, label in ((False, "recognised"), (True, "assertions taken for one")):
        outcomes = [is_exempt(each.text) for each in held_out if each.asserts == asserts]
        print(f"{name}, held out: {sum(outcomes)} of {len(outcomes)} {label}")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.assertions", description=__doc__)
    parser.add_argument("--cases", type=Path, default=CASES_FOLDER)
    parser.add_argument("--output", type=Path, default=classifier.WEIGHTS)
    options = parser.parse_args(arguments)
    sentences, headings = examples.sentences(options.cases), examples.headings(options.cases)

    advice = fit(with_clauses([each for each in sentences if not each.is_held_out]))
    topic = fit([each for each in headings if not each.is_held_out])
    report("Advice", [each for each in sentences if each.is_held_out], lambda text: is_advice(text, model=advice))
    report("Topics", [each for each in headings if each.is_held_out], lambda text: is_topic(text, model=topic))

    models = {"advice": fit(with_clauses(sentences)), "topic": fit(headings)}
    stored = {name: model._asdict() for name, model in models.items()}
    options.output.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
