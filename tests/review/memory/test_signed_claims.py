import pytest

from review.models import Signature, SignedClaim, Task
from tests.support.cast import LOAN, RIGHT, WRONG, work
from tests.support.desk import Desk, release, task_of

pytestmark = pytest.mark.django_db
QUESTION = "借款金额是多少？"
PENALTY = "乙方逾期还款的，应当向甲方支付违约金20万元。"
TERM = "借款期限为十二个月。"
WRONG_TERM = "借款期限为二十个月。"


def open_doubts(desk):
    return [card.assessment.part.text for card in desk.shown("ruled_on")]


@pytest.fixture
def ask(firm, snapshot):
    return lambda answer, question=QUESTION, on=snapshot: firm.api.verify(on, answer, question=question)


@pytest.fixture
def signed(firm, held):
    """Two lawyers have released WRONG in answer to QUESTION."""
    return release(firm, held, overruling="另有书面约定")


def test_a_signed_claim_is_not_asked_again_in_another_answer(firm, signed, ask):
    run = ask(f"- {WRONG}\n- {TERM}")
    assert (run["status"], run["released_by"], Task.objects.count()) == ("released", "reviewer", 1)
    assert run["claims"][0]["citations"] == signed["claims"][0]["citations"]
    assert "run.signatures_recalled" in firm.actions()
    assert f"#{task_of(signed).pk}" in firm.login("auditor").get(firm.url("run", run["id"])).text


def test_only_the_other_doubt_is_left_and_it_stays_so_through_an_edit(firm, signed, ask):
    run = ask(WRONG + WRONG_TERM)
    desk = Desk(firm, "counsel", run)
    assert open_doubts(desk) == [WRONG_TERM] and desk.states[0] == "signed"
    assert desk.rule("strike", WRONG_TERM).states == ["signed", "struck"]
    assert desk.sign().status_code == 302 and task_of(run).run.release.answer == WRONG


def test_it_is_asked_again_with_other_facts_other_words_or_another_contract(firm, signed, ask):
    twin = firm.api.seal(twin=LOAN.replace("远舟", "近岚"))
    runs = [ask(WRONG, "第二期借款金额是多少？"), ask(WRONG.replace("500", "600")), ask(WRONG + TERM, on=twin)]
    assert [run["status"] for run in runs] == ["pending_review"] * 3


def test_it_is_asked_again_under_another_lead_in(firm, ask):
    release(firm, ask(f"合同约定：\n- {WRONG}"), overruling="另有书面约定")
    assert ask(f"双方从未约定：\n- {WRONG}")["status"] == "pending_review"


def test_a_paraphrase_of_its_evidence_is_remembered_whatever_the_question(firm, snapshot):
    from core.bilingual import Bilingual
    from grounding.runs.drafts import Draft
    from grounding.runs.lifecycle import settle_verdict, submit_run
    from grounding.verifier.verdict import ClaimResult, Finding, Verdict
    from review.decisions.passages import passage_at

    def doubted(answer, question):
        run = submit_run(firm.project, snapshot, Draft(answer), actor=None, question=question)
        start = LOAN.index(PENALTY)
        cited = passage_at(run, str(firm.project.documents.get().pk), start, start + len(PENALTY)).citation
        finding = Finding("confidence", Bilingual("存疑", "In doubt"), 0, len(answer), "medium", by_model=True)
        claim = ClaimResult(0, len(answer), 0.5, 1.0, (cited,))
        settle_verdict(run, Draft(answer), Verdict(False, 0.5, "medium", (claim,), (finding,)))
        return firm.api.get(f"runs/{run.pk}/").json()

    paraphrase, applied = "乙方如果逾期还款，要支付给甲方20万元违约金。", "所以你要付20万元。"
    for answer in (paraphrase, applied):
        release(firm, doubted(answer, "我晚还了一个月，会怎样？"))
    statuses = [doubted(answer, "我按时还了，会怎样？")["status"] for answer in (paraphrase, applied)]
    assert statuses == ["released", "pending_review"]


