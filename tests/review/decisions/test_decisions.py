import json

import pytest
from django.db import DatabaseError, transaction

from review.incidents.models import Incident
from review.models import Decision, ReasonCode, Signature, Task
from tests.support.cast import LOAN, RIGHT, WRONG, work
from tests.support.desk import Desk, release, task_of

pytestmark = pytest.mark.django_db
PENALTY = "乙方逾期还款的，应当向甲方支付违约金20万元。"


@pytest.mark.parametrize(
    ("risk", "level", "signers", "hours", "role"),
    [("low", "L1", 1, 2, "assistant"), ("medium", "L2", 1, 4, "counsel"), ("high", "L2", 2, 4, "counsel")],
)
def test_risk_sets_the_level_the_signers_and_the_deadline(firm, hold, risk, level, signers, hours, role):
    run = hold(risk=risk)
    task = task_of(run)
    assert (run["review"]["level"], run["review"]["signatures_required"]) == (level, signers)
    assert round((task.due_at - task.created_at).total_seconds() / 3600, 1) == hours
    assert task.assignee == firm.users[role]


def test_a_correction_reaches_the_app_only_after_two_signers(firm, held, reread):
    assert Desk(firm, "counsel", held).sign(RIGHT, note="参见指导案例").status_code == 302
    waiting = reread(held)
    assert (waiting["status"], waiting["answer"]) == ("pending_review", None)
    assert RIGHT not in json.dumps([waiting["claims"][0]["text"], waiting["answer"]], ensure_ascii=False)

    second = Desk(firm, "counsel2", held)
    assert "参见指导案例" in second.html
    second.sign()
    run = reread(held)
    assert (run["status"], run["answer"], run["released_by"], run["review"]) == ("released", RIGHT, "reviewer", None)
    [citation] = run["claims"][0]["citations"]
    assert LOAN[citation["start"] : citation["end"]] == citation["quote"] and "500万元" in citation["quote"]
    assert "指导案例" not in json.dumps(run, ensure_ascii=False)
    incident = Incident.objects.get()
    assert (incident.origin, incident.reason_code, incident.article) == ("correction", "R1", "第一条")


def test_one_person_cannot_sign_twice(firm, held, reread):
    Desk(firm, "counsel", held).sign(RIGHT)
    again = Desk(firm, "counsel", held)
    assert again.sign().status_code == 409
    assert "must be someone else" in again.html
    assert reread(held)["status"] == "pending_review"


def test_an_edit_voids_the_earlier_signature(firm, held, reread):
    Desk(firm, "counsel", held).sign(RIGHT)
    second = Desk(firm, "counsel2", held).edit(RIGHT + PENALTY)
    assert "voids the earlier signature" in second.html
    second.sign()
    assert reread(held)["status"] == "pending_review"
    Desk(firm, "counsel", held).sign()
    assert reread(held)["answer"] == RIGHT + PENALTY
    assert (Signature.objects.count(), len(Decision.objects.get().signatures)) == (3, 2)


def test_text_that_was_not_shown_checked_cannot_be_signed(firm, held):
    desk = Desk(firm, "counsel", held).edit(RIGHT)
    Desk(firm, "counsel", held).edit(PENALTY)
    assert desk.sign().status_code == 409
    assert "not been checked yet" in desk.html and desk.text == PENALTY
    assert not Signature.objects.exists()


def test_the_sources_value_is_taken_into_text_that_was_edited(firm, held):
    desk = Desk(firm, "counsel", held).edit(PENALTY + WRONG).take("500元")
    assert desk.text == PENALTY + RIGHT


def test_overruling_a_rule_takes_a_reason(firm, held, reread):
    desk = Desk(firm, "counsel", held)
    assert desk.sign().status_code == 400
    run = release(firm, held, overruling="补充协议已变更金额")
    assert (run["status"], run["answer"]) == ("released", WRONG)
    assert set(Signature.objects.values_list("overruling", flat=True)) == {"补充协议已变更金额"}
    assert not Incident.objects.exists()


def test_an_assistant_confirms_a_low_risk_answer_alone(firm, hold, reread):
    run = hold()
    Desk(firm, "assistant", run).sign()
    assert reread(run)["status"] == "released"


