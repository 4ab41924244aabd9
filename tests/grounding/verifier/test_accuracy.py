"""A floor under the verifier's accuracy, on model-labelled whole answers over one library."""

from pathlib import Path

from grounding.evaluation.cases import read_cases
from grounding.verifier import verify_many

CASES = Path(__file__).with_name("cases") / "cases.jsonl"
MOST_WRONG_RELEASED = 1  # of 46
LEAST_RIGHT_RELEASED = 15  # of 46


def test_whole_answers_are_judged_no_worse_than_the_floor():
    cases = read_cases(CASES)

    verdicts = verify_many([case.submission for case in cases])

    released = [case for case, verdict in zip(cases, verdicts, strict=True) if verdict.passed]
    wrong = [case.id for case in released if case.label == "unsupported"]
    assert len(wrong) <= MOST_WRONG_RELEASED, wrong
    assert len(released) - len(wrong) >= LEAST_RIGHT_RELEASED