@pytest.mark.parametrize(("old", "status"), [("上海", "released"), ("500万", "pending_review")])
def test_it_outlives_a_new_version_unless_its_evidence_changed(firm, signed, ask, old, status):
    first = firm.project.documents.get()
    second = firm.api.upload("loan2.txt", "\n" + LOAN.replace(old, {"上海": "北京", "500万": "800万"}[old])).json()[
        "id"
    ]
    work()
    firm.project.documents.filter(pk=first.pk).update(superseded_by=second)
    run = ask(WRONG, on=firm.api.post("snapshots/", {"documents": [second]}).json()["id"])
    assert run["status"] == status
    assert {citation["document"] for citation in run["claims"][0]["citations"]} == {second}


def test_one_of_two_signatures_is_not_remembered(firm, held, ask):
    Desk(firm, "counsel", held).sign(overruling="另有书面约定")
    assert ask(WRONG + TERM)["status"] == "pending_review"


def test_tasks_that_share_a_doubt_are_settled_together(firm, held, ask, reread):
    same, more = ask(WRONG + TERM), ask(WRONG + WRONG_TERM)
    assert Desk(firm, "counsel", held).card(WRONG).shared_with == [task_of(same).pk, task_of(more).pk]
    release(firm, held, overruling="另有书面约定")
    assert (reread(same)["answer"], task_of(same).outcome) == (WRONG + TERM, "signed_elsewhere")
    assert (reread(more)["status"], open_doubts(Desk(firm, "counsel", more))) == ("pending_review", [WRONG_TERM])
    assert Signature.objects.count() == 2 and "signed the same claims" in Desk(firm, "auditor", same).html


def test_a_task_that_a_colleague_has_begun_to_correct_is_left_to_them(firm, held, ask, reread):
    same = ask(WRONG + TERM)
    Desk(firm, "partner", same).take("500元").leave()
    release(firm, held, overruling="另有书面约定")
    assert reread(same)["status"] == "pending_review"


def test_a_signed_correction_is_offered_and_then_takes_one_signer(firm, held, ask, reread):
    wording = "甲方向乙方提供的借款为人民币500万元。"
    release(firm, held, wording)
    run = ask(WRONG + TERM)
    assert run["status"] == "pending_review"
    Desk(firm, "counsel", run).take("500元").sign()
    assert reread(run)["answer"] == wording + TERM


def test_withdrawing_the_signature_takes_back_what_rests_on_it_and_asks_again(firm, signed, ask, reread):
    later, waiting = ask(WRONG + TERM), ask(WRONG + WRONG_TERM)
    url = firm.url("signed-claim-withdraw", SignedClaim.objects.get().pk)
    firm.login("assistant").post(url)
    assert reread(later)["status"] == "released"
    assert "Signature withdrawn" in firm.login("partner").post(url, follow=True).text
    assert [reread(run)["status"] for run in (signed, later)] == ["withdrawn"] * 2
    assert "has since been withdrawn" in Desk(firm, "counsel", signed).html
    assert ask(WRONG + PENALTY)["status"] == "pending_review"
    assert "signed" not in Desk(firm, "counsel", waiting).rule("").states


def test_an_answer_that_is_reported_wrong_takes_its_signatures_with_it(firm, signed, ask):
    firm.api.post("incidents/", {"run": ask(WRONG + TERM)["id"], "reason_code": "R1"})
    assert ask(WRONG + PENALTY)["status"] == "pending_review"


def test_a_signature_does_not_outrank_its_sources_standing_or_reach_another_project(firm, stranger, signed, ask):
    from ingestion.documents.standing import report_damage

    assert stranger.api.verify(stranger.api.seal(loan=LOAN), WRONG, question=QUESTION)["status"] == "pending_review"
    reply = firm.api.post(
        "verifications/", {"snapshot": signed["snapshot"], "answer": WRONG + RIGHT, "question": QUESTION}
    )
    report_damage(firm.project.documents.get())
    work()
    assert firm.api.get(f"runs/{reply.json()['id']}/").json()["status"] != "released"