@pytest.mark.parametrize(
    ("rule", "risk", "signers"),
    [("wording", "low", ["assistant"]), ("wording", "medium", ["counsel"]), ("sign_off", "high", ["counsel"])],
)
def test_a_doubt_about_no_value_takes_one_signer_and_no_reason(firm, hold, reread, rule, risk, signers):
    run = hold(rule=rule, risk=risk)
    assert run["review"]["signatures_required"] == 1
    Desk(firm, signers[0], run).sign()
    assert reread(run)["status"] == "released"


def test_a_value_that_is_not_accounted_for_takes_a_reason_from_each_signer(firm, hold, reread):
    run = hold(risk="high")
    assert Desk(firm, "counsel", run).sign().status_code == 400
    Desk(firm, "counsel", run).sign(overruling="见往来函件")
    second = Desk(firm, "counsel2", run)
    assert (second.form["overruling"], second.states, second.sign().status_code) == ([""], ["overruled"], 400)
    second.sign(overruling="已核对函件")
    assert reread(run)["status"] == "released"


def test_striking_the_wrong_value_leaves_one_signature_to_give(firm, snapshot, reread):
    run = firm.api.verify(snapshot, f"- {WRONG}\n- {PENALTY}")
    assert run["review"]["signatures_required"] == 2
    Desk(firm, "counsel", run).rule("strike", "500元").sign()
    assert (reread(run)["answer"], task_of(run).outcome) == (f"- {PENALTY}", "corrected")


def test_an_accepted_claim_is_proven_by_its_reviewer_and_cites_nothing_that_is_beside_the_point(firm, snapshot):
    run = firm.api.verify(snapshot, RIGHT + "合同附件均已翻译成德文。")
    assert Desk(firm, "counsel", run).states[0] == "proven"
    release(firm, run, overruling="已核对附件")
    proven, accepted = task_of(run).run.release.detail.claims
    assert (accepted.status, accepted.proved_by, accepted.citations) == ("proven", "reviewer", ())
    assert proven.proved_by != "reviewer" and proven.citations


def test_a_riskier_correction_raises_the_level_and_the_signers(firm, hold, reread):
    run = hold()
    Desk(firm, "assistant", run).sign(RIGHT)
    review = reread(run)["review"]
    assert (review["level"], review["signatures_required"]) == ("L2", 2)
    assert release(firm, run)["answer"] == RIGHT


def test_rewording_a_refuted_value_away_keeps_both_signers(firm, held, reread):
    Desk(firm, "counsel", held).sign("甲方向乙方提供借款。", overruling="不写金额")
    assert reread(held)["review"]["signatures_required"] == 2


@pytest.mark.parametrize("name", ["assistant", "engineer", "admin", "auditor"])
def test_only_lawyers_decide_at_l2(firm, held, reread, name):
    desk = Desk(firm, name, held)
    assert 'id="sign"' not in desk.html and not task_of(held).is_leased
    assert desk.reject().status_code == 403
    assert reread(held)["status"] == "pending_review"


def test_a_rejection_needs_a_code_in_use_and_records_an_incident(firm, held, reread):
    desk = Desk(firm, "counsel", held)
    assert 'value="R1" required data-key="1" checked' in desk.html
    ReasonCode.objects.filter(code="R3").update(active=False)
    assert [desk.reject(code).status_code for code in ("", "R99", "R3", "R1")] == [400, 400, 400, 302]
    assert (reread(held)["status"], reread(held)["answer"]) == ("rejected", None)
    assert list(Incident.objects.values_list("origin", "reason_code")) == [("rejection", "R1")]


def test_an_emptied_answer_is_not_released(firm, held):
    desk = Desk(firm, "counsel", held).edit(" \r\n")
    assert "An empty answer cannot be released" in desk.html
    assert desk.sign().status_code != 302


def test_line_breaks_from_a_browser_are_no_correction(firm, hold, reread):
    run = hold("第一行。\n第二行。\n")
    Desk(firm, "assistant", run).sign()
    assert (reread(run)["answer"], task_of(run).outcome) == ("第一行。\n第二行。\n", "confirmed")


def test_no_evidence_is_confirmed_at_l1(firm, hold, reread):
    run = hold("", rule="no_evidence", question="有没有保证人？")
    assert run["review"]["level"] == "L1"
    Desk(firm, "assistant", run).sign()
    assert reread(run)["status"] == "no_evidence"


