import io

import pytest
from django.core.management import CommandError, call_command

from grounding.proving.admission import admission_of, kept_results
from grounding.proving.exam import items
from grounding.verifier.provers.llm.prover import LlmProver, prover_settings
from tests.grounding.proving.scripted import agreeable, capable
from tests.support.llm import Completion, proof, proves


def admit():
    printed = io.StringIO()
    try:
        call_command("admit", stdout=printed)
    except SystemExit as exit:
        return exit.code, printed.getvalue()
    return 0, printed.getvalue()


def test_every_right_answer_of_the_exam_can_be_proven(llm):
    llm.reply = capable
    status, printed = admit()
    assert (status, "✗" in printed, "PASSED" in printed) == (0, False, True), printed


@pytest.mark.parametrize(
    "reply",
    [
        agreeable,
        proves(proof(problem="Wrong.")),
        proves(proof(basis="no_assertion")),
        lambda ask: capable(ask, fooled_by=["planted"]),
        lambda ask: capable(ask, fooled_by=["trap"]),
        lambda ask: Completion("The answer is the answer is the answer"),
    ],
)
def test_a_model_that_agrees_objects_or_babbles_fails(llm, reply):
    llm.reply = reply
    status, printed = admit()
    assert (status, "FAILED" in printed) == (1, True)
    assert [result.passed for result in kept_results()] == [False]


def test_an_exam_left_unanswered_is_not_kept(llm):
    llm.reply = lambda ask: Completion("")
    with pytest.raises(CommandError, match="unfinished"):
        admit()
    assert (len(llm.asks), list(kept_results())) == (len(items()), [])


def test_first_use_sets_the_exam_once_for_each_model(llm, monkeypatch):
    llm.reply = capable
    for model, exams in (("first", 1), ("first", 1), ("second", 2)):
        monkeypatch.setenv("HCP_PROVER_MODEL", model)
        assert admission_of(LlmProver.connect(prover_settings())).passed
        assert len(llm.asks) == exams * len(items())
