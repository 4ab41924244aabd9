import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from grounding.models import Run
from tests.support.cast import LOAN, RIGHT, WRONG, work
from tests.support.incidents import QUESTION, escape, mend, press, reject, reject_run, set_policy, sign, text_of
from tests.support.llm import LoopbackLlm

HOLD_LOANS = [{"name": "loans", "hold_if": "answer.contains('500')"}]


def results(firm, incident):
    return [each["result"] for each in firm.api.get(f"incidents/{incident.pk}/").json()["regressions"]]


def closes(firm, incident):
    press(firm, "engineer", "incident-close", incident.pk)
    incident.refresh_from_db()
    return incident.status == "closed"


def evaluate(*options):
    output = StringIO()
    call_command("evaluate", "--project", "firm", "--json", *options, stdout=output)
    return json.loads(output.getvalue())


def test_an_upstream_incident_closes_only_once_a_new_answer_passes(firm, snapshot):
    incident = reject(firm, snapshot, question=QUESTION)
    assert not closes(firm, incident)
    still_wrong = mend(firm, incident, "甲方向乙方提供借款人民币600万元。")
    assert results(firm, incident) == ["pending"]
    assert not closes(firm, incident)
    reject_run(firm, still_wrong)
    mend(firm, incident)
    assert results(firm, incident) == ["failed", "passed"]
    assert press(firm, "assistant", "incident-close", incident.pk).status_code == 403
    assert closes(firm, incident)


def test_an_answer_that_a_reviewer_had_to_correct_does_not_pass(firm, snapshot):
    incident = reject(firm, snapshot)
    sign(firm, mend(firm, incident, "甲方向乙方提供借款人民币600万元。"), RIGHT)
    assert results(firm, incident) == ["failed"]


def test_the_same_answer_let_through_by_a_looser_policy_does_not_pass(firm, snapshot):
    set_policy(firm, sign_off_high_risk=True)
    incident = reject(firm, snapshot, RIGHT)
    set_policy(firm)
    assert mend(firm, incident)["status"] == "released"
    assert results(firm, incident) == ["failed"]


def test_an_incident_reopens_if_the_answer_it_closed_on_is_withdrawn(firm, snapshot):
    incident = reject(firm, snapshot)
    run = mend(firm, incident)
    assert closes(firm, incident)
    firm.api.post("incidents/", {"run": run["id"], "reason_code": "R2"})
    assert not closes(firm, incident)


def test_a_new_answer_must_name_an_open_incident_of_its_own_kind_and_question(firm, stranger, snapshot):
    incident, escaped = reject(firm, snapshot, question=QUESTION), escape(firm, snapshot)
    foreign = reject(stranger, stranger.api.seal(loan=LOAN))
    runs = Run.objects.count()
    for named, question, code in [
        (incident.pk, "借款期限多长？", "other_question"),
        (escaped.pk, "", "wrong_regression"),
        (foreign.pk, "", "incident_not_found"),
        ("9" * 30, "", "incident_not_found"),
        ("LAW-1", "", "incident_not_found"),
    ]:
        body = {"snapshot": snapshot, "answer": RIGHT, "question": question, "incident": str(named)}
        assert firm.api.post("verifications/", body).json()["code"] == code
    assert Run.objects.count() == runs


def test_an_escape_passes_once_its_answer_is_held_and_checking_it_releases_nothing(firm, snapshot):
    incident = escape(firm, snapshot)
    press(firm, "engineer", "incident-regression", incident.pk)
    assert not closes(firm, incident)
    set_policy(firm, custom_rules=HOLD_LOANS)
    assert firm.api.post(f"incidents/{incident.pk}/regressions/", {}).status_code == 202
    work()
    assert results(firm, incident) == ["failed", "passed"]
    assert [run.status for run in Run.objects.all()] == ["withdrawn"]
    assert closes(firm, incident)


def test_an_escape_is_checked_on_a_newer_snapshot_only_if_that_has_its_document(firm, snapshot):
    incident = escape(firm, snapshot)
    url = f"incidents/{incident.pk}/regressions/"
    assert firm.api.post(url, {"snapshot": firm.api.seal(other="第一条 本办法自公布之日起施行。")}).status_code == 404
    firm.api.post(url, {"snapshot": firm.api.seal(loan=LOAN.replace("500万元", "800万元"))})
    work()
    assert results(firm, incident) == ["passed"]


def test_hcps_own_answer_is_asked_for_again_on_the_named_snapshot(firm, snapshot, monkeypatch):
    with LoopbackLlm() as llm:
        for name, value in llm.environment.items():
            monkeypatch.setenv(name, value)
        llm.answers("甲方向乙方提供借款人民币800万元。", "甲方向乙方提供借款")
        run = firm.api.post("answers/", {"snapshot": snapshot, "question": QUESTION}).json()
        work()
        incident = reject_run(firm, run)
        press(firm, "engineer", "incident-regression", incident.pk)
        assert results(firm, incident) == ["failed"]
        newer = firm.api.seal(loan=LOAN.replace("500万元", "800万元"))
        press(firm, "engineer", "incident-regression", incident.pk, snapshot=newer)
    repeated = incident.regressions.last().run
    assert (repeated.question, repeated.snapshot_id, repeated.status) == (QUESTION, newer, "released")
    assert closes(firm, incident)


