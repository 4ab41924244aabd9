"""What right answers cost their reviewers: `python -m benchmarks.signatures CASES.jsonl [--every N]`.

Each answer is verified, and a held one costs what releasing it unchanged would take. No claim has been signed before.
"""

import argparse
import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from grounding.evaluation.cases import read_cases
from grounding.verifier import Verdict, verify


def report(verdicts: Sequence[Verdict]) -> None:
    from review.decisions.findings import risk_of
    from review.tasks.levels import demands_of

    held = [verdict for verdict in verdicts if not verdict.passed]
    demands = [demands_of(verdict) for verdict in held]
    risks = Counter(each.risk for each in demands)
    doubted = sum(claim.status in ("refuted", "unproven") for verdict in held for claim in verdict.claims)
    counts = {
        "signatures": sum(each.signatures for each in demands),
        "answers held": len(held),
        "  for an assistant": risks["low"],
        "  for one lawyer": risks["medium"],
        "  for two, with reasons": risks["high"],
        "claims to settle": doubted,
    }
    print(f"Per 100 of {len(verdicts)} right answers")
    for name, count in counts.items():
        print(f"{name:<24}{100 * count / len(verdicts):6.1f}")
    gravest = Counter(rule for each in held for rule in {f.rule for f in each.findings if risk_of(f) == "high"})
    print("Answers that each rule sent to two signers:", ", ".join(f"{r} {n}" for r, n in gravest.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth right answer")
    options = parser.parse_args()
    right = [case.submission for case in read_cases(options.cases) if case.label == "supported"][:: options.every]
    if not right:
        parser.error("the file has no case labelled supported")
    verdicts = [verify(each.answer, each.question, each.corpus) for each in tqdm(right, unit="answer", delay=2)]
    # The levels are Django's to load, though they read no database.
    with tempfile.TemporaryDirectory(prefix="hcp-benchmark-") as home:
        import django

        os.environ |= {"HCP_HOME": home, "DJANGO_SETTINGS_MODULE": "hcp_site.settings"}
        django.setup()
        report(verdicts)


if __name__ == "__main__":
    main()
