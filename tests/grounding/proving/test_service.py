import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from grounding.models import Run
from grounding.policies import load_policy
from grounding.proving.consulting import consult_llm
from grounding.proving.models import Consultation
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import verify_run
from grounding.runs.verdicts import judge
from tests.support.cast import RIGHT, work
from tests.support.llm import Completion, Raw, admitted, proof, proves

# Only an LLM can prove this: the built-in prover does not search so far for a calculation.
QUESTION = "远舟逾期了，一共要给多少？"
ANSWER = "连本带罚，折到每个季度是130万元。"
SOUND = proves(proof("500万", "20万", basis="calculated", steps=["(500万元 + 20万元) ÷ 4 = 130万元"]))


@pytest.fixture
def prover(llm, monkeypatch):
    admitted(llm, monkeypatch)
    llm.reply = SOUND
    return llm


def post(firm, snapshot, answer=ANSWER):
    return firm.api.post("verifications/", {"snapshot": snapshot, "answer": answer, "question": QUESTION}).json()["id"]


def test_an_admitted_models_proof_releases_and_is_recorded(firm, snapshot, prover):
    run = firm.api.verify(snapshot, ANSWER, question=QUESTION)
    [claim] = run["claims"]
    assert (run["status"], run["answer"]) == ("released", ANSWER)
    assert (claim["basis"], claim["proved_by"], claim["steps"][0]["result"]) == ("calculated", "llm", "130万元")
    consultation = Consultation.objects.get()
    assert (consultation.requests, consultation.prompt_tokens, consultation.verdict) == (1, 100, None)

    stored = Run.objects.get()
    assert judge(stored, Draft(ANSWER), load_policy(stored.policy_id)).passed
    assert len(prover.asks) == 1


def test_a_model_that_fails_the_exam_on_first_use_releases_nothing(firm, snapshot, llm):
    llm.reply = SOUND
    assert firm.api.verify(snapshot, ANSWER, question=QUESTION)["status"] == "pending_review"
    assert "Failed the exam" in firm.login("admin").get(firm.url("prover")).text


@pytest.mark.parametrize("reply", [Raw(drips=True), Completion("{")])
def test_a_time_out_or_a_malformed_reply_holds(firm, snapshot, prover, monkeypatch, reply):
    monkeypatch.setenv("HCP_PROVER_TIMEOUT", "1")
    prover.reply = lambda ask: reply
    run = firm.api.verify(snapshot, ANSWER, question=QUESTION)
    assert (run["status"], run["answer"]) == ("pending_review", None)
    assert "The LLM gave no proof" in run["findings"][-1]["message"]


def test_what_code_can_prove_does_not_wait_behind_the_llm(firm, snapshot, prover):
    waiting = post(firm, snapshot)
    plain = firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT}).json()["id"]
    verify_run(waiting)
    verify_run(plain)
    assert [firm.api.get(f"runs/{each}/").json()["status"] for each in (waiting, plain)] == ["running", "released"]
    assert prover.asks == []
    work()
    assert firm.api.get(f"runs/{waiting}/").json()["status"] == "released"


def test_a_model_that_reviews_all_can_hold_what_code_has_proven(firm, snapshot, prover, monkeypatch):
    monkeypatch.setenv("HCP_PROVER_REVIEWS_ALL", "true")
    prover.reply = proves(proof("500万", problem="答非所问"))
    run = firm.api.verify(snapshot, RIGHT)
    assert (run["status"], run["claims"][0]["status"]) == ("pending_review", "unproven")


@pytest.mark.django_db(transaction=True)
def test_thirty_two_answers_wait_for_the_llm_at_once(firm, snapshot, prover):
    together = threading.Barrier(32, timeout=120)
    prover.reply = lambda ask: (together.wait(), SOUND(ask))[1]
    for _ in range(32):
        verify_run(post(firm, snapshot))

    def consult(consultation):
        consult_llm(str(consultation.pk))
        connection.close()

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(consult, Consultation.objects.all()))
    assert list(Run.objects.values_list("status", flat=True)) == ["released"] * 32


def test_a_bad_run_of_escapes_suspends_the_model_until_an_admin_lifts_that(firm, stranger, snapshot, prover):
    admin = firm.login("admin")
    for number in range(3):
        run = firm.api.verify(snapshot, ANSWER, question=QUESTION + "请说明。" * number)
        assert run["status"] == "released"
        assert firm.api.post("incidents/", {"run": run["id"], "reason_code": "R1"}).status_code == 201
    assert firm.actions().count("prover.suspended") == 1
    assert firm.api.verify(snapshot, ANSWER, question="逾期后怎么算？")["status"] == "pending_review"
    page = admin.get(firm.url("prover"))
    assert "The LLM prover is suspended" in page.text
    assert [(each["released"], each["escapes"]) for each in page.context["records"]] == [(0, 0), (3, 3), (0, 0)]
    assert "suspended" not in stranger.login("admin").get(stranger.url("prover")).text

    lift = firm.url("prover-reinstate", firm.project.prover_suspensions.get().pk)
    assert firm.login("engineer").post(lift).status_code == 403
    admin.post(lift)
    assert firm.actions()[-1] == "prover.reinstated"
    assert firm.api.verify(snapshot, ANSWER, question="逾期以后怎么算？")["status"] == "released"