def test_evaluate_replays_every_decision_and_fails_when_a_held_mistake_would_pass(firm, snapshot):
    reject(firm, snapshot, "甲方向乙方提供借款人民币600万元。")
    sign(firm, firm.api.verify(snapshot, WRONG, question=QUESTION), RIGHT)
    escaped = escape(firm, snapshot)
    report = evaluate()
    assert (report["cases"], report["escaped"], report["wrongly_held"]) == (4, [f"{escaped.run_id}:wrong"], [])

    set_policy(firm, custom_rules=HOLD_LOANS)
    press(firm, "engineer", "incident-regression", escaped.pk)
    assert evaluate()["escaped"] == []
    with pytest.raises(CommandError, match=str(escaped.run_id)) as failure:
        evaluate("--preset", "default")
    assert failure.value.returncode == 1


def test_a_confirmed_answer_that_later_escaped_counts_as_wrong(firm, snapshot):
    set_policy(firm, sign_off_high_risk=True)
    run = sign(firm, firm.api.verify(snapshot, RIGHT))
    firm.api.post("incidents/", {"run": run["id"], "reason_code": "R2"})
    report = evaluate()
    assert (report["cases"], list(report["caught_by_kind"])) == (1, ["R2"])


def test_evaluate_names_the_projects_when_given_an_unknown_one(stranger):
    with pytest.raises(CommandError, match="Projects: stranger"):
        evaluate()


def test_the_rule_that_a_reviewer_overruled_does_not_pass_an_escape_but_a_new_one_does(firm, snapshot):
    set_policy(firm, custom_rules=HOLD_LOANS)
    run = sign(firm, firm.api.verify(snapshot, RIGHT))
    incident = firm.project.incidents.get(
        pk=firm.api.post("incidents/", {"run": run["id"], "reason_code": "R1"}).json()["id"]
    )
    press(firm, "engineer", "incident-regression", incident.pk)
    set_policy(firm, custom_rules=[*HOLD_LOANS, {"name": "lenders", "hold_if": "answer.contains('甲方')"}])
    press(firm, "engineer", "incident-regression", incident.pk)
    assert results(firm, incident) == ["failed", "passed"]


def test_a_finding_on_another_field_does_not_pass_an_escape(firm, snapshot):
    fields = [{"name": "借款金额", "value": "500万元"}, {"name": "违约金", "value": "20万元"}]
    run = firm.api.verify(snapshot, "", fields=fields)
    report = {"run": run["id"], "reason_code": "R1", "field": "违约金"}
    incident = firm.project.incidents.get(pk=firm.api.post("incidents/", report).json()["id"])
    for figure in ("500万", "20万"):
        press(
            firm,
            "engineer",
            "incident-regression",
            incident.pk,
            snapshot=firm.api.seal(loan=LOAN.replace(figure, "80万")),
        )
    assert results(firm, incident) == ["failed", "passed"]
    assert "Another field is held" in text_of(firm, "counsel", "incident", incident.pk)


def test_a_pass_under_a_policy_since_undone_closes_nothing(firm, snapshot):
    incident = escape(firm, snapshot)
    set_policy(firm, custom_rules=HOLD_LOANS)
    press(firm, "engineer", "incident-regression", incident.pk)
    set_policy(firm)
    assert (results(firm, incident), closes(firm, incident)) == (["passed"], False)
    assert "no longer counts" in text_of(firm, "counsel", "incident", incident.pk)


def test_a_lawyer_dismisses_a_mistaken_incident_and_then_nothing_counts_it(firm, snapshot):
    incident = reject(firm, snapshot)

    def status():
        return firm.api.get(f"incidents/{incident.pk}/").json()["status"]

    assert press(firm, "engineer", "incident-dismiss", incident.pk, reason="点错了").status_code == 403
    press(firm, "counsel", "incident-dismiss", incident.pk, reason=" ")
    assert status() == "open"
    assert "点错了" in press(firm, "counsel", "incident-dismiss", incident.pk, reason="点错了").text
    headlines = firm.login("auditor").get(firm.url("reports")).context["headlines"]
    assert (status(), {each.label: each.figure.text for each in headlines}["Incidents"]) == ("dismissed", "0")
    assert firm.project.lessons.get().status == "retired"
    with pytest.raises(CommandError, match="no decisions"):
        evaluate()
    press(firm, "partner", "incident-reopen", incident.pk)
    assert status() == "open"
