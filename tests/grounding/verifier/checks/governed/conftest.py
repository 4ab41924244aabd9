import pytest

GOVERNING_RULES = {"amended", "other_matter", "exception", "unselected", "blank", "allegation", "disagreement"}


@pytest.fixture(scope="session")
def held_by(examined):
    """The governing stage's rules that hold an answer. A rule that breaks counts too."""

    def run(question, answer, *texts):
        findings = examined(answer, *texts, question=question).findings
        return {finding.rule for finding in findings} & {*GOVERNING_RULES, "rule_error"}

    return run