def test_a_supplied_answer_is_verified_and_cited(firm, hold):
    run = release(firm, hold("", rule="no_evidence", question="借款金额是多少？"), RIGHT)
    assert (run["answer"], run["claims"][0]["citations"][0]["article"]) == (RIGHT, "第一条")
    assert (task_of(run).outcome, Incident.objects.get().stage) == ("supplied", "retrieval")


def place_of(firm, words):
    return f"{firm.project.documents.get().pk}:{LOAN.index(words)}:{LOAN.index(words) + len(words)}"


def test_a_removed_citation_does_not_reach_the_app_and_voids_a_signature_given_with_it(firm, held, reread):
    Desk(firm, "counsel", held).sign(RIGHT)
    second = Desk(firm, "counsel2", held).rule("uncite", RIGHT, place=place_of(firm, RIGHT))
    assert "voids the earlier signature" in second.html
    second.sign()
    Desk(firm, "counsel", held).sign()
    assert [claim["citations"] for claim in reread(held)["claims"]] == [[]]


def test_a_citation_that_came_with_the_answer_can_be_removed(firm, snapshot, reread):
    run = firm.api.verify(snapshot, RIGHT, citations=[{"article": "第四条"}])
    desk = Desk(firm, "counsel", run)
    [(_, token)] = desk.shown("supplied")
    assert "agrees with the source" in desk.rule("detach", citation=token).html
    desk.sign()
    assert (reread(run)["status"], task_of(run).outcome) == ("released", "corrected")


def test_an_attached_citation_reaches_the_app(firm, held):
    desk = Desk(firm, "counsel", held).edit(RIGHT).rule("cite", RIGHT, place=place_of(firm, PENALTY))
    assert desk.sign().status_code == 302
    Desk(firm, "counsel2", held).sign()
    [claim] = firm.api.get(f"runs/{held['id']}/").json()["claims"]
    assert [citation["article"] for citation in claim["citations"]] == ["第三条", "第一条"]
    assert claim["citations"][0]["quote"] == PENALTY


def test_a_citation_must_be_a_span_of_the_runs_own_documents(firm, stranger, held):
    stranger.api.seal(other=LOAN + "附则")
    own, other = (str(each.project.documents.get().pk) for each in (firm, stranger))
    spans = [(other, 0, 5), (own, 5, 10**6), (own, -3, 4), (own, 9, 9), ("nonsense", 0, 5)]
    desk = Desk(firm, "counsel", held)
    for place in ["{", *(":".join(map(str, span)) for span in spans)]:
        reply = desk.client.post(f"{desk.url}check/", desk.form | {"ruling": "cite", "part": 2, "place": place})
        assert "not among this run" in reply.content.decode()


def test_held_fields_are_corrected_or_marked_not_found(firm, snapshot, reread):
    values = {"借款期限": "十二个月", "借款金额": "人民币500元", "保证金": "30万元"}
    fields = [{"name": name, "value": value} for name, value in values.items()]
    run = firm.api.verify(snapshot, RIGHT, fields=fields)
    desk = Desk(firm, "counsel", run)
    desk.rule("edit", "借款金额", text="人民币500万元").rule("strike", "保证金").sign()
    Desk(firm, "counsel2", run).sign()
    released = {field["name"]: field["value"] or None for field in reread(run)["fields"]}
    assert released == {"借款期限": "十二个月", "借款金额": "人民币500万元", "保证金": None}
    assert Incident.objects.get().field == "借款金额"


def test_nothing_is_released_on_a_source_that_has_lost_its_standing(firm, held, reread):
    from ingestion.documents.standing import report_damage

    Desk(firm, "counsel", held).sign(RIGHT)
    second = Desk(firm, "counsel2", held)
    report_damage(firm.project.documents.get())
    assert second.sign().status_code == 409
    assert "quarantine" in second.html and reread(held)["answer"] is None


def test_a_recheck_that_fails_signs_nothing_and_can_be_tried_again(firm, held, monkeypatch):
    from grounding.verifier.provers.builtin.scoring import ModelUnavailableError

    def broken(*arguments):
        raise ModelUnavailableError("no weights")

    desk = Desk(firm, "counsel", held)
    with monkeypatch.context() as patch:
        patch.setattr("grounding.runs.rechecks.judge", broken)
        assert "could not load" in desk.edit(RIGHT).html
        assert desk.sign().status_code == 409
    assert "agrees with the source" in desk.rule("", retry="1").html


