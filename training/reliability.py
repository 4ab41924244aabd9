"""Prints how often each rule's findings are right on the training cases: `python -m training.reliability`."""

from collections import Counter

from tabulate import tabulate
from tqdm import tqdm

from training.casebook import load_cases
from training.examples import labelled_claims

GRADES = ("final", "holds", "doubt")


def main() -> None:
    counts: Counter[tuple[str, str, bool]] = Counter()
    for case in tqdm(load_cases(), unit="case", mininterval=10):
        for claim, wrong in labelled_claims(case):
            found = [*claim.findings, *claim.suspicions]
            graded = {(each.rule, "final" if each.final else "doubt" if each.by_model else "holds") for each in found}
            counts.update((rule, grade, bool(wrong)) for rule, grade in graded)

    def share(rule: str, grade: str) -> str:
        right, total = counts[rule, grade, True], counts[rule, grade, True] + counts[rule, grade, False]
        return f"{right / total:.0%} of {total}" if total else ""

    rules = sorted({rule for rule, _, _ in counts})
    print(tabulate([[rule, *(share(rule, grade) for grade in GRADES)] for rule in rules], ["rule", *GRADES]))


if __name__ == "__main__":
    main()
