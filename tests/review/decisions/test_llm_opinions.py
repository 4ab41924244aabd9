"""Editing one claim leaves what the LLM prover said of the others."""

import pytest

from tests.grounding.proving.conftest import llm  # noqa: F401
from tests.support.cast import RIGHT, WRONG
from tests.support.desk import Desk, release
from tests.support.llm import admitted, proof, proves

pytestmark = pytest.mark.django_db
QUESTION = "远舟逾期了，一共要给多少？"
SUM = "连本带罚，折到每个季度是130万元。"
SUM_PROOF = proof("500万", "20万", basis="calculated", steps=["(500万元 + 20万元) ÷ 4 = 130万元"])
AMOUNT_FAULT = proof("500万", problem="金额不对")
TERM = "借款期限为十二个月。"


@pytest.fixture
def ask(firm, snapshot, llm, monkeypatch):  # noqa: F811
    admitted(llm, monkeypatch)

    def ask(answer, reply):
        llm.reply = reply
        return firm.api.verify(snapshot, answer, question=QUESTION)

    return ask


def test_its_proof_of_another_claim_stands(firm, ask):
    run = ask(WRONG + SUM, proves(AMOUNT_FAULT, SUM_PROOF))
    assert Desk(firm, "counsel", run).rule("strike", WRONG).states == ["struck", "proven"]
    [claim] = release(firm, run)["claims"]
    assert (claim["start"], claim["proved_by"], claim["steps"][0]["result"]) == (0, "llm", "130万元")


def test_its_proof_falls_with_the_claims_lead_in(firm, ask):
    desk = Desk(firm, "counsel", ask(f"{WRONG}\n\n合同约定：\n- {SUM}", proves(AMOUNT_FAULT, SUM_PROOF)))
    assert desk.card(SUM).state == "proven"
    assert desk.edit(f"{RIGHT}\n\n双方从未约定：\n- {SUM}").card(SUM).state != "proven"


def test_its_objection_to_another_claim_stands_until_that_is_changed(firm, ask):
    desk = Desk(firm, "counsel", ask(WRONG + TERM, proves(AMOUNT_FAULT, proof("十二个月", problem="答非所问"))))
    assert desk.rule("strike", WRONG).states == ["struck", "doubted"]
    assert "答非所问" in desk.html
    assert "答非所问" not in desk.rule("edit", TERM, text="违约金为20万元。").html


def test_its_objection_to_the_whole_is_no_one_claims_and_outlasts_an_edit(firm, ask):
    desk = Desk(firm, "counsel", ask(WRONG + TERM, proves(AMOUNT_FAULT, proof("十二个月"), overlooked=["违约金"])))
    for _ in ("as it came", "edited"):
        whole = desk.shown("cards")[-1].assessment
        assert (whole.part.kind, whole.is_open, whole.findings[0].rule) == ("whole", True, "judge")
        desk.rule("edit", WRONG, text=RIGHT)