def test_decisions_and_signatures_are_hashed_into_the_chain_and_never_change(firm, held):
    release(firm, held, RIGHT)
    for row in [*Signature.objects.all(), Decision.objects.get()]:
        event = firm.project.events.get(subject=f"{row._meta.model_name}:{row.pk}")
        assert event.data["sha256"] == row.sha256 == row.computed_sha256()
        with pytest.raises(DatabaseError), transaction.atomic():
            type(row).objects.filter(pk=row.pk).update(outcome="rejected")


class TestReviewedOnce:
    def post(self, firm, snapshot, **changes):
        return firm.api.verify(snapshot, WRONG, **{"question": "借款金额是多少？"} | changes)

    def test_repeats_share_the_open_task_and_later_get_its_decision(self, firm, snapshot, held, reread):
        twin = self.post(firm, snapshot)
        assert twin["review"] == held["review"]
        release(firm, held, RIGHT)
        later = self.post(firm, snapshot)
        assert [(run["answer"], run["released_by"]) for run in (reread(twin), later)] == [(RIGHT, "reviewer")] * 2
        assert (Task.objects.count(), Incident.objects.count()) == (1, 1)

    def test_a_rejected_answer_stays_rejected(self, firm, snapshot, held):
        Desk(firm, "counsel", held).reject()
        assert self.post(firm, snapshot)["status"] == "rejected"

    def test_another_question_scope_snapshot_or_policy_is_reviewed_anew(self, firm, snapshot, held):
        from grounding.policies import save_policy
        from grounding.verifier import Policy

        document = str(firm.project.documents.get().pk)
        self.post(firm, snapshot, question="借了多少钱？")
        self.post(firm, snapshot, documents=[document])
        self.post(firm, firm.api.post("snapshots/", {"documents": [document]}).json()["id"])
        save_policy(firm.project, Policy(), actor=None)
        self.post(firm, snapshot)
        assert Task.objects.count() == 5

    def test_a_withdrawn_release_is_reviewed_anew(self, firm, snapshot, held):
        from grounding.runs.outcomes import withdraw_run

        release(firm, held, RIGHT)
        withdraw_run(task_of(held).run, actor=None, reason="test")
        assert self.post(firm, snapshot)["status"] == "pending_review"


class TestSpotChecks:
    def test_a_released_answer_stays_released_while_it_is_checked(self, firm, snapshot, configure, reread):
        configure(spot_check_percent=100)
        run = firm.api.verify(snapshot, RIGHT)
        assert (run["status"], run["review"]) == ("released", None)
        Desk(firm, "counsel", Task.objects.get(kind="spot_check")).sign()
        assert (reread(run)["status"], Task.objects.get().outcome) == ("released", "confirmed")

    def test_a_failed_one_withdraws_every_copy_of_the_answer(self, firm, snapshot, configure, reread):
        configure(spot_check_percent=100)
        runs = [firm.api.verify(snapshot, answer) for answer in (RIGHT, RIGHT, PENALTY)]
        Desk(firm, "counsel", Task.objects.get(run=runs[0]["id"])).reject("R2")
        work()
        assert [reread(run)["status"] for run in runs] == ["withdrawn", "withdrawn", "released"]
        assert list(Task.objects.order_by("pk").values_list("outcome", flat=True)) == ["rejected", "cancelled", ""]
        assert list(Incident.objects.values_list("origin", "stage")) == [("spot_check", "rule")]

    def test_signers_do_not_check_their_own_release(self, firm, held, configure):
        configure(spot_check_percent=100)
        release(firm, held, RIGHT)
        check = Task.objects.get(kind="spot_check")
        assert check.assignee == firm.users["partner"]
        assert Desk(firm, "counsel", check).sign().status_code == 403

    def test_two_in_a_hundred_are_drawn_by_default(self, firm, snapshot, monkeypatch):
        from review.models import DeskSettings

        DeskSettings.objects.all().delete()
        draws = iter([19_999, 20_000])
        monkeypatch.setattr(
            "review.decisions.spot_checks.secrets.randbelow", lambda limit: next(draws) * limit // 10**6
        )
        drawn, _ = (firm.api.verify(snapshot, answer) for answer in (RIGHT, PENALTY))
        assert str(Task.objects.get().run_id) == drawn["id"]
